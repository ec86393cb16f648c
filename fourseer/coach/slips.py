"""Slips: the short tactical mistakes that a learner can see, found without the engine."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import lru_cache

from fourseer.coach.wording import Wording
from fourseer.game.board import Board, Player
from fourseer.game.position import Position
from fourseer.game.threats import forking_columns, winning_columns

WHAT_A_SLIP_IS = "A slip is missing a win or a block, or handing over a win or a double threat"


class Tag(StrEnum):
    MISSED_WIN = "missed_win"
    MISSED_BLOCK = "missed_block"
    ALLOWED_WIN = "allowed_win"
    ALLOWED_DOUBLE_THREAT = "allowed_double_threat"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


class _Safety(IntEnum):
    LOSES_AT_ONCE = 0
    ALLOWS_TWO_THREATS = 1
    SAFE = 2
    WINS = 3


@dataclass(frozen=True)
class Slip:
    """`columns` are where the win or the double threat lies. `instead` would have avoided it.

    `instead` is empty only for a missed block when no block could have helped.
    """

    tag: Tag
    player: Player
    columns: tuple[int, ...]
    instead: tuple[int, ...]

    def words(self, wording: Wording) -> str:
        mover, other = wording.name(self.player), wording.name(self.player.opponent)
        what = {
            Tag.MISSED_WIN: "missed a win",
            Tag.MISSED_BLOCK: f"did not block {other}",
            Tag.ALLOWED_WIN: f"played under {other}'s winning hole",
            Tag.ALLOWED_DOUBLE_THREAT: f"left {other} a double threat",
        }[self.tag]
        return f"{mover} {what} in {wording.column(*self.columns)}"


@lru_cache(maxsize=64)  # a warning is worded again at every frame
def slips_of(position: Position, column: int) -> tuple[Slip, ...]:
    """A move's slips, the gravest first. Allowing what every column allows is no slip."""
    board, mover = position.board, position.to_move
    assert mover is not None
    safety, wins = _safety(board, column, mover), tuple(winning_columns(board, mover))
    if safety is _Safety.WINS:
        return ()
    slips = [Slip(Tag.MISSED_WIN, mover, wins, wins)] if wins else []
    if safety is _Safety.SAFE:
        return tuple(slips)
    after, dangers = board.drop(column, mover), tuple(winning_columns(board, mover.opponent))
    instead = tuple(c for c in board.open_columns() if _safety(board, c, mover) > safety)
    if dangers and column not in dangers:
        slips.append(Slip(Tag.MISSED_BLOCK, mover, dangers, instead))
    if instead and column in winning_columns(after, mover.opponent):
        slips.append(Slip(Tag.ALLOWED_WIN, mover, (column,), instead))
    if instead and safety is _Safety.ALLOWS_TWO_THREATS:
        forks = tuple(forking_columns(after, mover.opponent))
        slips.append(Slip(Tag.ALLOWED_DOUBLE_THREAT, mover, forks, instead))
    return tuple(slips)


def costly_slip(position: Position, column: int) -> Slip | None:
    """The gravest slip of this move that another column would have avoided."""
    return next((slip for slip in slips_of(position, column) if slip.instead), None)


def _safety(board: Board, column: int, mover: Player) -> _Safety:
    if column in winning_columns(board, mover):
        return _Safety.WINS
    after = board.drop(column, mover)
    if winning_columns(after, mover.opponent):
        return _Safety.LOSES_AT_ONCE
    return _Safety.ALLOWS_TWO_THREATS if forking_columns(after, mover.opponent) else _Safety.SAFE
