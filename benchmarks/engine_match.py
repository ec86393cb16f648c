"""MCTS against that of another checkout, at equal time, through `fourseer analyse -`.

Each random opening is played twice, with the sides swapped.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev

from fourseer.game.board import Rules
from fourseer.game.position import Position

HERE = Path(__file__).resolve().parents[1]


class Checkout:
    def __init__(self, folder: Path, size: str, seconds: float) -> None:
        options = ["--json", "--engine", "mcts", "--size", size, "--time", str(seconds)]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "fourseer.main", "analyse", "-", *options],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def choose(self, position: Position) -> int:
        moves = " ".join(str(column + 1) for column in position.moves)
        print(moves, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["column"] - 1


def points(start: Position, ours: Checkout, theirs: Checkout, we_start: bool) -> float:
    position, us = start, start.to_move if we_start else start.to_move.opponent
    while position.to_move:
        position = position.play((ours if position.to_move is us else theirs).choose(position))
    return 0.5 if position.winner is None else float(position.winner is us)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other checkout, such as an earlier release")
    parser.add_argument("--size", default="8x7")
    parser.add_argument("--time", type=float, default=0.05, help="seconds a move")
    parser.add_argument("--openings", type=int, default=100)
    parser.add_argument("--opening-moves", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rules, generator = Rules(*map(int, arguments.size.split("x"))), random.Random(arguments.seed)
    sides = [Checkout(f.resolve(), arguments.size, arguments.time) for f in (HERE, arguments.other)]
    pairs = []
    for _ in range(arguments.openings):
        opening = Position.start(rules)
        for _ in range(arguments.opening_moves):
            opening = opening.play(generator.choice(opening.legal_columns()))
        pairs.append([points(opening, *sides, we_start) for we_start in (True, False)])
    for side in sides:
        side.process.communicate()
    games, shares = [result for pair in pairs for result in pair], list(map(mean, pairs))
    print(
        f"{arguments.size} at {arguments.time:g} s a move: {mean(shares):.1%} "
        f"+- {1.96 * stdev(shares) / len(shares) ** 0.5:.1%} of the points; "
        f"won {games.count(1)}, drawn {games.count(0.5)}, lost {games.count(0)}"
    )
