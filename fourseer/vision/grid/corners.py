"""A grid from four points that a person gave."""

from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fourseer.core.errors import InputError
from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, Lens, Points
from fourseer.vision.grid.lattice import LatticePatch
from fourseer.vision.grid.rims import HOLE
from fourseer.vision.grid.sampling import CellRange, Pyramid
from fourseer.vision.grid.survey import survey

_REMEDY = "give the centres of the four corner holes"
_SLACK = 0.45  # cells: how far a click may be from the hole's centre


def grid_from_corners(
    image: Image, corners: ArrayLike, columns: int = 7, rows: int = 6, bend: float | None = None
) -> Grid:
    """`corners` are the pixels of the corner holes' centres, in any order.

    The grid is fitted to the holes' rims if most can be seen close to where the corners put them.
    If not, its fit says whether anything like holes is there at all.
    """
    lens = Lens(image.shape[1], image.shape[0], bend or 0.0)
    ends = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * (columns - 1, rows - 1)
    pixels = lens.straighten(_in_order(_checked(corners, lens)))
    homography = cv2.getPerspectiveTransform(ends.astype(np.float32), pixels.astype(np.float32))
    given = Grid(columns, rows, homography, lens, (0.36, 0.36))
    if given.pitch < 4:
        raise InputError(
            f"the corners are too close together for {columns}x{rows} holes: {_REMEDY}"
        )
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        if refined := _refined(image, given, bend is None):
            return refined
    return replace(given, fit=_likelihood(image, given))


def _likelihood(image: Image, grid: Grid) -> float:
    """From 0 to 1, whether there are holes where `grid` puts them.

    The centres of holes differ from the frame, and the points halfway between them do not.
    """
    flat = np.log(Pyramid(image).flatten(grid, 8, 4) + np.float32(12))
    spots = cv2.blur(flat, (2, 2))[4::4, 4::4]  # the cells' corners, sides and centres
    corners = cv2.blur(spots[::2, ::2], (2, 2))[1:, 1:]

    def contrast(points: Points) -> Array:
        return np.linalg.norm(points - corners, axis=-1)

    holes = contrast(spots[1::2, 1::2])
    between = max(contrast(spots[1::2, :-1:2]).mean(), contrast(spots[:-1:2, 1::2]).mean())
    # A board that has moved by a whole cell leaves one end without holes.
    weakest_end = min(line.mean() for line in (holes[0], holes[-1], holes[:, 0], holes[:, -1]))
    ratios = np.array([holes.mean(), 2 * weakest_end]) / (between + 0.02)
    return float(np.interp(ratios.min(), (1.2, 1.8), (0, 1)))


def _checked(corners: ArrayLike, lens: Lens) -> Points:
    try:
        points = np.asarray(corners, float)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.shape != (4, 2) or not np.isfinite(points).all():
        raise InputError(f"the corners are not four pairs of numbers: {_REMEDY}")
    if (points < -0.5).any() or (points > (lens.width, lens.height)).any():
        raise InputError(
            f"a corner is outside the {lens.width}x{lens.height} picture: {_REMEDY}, in pixels"
        )
    return points


def _in_order(points: Points) -> Points:
    """The four points from the top left, clockwise. They must make a convex shape."""
    z = points @ np.array([1, 1j])
    order = np.argsort(np.angle(z - z.mean()))
    sides = np.roll(z[order], -1) - z[order]
    following = np.roll(sides, -1)
    if not ((sides.conj() * following).imag > 0.15 * np.abs(sides * following)).all():
        raise InputError(f"the corners do not make a four-sided shape: {_REMEDY}")
    directions = sides / np.abs(sides)
    rightwards = directions - np.roll(directions, 2)
    upright = rightwards.real + np.roll(rightwards, -1).imag
    return np.roll(points[order], -int(upright.argmax()), axis=0)


def _refined(image: Image, given: Grid, free_bend: bool) -> Grid | None:
    """The grid fitted to the holes' rims, or None if too few are near the given ones."""
    size = given.columns, given.rows
    cells = CellRange(0, 0, *size).cells
    found = survey(Pyramid(image), LatticePatch(given, cells.reshape(-1, 2)), size, free_bend)
    if found is None:
        return None
    places = found.grid.locate(given.corners)
    left, top = np.round(places[0]).astype(int)
    grid = CellRange(int(left), int(top), given.columns, given.rows).cut(found.grid)
    scores = found.scores[max(top, 0) : top + given.rows, max(left, 0) : left + given.columns]
    near = np.abs(given.locate(grid.corners) - given.locate(given.corners)).max() < _SLACK
    supported = (scores > HOLE).sum() >= 0.6 * given.columns * given.rows
    return replace(grid, fit=1.0) if near and supported else None
