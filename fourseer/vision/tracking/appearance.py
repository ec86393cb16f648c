"""Adds what the game has shown of this set to the reader's odds.

The reader judges one frame of a set that it has never seen. A game shows more: a hole that looks as
it did a moment ago still holds the same, and a new disc looks like those already played.
"""

from dataclasses import dataclass

import numpy as np

from fourseer.game.board import Cell
from fourseer.vision.geometry import Array
from fourseer.vision.reading import Evidence
from fourseer.vision.tracking.looks import NEAREST, NEUTRAL, Looks
from fourseer.vision.tracking.scores import (
    EMPTY,
    O,
    X,
    beside,
    landing_holes,
    marked,
    one_hot,
    scores_from,
)

# All in log odds.
_SUREST = 8.0  # the most that the reader can say
_HOLD = 3.5  # for what a hole held when it last looked like this
_PROVED = 4.0  # for a hole that gravity showed to be empty, or a disc that was seen to arrive
_PINNED = 12.0
_LONE = 4.0  # for a disc where the next could land, if little else has changed
_SUSPECT = -2.0  # the least for such a disc, so that the turns can still tell
_HALO = 3.0  # against a new disc at the edge of a hand or of glare
_CROWD = 10.0  # against strange discs of one colour in many holes at once, which are a shirt
_TRUSTED = 4.0  # from which a hole is an example to others
_LIKENESS = np.array([2.5, 3.5, 3.5])[:, None, None]  # for each e-fold nearer to an example

_MEMORY_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class Sight:
    """One frame's evidence beside what was learned. Arrays end with rows by columns."""

    scores: Array
    read: Array  # the reader's own scores
    swapped: bool  # the reader's X is our O
    visible: Array
    unchanged: Array
    lone: Array  # a disc can land here, the hole has changed, and little else has
    backdrop: Array  # the hole has changed with the scene behind the board
    looks_empty: Array


