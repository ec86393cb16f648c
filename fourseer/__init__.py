"""Fourseer: a camera assistant for physical Connect Four boards.

The names in `__all__`, here and in `lab.evaluations`, are the public Python API. Others may change.
"""

import os
from typing import TYPE_CHECKING, Any

from fourseer.core.errors import FourseerError, UsageError

if TYPE_CHECKING:
    from fourseer.mcts.advice import Advice

__all__ = ["Advice", "FourseerError", "analyse"]


def analyse(
    position: str | os.PathLike[str],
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
    """Advise on moves such as "4453", a text board, or the `Path` of a file that holds either.

    The keywords are the options of `fourseer analyse`; `size` is (columns, rows). The advice counts
    columns from 0. Bad input raises a `FourseerError` that is also a `ValueError`.
    """
    from pathlib import Path

    from fourseer.game.inputs import player_named, read_position
    from fourseer.mcts.advisor import Advisor
    from fourseer.mcts.settings import DEFAULT_EXPLORATION, Settings

    if not isinstance(position, str | os.PathLike):
        raise UsageError(f'Cannot analyse {position!r:.40}. Give moves as a string, like "4453".')
    if size is not None and not (isinstance(size, tuple) and len(size) == 2):
        raise UsageError(f"Cannot use the size {size!r:.40}. Give (columns, rows), like (7, 6).")
    c = DEFAULT_EXPLORATION if exploration is None else exploration
    settings = Settings(engine, time, playouts, threads, seed, level, c)
    source = position if isinstance(position, str) else Path(position)
    starter = player_named(first) if first else None
    return Advisor(settings).advise(read_position(source, size, connect, starter, zero_based))


def __getattr__(name: str) -> Any:
    if name == "Advice":
        from fourseer.mcts.advice import Advice

        return Advice
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
