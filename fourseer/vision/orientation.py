"""Turning a camera's picture the right way up."""

from dataclasses import dataclass

import cv2

from fourseer.core.errors import UsageError
from fourseer.core.frame import Image

_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Orientation:
    """Rotate clockwise by so many degrees, then swap left and right if `mirror`."""

    rotate: int = 0
    mirror: bool = False

    def __post_init__(self) -> None:
        if self.rotate not in (0, *_TURNS):
            raise UsageError(f"Cannot rotate by {self.rotate} degrees. Use 0, 90, 180 or 270.")

    def apply(self, image: Image) -> Image:
        if self.rotate:
            image = cv2.rotate(image, _TURNS[self.rotate])
        return cv2.flip(image, 1) if self.mirror else image
