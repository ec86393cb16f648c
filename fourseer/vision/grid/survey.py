"""Extend a patch of lattice to all of its holes, and fit it to their rims."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.fitting import fit_grid
from fourseer.vision.grid.lattice import Patch
from fourseer.vision.grid.rims import HOLE, Rims, best_radii, ring_scores
from fourseer.vision.grid.sampling import Pyramid, Window, in_picture

_SIDE, _REACH = 24, 6
_ROUNDS = 8
_FEWEST = 5
_LARGEST = 13


@dataclass(frozen=True)
class Survey:
    """`grid` covers the holes found and a border. The arrays are its rows by its columns."""

    grid: Grid
    scores: Array
    seen: Array  # whether the cell's centre is in the picture
    flat: Array


def survey(pyramid: Pyramid, patch: Patch, free_bend: bool) -> Survey | None:
    """None if the patch does not turn out to be holes."""
    grid, known = patch.grid, patch.cells
    for _ in range(_ROUNDS):
        extent = Window.around(known)
        window = extent.widened(1)
        cells = window.cells
        flat = pyramid.flatten(window.cut(grid), _SIDE, _REACH)
        rims = Rims(flat, _SIDE, _REACH)
        seen = in_picture(grid, cells)
        offsets = rims.offsets(grid.hole_radii)
        edges = rims.edges(offsets)
        scores = ring_scores(edges, grid.hole_radii) * seen
        radii = best_radii(np.tensordot(np.maximum(scores, 0), edges, 2))
        if radii != grid.hole_radii:
            offsets = rims.offsets(radii)
            scores = ring_scores(rims.edges(offsets), radii) * seen
        if (scores > HOLE).sum() < _FEWEST:
            return None
        holes = scores > HOLE / 2
        pixels = grid.project(cells[holes] + offsets[holes])
        weights = (2 * scores[holes]) ** 2
        bends = free_bend and holes.sum() >= 16
        fitted = fit_grid(grid, cells[holes], pixels, weights, (0.25, 0.15, 0.1, 0.07), bends)
        expected = grid.locate(fitted.project(cells)) - cells
        error = np.linalg.norm(expected - offsets, axis=-1)
        in_place = ring_scores(rims.edges(expected), radii) * seen
        scores = np.maximum(scores * ((0.14 - error) / 0.07).clip(0, 1), in_place)
        found = (scores > HOLE).astype(np.float32)
        company = cv2.boxFilter(found, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
        sure = found * company >= 3
        if sure.sum() < _FEWEST:
            return None
        grid, known = replace(fitted, hole_radii=radii), cells[sure]
        grown = Window.around(known)
        settled = extent.contains(grown) and np.abs(expected[sure]).max() < 0.06
        if settled or max(grown.columns, grown.rows) > _LARGEST:
            break
    return Survey(window.cut(grid), scores, seen, flat)
