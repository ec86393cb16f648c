"""The loop's events as lines for a terminal."""

from fourseer.assistant.captions import advice_caption, position_caption
from fourseer.assistant.guides import Remarked
from fourseer.assistant.guides.advice import Advised
from fourseer.coach.wording import sentences
from fourseer.game.naming import column_number
from fourseer.game.notation import format_moves
from fourseer.vision.events import (
    BoardFound,
    BoardLost,
    Event,
    GameBegan,
    Moved,
    Settled,
    TakenBack,
    Tampered,
    Warned,
)


def is_about_the_game(event: Event, settled: Settled | None) -> bool:
    """Such events are not printed while a puzzle is set up, since discs go in out of turn."""
    if isinstance(event, Warned):
        return bool(settled and settled.problems and settled.problems[0] in event.message)
    return not isinstance(event, Remarked | BoardLost | BoardFound)


def in_words(event: Event, far_seat: bool, settled: Settled | None) -> str | None:
    """`settled` is the latest position, which knows the colours and the board's width."""

    def number(column: int) -> int:
        assert settled
        return column_number(column, settled.board.rules.columns, far_seat)

    match event:
        case Settled(position=position, board=board):
            words = str(position_caption(event)) if position else "The board changed."
            if position and position.moves:
                last = board.rules.columns - 1
                moves = [last - move if far_seat else move for move in position.moves]
                words = f"{format_moves(moves, board.rules)}  {words}"
            elif board.count():
                words += "".join(f"\n{'':13}{' '.join(row)}" for row in board.rows)
        case Moved(player=player, column=column, advised=advised) if settled:
            words = f"{settled.colours.names[player]} played column {number(column)}"
            if advised is not None and advised != column:
                words += f"; the advice was column {number(advised)}"
            words = sentences(words)
        case TakenBack(player=player, column=column) if settled:
            words = sentences(f"{settled.colours.names[player]} took back column {number(column)}")
        case GameBegan():
            words = "A new game."
        case Tampered(cells=cells) if settled:
            columns = sorted({number(cell.column) for cell in cells})
            listed = ", ".join(map(str, columns))
            words = f"{event.message}: see column{'s' * (len(columns) > 1)} {listed}."
        case Remarked(remark=remark):
            words = sentences(remark.headline, remark.detail)
        case Advised(is_own_move=False):
            words = str(advice_caption(event.advice, event.settled, far_seat))
        case Warned():
            words = f"Warning: {event.message.rstrip('.')}."
        case BoardLost():
            words = sentences("Can't see the board", event.reason)
        case BoardFound():
            words = "The board is back."
        case _:
            return None  # the position has said that the game is over
    when = f"picture {event.frame + 1}" if event.time is None else f"{event.time:.1f} s"
    return f"{when:>11}  {words}"
