"""Shapes in the board's perspective, for the elements to draw with."""

from functools import lru_cache

import cv2
import numpy as np

from fourseer.app.overlay.sprites import BLUE, WHITE, Bgr
from fourseer.core.frame import Image
from fourseer.game.board import Cell
from fourseer.vision.geometry import Array, Grid

_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_SHIFT = 4  # OpenCV takes fractions of a pixel as low bits


def next_disc(image: Image, grid: Grid, cell: Cell, colour: Bgr, final: bool = True) -> None:
    """Only a dashed outline until it is `final`. White sets the blue off from a blue frame."""
    if not final:
        dashed_ring(image, grid, cell, WHITE, BLUE)
        return
    for scale, paint in ((1.24, WHITE), (1.15, BLUE), (0.8, colour)):
        fill(image, hole_outline(grid, cell, scale), paint)


def dashed_ring(image: Image, grid: Grid, cell: Cell, edge: Bgr, paint: Bgr) -> None:
    outline = hole_outline(grid, cell, 1.08)
    for colour, width in ((edge, 0.1), (paint, 0.055)):
        for dash in np.split(outline, 8):
            stroke(image, dash[:4], colour, width * grid.pitch, closed=False)


@lru_cache(maxsize=128)
def hole_outline(grid: Grid, cell: Cell, scale: float) -> Array:
    return grid.project(_CIRCLE * grid.hole_radii * scale + (cell[1], cell[0]))


def fill(image: Image, outline: Array, colour: Bgr) -> None:
    cv2.fillPoly(image, [_fixed_point(outline)], colour, cv2.LINE_AA, _SHIFT)


def stroke(image: Image, points: Array, colour: Bgr, width: float, closed: bool = True) -> None:
    thickness = min(max(round(width), 1), 200)
    cv2.polylines(image, [_fixed_point(points)], closed, colour, thickness, cv2.LINE_AA, _SHIFT)


def _fixed_point(points: Array) -> Array:
    bounded = np.fmin(np.fmax(points, -30_000), 30_000)  # which also does away with any NaN
    return np.rint(bounded * 2**_SHIFT).astype(np.int32)
