"""Adds what the game has shown of this set to the reader's odds.

The reader judges one frame of a set that it has never seen. A game shows more: a hole that looks as
it did a moment ago still holds the same, and a new disc looks like those already played.
"""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.reading import Evidence
from fourseer.vision.tracking import changes, letters
from fourseer.vision.tracking.looks import NEUTRAL, familiarity
from fourseer.vision.tracking.memory import CARRIED, PROVED, READ, Memory
from fourseer.vision.tracking.scores import (
    EMPTY,
    beside,
    landing_holes,
    marked,
    one_hot,
    scores_from,
)
from fourseer.vision.tracking.sight import Sight
from fourseer.vision.tracking.steadier import Steadier
from fourseer.vision.tracking.suspects import Suspects

# All in log odds.
_SUREST = 8.0  # the most that the reader can say
_GUESS = 1.0  # the most that it can say of a lone colour, if we know both
_DOUBT = 6.0  # the most that it can say against an unchanged disc that was seen to arrive
_COLOUR_HOLD = 3.5
_PINNED = 12.0
_HALO = 3.0  # against a new disc at the edge of a hand or of glare
_LIKENESS = np.array([2.5, 3.5, 3.5])[:, None, None]  # for each e-fold nearer to an example

_STIRRING = 0.2  # between looks in two frames: more than a landing disc shakes the board


class Appearance:
    def __init__(self, rows: int, columns: int) -> None:
        self.memory = Memory(rows, columns)
        self._steadier = Steadier(rows, columns)
        self._restlessness = changes.Restlessness(rows, columns)

    def is_at_rest(self, evidence: Evidence) -> bool:
        return self._steadier.all_at_rest(evidence.look)

    def reletter(self) -> None:
        self.memory.reletter()
        self._steadier.reletter()

    def judge(
        self,
        evidence: Evidence,
        seconds: float | None,
        seems_swapped: bool,
        recall: bool,
        suspects: Suspects,
    ) -> Sight:
        """Without `recall`, only corrections are added to the reader's own scores."""
        memory, unrest = self.memory, self._steadier.unrest
        own, gaps = memory.looks.compare(evidence.look, memory.is_settled)
        familiar = np.maximum(familiarity(own, unrest), memory.shaded(own))
        known, same = familiar.max(axis=0), marked(familiar, memory.marks)
        visible = (evidence.hidden < 0.5) | (known == 1)
        likeness = _LIKENESS * np.log(NEUTRAL / gaps)
        swapped = letters.differ(evidence, (_COLOUR_HOLD * familiar, np.maximum(likeness, 0)))
        surest = _SUREST if swapped is not None or not recall else self._say_on_colour(evidence)
        swapped = seems_swapped if swapped is None else swapped
        x_odds = _bounded(evidence.x_odds, surest) * (1 - 2 * swapped)
        read = scores_from(_bounded(evidence.disc_odds, _SUREST), x_odds)
        read = self._steadier.steady(read, evidence.look, seconds)

        scores, expected, lone, backdrop = read, memory.marks, visible & False, visible & False
        if recall and memory.started:
            witnessed = same * (memory.proof == PROVED) * ~memory.is_settled[EMPTY]
            likeness[EMPTY] *= 1 - witnessed  # a disc may well be the colour of the wall
            scores = read + likeness + _for_marks(familiar, memory.looks.proof)
            scores[1:] += witnessed * np.maximum(-_DOUBT - read[1:].max(axis=0), 0)
            if (same < 1).any():
                expected = changes.expected_board(memory.marks, scores, visible)
                if (moved := expected != memory.marks).any():
                    afresh = read + np.maximum(likeness, 0) + _for_marks(one_hot(expected), PROVED)
                    scores = np.where(moved, afresh, scores)
                comparable = visible & (memory.proof > 0) & ~moved
                change = np.where(comparable, marked(own, memory.marks), 0)
                altered = changes.notable(change, unrest)
                halo = beside(~visible)
                scores[1:] -= _HALO * (altered & (expected == EMPTY) & halo)
                lone = changes.lone_changes(expected, change * altered, read) & ~halo
                lasting = suspects.unchanged(evidence.look, unrest) & (change > NEUTRAL)
                lone = (lone | (lasting & landing_holes(expected))) & ~self._restlessness.near
                known_gaps = gaps if memory.knows_both_colours else None
                scores[1:] += changes.for_a_move(scores, lone, change, known_gaps)
                if changes.is_backdrop(expected, altered, read, memory.knows_both_colours):
                    filled = altered & (expected == EMPTY)
                    aloft = filled & ~landing_holes(expected)
                    scores[1:] += changes.against_backdrop(evidence.look, filled, aloft, gaps)
                    backdrop = filled & (scores.argmax(axis=0) == EMPTY)
                scores += self._carried(altered, (1 - known) * ~moved)
        if memory.pinned.any():
            scores = scores + same * memory.pinned * (_PINNED * memory.is_settled - scores)

        stirring = self._steadier.motion > max(unrest, _STIRRING)
        if seconds is not None and stirring.any():
            plain = visible & ~beside(~visible) & memory.is_settled[EMPTY]
            self._restlessness.note(plain & stirring, seconds)
        self._restlessness.fade(seconds or 0.0)
        nearest_disc = np.minimum(gaps[1:].min(axis=0), NEUTRAL)
        return Sight(
            look=evidence.look,
            unrest=unrest,
            scores=scores * visible,
            read=read,
            swapped=swapped,
            visible=visible,
            resting=self._steadier.motion < unrest,
            familiar=familiar,
            expected=expected,
            lone=lone,
            backdrop=backdrop,
            looks_empty=(familiar[EMPTY] > 0.5) | (gaps[EMPTY] < 0.8 * nearest_disc),
        )

    def _say_on_colour(self, evidence: Evidence) -> float:
        """The reader's greatest say on colours when no known disc ties its letters to ours."""
        sides = np.unique(np.sign(evidence.x_odds[evidence.disc_odds > 0]))
        if self.memory.knows_both_colours and len(sides) < 2:
            return _GUESS
        return _COLOUR_HOLD if self.memory.marks.any() else _SUREST

    def _carried(self, altered: Array, strange: Array) -> Array:
        """Scores for the marks that holes have probably kept, although they look new."""
        memory = self.memory
        proof = np.clip(memory.proof, READ, CARRIED)
        if np.count_nonzero(altered) <= changes.FEW:
            proof[memory.is_settled[EMPTY]] = 0
        else:
            proof[landing_holes(memory.marks)] = READ
        return _for_marks(memory.is_settled * strange, proof)


def _for_marks(shares: Array, proof: Array | float) -> Array:
    """Scores for marks held in `shares` from 0 to 1. Proof of a disc is no proof of its colour."""
    shares = shares.astype(float)
    scores = shares * proof
    scores[1:] = scores[1:].max(axis=0) - _COLOUR_HOLD * (shares[1:].max(axis=0) - shares[1:])
    return scores


def _bounded(odds: Array, limit: float) -> Array:
    return np.minimum(np.maximum(odds, -limit), limit)
