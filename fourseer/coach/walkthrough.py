"""A review to step through, for a window and a voice. It is worked out one position at a time."""

from dataclasses import replace
from functools import cached_property

from fourseer.coach.remarks import Remark
from fourseer.coach.review import Game, Grade, Move, Review
from fourseer.coach.wording import sentences
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice


class Walkthrough:
    """A review, one move at a time, opening at the deciding move. The game must have a move."""

    def __init__(self, game: Game, far_seat: bool) -> None:
        self._game, self._far_seat = game, far_seat
        self._moves: list[Move] = []
        self._index: int | None = None

    @property
    def wants_judgement(self) -> Position | None:
        """The next position to analyse, from the last move back; None once all are done."""
        left = len(self._game.turns) - len(self._moves)
        return self._game.turns[left - 1][0] if left else None

    def hear_judgement(self, advice: Advice) -> None:
        self._moves.insert(0, Move(advice, self._game.turns[-1 - len(self._moves)][1]))

    def step(self, moves: int) -> None:
        if not self.wants_judgement:
            self._index = min(max(self._shown + moves, 0), len(self._moves) - 1)

    def remark(self) -> Remark:
        names = self._game.names
        if self.wants_judgement:
            return Remark("thinking", "Reviewing the game", board=self._game.end.board, names=names)
        review, wording, move = self._review, self._review.wording, self._moves[self._shown]
        headline = f"Move {move.number}: {wording.name(move.player)}, {wording.column(move.column)}"
        if self._index is None:
            detail = sentences(self._game.result(), review.lesson() or review.story())
            detail = sentences(detail, *review.caveats())
        else:
            better = "" if move.grade is Grade.BEST else wording.column(*move.best_columns)
            detail = sentences(
                *[slip.words(wording) for slip in move.slips] or [move.grade],
                better and f"Best: {better}",
                move.standing(names),
            )
        say = detail if self._index is None else sentences(headline, detail)
        remark = Remark("review", headline, detail, move.player, review.marks(move), say=say)
        return replace(remark, board=move.board, names=names)

    @cached_property
    def _review(self) -> Review:
        return Review(self._game, tuple(self._moves), self._far_seat)

    @property
    def _shown(self) -> int:
        if self._index is not None:
            return self._index
        return self._moves.index(self._review.deciding_move or self._moves[-1])
