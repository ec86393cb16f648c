"""Extend a patch of lattice to all of its holes, and fit it to their rims."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.fitting import fit_grid
from fourseer.vision.grid.lattice import Patch
from fourseer.vision.grid.rims import Rims, best_radii, roundness
from fourseer.vision.grid.sampling import Pyramid, Window, in_picture

_SIDE, _REACH = 24, 6
_ROUNDS = 8
_LARGEST = 14
HOLE = 0.25  # the score from which a ring is hardly ever chance


@dataclass(frozen=True)
class Survey:
    """`grid` covers the holes found and a border; `scores` has the evidence for each cell."""

    grid: Grid
    scores: Array
    roundness: float


def survey(pyramid: Pyramid, patch: Patch, free_bend: bool) -> Survey | None:
    """None if the patch does not turn out to be holes."""
    grid, known = patch.grid, patch.cells
    for attempt in range(_ROUNDS):
        extent = Window.around(known)
        window = extent.widened(1)
        cells = window.cells
        flat = pyramid.flatten(
            extent.cut(grid), Window(-1, -1, window.columns, window.rows), _SIDE, _REACH
        )
        rims = Rims(flat, _SIDE, _REACH)
        matches = rims.match(grid.hole_radii)
        seen = in_picture(grid, cells)
        holes = seen & (matches.scores > HOLE)
        if holes.sum() < 6:
            return None
        typical = rims.typical(
            holes & (matches.scores >= np.median(matches.scores[holes])), matches.offsets
        )
        radii = best_radii(typical)
        if np.abs(np.subtract(radii, grid.hole_radii)).max() > 0.015:
            matches = rims.match(radii)
        holes = seen & (matches.scores > 0.7 * HOLE)
        if holes.sum() < 6:
            return None
        pixels = grid.project(cells[holes] + matches.offsets[holes])
        weights = (2 * matches.scores[holes]) ** 2
        fitted = fit_grid(
            grid,
            cells[holes],
            pixels,
            weights,
            (0.25, 0.15, 0.1, 0.07),
            free_bend and holes.sum() >= 16,
        )
        error = np.hypot(*(fitted.locate(pixels) - cells[holes]).T)
        scores = np.zeros(holes.shape, np.float32)
        scores[holes] = matches.scores[holes] * (error < 0.1)
        company = cv2.blur(
            (scores > HOLE).astype(np.float32), (3, 3), borderType=cv2.BORDER_CONSTANT
        )
        known = cells[(scores > HOLE) & (company > 2.5 / 9)]
        if len(known) < 6:
            return None
        moved = np.abs(grid.locate(fitted.project(known)) - known).max()
        grid = replace(fitted, hole_radii=radii)
        grown = Window.around(known)
        if max(grown.columns, grown.rows) > _LARGEST or (grown == extent and moved < 0.05):
            break
    return Survey(
        window.cut(grid), np.maximum(scores, matches.centred * seen), roundness(typical, radii)
    )
