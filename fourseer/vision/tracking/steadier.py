"""Averages the reader's scores for as long as a hole keeps its looks."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.looks import distance
from fourseer.vision.tracking.scores import OTHER_LETTER

_MEMORY = 1.0  # seconds; the reader judges a hole by the others too, and so improves as discs come
_NOISE_MEMORY = 2.0
_NOISIEST = 0.15
_STIR = 0.04  # beyond the noise


class Steadier:
    """`motion` is each hole's distance from its look a frame ago, and `noise` the usual one."""

    def __init__(self, rows: int, columns: int) -> None:
        self.noise = 0.05
        self.motion = np.zeros((rows, columns))
        self._mean = np.zeros((3, rows, columns))
        self._age = np.zeros((rows, columns))
        self._last: Array | None = None
        self._anchor: Array | None = None

    @property
    def unrest(self) -> float:
        """The distance from which a hole has stirred."""
        return 2 * self.noise + _STIR

    def all_at_rest(self, look: Array) -> bool:
        return self._last is not None and bool(distance(look, self._last).max() < self.unrest)

    def steady(self, scores: Array, look: Array, seconds: float | None) -> Array:
        """`seconds` have passed since the last call; None for a still, which stands alone."""
        if seconds is None or self._last is None or self._anchor is None:
            self.motion = np.zeros_like(self.motion)
            self._mean, self._last, self._anchor = scores, look, look
            return scores
        motion = distance(look, self._last)
        usual = min(float(np.sort(motion, axis=None)[motion.size // 2]), _NOISIEST)
        self.noise += (usual - self.noise) * min(seconds / _NOISE_MEMORY, 1.0)
        self.motion, self._last = motion, look

        kept = distance(look, self._anchor) < self.unrest
        self._anchor = np.where(kept[..., None], self._anchor, look)
        self._age = np.minimum(self._age + seconds, _MEMORY) * kept
        share = np.where(kept, seconds / (self._age + seconds + 1e-9), 1.0)
        self._mean = self._mean + (scores - self._mean) * share
        return self._mean

    def reletter(self) -> None:
        self._mean = self._mean[OTHER_LETTER]
