"""Fourseer: a camera assistant for physical Connect Four boards.

The names in `__all__`, here and in `lab.evaluations`, are the public Python API. Others may change.
"""

import os
import warnings
from collections.abc import Sequence
from importlib import import_module
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from fourseer.core.errors import FourseerError, InputError, UsageError

if TYPE_CHECKING:
    from fourseer.api import PhotoReading, Watcher, read
    from fourseer.game.board import Board
    from fourseer.game.position import Position
    from fourseer.mcts.advice import Advice
    from fourseer.session.events import Event

    PositionLike = (
        str | os.PathLike[str] | PhotoReading | Position | Board | Sequence[int] | Sequence[str]
    )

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
    "Event": "fourseer.session.events",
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
    prior: bool = True,
) -> "Advice":
    """Advise on a reading or a position, on moves or rows as text or a list, or on a `Path`.

    The keywords are the options of `fourseer analyse`; `size` is (columns, rows). The advice counts
    columns from 0. Bad input raises a `FourseerError` that is also a `ValueError`.
    """
    from fourseer.mcts.advisor import Advisor
    from fourseer.mcts.settings import DEFAULT_EXPLORATION, Settings

    c = DEFAULT_EXPLORATION if exploration is None else exploration
    settings = Settings(
        engine,
        _number("time", time, float),
        _number("playouts", playouts, int),
        1 if threads is None else _number("threads", threads, int),
        _number("seed", seed, int),
        level,
        _number("exploration", c, float),
        _flag("prior", prior),
    )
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

    found = board_from(rows, checked_connect(connect))
    found.rules.chosen()
    return found


def _number(name: str, value: Any, kind: type) -> Any:
    """`value` as an int or a float, so that numpy's numbers are taken too. None stays None."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Integral if kind is int else Real):
        wanted = "a whole number" if kind is int else "a number"
        raise UsageError(f"Cannot use {name}={value!r:.40}. Give {wanted}.")
    return kind(value)


def _flag(name: str, value: object) -> bool:
    if value not in (True, False, None):
        raise UsageError(f"Cannot use {name}={value!r:.40}. Give True or False.")
    return bool(value)


def _position(
    given: object, size: object, connect: object, first: str | None, zero_based: bool
) -> "Position":
    from fourseer.game import inputs

    sides, run = inputs.checked_size(size), inputs.checked_connect(connect)
    zero_based = _flag("zero_based", zero_based)
    if hasattr(given, "problems") and hasattr(given, "position"):  # a PhotoReading
        if given.position is None:
            why = "; ".join(given.problems).rstrip(".")
            raise InputError(f"The reading has no position: {why}.")
        given = given.position
    try:
        found = inputs.position_from(given, sides, run, str(first) if first else None, zero_based)
    except InputError as error:
        if not (isinstance(given, str) and inputs.names_a_file(given)):
            raise
        raise InputError(
            f"{given!r:.90} is not moves or a board. For a text file, give Path(name); "
            "for a photo, fourseer.read(name)."
        ) from error
    if run != 4:
        found.board.rules.chosen()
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
