"""One Elo ladder for every built-in agent and the assistant's four levels, on 7x6."""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import pairwise

from fourseer.mcts.settings import Level

LEVELS = [level for level in Level if level is not Level.ADAPTIVE]  # which has no one strength
AGENTS = (
    "random",
    *(f"evolved:preset={preset}" for preset in (1, 2, 3, 4)),
    "minimax:depth=2,eval=basic",
    "minimax:depth=4,eval=better",
    "alphabeta:depth=6,eval=basic",
    "alphabeta:time=0.02,eval=better",
    "mcts:playouts=1000",
    *LEVELS,
)


def ladder(games: int, seed: int, folder: str) -> None:
    options = f"--json --opening 2 --games {games} --seed {seed} --out".split()
    command = [sys.executable, "-m", "fourseer.main", "tournament", *AGENTS, *options, folder]
    lines = subprocess.check_output(command, text=True).splitlines()
    rows = {row["agent"]: row for row in map(json.loads, lines)}
    print("| Agent | Elo | 95% interval | Won | Drawn | Lost |\n|---|--:|--:|--:|--:|--:|")
    for name, row in rows.items():
        print(
            f"| `{name}` | {row['elo']} | {row['elo_low']} to {row['elo_high']} "
            f"| {row['wins']} | {row['draws']} | {row['losses']} |"
        )
    faults = sum(row["late"] + row["crashed"] + row["illegal"] for row in rows.values())
    print(f"\n{games} games a pair; {faults} moves made at random for a late or failing agent")
    for lower, higher in pairwise(LEVELS):
        gap, points = rows[higher]["elo"] - rows[lower]["elo"], rows[higher]["against"][lower]
        print(f"{higher} over {lower}: {gap:+} Elo (target: above 0), {points:g} of {games} points")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60, help="for each pair of agents")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="keep the results here, and resume from them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ladder(arguments.games, arguments.seed, arguments.out or scratch)
