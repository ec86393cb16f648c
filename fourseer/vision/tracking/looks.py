"""How each hole looked when it was last empty, and when it last held each colour."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.scores import EMPTY, O, X

# Distances between looks. Noise is about 0.05, two discs of a colour 0.15, and a new disc over 0.4.
NEAREST, NEUTRAL, FARTHEST = 0.1, 0.35, 0.7
_FADE = 0.15  # beyond the noise, over which a hole stops counting as unchanged
_NOISIEST = 0.15
# Anything may turn up behind a hole, so being unlike the known backgrounds says nothing.
_CEILINGS = np.array([NEUTRAL, FARTHEST, FARTHEST])[:, None, None]


class Looks:
    """`known` and `trusted` are 3 by rows by columns. A trusted look is an example to others."""

    def __init__(self, rows: int, columns: int) -> None:
        self.known = np.zeros((3, rows, columns), bool)
        self.trusted = self.known.copy()
        self._looks = np.zeros((3, rows, columns, 0), np.float32)
        self._noise = 0.05
        self._last: Array | None = None

    def compare(self, look: Array, is_settled: Array) -> tuple[Array, Array]:
        """For each mark and hole: how much the hole is as it was with that mark, from 0 to 1,
        and its distance from the nearest example of that mark.
        """
        shape, size = self.known.shape, look.shape[-1]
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
        same = np.minimum(np.maximum((2 * self._noise + _FADE - own) / _FADE, 0), 1) * self.known
        return same, np.minimum(np.maximum(gaps, NEAREST), _CEILINGS)

    def all_at_rest(self, look: Array) -> bool:
        return self._last is not None and bool(_distance(look, self._last).max() < self._unrest)

    def at_rest(self, look: Array, rate: float) -> Array:
        """The holes that have not stirred since the last call. `rate` is that of learning."""
        motion = _distance(look, look if self._last is None else self._last)
        usual = float(np.sort(motion, axis=None)[motion.size // 2])
        self._noise += (min(usual, _NOISIEST) - self._noise) * rate
        self._last = look
        return motion < self._unrest

    def drift(self, look: Array, entries: Array, rate: float) -> None:
        """Follow slow changes in `entries`, a mask by mark and hole."""
        marks, rows, columns = np.nonzero(entries)
        before = self._looks[marks, rows, columns]
        self._looks[marks, rows, columns] = before + (look[rows, columns] - before) * rate

    def store(self, look: Array, entries: Array) -> None:
        # A hole cannot look the same with two marks, so such an older entry was a misreading.
        refuted = entries.any(axis=0) & (_distance(self._looks, look) < self._unrest)
        self.drift(look, entries, 1.0)
        self.known = self.known & ~refuted | entries
        self.trusted &= self.known

    def reletter(self) -> None:
        order = [EMPTY, O, X]
        self._looks = self._looks[order]
        self.known, self.trusted = self.known[order], self.trusted[order]

    @property
    def _unrest(self) -> float:
        return 2 * self._noise + _FADE / 2


def _distance(look: Array, other: Array) -> Array:
    difference = look - other
    return np.sqrt(np.einsum("...k,...k->...", difference, difference) * (3 / look.shape[-1]))
