"""A hint in three steps: what is at stake, the columns to look at, and the move."""

import zlib

from fourseer.coach.explanations import advice_marks, decider_words
from fourseer.coach.remarks import Disc, Marks, Remark
from fourseer.coach.wording import Wording, sentences
from fourseer.game.board import Board
from fourseer.game.threats import forking_columns, makes_two_threats, winning_columns
from fourseer.mcts.advice import Advice, Outcome
from fourseer.mcts.reasons import in_moves

STEPS = 3
_SPAN = 3  # columns


def hint(advice: Advice, step: int, wording: Wording) -> Remark:
    """The hint for `step`, counted from 1. `advice` must be final and at full strength."""
    position, column, mover = advice.position, advice.column, advice.position.to_move
    assert column is not None and mover is not None
    count = f"Hint {step} of {STEPS}"
    if step == 1:
        headline, detail, marks = _what(advice, wording), "", Marks()
    elif step == 2:
        columns = columns_around(position.board, column)
        headline, detail = where_words(columns, wording), _what(advice, wording)
        marks = Marks(columns=columns)
    else:
        cell = position.board.landing(column)
        assert cell is not None
        headline = f"Play {wording.column(column)}"
        outlook = "" if position.play(column).winner else advice.outlook(wording.names)
        reason = f"It {advice.reason(wording.names)}"
        detail = sentences(reason, outlook, decider_words(advice, wording))
        marks = Marks(advice_marks(advice).threats, drop=(Disc(mover, cell),))
    say = sentences(headline, detail if step == STEPS else "")
    return Remark("hint", headline, sentences(detail, count), mover, marks, say=say)


def columns_around(board: Board, column: int) -> tuple[int, ...]:
    """A few neighbours with `column` among them, but not always in the middle."""
    span = min(_SPAN, board.rules.columns)
    first = column - zlib.crc32(str(board).encode()) % span
    first = min(max(first, 0), board.rules.columns - span)
    return tuple(range(first, first + span))


def where_words(columns: tuple[int, ...], wording: Wording) -> str:
    numbers = wording.numbers(columns)
    return f"Look at columns {numbers[0]} to {numbers[-1]}"


def _what(advice: Advice, wording: Wording) -> str:
    board, mover, column = advice.position.board, advice.position.to_move, advice.column
    assert mover is not None and column is not None
    other, moves = wording.name(mover.opponent), advice.moves_to_win(column)
    if winning_columns(board, mover):
        return "You can win now"
    if winning_columns(board, mover.opponent):
        return f"{other} threatens to win"
    if makes_two_threats(board, column, mover):
        return "You can make two threats"
    if advice.outcome is Outcome.WIN:
        return f"You can win in {in_moves(moves)}" if moves else "You can force a win"
    if forking_columns(board, mover.opponent):
        return f"{other} is one disc from making two threats"
    if advice.outcome is Outcome.DRAW:
        return "You can hold a draw"
    if advice.outcome is Outcome.LOSS:
        return f"{other} can force a win"
    return "One column looks best"
