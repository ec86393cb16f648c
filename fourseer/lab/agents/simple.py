"""The agents that do not search."""

import sys
from random import Random
from string import ascii_lowercase

from fourseer.core.errors import FourseerError
from fourseer.game.position import Position


class RandomAgent:
    def __init__(self, generator: Random) -> None:
        self._generator = generator

    def choose(self, position: Position, seconds: float) -> int:
        return self._generator.choice(position.legal_columns())


class HumanAgent:
    """Asks at the terminal until it gets an open column, however long that takes."""

    def choose(self, position: Position, seconds: float) -> int:
        columns = {str(column + 1): column for column in position.legal_columns()}
        answers = columns | {ascii_lowercase[column]: column for column in columns.values()}
        prompt = f"{position.to_move}, your column (q to quit): "
        while True:
            print(prompt, end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline() if sys.stdin else ""
            answer = line.strip("\ufeff \t\r\n").removesuffix(".").lower()
            if answer in answers:
                return answers[answer]
            if answer in ("q", "quit"):
                raise KeyboardInterrupt
            if not line:
                raise FourseerError("The input ended before the game did. Give one column a line.")
            prompt = f"That is not an open column. Choose from {', '.join(columns)}: "
