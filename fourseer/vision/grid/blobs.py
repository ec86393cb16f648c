"""Ellipse-like patches of any colour: candidates for holes and discs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Points
from fourseer.vision.grid.sampling import Pyramid

_LOG = np.round(255 * np.log1p(np.arange(256) / 16) / np.log1p(255 / 16)).astype(np.uint8)
# Lightness, red against green and yellow against blue; on logarithms the last two ignore shade.
_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3, 0], [0, -0.8, 0.8, 128], [-0.8, 0.4, 0.4, 128]])
_MOST = 700  # bounds the work on pictures full of dots
# A noisy picture has so many of these that all at once would take tens of megabytes.
_OUTLINES_AT_ONCE, _BLOBS_AT_ONCE = 1000, 128


@dataclass(frozen=True)
class Blobs:
    """`centres` are pixels. `shapes` are 2x2 matrices S: a blob's outline is x' inv(S) x = 1."""

    centres: Points
    shapes: Array

    @cached_property
    def radii(self) -> Array:
        return (self.shapes[:, 0, 0] * self.shapes[:, 1, 1] - self.shapes[:, 0, 1] ** 2) ** 0.25


def find_blobs(pyramid: Pyramid, size: int, thorough: bool) -> Blobs:
    """The blobs in a copy of the picture with about size * size pixels, roundest first."""
    scale = min(size / np.sqrt(pyramid.width * pyramid.height), 3.0)
    small = pyramid.resized(scale)
    outlines = (
        outline
        for mask in _masks(small, thorough)
        for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        if 10 <= len(outline) <= size
    )
    batches = []
    while batch := list(islice(outlines, _OUTLINES_AT_ONCE)):
        batches.append(_ellipses(batch))
    if not batches:
        return Blobs(np.empty((0, 2)), np.empty((0, 2, 2)))
    centres, shapes, fills = map(np.concatenate, zip(*batches, strict=True))
    order = np.argsort(-fills, kind="stable")
    blobs = _distinct(Blobs(centres[order], shapes[order]))
    factor = np.array([pyramid.width / small.shape[1], pyramid.height / small.shape[0]])
    return Blobs((blobs.centres + 0.5) * factor - 0.5, blobs.shapes * np.outer(factor, factor))


def _masks(image: Image, thorough: bool) -> Iterator[Array]:
    colours = cv2.GaussianBlur(cv2.transform(cv2.LUT(image, _LOG), _OPPONENT), (3, 3), 0)
    reach = int(np.sqrt(image.shape[0] * image.shape[1]) / 14) * 2 + 1
    for channel in cv2.split(colours):
        contrast = cv2.addWeighted(channel, 1, cv2.blur(channel, (reach, reach)), -1, 128)
        for level in (-22, -9, -2, 2, 9, 22) if thorough else (-5, 5):
            kind = cv2.THRESH_BINARY if level > 0 else cv2.THRESH_BINARY_INV
            yield cv2.threshold(contrast, 128 + level - (level < 0), 255, kind)[1]
    if thorough:
        for level in (12, 40):
            yield cv2.dilate(cv2.Canny(colours, level, 2 * level), np.ones((2, 2), np.uint8))


def _ellipses(outlines: list[Points]) -> tuple[Points, Array, Array]:
    """The centre, shape and fill of each outline that fills its ellipse of inertia.

    The moments of all the outlines come from one pass, by Green's theorem.
    """
    lengths = np.array([len(outline) for outline in outlines])
    starts = np.cumsum(lengths) - lengths
    x, y = np.concatenate(outlines).reshape(-1, 2).T.astype(np.float64, order="C")
    following = np.arange(1, len(x) + 1)
    following[starts + lengths - 1] = starts
    u, v = x[following], y[following]
    cross, xu, yv = x * v - u * y, x + u, y + v

    area = np.add.reduceat(cross, starts) / 2
    divisor = np.where(area == 0, 1, area)

    def mean(term: Array) -> Array:
        return np.add.reduceat(term * cross, starts) / divisor

    cx, cy = mean(xu) / 6, mean(yv) / 6
    xx = mean(xu * xu - x * u) / 12 - cx * cx
    yy = mean(yv * yv - y * v) / 12 - cy * cy
    xy = mean(xu * yv + x * y + u * v) / 24 - cx * cy
    spread = np.sqrt(np.maximum(xx * yy - xy * xy, 1e-9))
    fill = np.abs(area) / (4 * np.pi * spread)  # 1 for an ellipse, 0.955 for a rectangle
    kept = np.flatnonzero((np.abs(area) >= 9) & (fill > 0.94) & (xx + yy < 3.2 * spread))
    shapes = 4 * np.stack([xx, xy, xy, yy], axis=1)[kept].reshape(-1, 2, 2)
    return np.stack([cx, cy], axis=1)[kept], shapes, fill[kept]


def _distinct(blobs: Blobs) -> Blobs:
    """Of the blobs that several masks agree on, keep the first."""
    centres, radii = blobs.centres[: 2 * _MOST], blobs.radii[: 2 * _MOST].astype(np.float32)
    x, y = centres.T.astype(np.float32)
    repeated = np.zeros(len(x), bool)
    for start in range(0, len(x), _BLOBS_AT_ONCE):
        end = start + _BLOBS_AT_ONCE
        squares = (x[:end] - x[start:end, None]) ** 2 + (y[:end] - y[start:end, None]) ** 2
        later, earlier = np.nonzero(squares < (0.6 * radii[:end]) ** 2)
        later += start
        same = (earlier < later) & (np.abs(np.log(radii[later] / radii[earlier])) < 0.3)
        repeated[later[same]] = True
    kept = np.flatnonzero(~repeated)[:_MOST]
    return Blobs(centres[kept], blobs.shapes[kept])
