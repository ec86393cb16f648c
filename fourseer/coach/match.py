"""Games with Fourseer as the opponent, the coach or both. It runs no engine itself."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum

from fourseer.coach import hints
from fourseer.coach.remarks import Marks, Remark, discs_of, threat_marks
from fourseer.coach.review import Move
from fourseer.coach.slips import Tag, costly_slip
from fourseer.coach.wording import Wording, sentences
from fourseer.game.board import Board, Player
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice, Outcome
from fourseer.mcts.reasons import in_moves

_Key = tuple[Board, Player]


class CoachMode(StrEnum):
    OFF = "off"
    BLUNDERS = "blunders"
    HINTS = "hints"


class Score:
    """Counts each game that is watched to its end once. A replayed ending replaces the first."""

    def __init__(self) -> None:
        self.results: list[str] = []  # "you", "me" or "draw"
        self._watched = self._counted = False
        self._discs = self._ending = 0

    def see(self, position: Position, own: Player | None, new_game: bool) -> None:
        discs = position.board.count()
        if new_game or (self._counted and 2 * discs < self._ending):
            self._watched = self._counted = False
        # Discs that only come out are being put away, but one that goes in reopens the game.
        if self._counted and (position.is_over or discs > self._discs):
            self.results.pop()
            self._counted = False
        if position.is_over and self._watched and own:
            self.results.append({own: "me", None: "draw"}.get(position.winner, "you"))
            self._counted, self._ending = True, discs
        self._watched |= not position.is_over
        self._discs = discs

    @property
    def tally(self) -> dict[str, int]:
        counts = Counter(self.results)
        return {"you": counts["you"], "me": counts["me"], "draws": counts["draw"]}

    def __str__(self) -> str:
        you, me, draws = self.tally.values()
        return f"You {you}, me {me}" + (f", drawn {draws}" if draws else "")


class Match:
    """Call `see` with each position, supply the advice that `wants_*` ask for, and show `remark`.

    `own` is the colour that Fourseer plays. If `coached` is set, the other colour gets no coaching.
    """

    def __init__(self, mode: CoachMode = CoachMode.OFF) -> None:
        self.mode, self.score = mode, Score()
        self.own: Player | None = None
        self.coached: Player | None = None
        self.hint_step = 0
        self._position: Position | None = None
        self._last: tuple[Position, int] | None = None  # the move that led here
        self._moves: dict[_Key, Advice] = {}  # kept, so that a take-back cannot change its mind
        self._judged: dict[_Key, Advice] = {}
        self._was_under_way = False

    def see(self, position: Position | None, new_game: bool = False) -> None:
        """Take note of the settled position, which is None for a board that no game reaches."""
        earlier, self._position, self.hint_step = self._position, position, 0
        self._last = _last_move(position, earlier) if position else None
        if position is None:
            return
        # Its first disc may go into the wrong column and out again, which is no rematch.
        if new_game and self._was_under_way:
            self._moves, self._judged, self._was_under_way = {}, {}, False
        self._was_under_way |= position.board.count() > 1
        self.score.see(position, self.own, new_game)

    def reconsider(self) -> None:
        """Forget the opponent's choices that were not yet played, as after a change of level."""
        made = _key(self._last[0]) if self._last else None
        self._moves = {key: advice for key, advice in self._moves.items() if key == made}

    def ask_for_hint(self) -> None:
        if self.can_hint:
            self.hint_step += 1

    @property
    def can_hint(self) -> bool:
        is_due = self._position is not None and self._is_coached(self._position)
        return is_due and self.hint_step < hints.STEPS

    @property
    def wants_move(self) -> Position | None:
        """The position in which the opponent has yet to choose."""
        position = self._position
        is_due = position and self.own and position.to_move is self.own
        return position if position and is_due and _key(position) not in self._moves else None

    @property
    def wants_judgement(self) -> Position | None:
        """The next position to analyse at full strength."""
        waiting = [position for position in self._to_judge() if _key(position) not in self._judged]
        return waiting[0] if waiting else None

    @property
    def move(self) -> Advice | None:
        """The opponent's choice, once the move before it has been judged."""
        if self._position is None or self._position.to_move is not self.own or self._is_judging:
            return None
        return self._moves.get(_key(self._position))

    def hear_move(self, advice: Advice) -> None:
        self._moves[_key(advice.position)] = advice

    def hear_judgement(self, advice: Advice) -> None:
        self._judged[_key(advice.position)] = advice

    def remark(self, wording: Wording, level: str | None) -> Remark | None:
        """What the opponent or coach says now; None leaves the usual status line."""
        position = self._position
        if position is None:
            return None
        standing = sentences(f"Level {level}" if level else "", str(self.score)) if self.own else ""
        if position.is_over:
            return self._ending(position, standing)
        if self.hint_step and (advice := self._judged.get(_key(position))):
            return hints.hint(advice, self.hint_step, wording)
        turn = self._turn(position, wording, standing)
        if warning := self._wrong_column(wording):
            return warning
        if warning := self._blunder(position, wording):
            move = self.move
            onward = "play on"
            if move and move.column is not None:
                onward += f": my move is {wording.column(move.column)}"
            detail = sentences(warning.detail, f"Take it back, or {onward}")
            is_complete = move or position.to_move is not self.own
            say = sentences(warning.headline, detail) if is_complete else None
            return replace(warning, detail=detail, say=say)
        return turn

    def _turn(self, position: Position, wording: Wording, standing: str) -> Remark | None:
        if self.own is None:
            return None
        if position.to_move is not self.own:
            return Remark("your_move", "Your move", standing, position.to_move)
        move = self.move
        if move is None or move.column is None:
            return Remark("thinking", "My move", standing, self.own)
        headline = f"My move: {wording.column(move.column)}"
        marks = Marks(drop=discs_of(position, [move.column]))
        return Remark("my_move", headline, standing, self.own, marks, say=headline)

    def _ending(self, position: Position, standing: str) -> Remark | None:
        if self.own is None:
            return None
        headline = {self.own: "I win", None: "A draw"}.get(position.winner, "You win")
        say = sentences(headline, str(self.score))
        return Remark("result", headline, standing, position.winner, say=say)

    def _wrong_column(self, wording: Wording) -> Remark | None:
        if self._last is None or self._last[0].to_move is not self.own:
            return None
        (before, column), chosen = self._last, self._moves.get(_key(self._last[0]))
        if chosen is None or chosen.column is None or chosen.column == column:
            return None
        (dropped,), (meant,) = discs_of(before, [column]), discs_of(before, [chosen.column])
        headline = f"My move was {wording.column(chosen.column)}"
        detail = f"That disc is in {wording.column(column)}. Move it across, or play on."
        marks = Marks(drop=(meant,), remove=(dropped.cell,))
        say = sentences(headline, detail)
        return Remark("wrong_column", headline, detail, self.own, marks, warning=True, say=say)

    def _blunder(self, position: Position, wording: Wording) -> Remark | None:
        if self._last is None or not self._is_watched(self._last[0]) or self._is_judging:
            return None
        before, column = self._last
        judged, after = self._judged[_key(before)], self._judged[_key(position)]
        answer = self.move.column if self.move else None
        return blunder(judged, column, after, wording, position.to_move is self.own, answer)

    def _to_judge(self) -> list[Position]:
        position = self._position
        if position is None or position.is_over:
            return []
        if self._last and self._is_watched(self._last[0]):
            return [self._last[0], position]
        return [position] if self._is_coached(position) else []

    @property
    def _is_judging(self) -> bool:
        return bool(self._last and self._is_watched(self._last[0]) and self.wants_judgement)

    def _is_watched(self, position: Position) -> bool:
        return self.mode is CoachMode.BLUNDERS and self._is_coached(position)

    def _is_coached(self, position: Position) -> bool:
        mover = position.to_move
        is_person = mover not in (None, self.own) and self.coached in (None, mover)
        return is_person and self.mode is not CoachMode.OFF


def _key(position: Position) -> _Key:
    return position.board, position.first


def _last_move(position: Position, earlier: Position | None) -> tuple[Position, int] | None:
    if position.moves:
        column = position.moves[-1]
        top = next(row for row, marks in enumerate(position.board.rows) if marks[column] != ".")
        board = position.board.with_cell((top, column), None)
        return Position(board, position.first, position.moves[:-1]), column
    if earlier and earlier.first is position.first:
        for column in earlier.legal_columns():
            if earlier.play(column).board == position.board:
                return earlier, column
    return None


def blunder(
    before: Advice,
    column: int,
    after: Advice | None,
    wording: Wording,
    opposed: bool = False,
    answer: int | None = None,
) -> Remark | None:
    """A warning that `column` was a slip or worsened the outcome; None if it was neither.

    `after` is the advice for the next position, which gives the punishment. If `opposed`, Fourseer
    replies, in column `answer` once it has chosen. Two replies on show would confuse, so a
    punishment that starts in another column is drawn only for a slip.
    """
    move, position = Move(before, column), before.position
    slip, played = costly_slip(position, column), position.play(column)
    if not (slip or move.is_proved_error):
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
