"""Grows lattices from blobs that have evenly spaced neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from fourseer.vision.geometry import Grid, Indices, Lens, Points
from fourseer.vision.grid.blobs import Blobs
from fourseer.vision.grid.fitting import fit_grid
from fourseer.vision.grid.rims import round_radii

_FEWEST = 6
_SEEDS = 8
_REACH = 12  # cells from the seed; no board is larger
_SHEARS = [
    np.array([[1, x, 0], [y, 1, 0], [0, 0, 1]]) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))
]


@dataclass(frozen=True)
class LatticePatch:
    """Part of a lattice: `cells` are the board coordinates at which `grid` has holes."""

    grid: Grid
    cells: Points

    def squared(self) -> "LatticePatch":
        """The same holes by rows and columns, if one axis turns out to run along a diagonal."""
        axes = self.cells @ np.array([[1, 0, 1, 1], [0, 1, 1, -1]])
        width, height, rising, falling = (axes.max(axis=0) - axes.min(axis=0) + 1).tolist()
        boxes = [rising * height, falling * height, width * rising, width * falling]
        if min(boxes) > 0.8 * width * height:
            return self
        shear = _SHEARS[boxes.index(min(boxes))]
        grid = replace(self.grid, homography=self.grid.homography @ np.linalg.inv(shear))
        return LatticePatch(grid, self.cells @ shear[:2, :2].T)


@dataclass(frozen=True)
class Seed:
    """A blob, and the steps from it to the next holes in straightened pixels."""

    blob: int
    across: complex
    down: complex


class LatticeSeeds:
    """The blobs of one pass. A blob that has joined a lattice is not used to start another."""

    def __init__(self, blobs: Blobs, lens: Lens) -> None:
        self.blobs, self._lens = blobs, lens
        self._used = np.zeros(len(blobs.centres), bool)

    def seeds(self) -> Iterator[Seed]:
        """A few seeds, the most promising first."""
        if len(self._used) < _FEWEST:
            return iter(())
        return islice((s for s in _seeds(self.blobs, self._lens) if not self._used[s.blob]), _SEEDS)

    def grow(self, seed: Seed) -> LatticePatch | None:
        """The lattice that grows from `seed`, or None if it stays too small."""
        x, y = self._lens.straighten(self.blobs.centres[seed.blob])
        u, v = seed.across, seed.down
        homography = np.array([[u.real, v.real, x], [u.imag, v.imag, y], [0, 0, 1]])
        patch, members = _grow(self.blobs, Grid(1, 1, homography, self._lens), seed.blob)
        if len(patch.cells) < _FEWEST or np.ptp(patch.cells, axis=0).min() < 1:
            return None
        self.discard(members)
        return patch

    def discard(self, blobs: Indices) -> None:
        self._used[blobs] = True


def _seeds(blobs: Blobs, lens: Lens) -> Iterator[Seed]:
    """Each blob with its steps across and down, first those whose steps predict most neighbours."""
    z = lens.straighten(blobs.centres) @ np.array([1, 1j])
    radii = blobs.radii
    every = np.arange(len(z))
    distance = np.abs(z.astype(np.complex64) - z.astype(np.complex64)[:, None])
    unlike = (radii > 1.45 * radii[:, None]) | (radii[:, None] > 1.45 * radii)
    distance[unlike | (distance < 1.3 * radii[:, None])] = np.inf
    count = min(12, len(z) - 1)
    nearest = np.argpartition(distance, count, axis=1)[:, :count]
    steps = z[nearest] - z[:, None]
    steps[np.isinf(distance[every[:, None], nearest])] = 1e6

    # Measured in the blob's own radii, a foreshortened lattice is square again.
    shape = blobs.shapes / radii[:, None, None] ** 4
    xx, xy, yy = shape[:, 0, :1], shape[:, 0, 1:], shape[:, 1, 1:]
    length = np.sqrt(yy * steps.real**2 - 2 * xy * steps.real * steps.imag + xx * steps.imag**2)
    length[(length < 1.9) | (length > 6.5)] = np.inf
    level = np.abs(steps.real) > np.abs(steps.imag)
    basis, usable = [], np.ones(len(z), bool)
    for side in (level, ~level):
        lengths = np.where(side, length, np.inf)
        basis.append(steps[every, lengths.argmin(axis=1)])
        usable &= np.isfinite(lengths.min(axis=1))
    across, down = basis[0] * np.sign(basis[0].real), basis[1] * np.sign(basis[1].imag)
    area = (across.conj() * down).imag
    usable &= area > 0.65 * np.abs(across * down)
    area[~usable] = 1
    x = (steps.conj() * down[:, None]).imag / area[:, None]
    y = (across.conj()[:, None] * steps).imag / area[:, None]
    error = np.hypot(x - x.round(), y - y.round())
    reach = np.maximum(np.abs(x), np.abs(y))
    votes = np.maximum(1 - (error / 0.25) ** 2, 0) * np.where(reach < 1.5, 1, 0.5 * (reach < 2.5))
    support = votes.sum(axis=1) * usable
    # Larger holes first, as a board in the room is larger than its picture on a box or a screen.
    order = np.argsort(-support * np.sqrt(radii), kind="stable")
    for seed in order[support[order] > 2.8].tolist():
        yield Seed(seed, across[seed], down[seed])


def _grow(blobs: Blobs, grid: Grid, seed: int) -> tuple[LatticePatch, Indices]:
    """Add the blobs that lie where the grid predicts, and fit it again, until no more join.

    Also gives the indices of those blobs.
    """
    members, cells = np.array([seed]), np.zeros((1, 2))
    radii = blobs.radii
    for _ in range(_REACH):
        places = grid.locate(blobs.centres)
        nearest = places.round()
        error = np.hypot(*(places - nearest).T)
        close = np.flatnonzero((error < 0.22) & (np.abs(nearest).max(axis=1) < _REACH))
        gaps = np.abs(nearest[close].view(complex) - cells.view(complex).T)
        ratio = radii[close] * (len(members) / radii[members].sum())
        close = close[(gaps.min(axis=1) < 2.3) & (ratio > 0.6) & (ratio < 1.6)]
        close = close[np.argsort(error[close])]
        chosen = close[np.unique(nearest[close] @ (1, 100), return_index=True)[1]]
        if len(chosen) <= max(len(members), 3):
            break
        members, cells = chosen, nearest[chosen]
        grid = fit_grid(grid, cells, blobs.centres[members], np.ones(len(cells)), (0.25,), False)
    patch = LatticePatch(grid, cells).squared()
    grid = replace(patch.grid, hole_radii=_radii(blobs, members, patch.grid))
    return LatticePatch(grid, patch.cells), members


def _radii(blobs: Blobs, members: Indices, grid: Grid) -> tuple[float, float]:
    """The holes' radii in cells, from the larger blobs: shadows only ever make a blob smaller."""
    centres = blobs.centres[members]
    places = grid.locate(centres[:, None] + np.array([(0, 0), (1, 0), (0, 1)]))
    slopes = places[:, 1:] - places[:, :1]
    extents = np.sqrt((slopes * (blobs.shapes[members] @ slopes)).sum(axis=1))
    return round_radii(*np.sort(extents, axis=0)[len(members) * 3 // 4].clip(0, 0.44))
