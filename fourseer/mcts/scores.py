"""Exact scores, after Pascal Pons, and what is known of one.

A draw is 0. A win is positive, and higher the sooner it comes: on 7x6, 22 minus the winner's
discs at the end. A loss is minus the opponent's win.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from fourseer.game.board import Board


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"
    UNKNOWN = "unknown"


class Bounds(NamedTuple):
    """A score is proved to lie from `low` to `high`."""

    low: int
    high: int

    @property
    def exact(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def outcome(self) -> Outcome:
        if self.low > 0:
            return Outcome.WIN
        if self.high < 0:
            return Outcome.LOSS
        return Outcome.DRAW if self.low == self.high else Outcome.UNKNOWN

    def within(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.low, other.low), min(self.high, other.high))


UNBOUNDED = Bounds(-127, 127)


def best_of(columns: Mapping[int, Bounds]) -> Bounds:
    """A position's bounds, from those of its columns."""
    lows, highs = zip(*columns.values(), strict=True)
    return Bounds(max(lows), max(highs))


def moves_to_end(board: Board, score: int) -> int:
    """How many more discs the winner drops, given the mover's `score`, which is not 0."""
    holes = board.rules.columns * board.rules.rows - board.count()
    return (holes + (score > 0)) // 2 - abs(score) + 1
