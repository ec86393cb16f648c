"""Playing below full strength, so that a child can win."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.settings import Engine, Level, Settings


class _Handicap(NamedTuple):
    playouts: int
    whims: float  # the share of moves made at random
    careless: bool  # a whim may overlook a threat


_HANDICAPS: Mapping[str, _Handicap] = {
    Level.EASY: _Handicap(playouts=32, whims=0.5, careless=True),
    Level.MEDIUM: _Handicap(playouts=100, whims=0.2, careless=False),
    Level.STRONG: _Handicap(playouts=5_000, whims=0, careless=False),
}


def handicapped(settings: Settings) -> Settings:
    """Lower levels have no solver and few playouts, so they play alike on any machine."""
    if settings.level not in _HANDICAPS:
        return settings
    most = _HANDICAPS[settings.level].playouts
    playouts = min(most, settings.playouts or most)
    return replace(settings, engine=Engine.MCTS, playouts=playouts, threads=1)


def whim(level: str, position: BitPosition, generator: Random) -> int | None:
    """Now and then, a column to play instead of the best. A win at once is never passed up."""
    handicap = _HANDICAPS.get(level)
    if not handicap or position.winning_moves() or generator.random() >= handicap.whims:
        return None
    moves = position.moves() if handicap.careless else position.safe_moves()
    return generator.choice(position.columns_of(moves)) if moves else None
