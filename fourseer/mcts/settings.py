"""How the engine should think. Light to import."""

import math
from dataclasses import dataclass
from enum import StrEnum

from fourseer.core.errors import UsageError

DEFAULT_TIME = 2.0
DEFAULT_EXPLORATION = 0.6
MAX_THREADS = 32
# A tree counts its visits in 32 bits.
MAX_PLAYOUTS = 1_000_000_000


class Engine(StrEnum):
    AUTO = "auto"
    MCTS = "mcts"
    SOLVER = "solver"


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    STRONG = "strong"
    PERFECT = "perfect"
    ADAPTIVE = "adaptive"


@dataclass(frozen=True)
class Settings:
    """Thinking stops at `time` seconds or `playouts`, whichever comes first; with neither, at 2 s.

    `playouts` and `seed` without `time` give the same advice on every run.
    `exploration` is the c of UCB1, for rewards from 0 to 1; the textbook value is sqrt(2).
    Without the `prior`, MCTS goes by its playouts alone.
    """

    engine: str = Engine.AUTO
    time: float | None = None
    playouts: int | None = None
    threads: int = 1
    seed: int | None = None
    level: str = Level.PERFECT
    exploration: float = DEFAULT_EXPLORATION
    prior: bool = True

    def __post_init__(self) -> None:
        for name, choices in (("engine", tuple(Engine)), ("level", tuple(Level))):
            if getattr(self, name) not in choices:
                raise UsageError(
                    f"There is no {name} {getattr(self, name)!r}. Use {', '.join(choices)}."
                )
        if self.time is not None and not 0 < self.time < math.inf:
            raise UsageError(f"A time of {self.time} is no use. Give seconds above 0, such as 0.5.")
        for name, most in (("playouts", MAX_PLAYOUTS), ("threads", MAX_THREADS)):
            count = getattr(self, name)
            if count is not None and not (isinstance(count, int) and 1 <= count <= most):
                raise UsageError(f"Cannot use {count} {name}. Give a whole number, 1 to {most:,}.")
        if not 0 <= self.exploration < math.inf:
            raise UsageError(f"Cannot explore with c = {self.exploration}. Give 0 or more.")
        if self.engine == Engine.SOLVER and self.level != Level.PERFECT:
            raise UsageError(
                f"The solver cannot play at level {self.level}. Leave out the engine or the level."
            )

    @property
    def time_cap(self) -> float:
        if self.time is not None:
            return self.time
        return DEFAULT_TIME if self.playouts is None else math.inf
