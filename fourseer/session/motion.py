"""Whether anything in the picture moves, so that a still scene is neither drawn nor sent again."""

import cv2

from fourseer.core.frame import Frame, Image

_BLOCKS = (32, 24)  # across and down
_SAMPLES = 4  # along each side of a block, whose mean has little of the sensor's noise
_NOISE = 10  # levels of 255


class MotionDetector:
    """`changes` counts the frames that looked unlike the last that was counted."""

    def __init__(self) -> None:
        self.changes = 0
        self.still_seconds = 0.0
        self._blocks: Image | None = None
        self._shape: tuple[int, ...] = ()
        self._changed_at = 0.0

    def see(self, frame: Frame) -> None:
        size = [_SAMPLES * count for count in _BLOCKS]
        samples = cv2.resize(frame.image, size, interpolation=cv2.INTER_NEAREST)
        blocks = cv2.resize(samples, _BLOCKS, interpolation=cv2.INTER_AREA)
        if (
            frame.time is None
            or self._blocks is None
            or frame.image.shape != self._shape
            or cv2.norm(blocks, self._blocks, cv2.NORM_INF) > _NOISE
        ):
            self.changes += 1
            self._blocks, self._shape, self._changed_at = blocks, frame.image.shape, frame.time or 0
        self.still_seconds = (frame.time or 0) - self._changed_at
