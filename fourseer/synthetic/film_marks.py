"""How well a staged game was followed."""

from collections.abc import Sequence
from dataclasses import dataclass

from fourseer.game.board import Board
from fourseer.game.position import Position
from fourseer.synthetic.film_games import StagedGame
from fourseer.vision.events import Settled

_OTHER_LETTER = str.maketrans("XO", "OX")
_EARLY = 0.1  # seconds: a disc fills its hole just before it comes to rest


@dataclass(frozen=True)
class Marks:
    """`exact`: each game ended with its true moves, from where the film joined it."""

    exact: bool
    ends_right: bool
    false: tuple[Settled, ...]  # never there, out of order or repeated
    lags: tuple[float, ...]


def mark(game: StagedGame, reported: Sequence[Settled]) -> Marks:
    """Either colour may be called X, since a rendered set's darker colour can be a close call."""
    rests = game.script.rests
    matched: dict[int, Settled] = {}
    false = []
    for settled in reported:
        upcoming = range(max(matched, default=-1) + 1, len(rests))
        past = (index for index in upcoming if rests[index][0] <= (settled.time or 0) + _EARLY)
        index = next((index for index in past if _alike(rests[index][1], settled.board)), None)
        if index is None:
            false.append(settled)
        else:
            matched[index] = settled
    emptied = [index for index in range(1, len(rests)) if not rests[index][1].count()]
    lasts = [matched.get(index - 1) for index in emptied] + [reported[-1] if reported else None]
    exact = all(
        last is not None and _tells(last, ending, 0 if number else rests[0][1].count())
        for number, (last, ending) in enumerate(zip(lasts, game.endings, strict=True))
    )
    lags = tuple((one.time or 0) - rests[index][0] for index, one in matched.items() if index)
    ends_right = bool(reported) and _alike(rests[-1][1], reported[-1].board)
    return Marks(exact, ends_right, tuple(false), lags)


def _alike(true: Board, seen: Board) -> bool:
    return str(seen) in (str(true), str(true).translate(_OTHER_LETTER))


def _tells(settled: Settled, ending: Position, unseen: int) -> bool:
    """Whether `settled` has the true starter, and the true order of all but `unseen` moves."""
    if settled.position is None or not _alike(ending.board, settled.board):
        return False
    same_letters = settled.board == ending.board
    if settled.first is not (ending.first if same_letters else ending.first.opponent):
        return False
    if settled.position.moves is not None or not unseen:
        return settled.position.moves == ending.moves
    position = Position.start(ending.board.rules, settled.first)
    boards = [(position := position.play(column)).board for column in ending.moves or ()]
    return set(boards[unseen - 1 :]) <= set(settled.line)
