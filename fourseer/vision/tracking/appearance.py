"""What this set's discs and each of its empty holes look like, learned during play.

The reader judges one frame of a set that it has never seen. A game shows more: a hole that looks as
it did a moment ago still holds the same, and a new disc looks like those already played.
"""

from dataclasses import dataclass

import numpy as np

from fourseer.game.board import Cell
from fourseer.vision.geometry import Array
from fourseer.vision.reading import Evidence
from fourseer.vision.tracking.scores import EMPTY, O, X, landing_holes, one_hot, scores_from

# Log odds. All that is learned stays near _SUREST, so that a sure reader wins in the end.
_SUREST = 8.0
_HOLD = 3.5  # for what an unchanged hole held before
_PROVED = 4.0  # more, if it is known to be empty because a hole below it was
_PINNED = 12.0
_LONE = 4.0  # for a disc where the next could land, if little else has changed
_SUSPECT = -2.0  # the least for such a disc, so that the turns can still tell
_CROWD = 10.0  # against strange discs of one colour in many holes at once, which are a shirt
_TRUSTED = 4.0  # from which a hole is an example to others
_LIKENESS = np.array([2.5, 3.5, 3.5])[:, None, None]  # for each e-fold nearer to an example

# Distances between looks. Noise is about 0.05, two discs of a colour 0.15, and a new disc over 0.4.
_NEAREST, _NEUTRAL, _FARTHEST = 0.1, 0.35, 0.7
_FADE = 0.15  # beyond the noise, over which a hole stops counting as unchanged

_MEMORY_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class Sight:
    """One frame's evidence beside what was learned. Arrays end with rows by columns."""

    scores: Array
    read: Array  # the reader's own scores
    swapped: bool  # the reader's X is our O
    visible: Array
    same: Array  # 1 for a hole that has not changed, down to 0
    lone: Array  # where a disc can land, the hole has changed, and little else has
    backdrop: Array  # the hole has changed with the scene behind the board
    looks_empty: Array


