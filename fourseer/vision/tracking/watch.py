"""How long, and how clearly, each hole has shown something other than the settled board."""

import numpy as np

from fourseer.game.board import Cell
from fourseer.game.order import Arrivals
from fourseer.vision.geometry import Array
from fourseer.vision.tracking.scores import EMPTY, marked, one_hot
from fourseer.vision.tracking.sight import Sight
from fourseer.vision.tracking.suspects import Suspects

CLEAR = 3.0  # log odds from which evidence counts in full
_LOYALTY = 0.5  # log odds in favour of the settled mark, which decide a hole that cannot be seen
_FAINTEST = 0.2  # the weight of a change that only gravity or the turns argue for
_LONGEST_STEP = 0.5  # seconds; nothing is known of a longer gap between frames


class Watch:
    """Credit is time weighted by clarity: a second of plain sight earns 1."""

    def __init__(self, settled: Array) -> None:
        self._last_empty = np.zeros(settled.shape)
        self.suspects = Suspects(*settled.shape)
        self._first_seen = np.zeros(settled.shape)
        self._time: float | None = None
        self.seen = settled
        self.step = self.steady_for = 0.0
        self._tick = 0
        self.settle(settled)

    def settle(self, marks: Array) -> None:
        self.settled = self._pending = marks
        self.suspects.drop(marks != EMPTY)
        self.loyalty = _LOYALTY * one_hot(marks)
        self._credit = np.zeros(marks.shape)
        self.busy = False

    def interrupt(self) -> None:
        """Forget what was pending: the board went out of sight."""
        self.settle(self.settled)
        self.steady_for, self._time = 0.0, None

    def tick(self, time: float | None) -> None:
        step = 0.0 if time is None or self._time is None else time - self._time
        self.step, self._time = min(max(step, 0.0), _LONGEST_STEP), time
        self._tick += 1

    def observe(self, seen: Array, sight: Sight) -> None:
        step, scores = self.step, sight.scores
        bare = sight.familiar[EMPTY] > 0.5
        self.suspects.note(sight.look, sight.unrest, sight.lone, bare, self._tick)
        self.steady_for = self.steady_for + step if (seen == self.seen).all() else 0.0
        self.seen, self.changed = seen, seen != self.settled
        self._gains = scores - marked(scores, self.settled)
        self._last_empty[scores[EMPTY] - scores[1:].max(axis=0) >= CLEAR] = self._tick
        if self.busy or self.changed.any():
            self._keep_accounts(step)

    def clarity(self) -> float:
        """The log odds of the faintest of the changes in this frame."""
        return float(marked(self._gains, self.seen)[self.changed].min(initial=np.inf))

    def credit(self, holes: Array) -> float:
        """That of the least proven of the changes in `holes`."""
        return float(self._credit[self.changed & holes].min(initial=np.inf))

    def wavering(self) -> bool:
        """Whether a hole that looks unchanged in this frame has mostly looked changed of late."""
        return bool((self._credit[~self.changed] > 0.05).any())

    def arrivals(self, sight: Sight) -> Arrivals:
        """In ticks. A disc that looks as its empty hole did may have been there all along."""
        last_empty = np.where(sight.familiar[EMPTY] > 0.5, -np.inf, self._last_empty)
        since = self.suspects.since
        earlier = self.suspects.unchanged(sight.look, sight.unrest) & (since < self._first_seen)
        last_empty = np.where(earlier, since - 1, last_empty)
        first_seen = np.where(earlier, since, self._first_seen)
        new = np.argwhere(self.changed & (self.settled == EMPTY)).tolist()
        return {
            Cell(row, column): (last_empty[row, column], first_seen[row, column])
            for row, column in new
        }

    def _keep_accounts(self, step: float) -> None:
        fresh = self.changed & (self.seen != self._pending)
        pending = np.where(self.changed, self.seen, self._pending)
        weight = np.clip(marked(self._gains, pending) / CLEAR, -1, 1)
        credit = self._credit + step * np.where(self.changed, np.maximum(weight, _FAINTEST), -1)
        refuted = ~self.changed & ((credit <= 0) | (weight <= -1))
        self._pending = np.where(refuted, self.settled, pending)
        self._credit = np.where(fresh | refuted, 0.0, credit)
        self._first_seen[fresh] = self._tick
        self.busy = not refuted.all()
