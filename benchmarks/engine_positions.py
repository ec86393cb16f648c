"""Solved positions for the engine's benchmarks.

The file has a header, then tab-separated rows: the test set's name, the moves, the score, and each
column's score or `-`. Ours holds Pascal Pons' 6,000 test positions.
"""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

DEFAULT_FILE = Path(__file__).resolve().parents[2] / "shared" / "positions" / "pons.tsv"


class Solved(NamedTuple):
    group: str
    moves: str
    score: int
    scores: list[int | None]

    def keeps_outcome(self, column: int) -> bool:
        score = self.scores[column]
        return score is not None and (score > 0, score < 0) == (self.score > 0, self.score < 0)

    @property
    def column_matters(self) -> bool:
        return any(s is not None and not self.keeps_outcome(c) for c, s in enumerate(self.scores))


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--positions", type=_load, default=str(DEFAULT_FILE), metavar="FILE")
    return parser


def sample(positions: list[Solved], count: int, seed: int = 0) -> list[Solved]:
    return random.Random(seed).sample(positions, min(count, len(positions)))


def _load(name: str) -> list[Solved]:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    rows = (line.split("\t") for line in Path(name).read_text().splitlines()[1:])
    return [
        Solved(group, moves, int(score), [None if s == "-" else int(s) for s in scores])
        for group, moves, score, *scores in rows
    ]
