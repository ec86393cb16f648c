"""How each hole looked when it was last empty, and when it last held each colour."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.scores import OTHER_LETTER

# Distances between looks. Noise is about 0.05, two discs of a colour 0.15, and a new disc over 0.4.
NEAREST, NEUTRAL, FARTHEST = 0.1, 0.35, 0.7
_FADE = 0.08  # over which a hole stops counting as unchanged
# Anything may turn up behind a hole, so being unlike the known backgrounds says nothing.
_CEILINGS = np.array([NEUTRAL, FARTHEST, FARTHEST])[:, None, None]


class Looks:
    """Arrays are by mark, row and column.

    `proof` is the log odds, apart from the reader's, that a look is rightly taken for a disc or for
    an empty hole; 0 where none is known. A `trusted` look is an example to other holes.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self.proof = np.zeros((3, rows, columns))
        self.trusted = self.proof > 0
        self._looks = np.zeros((3, rows, columns, 0), np.float32)

    def compare(self, look: Array, is_settled: Array) -> tuple[Array, Array]:
        """For each mark and hole, two distances: from the hole's own look with that mark, which is
        infinite if there is none, and from the nearest example of that mark.
        """
        shape, size = self.proof.shape, look.shape[-1]
        if self._looks.shape[-1] != size:
            self._looks = np.zeros((*shape, size), np.float32)
        now, before = look.reshape(-1, size), self._looks.reshape(-1, size)
        squares = (before * before).sum(axis=1)[:, None] - 2 * before @ now.T
        squares = (squares + (now * now).sum(axis=1)).reshape(3, len(now), len(now))
        diagonal = squares.reshape(3, -1)[:, :: len(now) + 1]
        own = np.sqrt(np.abs(diagonal) * (3 / size)).reshape(shape)
        # A hole is no example to itself, or a wrong first reading would confirm itself.
        diagonal[is_settled.reshape(3, -1)] = np.inf
        squares[~self.trusted.reshape(3, -1)] = np.inf
        gaps = np.sqrt(np.abs(squares.min(axis=1)) * (3 / size)).reshape(shape)
        gaps[np.isinf(gaps)] = NEUTRAL
        own[self.proof == 0] = np.inf
        return own, np.minimum(np.maximum(gaps, NEAREST), _CEILINGS)

    def drift(self, look: Array, entries: Array, rate: float) -> None:
        """Follow slow changes in `entries`, a mask by mark and hole."""
        marks, rows, columns = np.nonzero(entries)
        before = self._looks[marks, rows, columns]
        self._looks[marks, rows, columns] = before + (look[rows, columns] - before) * rate

    def store(self, look: Array, entries: Array, proof: Array | float, unrest: float) -> None:
        # A hole cannot look the same with two marks, so such an older entry was a misreading.
        refuted = entries.any(axis=0) & (distance(self._looks, look) < unrest)
        self.drift(look, entries, 1.0)
        self.proof = np.where(entries, proof, self.proof * ~refuted)
        self.trusted &= ~(refuted | entries)

    def reletter(self) -> None:
        self._looks = self._looks[OTHER_LETTER]
        self.proof, self.trusted = self.proof[OTHER_LETTER], self.trusted[OTHER_LETTER]


def familiarity(gaps: Array, unrest: float) -> Array:
    """From 1 for looks that are the same but for noise, to 0 for looks that differ."""
    return np.minimum(np.maximum(0.5 + (unrest - gaps) / _FADE, 0), 1)


def distance(look: Array, other: Array) -> Array:
    difference = look - other
    return np.sqrt(np.einsum("...k,...k->...", difference, difference) * (3 / look.shape[-1]))
