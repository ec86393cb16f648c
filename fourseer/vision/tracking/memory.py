"""What the game teaches about each hole, and how firmly.

Only what was seen to happen is held firmly. A mere reading gives way to a better one.
"""

import numpy as np

from fourseer.game.board import Cell
from fourseer.vision.geometry import Array
from fourseer.vision.tracking.changes import FEW
from fourseer.vision.tracking.looks import Looks
from fourseer.vision.tracking.scores import EMPTY, OTHER_LETTER, landing_holes, marked, one_hot
from fourseer.vision.tracking.sight import Sight

# All in log odds.
READ = 1.5  # for a mark that was only read
CARRIED = 3.5  # for a mark whose hole has changed along with the light or the view
PROVED = 7.0  # for a disc that was seen to arrive, or a hole that gravity showed to be empty
_BARE = 5.0  # for the holes of a board that was first seen empty
_TRUSTED = 4.0  # from which a hole is an example to others

_CLEAR = 6.0
_MANY = 8  # holes: more change only with the light, the view or the backdrop
_DRIFT_SECONDS = 2.0
_SHADE = 0.2  # between looks: what a neighbour or a shadow does to a disc


class Memory:
    """Nothing is learned until a board has settled."""

    def __init__(self, rows: int, columns: int) -> None:
        self.looks = Looks(rows, columns)
        self.marks = np.zeros((rows, columns), int)
        self.is_settled = one_hot(self.marks)
        self.pinned = np.zeros((rows, columns), bool)
        self.started = False

    @property
    def proof(self) -> Array:
        """That of each hole's settled mark."""
        return marked(self.looks.proof, self.marks)

    @property
    def knows_both_colours(self) -> bool:
        return bool(self.looks.trusted[1:].any(axis=(1, 2)).all())

    def shaded(self, own: Array) -> Array:
        """By mark, the proved discs that have changed little, and are far from their empty look."""
        near = (own < _SHADE) & (2 * own < own[EMPTY]) & np.isfinite(own[EMPTY])
        return near & self.is_settled & (self.looks.proof == PROVED)

    def learn(self, sight: Sight, seen: Array, seconds: float | None, suspect: Array) -> None:
        """Remember the holes that rest, and that this frame shows to be as they were settled."""
        if not self.started or np.count_nonzero(seen != self.marks) > FEW:
            return
        agreed = sight.visible & sight.resting & (seen == self.marks) & ~sight.lone
        unchanged = marked(sight.familiar, self.marks) > 0.5
        rate = 1.0 if seconds is None else min(seconds / _DRIFT_SECONDS, 1.0)
        self.looks.drift(sight.look, self.is_settled & agreed & unchanged, rate)
        if (fresh := agreed & ~unchanged).any():
            lead, plain = self._lead(sight.read), self._lead(sight.scores) > READ
            if np.count_nonzero(~unchanged) <= _MANY:
                # This may be a faint disc, which would be lost if it became the background.
                plain &= ~landing_holes(self.marks) | (lead > _CLEAR)
            fresh &= sight.backdrop | plain | self._hollow(sight)
            # A disc that was seen to arrive outlasts a change of light; a background need not.
            proof = np.clip(self.proof, READ, np.where(self.is_settled[EMPTY], CARRIED, PROVED))
            holding = np.clip(CARRIED - lead, CARRIED, PROVED)
            fresh &= sight.backdrop | ~suspect  # or else a faint disc becomes the background
            self._store(sight, fresh, np.where(sight.backdrop, holding, proof))
        self._reappraise(sight, agreed)

    def settle(self, marks: Array, sight: Sight) -> None:
        """Take `marks` for what `sight` showed."""
        changed, first, earlier_proof = marks != self.marks, not self.started, self.proof
        self.marks, self.is_settled, self.started = marks, one_hot(marks), True
        self.pinned &= ~changed

        arrived = sight.lone & (marks != EMPTY)
        # A disc has fallen through these holes, so what they showed until now was background.
        self._prove_empty(np.logical_or.accumulate(arrived[::-1])[::-1])
        proof = np.full(marks.shape, READ)
        if first and not marks.any():
            proof = np.clip(_TRUSTED - self._lead(sight.read), _BARE, PROVED)
        proof[arrived | (changed & (sight.expected == marks))] = PROVED
        recoloured = (marks != EMPTY) & (sight.familiar[1:].max(axis=0) > 0.5)
        proof = np.maximum(proof, earlier_proof * recoloured)
        unknown = sight.visible & (marked(sight.familiar, marks) <= 0.5)
        self._store(sight, unknown & (first | changed), proof)
        self._reappraise(sight, sight.visible)

    def pin(self, cell: Cell, sight: Sight) -> None:
        """Take the settled mark of `cell` on trust for as long as the hole looks like this."""
        hole = np.zeros(self.marks.shape, bool)
        hole[cell] = True
        self._store(sight, hole, READ)
        self.pinned[cell] = True

    def reletter(self) -> None:
        self.looks.reletter()
        self.marks = np.take(OTHER_LETTER, self.marks)
        self.is_settled = one_hot(self.marks)

    def _store(self, sight: Sight, holes: Array, proof: Array | float) -> None:
        self.looks.store(sight.look, self.is_settled & holes, proof, sight.unrest)
        self.pinned &= ~holes

    def _prove_empty(self, holes: Array) -> None:
        proof = self.looks.proof[EMPTY]
        proof[holes & (proof > 0)] = PROVED

    def _reappraise(self, sight: Sight, holes: Array) -> None:
        self._prove_empty(holes & self._hollow(sight))
        proof = self.looks.proof
        trusted = (proof == PROVED) | self.pinned | (self._lead(sight.read) > _TRUSTED)
        np.copyto(self.looks.trusted, trusted & (proof > 0), where=self.is_settled & holes)

    def _hollow(self, sight: Sight) -> Array:
        """The holes that must be empty because those below them clearly are."""
        odds = (sight.read[1:].max(axis=0) - sight.read[EMPTY]) * sight.visible
        is_empty, below = self.is_settled[EMPTY], np.zeros(odds.shape)
        np.cumsum((odds * is_empty)[:0:-1], axis=0, out=below[-2::-1])
        return is_empty & (below + np.maximum(odds, 0) < -_TRUSTED)

    def _lead(self, scores: Array) -> Array:
        """By how much each hole's settled mark beats the others."""
        return marked(scores, self.marks) - np.where(self.is_settled, -np.inf, scores).max(axis=0)
