"""Fourseer: a camera assistant for physical Connect Four boards.

The names in `__all__`, here and in `lab.evaluations`, are the public Python API. Others may change.
"""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from fourseer.core.errors import FourseerError

if TYPE_CHECKING:
    from fourseer.api import PhotoReading, Watcher, read
    from fourseer.game.board import Board
    from fourseer.game.position import Position
    from fourseer.mcts.advice import Advice
    from fourseer.vision.events import Event

__all__ = ["Advice", "Event", "FourseerError", "PhotoReading", "Watcher", "analyse", "read"]

# Imported when first used, since OpenCV and the engine are slow to load.
_HOMES = {
    "Advice": "fourseer.mcts.advice",
    "Event": "fourseer.vision.events",
    "PhotoReading": "fourseer.api",
    "Watcher": "fourseer.api",
    "read": "fourseer.api",
}


def analyse(
    position: "str | os.PathLike[str] | Position | Board | Sequence[int] | Sequence[str]",
    *,
    size: tuple[int, int] | None = None,
    connect: int = 4,
    first: str | None = None,
    zero_based: bool = False,
    engine: str = "auto",
    time: float | None = None,
    playouts: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    level: str = "perfect",
    exploration: float | None = None,
) -> "Advice":
    """Advise on a position that was read, on moves or rows as text or a list, or on a `Path`.

    The keywords are the options of `fourseer analyse`; `size` is (columns, rows). The advice counts
    columns from 0. Bad input raises a `FourseerError` that is also a `ValueError`.
    """
    from fourseer.game.inputs import checked_size, player_named, position_from
    from fourseer.mcts.advisor import Advisor
    from fourseer.mcts.settings import DEFAULT_EXPLORATION, Settings

    c = DEFAULT_EXPLORATION if exploration is None else exploration
    settings = Settings(engine, time, playouts, threads, seed, level, c)
    starter = player_named(first) if first else None
    given = position_from(position, checked_size(size), connect, starter, zero_based)
    return Advisor(settings).advise(given)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
