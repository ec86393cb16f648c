"""Small tools for painting with float pictures."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from fourseer.vision.geometry import Array, Points

FloatImage: TypeAlias = Array  # height by width by BGR, in floats: 1 is white, a lamp more
PixelMap: TypeAlias = Array  # height by width, one float a pixel: a gain, or a cover from 0 to 1
Canvas: TypeAlias = Array  # a picture or mask of bytes, on which OpenCV can draw

SUBPIXEL_BITS = 3
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_CIRCLE = np.array([(np.cos(a), np.sin(a)) for a in np.arange(24) * np.pi / 12])


def over(below: FloatImage, above: FloatImage, cover: PixelMap) -> FloatImage:
    """`above` laid on `below` where the single-channel `cover` is 1."""
    return cv2.blendLinear(above, below, cover, 1 - cover)


def shaded(picture: FloatImage, gain: PixelMap) -> FloatImage:
    return picture * cv2.merge([gain, gain, gain])


def painted(paint: ArrayLike, gain: PixelMap) -> FloatImage:
    return cv2.merge([gain * float(level) for level in np.asarray(paint)])


def tinted(rng: Generator, gain: PixelMap, strength: float) -> FloatImage:
    """`gain` in three channels, its colour drifting across the picture as under mixed lamps."""
    coarse = np.exp(rng.standard_normal((3, 3, 3), np.float32) * np.float32(strength))
    return shaded(cv2.resize(coarse, gain.shape[::-1]), gain)


def clouds(rng: Generator, size: tuple[int, int], across: float, down: float) -> PixelMap:
    """Smooth noise of about unit strength, with so many bumps across and down."""
    coarse = rng.standard_normal((int(down) + 2, int(across) + 2), np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def blurred(picture: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(picture, (0, 0), sigma) if sigma > 0.35 else picture


def glow(picture: Array, sigma: float) -> Array:
    """A wide blur, made cheap by shrinking first."""
    step = max(sigma / 1.5, 1)
    height, width = picture.shape[:2]
    size = int(width / step) + 1, int(height / step) + 1
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(blurred(small, sigma / step), (width, height))


def warp(texture: Array, places: Array) -> Array:
    return cv2.remap(texture, places, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]


def box(centre: ArrayLike, radii: ArrayLike, turn: float = 0.0) -> Points:
    """The outline of a rectangle turned by `turn` radians."""
    return turned(_SQUARE * radii, turn) + np.asarray(centre, float)


def ellipse(centre: ArrayLike, radii: ArrayLike, turn: float = 0.0) -> Points:
    """The outline of an ellipse turned by `turn` radians."""
    return turned(_CIRCLE * radii, turn) + np.asarray(centre, float)


def turned(points: ArrayLike, turn: float) -> Points:
    cos, sin = np.cos(turn), np.sin(turn)
    return np.asarray(points) @ np.array([[cos, sin], [-sin, cos]])


def fill(canvas: Canvas, outline: ArrayLike, paint: ArrayLike) -> None:
    """Paint a polygon with smooth edges on a picture of bytes."""
    points = (np.asarray(outline).clip(-2e4, 2e4) * 2**SUBPIXEL_BITS).astype(np.int32)
    levels = np.multiply(paint, 255.0).tolist()
    cv2.fillPoly(canvas, [points], levels, cv2.LINE_AA, SUBPIXEL_BITS)
