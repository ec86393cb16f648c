"""Finds a board of square cells, as some apps draw it."""

from dataclasses import replace

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Grid, HoleMask
from fourseer.vision.grid.lattice import LatticePatch
from fourseer.vision.grid.rims import Rims, ring_scores
from fourseer.vision.grid.sampling import CellRange, Pyramid

_SIDE, _REACH = 16, 4
_LINE = 8  # levels of 255 between neighbouring pixels
_DISC = 0.75  # a ring score that a drawn disc reaches, and a square does not
_RADII = (0.3, 0.34, 0.38, 0.42, 0.46)
_FEWEST = 12


def ruled_cells(pyramid: Pyramid, patch: LatticePatch) -> tuple[Grid, HoleMask] | None:
    """A grid round the patch, and which of its cells have a line on all four sides.

    None unless one of those holds a disc, since calendars, tiles and chessboards are ruled too.
    """
    grid = CellRange.around(patch.cells).widened(5).cut(patch.grid)
    flat = pyramid.flatten(grid, _SIDE, _REACH)
    boxed = _between_lines(flat) & _between_lines(cv2.transpose(flat)).T
    if np.count_nonzero(boxed) < _FEWEST:
        return None
    edges = Rims(flat, _SIDE, _REACH).edges(np.zeros((*boxed.shape, 2)))[boxed]
    scores = np.array([ring_scores(edges, (radius, radius)) for radius in _RADII])
    radius = _RADII[int(scores.max(axis=1).argmax())]
    return (replace(grid, hole_radii=(radius, radius)), boxed) if scores.max() > _DISC else None


def _between_lines(flat: Image) -> HoleMask:
    """For each cell, whether an edge runs the whole way down both its left and its right."""
    steps = cv2.absdiff(flat[:, 1:], flat[:, :-1]).max(axis=2)[_REACH:-_REACH]
    near = cv2.dilate(steps, np.ones((1, 5), np.uint8))[:, _REACH - 1 :: _SIDE]
    lines = near.reshape(-1, _SIDE, near.shape[1])[:, 3:-3].min(axis=1) >= _LINE
    return lines[:, :-1] & lines[:, 1:]