class Appearance:
    def __init__(self, settled: Array) -> None:
        self._looks = Looks(*settled.shape)
        self._read = np.zeros((3, *settled.shape))  # the reader's mean since the hole last changed
        self._marks = settled
        self._learned, self._proved, self._pinned, self._lone = np.zeros((4, *settled.shape), bool)
        self.settle(settled)

    def settle(self, marks: Array) -> None:
        kept = marks == self._marks
        self._proved = np.where(kept, self._proved, self._lone & (marks != EMPTY))
        # A lone change that did not turn out to be a disc is the hole's new background.
        self._learned &= kept & ~self._lone
        self._pinned &= kept
        self._marks, self._is_settled, self._landing = marks, one_hot(marks), landing_holes(marks)

    def reletter(self) -> None:
        order = [EMPTY, O, X]
        self._looks.reletter()
        self._read, self._marks = self._read[order], np.take(order, self._marks)

    def pin(self, cell: Cell, evidence: Evidence) -> None:
        """Take the settled mark of `cell` on trust for as long as the hole looks like this."""
        hole = np.zeros(self._marks.shape, bool)
        hole[cell] = True
        self._looks.store(evidence.look, self._is_settled & hole)
        self._learned[cell] = self._pinned[cell] = True
        self._proved[cell] = False

    def is_at_rest(self, evidence: Evidence) -> bool:
        return self._looks.all_at_rest(evidence.look)

    def judge(self, evidence: Evidence, seems_swapped: bool, recall: bool) -> Sight:
        """Without `recall`, only corrections are added to the reader's own scores."""
        visible, is_empty = evidence.hidden < 0.5, self._is_settled[EMPTY]
        familiar, gaps = self._looks.compare(evidence.look, self._is_settled)
        same = marked(familiar, self._marks) * self._learned
        likeness = _LIKENESS * np.log(NEUTRAL / gaps)
        swapped = _letters_differ(evidence, (_HOLD * familiar, np.maximum(likeness, 0)))
        # With no known disc to anchor it, the reader's sure colour may be a lone colour's guess.
        anchored = swapped is not None or not self._marks.any() or not recall
        swapped = seems_swapped if swapped is None else swapped
        x_odds = _bounded(evidence.x_odds, _SUREST if anchored else _HOLD) * (1 - 2 * swapped)
        read = scores_from(_bounded(evidence.disc_odds, _SUREST), x_odds)

        scores, lone, backdrop = read, visible & False, visible & False
        if recall:
            scores = read + same * (self._read - read) + likeness + _HOLD * familiar
            # A disc that was seen to arrive outlasts a change of light; a background need not.
            standing = np.where(is_empty, same, 1 - familiar[EMPTY])
            scores += _PROVED * self._is_settled * (self._proved * standing)
            altered = (same < 0.5) & self._learned & visible
            if altered.any():
                lone, backdrop = self._weigh_changes(scores, altered, visible, read, gaps)
        if self._pinned.any():
            scores = scores + same * self._pinned * (_PINNED * self._is_settled - scores)
        nearest_disc = np.minimum(gaps[1:].min(axis=0), NEUTRAL)
        looks_empty = (familiar[EMPTY] > 0.5) | (gaps[EMPTY] < 0.8 * nearest_disc)
        scores = scores * visible
        return Sight(scores, read, swapped, visible, same > 0.5, lone, backdrop, looks_empty)

    def learn(self, evidence: Evidence, sight: Sight, seen: Array, seconds: float | None) -> None:
        """Remember the holes that rest, and that this frame shows to be as they were settled."""
        looks, is_empty = self._looks, self._is_settled[EMPTY]
        rate = 1.0 if seconds is None else min(seconds / _MEMORY_SECONDS, 1.0)
        agreed = sight.visible & (seen == self._marks) & ~sight.lone
        if seconds is not None:
            agreed &= looks.at_rest(evidence.look, rate)
        self._lone = sight.lone
        self._read += (sight.read - self._read) * (rate * (sight.unchanged & sight.visible))
        looks.drift(evidence.look, self._is_settled & agreed & sight.unchanged, rate)

        odds = evidence.disc_odds * sight.visible
        below = np.zeros(odds.shape)
        np.cumsum((odds * is_empty)[:0:-1], axis=0, out=below[-2::-1])
        hollow = agreed & is_empty & (sight.backdrop | (below + np.maximum(odds, 0) < -_TRUSTED))
        fresh = agreed & ~sight.unchanged
        if fresh.any():
            fresh &= hollow | (self._lead(sight.scores) > 1)
            looks.store(evidence.look, self._is_settled & fresh)
            self._read[:, fresh] = sight.read[:, fresh]
            self._learned |= fresh
            self._pinned &= ~fresh
            self._proved &= ~(fresh & is_empty)
        self._proved |= hollow & self._learned
        trusted = self._proved | self._pinned | (self._lead(self._read) > _TRUSTED)
        np.copyto(looks.trusted, trusted, where=self._is_settled & self._learned)

    def _lead(self, scores: Array) -> Array:
        """By how much each hole's settled mark beats the others."""
        return marked(scores, self._marks) - np.where(self._is_settled, -np.inf, scores).max(axis=0)

    def _weigh_changes(
        self, scores: Array, altered: Array, visible: Array, read: Array, gaps: Array
    ) -> tuple[Array, Array]:
        """Adjust `scores` by which holes have changed. Returns the lone ones and the backdrop."""
        nowhere, was_empty = altered & False, altered & self._is_settled[EMPTY]
        halo = beside(~visible)
        scores[1:] -= _HALO * (was_empty & halo)
        if np.count_nonzero(altered) <= 3:
            lone = was_empty & self._landing & ~halo & ~beside(altered & ~self._landing)
            lead = scores[1:].max(axis=0) - scores[EMPTY]
            scores[1:] += lone * np.maximum(_LONE, _SUSPECT - lead)
            return lone, nowhere
        verdicts = read.argmax(axis=0)
        claimed = np.bincount(verdicts[was_empty], minlength=3)[1:]
        discs_left = (verdicts[altered & ~was_empty] == EMPTY).any()
        aloft = np.count_nonzero(was_empty & ~self._landing)
        if aloft < 3 or discs_left or claimed.min() > 0.15 * claimed.sum():
            return nowhere, nowhere
        strange = np.clip((gaps[1:] - 1.5 * NEAREST) / NEUTRAL, 0.2, 1)
        scores[1:] -= _CROWD * strange * was_empty
        return nowhere, was_empty & (scores.argmax(axis=0) == EMPTY)


def _bounded(odds: Array, limit: float) -> Array:
    return np.minimum(np.maximum(odds, -limit), limit)


def _letters_differ(evidence: Evidence, leanings: tuple[Array, ...]) -> bool | None:
    """Whether the reader calls O the discs that we know as X, by the first leaning that tells."""
    sides = np.sign(evidence.x_odds) * ((evidence.hidden < 0.5) & (evidence.disc_odds > 0))
    for leaning in leanings:
        agreement = ((leaning[X] - leaning[O]) * sides).sum()
        if abs(agreement) > 2:
            return bool(agreement < 0)
    return None
