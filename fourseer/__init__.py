"""Fourseer: a camera assistant for physical Connect Four boards.

The names in `__all__`, here and in `lab.evaluations`, are the public Python API. Others may change.
"""

import os
import warnings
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

    PositionLike = str | os.PathLike[str] | Position | Board | Sequence[int] | Sequence[str]

__all__ = [
    "Advice",
    "Event",
    "FourseerError",
    "PhotoReading",
    "Watcher",
    "analyse",
    "board",
    "position",
    "read",
]

# Imported when first used, since OpenCV and the engine are slow to load.
_HOMES = {
    "Advice": "fourseer.mcts.advice",
    "Event": "fourseer.vision.events",
    "PhotoReading": "fourseer.api",
    "Watcher": "fourseer.api",
    "read": "fourseer.api",
}


def analyse(
    position: "PositionLike",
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
    from fourseer.mcts.advisor import Advisor
    from fourseer.mcts.settings import DEFAULT_EXPLORATION, Settings

    c = DEFAULT_EXPLORATION if exploration is None else exploration
    settings = Settings(engine, time, playouts, threads, seed, level, c)
    return Advisor(settings).advise(_position(position, size, connect, first, zero_based))


def position(
    given: "PositionLike" = "",
    *,
    size: tuple[int, int] | None = None,
    connect: int = 4,
    first: str | None = None,
    zero_based: bool = False,
) -> "Position":
    """A position that play can reach, from anything that `analyse` takes. No engine is loaded."""
    return _position(given, size, connect, first, zero_based)


def board(rows: "str | Sequence[str] | Sequence[Sequence[object]]", *, connect: int = 4) -> "Board":
    """Any discs, whether or not play can reach them, from a text board or a list of its rows."""
    from fourseer.game.inputs import board_from, checked_connect

    return board_from(rows, checked_connect(connect))


def _position(
    given: object, size: object, connect: object, first: str | None, zero_based: bool
) -> "Position":
    from fourseer.game import inputs

    sides, run = inputs.checked_size(size), inputs.checked_connect(connect)
    found = inputs.position_from(given, sides, run, str(first) if first else None, zero_based)
    was_typed = not hasattr(given, "board") and not hasattr(given, "rows")
    if was_typed and not sides and (remark := inputs.unusual_size(found.board)):
        warnings.warn(f"{remark} Give `size` to confirm it.", stacklevel=3)
    return found


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