class Appearance:
    def __init__(self, settled: Array) -> None:
        shape = (3, *settled.shape)
        self._looks = np.zeros((*shape, 0), np.float32)  # each hole, when it last held each mark
        self._trusted = np.zeros(shape, bool)
        self._read = np.zeros(shape)  # the reader's mean scores since the hole last changed
        self._known = np.zeros(settled.shape, bool)  # the look of the settled mark is learned
        self._proved = np.zeros(settled.shape, bool)
        self._pinned = np.zeros(settled.shape, bool)
        self._suspects = np.zeros(settled.shape, bool)
        self._noise = 0.05
        self._last_look: Array | None = None
        self._marks = settled
        self.settle(settled)

    @property
    def _unrest(self) -> float:
        return 2 * self._noise + _FADE / 2

    def settle(self, marks: Array) -> None:
        kept = marks == self._marks
        self._known &= kept
        self._proved &= kept
        self._pinned &= kept
        self._known &= ~self._suspects
        self._marks, self._is_settled, self._landing = marks, one_hot(marks), landing_holes(marks)
        self._own = marks.ravel() * marks.size + np.arange(marks.size)

    def reletter(self) -> None:
        order = [EMPTY, O, X]
        self._looks, self._trusted = self._looks[order], self._trusted[order]
        self._read, self._marks = self._read[order], np.take(order, self._marks)
        self.settle(self._marks)

    def is_at_rest(self, evidence: Evidence) -> bool:
        """Whether every hole looks as it did when it was last learned from."""
        last = self._last_look
        return last is not None and _distance(evidence.look, last).max() < self._unrest

    def pin(self, cell: Cell, evidence: Evidence) -> None:
        """Take the settled mark of `cell` on trust for as long as the hole looks like this."""
        row, column = cell
        self._looks[self._marks[cell], row, column] = evidence.look[cell]
        self._trusted[:, row, column] = self._is_settled[:, row, column]
        self._known[cell] = self._pinned[cell] = True

    def judge(self, evidence: Evidence, seems_swapped: bool, recall: bool) -> Sight:
        """Without `recall`, only corrections are added to the reader's own scores."""
        visible = evidence.hidden < 0.5
        change, gaps = self._compare(evidence.look)
        same = np.clip((2 * self._noise + _FADE - change) / _FADE, 0, 1) * self._known
        likeness = _LIKENESS * np.log(_NEUTRAL / gaps)
        held = same * self._is_settled
        swapped = seems_swapped
        if recall:
            sides = np.sign(evidence.x_odds) * (visible & (evidence.disc_odds > 0))
            for leaning in (_HOLD * held, np.maximum(likeness, 0)):
                agreement = ((leaning[X] - leaning[O]) * sides).sum()
                if abs(agreement) > 2:
                    swapped = bool(agreement < 0)
                    break
        x_odds = evidence.x_odds.clip(-_SUREST, _SUREST)
        read = scores_from(evidence.disc_odds.clip(-_SUREST, _SUREST), x_odds * (1 - 2 * swapped))
        altered = (same < 0.5) & self._known & visible & self._is_settled[EMPTY]
        scores, lone, backdrop = read, altered & False, altered & False
        if recall:
            scores = read + same * (self._read - read) + likeness
            scores += held * (_HOLD + _PROVED * self._proved)
            if altered.any():
                lone, backdrop = self._weigh_changes(scores, altered, read, gaps)
        if self._pinned.any():
            scores = scores + same * self._pinned * (_PINNED * self._is_settled - scores)
        looks_empty = gaps[EMPTY] < 0.8 * np.minimum(gaps[1:].min(axis=0), _NEUTRAL)
        return Sight(scores * visible, read, swapped, visible, same, lone, backdrop, looks_empty)

    def learn(self, evidence: Evidence, sight: Sight, seen: Array, seconds: float | None) -> None:
        """Remember the holes that rest, and that this frame shows to be as they were settled."""
        look, last_look, self._last_look = evidence.look, self._last_look, evidence.look
        rate = 1.0 if seconds is None else min(seconds / _MEMORY_SECONDS, 1.0)
        if seconds is not None and last_look is not None:
            motion = _distance(look, last_look)
            self._noise += (min(float(np.median(motion)), 0.15) - self._noise) * rate
            resting = sight.visible & (motion < self._unrest)
        else:
            resting = sight.visible
        unchanged = sight.same > 0.5
        self._read += (sight.read - self._read) * (rate * (unchanged & sight.visible))

        odds = np.where(sight.visible, evidence.disc_odds, 0)
        below = np.zeros(odds.shape)
        np.cumsum((odds * (self._marks == EMPTY))[:0:-1], axis=0, out=below[-2::-1])
        proved = (self._marks == EMPTY) & (below + np.maximum(odds, 0) < -_TRUSTED)
        proved |= sight.backdrop
        self._suspects = sight.lone & (seen == EMPTY)
        agreed = resting & (seen == self._marks) & ~self._suspects
        fresh = agreed & ~unchanged & (proved | (self._lead(sight.scores) > 1))
        weight = np.where(fresh, 1, rate * (agreed & unchanged)).reshape(-1, 1)
        looks = self._looks.reshape(-1, look.shape[-1])
        looks[self._own] += (look.reshape(len(weight), -1) - looks[self._own]) * weight
        if fresh.any():
            self._read[:, fresh] = sight.read[:, fresh]
            self._known |= fresh
            self._pinned &= ~fresh
            self._proved &= ~fresh
        self._proved |= proved & agreed & self._known
        trusted = self._proved | self._pinned | (self._lead(self._read) > _TRUSTED)
        np.copyto(self._trusted, trusted, where=self._is_settled & self._known)

    def _lead(self, scores: Array) -> Array:
        """By how much each hole's settled mark beats the others."""
        own = scores.ravel()[self._own].reshape(self._marks.shape)
        return own - np.where(self._is_settled, -np.inf, scores).max(axis=0)

    def _compare(self, look: Array) -> tuple[Array, Array]:
        """Each hole's distance from its own remembered look, and from each mark's examples."""
        holes, size = self._marks.size, look.shape[-1]
        if self._looks.shape[-1] != size:
            self._looks = np.zeros((*self._trusted.shape, size), np.float32)
        now, before = look.reshape(holes, size), self._looks.reshape(-1, size)
        squares = np.einsum("ij,ij->i", before, before)[:, None] - 2 * before @ now.T
        squares += np.einsum("ij,ij->i", now, now)
        own = (self._own, np.arange(holes))
        change = squares[own]
        # A hole is no example to itself, or a wrong first reading would confirm itself.
        squares[own] = squares[~self._trusted.ravel()] = np.inf
        gaps = np.sqrt(np.abs(squares.reshape(3, holes, holes).min(axis=1)) * (3 / size))
        gaps[np.isinf(gaps)] = _NEUTRAL
        # Anything may turn up behind a hole, so being unlike the known backgrounds says nothing.
        gaps = gaps.clip(_NEAREST, np.array([[_NEUTRAL], [_FARTHEST], [_FARTHEST]]))
        shape = self._marks.shape
        return np.sqrt(np.abs(change) * (3 / size)).reshape(shape), gaps.reshape(3, *shape)

    def _weigh_changes(
        self, scores: Array, altered: Array, read: Array, gaps: Array
    ) -> tuple[Array, Array]:
        """Adjust `scores` by which empty holes have changed. Returns the lone and the backdrop."""
        nowhere = np.zeros(altered.shape, bool)
        aloft = np.count_nonzero(altered & ~self._landing)
        if not aloft and np.count_nonzero(altered) <= 3:
            best = scores[1:].max(axis=0) - scores[EMPTY]
            scores[1:] += altered * np.maximum(_LONE, _SUSPECT - best)
            return altered, nowhere
        claimed = np.bincount(read.argmax(axis=0)[altered], minlength=3)[1:]
        if aloft < 3 or claimed.min() > 0.15 * claimed.sum():
            return nowhere, nowhere
        strange = np.clip((gaps[1:] - 1.5 * _NEAREST) / _NEUTRAL, 0.2, 1)
        scores[1:] -= _CROWD * strange * altered
        return nowhere, altered & (scores.argmax(axis=0) == EMPTY)


def _distance(look: Array, other: Array) -> Array:
    difference = look - other
    return np.sqrt(np.einsum("...k,...k->...", difference, difference) * (3 / look.shape[-1]))
