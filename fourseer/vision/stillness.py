"""Most frames show the board just as the one before did, and need not be read again."""

from dataclasses import replace

import cv2
import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.vision.reading import Reading

_LONGEST = 0.25  # seconds, which bounds the delay of a change too faint to notice here
_PATCHES_A_CELL = 3
_NOTICEABLE = 12  # of 255, in any channel of any patch


class StillBoard:
    """A frame's reading, which stands for later frames until the board's pixels change."""

    def __init__(self, frame: Frame, reading: Reading) -> None:
        assert reading.grid is not None
        grid, self._reading = reading.grid, reading
        low = np.maximum(grid.corners.min(axis=0) - grid.pitch / 2, 0).astype(int)
        high = np.maximum(grid.corners.max(axis=0) + grid.pitch / 2, low + 1).astype(int)
        self._area = np.s_[low[1] : high[1], low[0] : high[0]]
        self._size = (grid.columns * _PATCHES_A_CELL, grid.rows * _PATCHES_A_CELL)
        self._patches = self._patches_of(frame.image)

    def reading_of(self, frame: Frame) -> Reading | None:
        """None if `frame` has to be read."""
        then, now = self._reading.time, frame.time
        if then is None or now is None or not 0 <= now - then < _LONGEST:
            return None
        if cv2.norm(self._patches_of(frame.image), self._patches, cv2.NORM_INF) >= _NOTICEABLE:
            return None
        return replace(self._reading, frame=frame.index, time=now)

    def _patches_of(self, image: Image) -> Image:
        # Averaging by a whole factor is many times quicker than by any other.
        fine = cv2.resize(image[self._area], (4 * self._size[0], 4 * self._size[1]))
        return cv2.resize(fine, self._size, interpolation=cv2.INTER_AREA)
