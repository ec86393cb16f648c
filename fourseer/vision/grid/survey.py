"""Extend a patch of lattice to all of its holes, and fit it to their rims in the near face."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.vision.geometry import Array, Grid, HoleMask, Points
from fourseer.vision.grid.fitting import fit_grid
from fourseer.vision.grid.lattice import LatticePatch
from fourseer.vision.grid.rims import (
    HOLE,
    Rims,
    RingScores,
    best_radii,
    ring_scores,
    round_radii,
    roundness,
)
from fourseer.vision.grid.sampling import CellRange, Pyramid

_SIDE, _REACH = 16, 4
_ROUNDS = 9
_FEWEST = 5
_SETTLED = 0.12  # cells: after a smaller move, another round changes next to nothing
_LARGEST = 13
_TOLERANCES = (0.2, 0.08)
_PERFECT = 0.93  # a mean score that only the true rims reach
_USUAL_ASPECT = 1.08  # rows are a little closer together than columns


@dataclass(frozen=True)
class RimSurvey:
    """A lattice fitted to rims. `grid` covers the holes found and a border, as do the arrays."""

    grid: Grid
    scores: RingScores
    holes: HoleMask  # which cells are surely holes
    roundness: float
    rims: Rims
    offsets: Points  # of the holes in `rims`, which was flattened just before the last fit

    @property
    def strength(self) -> float:
        return float(self.scores[self.holes].mean())

    @property
    def patch(self) -> LatticePatch:
        return LatticePatch(self.grid, _cells(self.grid)[self.holes])


def survey(
    pyramid: Pyramid, patch: LatticePatch, size: tuple[int, int], free_bend: bool
) -> RimSurvey | None:
    """Extend `patch` to all its holes; None if they turn out not to be holes.

    `size` is the columns and rows expected. If `free_bend`, the lens is fitted too.
    """
    found = _extend(pyramid, patch, free_bend)
    for _ in range(2):
        nearer = found and _near_openings(pyramid, found, free_bend)
        if not nearer:
            break
        found = nearer
    return found and (_beyond_gap(pyramid, found, size, free_bend) or found)


def _extend(pyramid: Pyramid, patch: LatticePatch, free_bend: bool) -> RimSurvey | None:
    """Fit the rims in and around the known cells, until no more turn up and nothing moves."""
    grid, extent = patch.grid, CellRange.around(patch.cells)
    for _ in range(_ROUNDS):
        before = extent.widened(1).cut(grid)
        found = _fit_rims(pyramid, before, free_bend)
        if found is None:
            return None
        inner = CellRange(1, 1, extent.columns, extent.rows)
        patch = found.patch.squared()
        grid, extent = patch.grid, CellRange.around(patch.cells)
        still = grid is found.grid and np.abs(found.offsets[found.holes]).max() < _SETTLED
        settled = still and inner.contains(extent)
        if settled or max(extent.columns, extent.rows) > _LARGEST:
            break
    return found


def _fit_rims(pyramid: Pyramid, grid: Grid, free_bend: bool) -> RimSurvey | None:
    """One round: find the rim in each of the grid's cells, and fit the grid to those."""
    cells = _cells(grid)
    rims = Rims(pyramid.flatten(grid, _SIDE, _REACH), _SIDE, _REACH)
    seen = _edge_allowance(grid, cells)
    offsets = rims.offsets(grid.hole_radii)
    edges = rims.edges(offsets)
    scores = ring_scores(edges, grid.hole_radii) * seen
    typical = np.tensordot(np.maximum(scores, 0), edges, 2)
    radii = best_radii(typical)
    if np.abs(np.subtract(radii, grid.hole_radii)).max() > 0.03:
        offsets = rims.offsets(radii)
        edges = rims.edges(offsets)
    scores = ring_scores(edges, radii) * seen
    if np.count_nonzero(scores > HOLE) < _FEWEST:
        return None
    likely = scores > HOLE / 2
    pixels = grid.project(cells[likely] + offsets[likely])
    weights = (2 * scores[likely]) ** 2
    bends = free_bend and len(pixels) >= 16
    fitted = fit_grid(grid, cells[likely], pixels, weights, _TOLERANCES, bends)

    # A ring counts only where the lattice expects one.
    expected = np.nan_to_num(grid.locate(fitted.project(cells)) - cells).clip(-1, 1)
    error = np.linalg.norm(expected - offsets, axis=-1)
    in_place = ring_scores(rims.edges(expected), radii) * seen
    scores = np.maximum(scores * ((0.14 - error) / 0.07).clip(0, 1), in_place)
    rings = (scores > HOLE).astype(np.float32)
    neighbours = cv2.boxFilter(rings, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    holes = rings * neighbours >= 3
    if np.count_nonzero(holes) < _FEWEST or scores[holes].mean() < 1.3 * HOLE:
        return None
    fitted = replace(fitted, hole_radii=radii)
    return RimSurvey(fitted, scores, holes, roundness(typical, radii), rims, expected)


def _edge_allowance(grid: Grid, cells: Points) -> Array:
    """The factor that makes up for the part of each rim beyond the picture's edge.

    It is 0 if that is more than half.
    """
    pixels = grid.project(cells)
    room = np.minimum(pixels, np.array([grid.lens.width - 1, grid.lens.height - 1]) - pixels)
    reach = room / (grid.pitch * max(grid.hole_radii))
    shares = (0.5 + 0.35 * reach).clip(0.5, 1)
    return (reach > 0).all(axis=-1) / np.maximum(shares[..., 0] * shares[..., 1], 0.5)


def _near_openings(pyramid: Pyramid, found: RimSurvey, free_bend: bool) -> RimSurvey | None:
    """A survey of the holes' near openings, if `found` has fitted the gaps seen through them.

    In a deep frame such a gap is the overlap of the near and far openings, so it is smaller than
    they are, and off-centre. None if larger rims fit no better.
    """
    rx, ry = found.grid.hole_radii
    radius = max(rx, ry / _USUAL_ASPECT) + 0.04
    radii = round_radii(radius, radius * _USUAL_ASPECT)
    if found.strength > _PERFECT or found.roundness < 0.5 or np.count_nonzero(found.holes) < 12:
        return None
    offsets = found.rims.offsets(radii)
    scores = ring_scores(found.rims.edges(offsets), radii)[found.holes]
    moves = np.linalg.norm(offsets - found.offsets, axis=-1)[found.holes]
    if scores.mean() < 0.6 * found.strength or np.mean(moves > 0.05) < 0.25:
        return None
    start = LatticePatch(replace(found.grid, hole_radii=radii), found.patch.cells)
    other = _extend(pyramid, start, free_bend)
    if other is None:
        return None
    growth = np.prod(other.grid.hole_radii) / (rx * ry)
    # The near rim may be the fainter, but a ring that is merely too large loses more than this.
    needed = np.interp(growth, (1.05, 1.25, 1.45), (1.02, 0.9, 0.7))
    is_better = other.scores[other.holes].sum() > needed * found.scores[found.holes].sum()
    return other if is_better else None


def _beyond_gap(
    pyramid: Pyramid, found: RimSurvey, size: tuple[int, int], free_bend: bool
) -> RimSurvey | None:
    """A larger survey, if the holes go on at the other side of an arm or a band of glare."""
    cells = found.patch.cells
    extent = CellRange.around(cells)
    missing = np.subtract(size, (extent.columns, extent.rows)).clip(0, 6)
    if missing.max() < 2 or len(cells) < 10 or found.strength < 2.5 * HOLE:
        return None
    reach = np.maximum(missing - 1, 0)
    ends = np.array([cells.min(axis=0) - reach, cells.max(axis=0) + reach])
    other = _extend(pyramid, LatticePatch(found.grid, ends), free_bend)
    return other if other and len(other.patch.cells) > len(cells) + 2 else None


def _cells(grid: Grid) -> Points:
    return CellRange(0, 0, grid.columns, grid.rows).cells
