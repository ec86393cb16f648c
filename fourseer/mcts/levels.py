"""Playing below full strength, so that a child can win. The mistakes are those of a person."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

from fourseer.game.board import Board, Line, Player, lines_of
from fourseer.game.position import Position
from fourseer.game.threats import threats_on, winning_columns
from fourseer.mcts.settings import Engine, Level, Settings


class _Handicap(NamedTuple):
    playouts: int
    haste: float = 0  # the share of moves made without looking ahead
    careless: bool = False  # a hasty move may overlook a threat


_HANDICAPS: Mapping[str, _Handicap] = {
    Level.EASY: _Handicap(playouts=32, haste=0.8, careless=True),
    Level.MEDIUM: _Handicap(playouts=100, haste=0.25),
    Level.STRONG: _Handicap(playouts=5_000),
    Level.ADAPTIVE: _Handicap(playouts=4_000),
}
# The chance that a careless player notices a line of the opponent's, by the way that it runs.
_NOTICES_UPRIGHT, _NOTICES_FLAT, _NOTICES_SLANTED = 0.6, 0.45, 0.2
_NOTICES_ONE_HOLE_UP = 0.5  # times the above


def handicapped(settings: Settings) -> Settings:
    """Lower levels have no solver, no prior and few playouts, so they play alike on any machine."""
    if settings.level not in _HANDICAPS:
        return settings
    most = _HANDICAPS[settings.level].playouts
    playouts = min(most, settings.playouts or most)
    return replace(settings, engine=Engine.MCTS, playouts=playouts, threads=1, prior=False)


def hasty_move(level: str, position: Position, generator: Random) -> int | None:
    """Now and then, a column that builds the mover's lines and meets only the threats noticed.

    A win at once is never passed up. Nor is a block when every column loses at once, since any
    other move would look like giving up.
    """
    handicap, board, mover = _HANDICAPS.get(level), position.board, position.to_move
    assert mover is not None
    if not handicap or winning_columns(board, mover) or generator.random() >= handicap.haste:
        return None
    if all(winning_columns(board.drop(c, mover), mover.opponent) for c in board.open_columns()):
        return None
    blocks, shunned = [], set()
    for player, (row, column), line in threats_on(board):
        landing = board.landing(column)
        if player is mover or landing is None or landing.row - row > 1:
            continue
        chance = _visibility(line) * (1 if landing.row == row else _NOTICES_ONE_HOLE_UP)
        if handicap.careless and generator.random() >= chance:
            continue
        if landing.row == row:
            blocks.append(column)
        else:
            shunned.add(column)
    columns = blocks or [column for column in board.open_columns() if column not in shunned]
    if not columns:
        return None
    return generator.choices(columns, [_appeal(board, column, mover) for column in columns])[0]


def _visibility(line: Line) -> float:
    if line[0].column == line[-1].column:
        return _NOTICES_UPRIGHT
    return _NOTICES_FLAT if line[0].row == line[-1].row else _NOTICES_SLANTED


def _appeal(board: Board, column: int, mover: Player) -> float:
    """More for each line through the hole that is still open, the more discs it has."""
    cell = board.landing(column)
    lines = ([board[each] for each in line] for line in lines_of(board.rules) if cell in line)
    return 1 + sum(2 ** discs.count(mover) for discs in lines if mover.opponent not in discs)
