"""A picture that a program hands us: a path, an array or a PIL image."""

import os
from typing import TypeAlias

import cv2
import numpy as np
import PIL.Image

from fourseer.core.errors import InputError
from fourseer.core.frame import Image
from fourseer.hardware.images import MAX_PIXELS, from_pil, load_image

Picture: TypeAlias = str | os.PathLike[str] | Image | PIL.Image.Image

_TO_BGR = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}


def image_from(picture: Picture) -> Image:
    """In 8-bit BGR. Always a new object, since a camera's library may fill one array again."""
    if isinstance(picture, str | os.PathLike):
        return load_image(os.fspath(picture))
    if isinstance(picture, PIL.Image.Image):
        _check_size(*picture.size)
        return from_pil(picture)
    if picture is None:
        raise InputError("The picture is None. Check that the camera or cv2.imread gave one.")
    if not isinstance(picture, np.ndarray):
        raise InputError(
            f"Cannot read a picture from {type(picture).__name__}. "
            "Give a path, a BGR array or a PIL image."
        )
    channels = picture.shape[2] if picture.ndim == 3 else 1
    if picture.ndim not in (2, 3) or channels not in (1, 3, 4):
        raise InputError(
            f"An array of shape {picture.shape} is not a picture. "
            "Give height by width by 3: blue, green and red."
        )
    if picture.dtype != np.uint8:
        raise InputError(
            f"Cannot read a picture of {picture.dtype}. Convert it to uint8, from 0 to 255."
        )
    _check_size(picture.shape[1], picture.shape[0])
    image = np.ascontiguousarray(picture).view()
    # The fourth channel of a camera's frame is padding, and often zero.
    return image if channels == 3 else cv2.cvtColor(image, _TO_BGR[channels])


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise InputError(
            f"Cannot read a picture of {width}x{height} pixels. "
            f"Give one that is not empty, of at most {MAX_PIXELS // 10**6} megapixels."
        )
