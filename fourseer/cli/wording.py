"""The loop's events as lines for a terminal."""

from fourseer.assistant.captions import advice_caption, position_caption, sentences
from fourseer.assistant.coach import Advised
from fourseer.game.notation import format_moves
from fourseer.vision.events import BoardFound, BoardLost, Event, Settled, Warned


def in_words(event: Event, far_seat: bool) -> str | None:
    match event:
        case Settled(position=position, board=board):
            words = str(position_caption(event)) if position else "The board changed."
            if position and position.moves:
                last = board.rules.columns - 1
                moves = [last - move if far_seat else move for move in position.moves]
                words = f"{format_moves(moves, board.rules)}  {words}"
            elif board.count():
                words += "".join(f"\n{'':13}{' '.join(row)}" for row in board.rows)
        case Advised():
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
