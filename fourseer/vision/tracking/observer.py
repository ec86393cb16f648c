"""What the frames show beside the settled board, and whether that is proved yet."""

import numpy as np

from fourseer.game import legality
from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import Arrivals
from fourseer.vision.reading import Evidence, Reading, Status
from fourseer.vision.tracking import patience, ties
from fourseer.vision.tracking.appearance import Appearance
from fourseer.vision.tracking.history import History
from fourseer.vision.tracking.scores import EMPTY, O, X, board_of, landing_holes, marks_of
from fourseer.vision.tracking.sight import Sight
from fourseer.vision.tracking.watch import Watch

_GLANCE_EVERY = 0.2  # seconds between full looks at a scene in which nothing stirs
_STALE = 8.0  # seconds after which what hides a hole is taken to be there for good
_FEW_HIDDEN = 2
_BARE = 0.25  # of the holes: at least so many look as they did before when a board is emptied
_ADRIFT = 3.0  # seconds without a legal, settled board, after which a sure reader has its way


class Observer:
    """`vouches` is True while the latest frame shows the settled board and hides no move."""

    def __init__(self, empty: Board) -> None:
        self.vouches = self.swapped = False
        self._connect = empty.connect
        self._watch = Watch(marks_of(empty))
        self._appearance = Appearance(*self._watch.settled.shape)
        self._sight: Sight | None = None
        self._history: History | None = None
        self._mover: int | None = None
        self._reading: Reading | None = None
        self._hidden_for = np.zeros(self._watch.settled.shape)
        self._covered = 0
        self._calm = self._astray = False
        self._adrift_for = 0.0

    def see(self, reading: Reading, evidence: Evidence, seems_swapped: bool) -> Board | None:
        """The board in this frame if it is not the settled one."""
        if self._is_uneventful(reading, evidence):
            return None
        watch, history = self._watch, self._history
        watch.tick(reading.time)
        seconds = None if reading.time is None else watch.step
        recall = self._should_recall(reading)
        sight = self._appearance.judge(evidence, seconds, seems_swapped, recall, watch.suspects)
        scores = sight.scores + watch.loyalty
        seen = ties.likeliest(scores, watch.settled, self._mover)
        if history is None:
            sure, filmed = reading.status is Status.OK, reading.time is not None
            seen = ties.empty_unless_refuted(seen, scores, sure, filmed)
        watch.observe(seen, sight)
        self._appearance.memory.learn(
            sight, seen, seconds, watch.suspects.unchanged(sight.look, sight.unrest)
        )

        self._hidden_for = (self._hidden_for + watch.step) * ~sight.visible
        hidden_for = self._hidden_for[~sight.visible & landing_holes(seen)]
        lasting = len(hidden_for) > 0 and hidden_for.min() > _STALE
        self._covered = int(len(hidden_for) > _FEW_HIDDEN) if lasting else len(hidden_for)
        self._reading, self._sight, self.swapped = reading, sight, sight.swapped
        as_settled = history is not None and not watch.changed.any()
        self.vouches = as_settled and not self._covered
        self._calm = as_settled and not watch.busy
        self._adrift_for = (self._adrift_for + watch.step) * (self._astray or not as_settled)
        return None if as_settled else board_of(seen, self._connect)

    def proves(self, after: History) -> bool:
        """Whether the board that `see` gave, which would lead to `after`, can be announced."""
        watch, reading, sight = self._watch, self._reading, self._sight
        assert reading and sight
        if reading.time is None:
            sure = reading.status is Status.OK
            return sure or (not self._covered and watch.clarity() > 1)
        lost = watch.changed & (watch.settled != EMPTY)
        if self._history is None:
            wait = patience.at_first_sight(after, self._covered, reading.status is Status.OK)
        else:
            plain = (sight.looks_empty | (sight.familiar.max(axis=0) > 0.5))[lost].all()
            wait = patience.wait_for(self._history, after, self._covered, bool(plain))
            bare = sight.familiar[EMPTY].mean() > _BARE or sight.looks_empty[lost].all()
            if not (after.board.count() or bare or reading.status is Status.OK):
                wait = max(wait, patience.VANISHED)
        # Play goes on while an old disc is in question, and must not start the wait again.
        ripe = watch.credit(lost if lost.any() else ~lost) >= wait.credit
        return ripe and watch.steady_for >= wait.steady and not watch.wavering()

    def arrivals(self) -> Arrivals:
        assert self._sight
        return self._watch.arrivals(self._sight)

    def settle(self, history: History, relettered: bool = False) -> None:
        assert self._sight
        if relettered:
            self._appearance.reletter()
            self._sight = self._sight.relettered()
            self.swapped = False
        marks = marks_of(history.board)
        self._watch.settle(marks)
        self._appearance.memory.settle(marks, self._sight)
        last_mover = history.first if history.board.count() % 2 else history.first.opponent
        mover = O if last_mover is Player.X else X
        self._mover = mover if history.legal and history.first_known else None
        self._history, self._calm = history, False
        self.vouches = not self._covered
        self._astray = not legality.possible_starters(history.board)
        self._adrift_for *= self._astray

    def pin(self, cell: Cell) -> None:
        """Hold `cell` as it is settled now, until the hole visibly changes."""
        assert self._sight
        self._appearance.memory.pin(cell, self._sight)

    def lose_sight(self) -> None:
        self._watch.interrupt()
        self.vouches = self._calm = False

    def _should_recall(self, reading: Reading) -> bool:
        """Whether what was learned has a say in this frame."""
        if reading.status is not Status.OK or reading.board is None:
            return True
        if reading.time is None:
            return False  # stills need not all show one set
        # A sure reader and the rules together outvote a memory that no game agrees with.
        if self._astray and legality.possible_starters(reading.board):
            return False
        return self._adrift_for < _ADRIFT

    def _is_uneventful(self, reading: Reading, evidence: Evidence) -> bool:
        last = self._reading
        if not (self._calm and last and last.time is not None and reading.time is not None):
            return False
        return (
            0 <= reading.time - last.time < _GLANCE_EVERY
            and reading.board == last.board
            and self._appearance.is_at_rest(evidence)
        )
