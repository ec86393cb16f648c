"""Whether a move that was just made threw something away, and what it allowed."""

from fourseer.coach.remarks import Marks, Remark, discs_of, threat_marks
from fourseer.coach.review import Grade, Move
from fourseer.coach.slips import Tag, costly_slip
from fourseer.coach.wording import Wording, sentences
from fourseer.mcts.advice import Advice, Outcome
from fourseer.mcts.reasons import in_moves


def blunder(
    before: Advice,
    column: int,
    after: Advice | None,
    wording: Wording,
    opposed: bool = False,
    answer: int | None = None,
) -> Remark | None:
    """None for a move that keeps the outcome and overlooks nothing. `after` supplies the line.

    If `opposed`, Fourseer moves next, in column `answer` once it has chosen. That may not be the
    best reply, and two columns for one disc would confuse, so only a slip shows any other.
    """
    move, position = Move(before, column), before.position
    slip, played = costly_slip(position, column), position.play(column)
    if not (slip or move.grade in (Grade.MISTAKE, Grade.BLUNDER)):
        return None
    other, loses = wording.name(move.player.opponent), move.taken.outcome is Outcome.LOSS
    reply, moves = before.reply_to(column), before.moves_to_win(column)
    if slip:
        headline = {
            Tag.MISSED_WIN: "That misses a win",
            Tag.ALLOWED_DOUBLE_THREAT: "That allows two threats",
        }.get(slip.tag, f"That lets {other} win")
        detail = slip.words(wording)
    elif loses:
        headline = "That loses to best play"
        start = "" if reply is None else f", starting with {wording.column(reply)}"
        how = " with perfect play" if opposed else start
        detail = f"{other} can now win{f' in {in_moves(moves)}' if moves else ''}{how}"
    else:
        headline = "That gives up the win"
        moves = before.moves_to_win(move.best_columns[0])
        win = f"a win in {in_moves(moves)}" if moves else "a forced win"
        detail = f"There was {win}, and now best play draws"
    cell = position.board.landing(column)
    assert cell is not None
    line = discs_of(played, move.punishment(after))
    if opposed and not slip and line and line[0].cell.column != answer:
        line = ()
    marks = Marks(threat_marks(played.board), line, remove=(cell,))
    return Remark("blunder", headline, sentences(detail), move.player, marks, warning=True)
