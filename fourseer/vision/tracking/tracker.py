"""The tracker: readings in, events out."""

from fourseer.game.board import STANDARD, Board, Cell, Player, Rules
from fourseer.game.record import GameRecord
from fourseer.vision.events import BoardFound, BoardLost, Event, GameOver, Settled, Warned
from fourseer.vision.reading import Colours, Reading
from fourseer.vision.tracking import letters
from fourseer.vision.tracking.history import History, distance
from fourseer.vision.tracking.observer import Observer

_LOST_AFTER = 1.0  # seconds without a board
_DOUBT_AFTER = 0.25  # seconds, so that one bad frame does not make the advice blink
_MISSED_WHILE_OFF = 2  # discs by which a board may differ from the saved game that it resumes


class Tracker:
    """Follows one board through any number of games, by the frames' own time.

    `first` is a colour's name, or X or O: who is taken to start when the board cannot tell.
    """

    def __init__(self, rules: Rules = STANDARD, first: str | None = None) -> None:
        self.rules = rules
        self.settled: Settled | None = None
        self.in_doubt = True
        self._first = first
        self._history: History | None = None
        self._saved: GameRecord | None = None
        self._observer = Observer(Board.empty(rules))
        self._now = Event(0, None)
        self._candidate: tuple[Board, History] | None = None
        self._missing_since: float | None = None
        self._unvouched_since: float | None = None
        self._lost = False

    def resume(self, record: GameRecord) -> None:
        """Carry on with a saved game if the first board to settle still matches it."""
        if record.rules == self.rules:
            self._saved = record

    def update(self, reading: Reading) -> list[Event]:
        self._now = Event(reading.frame, reading.time)
        if reading.evidence is None:
            return self._miss(reading)
        events: list[Event] = [BoardFound(reading.frame, reading.time)] if self._lost else []
        self._lost, self._missing_since = False, None
        settled, observer = self.settled, self._observer
        swapped = bool(settled and letters.swapped(settled.colours, reading.colours, settled.board))
        board = observer.see(reading, reading.evidence, swapped)
        if board is None:
            self._candidate = None
        elif observer.proves(history := self._explain(board, reading.colours)):
            events += self._accept(history, reading.colours)
        self._weigh_doubt(observer.vouches)
        return events

    def flip_turn(self) -> list[Event]:
        """Give the turn to the other colour, if a game can have gone that way."""
        if self._history is None or self.settled is None:
            return []
        flipped = self._history.flipped()
        if flipped is None:
            return [self._warning("The turn cannot be flipped: the discs on the board decide it")]
        return self._announce(flipped, self.settled.colours)

    def correct(self, cell: tuple[int, int]) -> list[Event]:
        """Change what a hole holds to the next of X, O and empty that gravity allows.

        The correction holds until the hole visibly changes.
        """
        if self._history is None or self.settled is None:
            return []
        board, (row, column) = self.settled.board, cell
        if not (0 <= row < self.rules.rows and 0 <= column < self.rules.columns):
            return []
        disc = board[cell]
        hole = Cell(row, column) if disc else board.landing(column) or Cell(row, column)
        buried = row > 0 and board[row - 1, column] is not None
        after_o = Player.X if buried else None
        board = board.with_cell(hole, {None: Player.X, Player.X: Player.O, Player.O: after_o}[disc])
        stated = letters.player_called(self._first, self.settled.colours)
        events = self._announce(self._history.then(board, stated), self.settled.colours)
        self._observer.pin(hole)
        return events

    def _miss(self, reading: Reading) -> list[Event]:
        self.in_doubt = True
        self._observer.lose_sight()
        if reading.time is not None:
            if self._missing_since is None or reading.time < self._missing_since:
                self._missing_since = reading.time
            if reading.time - self._missing_since < _LOST_AFTER:
                return []
        if self._lost:
            return []
        self._lost = True
        reason = reading.problems[0] if reading.problems else "no board in the picture"
        return [BoardLost(reading.frame, reading.time, reason)]

    def _explain(self, board: Board, colours: Colours) -> History:
        """The history if `board` were to settle."""
        if self._candidate is None or self._candidate[0] != board:
            stated = letters.player_called(self._first, colours)
            past = self._history or self._resumed(board, colours)
            explain = past.then if past else History.begin
            history = explain(board, stated, self._observer.arrivals())
            self._candidate = (board, history)
        return self._candidate[1]

    def _resumed(self, board: Board, colours: Colours) -> History | None:
        saved = self._saved
        if saved is None:
            return None
        past = History(saved.board, saved.line, saved.first, not saved.turn_assumed)
        if any(saved.names[one] == colours.of(one.opponent).name for one in Player):
            past = past.relettered()
        missed = distance(past.facing(board).board, board)
        return past if missed <= min(_MISSED_WHILE_OFF, past.board.count() - 1) else None

    def _accept(self, history: History, colours: Colours) -> list[Event]:
        before = self.settled
        if not (before and self._observer.swapped):
            return self._announce(history, colours)
        # Until a game's second colour appears, its letters are a guess.
        if _has_both(history.board) and (history.new_game or not _has_both(before.board)):
            return self._announce(history.relettered(), colours, swap=True)
        return self._announce(history, before.colours)

    def _announce(self, history: History, colours: Colours, swap: bool = False) -> list[Event]:
        before, position = self.settled, history.position()
        problems = history.problems(colours.names)
        self._history, self._candidate = history, None
        self._observer.settle(history, swap)
        self.in_doubt, self._unvouched_since = False, None
        balanced = history.board.count(Player.X) == history.board.count(Player.O)
        self.settled = Settled(
            self._now.frame,
            self._now.time,
            history.board,
            colours,
            history.first,
            position,
            turn_assumed=history.legal and balanced and not history.first_known,
            problems=problems,
            line=history.line,
            new_game=history.new_game,
        )
        events: list[Event] = [self.settled]
        if problems:
            events.append(self._warning(f"Not a legal game: {'; '.join(problems)}"))
        already_over = before and before.position and before.position.is_over
        if position and position.is_over and (history.new_game or not already_over):
            frame, time = self._now.frame, self._now.time
            events.append(GameOver(frame, time, position.winner, position.winning_line))
        return events

    def _warning(self, message: str) -> Warned:
        return Warned(self._now.frame, self._now.time, message)

    def _weigh_doubt(self, vouched: bool) -> None:
        time = self._now.time
        if vouched:
            self.in_doubt, self._unvouched_since = False, None
        elif time is None:
            self.in_doubt = True
        elif self._unvouched_since is None or time < self._unvouched_since:
            self._unvouched_since = time
        elif time - self._unvouched_since >= _DOUBT_AFTER:
            self.in_doubt = True


def _has_both(board: Board) -> bool:
    return all(board.count(player) for player in Player)
