"""Anything that can play a game."""

from typing import Protocol

from fourseer.game.position import Position


class Agent(Protocol):
    def choose(self, position: Position, seconds: float) -> int:
        """One of `position.legal_columns()`, which count from 0, within `seconds`.

        The game is not over. The position need not follow from the last one asked about.
        """
        ...
