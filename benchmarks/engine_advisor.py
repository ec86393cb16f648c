"""The advisor as people meet it: its memory, its first answer, and games against BitBully."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from statistics import median

from fourseer.game.board import Player
from fourseer.game.position import Position
from fourseer.mcts.background import BackgroundAdvisor

LONG_THOUGHTS = (
    ["--size", "7x6"],
    ["--size", "7x6", "--engine", "mcts"],
    ["--size", "8x7", "--threads", "2"],
    ["--size", "12x12", "--connect", "5"],
)


def memory(seconds: float) -> None:
    print(f"Peak resident memory, compiling and then thinking for {seconds:g} s")
    command = [sys.executable, "-m", "fourseer.main", "analyse", "", "--time", str(seconds)]
    for options in LONG_THOUGHTS:
        with tempfile.TemporaryDirectory() as cache:
            child = subprocess.Popen(
                [*command, *options],
                env={**os.environ, "NUMBA_CACHE_DIR": cache},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"analyse {' '.join(options)} failed")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(f"  {' '.join(options):28} {peak / 1e6:.0f} MB", flush=True)


def games(count: int) -> None:
    """BitBully picks at random among its best columns, so that the games differ."""
    import bitbully  # after `memory`, whose children would inherit its share of the peak

    peer, generator = bitbully.BitBully(opening_book="12-ply-dist"), random.Random(0)
    ends, firsts, finals = [], [], []
    with BackgroundAdvisor() as advisor:
        advisor.think(Position.start())
        advisor.wait()
        for _ in range(count):
            position = Position.start()
            while position.to_move:
                start = time.perf_counter()
                advisor.think(position)
                if position.to_move is Player.X:
                    while advisor.latest() is None:
                        time.sleep(0.001)
                    firsts.append(1000 * (time.perf_counter() - start))
                    column = advisor.wait().column
                    finals.append(1000 * (time.perf_counter() - start))
                else:
                    scores = peer.score_all_moves(bitbully.Board(list(position.moves)))
                    best = [c for c in sorted(scores) if scores[c] == max(scores.values())]
                    column = generator.choice(best)
                position = position.play(column)
            ends.append(position)
    won = sum(end.winner is Player.X for end in ends)
    print("Moving first against BitBully at the default settings")
    print(f"  won {won} of {count} games, {len(set(ends))} of them different")
    print(f"  first answer: median {median(firsts):.1f} ms, worst {max(firsts):.1f}")
    print(f"  final answer: median {median(finals):.1f} ms, worst {max(finals):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--think", type=float, default=12, help="seconds for the memory; 0 skips")
    parser.add_argument("--games", type=int, default=20)
    arguments = parser.parse_args()
    if arguments.think:
        memory(arguments.think)
    if arguments.games:
        games(arguments.games)
