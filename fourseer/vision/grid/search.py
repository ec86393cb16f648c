"""Find a board's grid from nothing: a cheap pass first, and more only while in doubt."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, Lens
from fourseer.vision.grid.blobs import find_blobs
from fourseer.vision.grid.extent import LEAST_FIT, Sighting, sighting_in
from fourseer.vision.grid.lattice import Seedbed
from fourseer.vision.grid.sampling import Pyramid
from fourseer.vision.grid.survey import survey

# The side of a square with as many pixels as the pass looks at, and whether it tries every mask.
_PASSES = ((300, False), (520, False), (380, True), (700, True))
_SMALLEST_PICTURE = 24
_CLEAR = 0.9
_LARGER = 1.25  # in pitch: from this, another lattice is another object
_SMALL_SHARE = 0.12  # of the picture's width: a board this small may be a picture of one

_NO_BOARD = "no board found: point the camera at the whole board, from the front and in good light"
_CUT_OFF = "the board is cut off by the picture's edge: move the camera back or turn it a little"
_HIDDEN = "the board is partly hidden or too dim to see where it ends: uncover it or add light"


@dataclass(frozen=True)
class Search:
    """A grid, or the `problem` in words. `size` is the (columns, rows) seen, wanted or not."""

    grid: Grid | None
    problem: str | None = None
    size: tuple[int, int] | None = None


def find_grid(image: Image, columns: int = 7, rows: int = 6, bend: float | None = None) -> Search:
    """Look for a whole board of this size. The lens's `bend` is estimated unless it is given."""
    wanted = columns, rows
    if min(image.shape[:2]) < _SMALLEST_PICTURE:
        return Search(None, "the picture is too small to show a board: use a larger one")
    pyramid = Pyramid(image)
    sightings: list[Sighting] = []
    for size, thorough in _PASSES:
        _look(pyramid, size, thorough, wanted, bend, sightings)
        if sightings and _is_settled(_best(sightings, wanted), wanted, thorough):
            break
    if not sightings:
        return Search(None, _NO_BOARD)
    best = _best(sightings, wanted)
    if _is_board(best, wanted):
        return Search(best.grid, None, wanted)
    return _refusal(best, wanted)


def _look(
    pyramid: Pyramid,
    size: int,
    thorough: bool,
    wanted: tuple[int, int],
    bend: float | None,
    sightings: list[Sighting],
) -> None:
    """Add what one pass finds to `sightings`."""
    lens = Lens(pyramid.width, pyramid.height, bend or 0.0)
    seedbed = Seedbed(find_blobs(pyramid, size, thorough), lens)
    # Chance patterns of blobs can make any step singular or send it to infinity.
    with np.errstate(all="ignore"):
        for seed in seedbed.seeds():
            with suppress(np.linalg.LinAlgError):
                patch = seedbed.grow(seed)
                found = patch and survey(pyramid, patch, wanted, bend is None)
                if not found:
                    continue
                sighting = sighting_in(found, *wanted)
                grid = sighting.grid
                if not sighting.quality or min(grid.columns, grid.rows) < 3:
                    continue
                sightings.append(sighting)
                if sighting.quality >= _CLEAR and grid.fit >= _CLEAR:
                    smaller = seedbed.blobs.radii < grid.pitch * min(grid.hole_radii)
                    seedbed.discard(smaller | _on(grid, seedbed.blobs.centres))


def _on(grid: Grid, pixels: Array) -> Array:
    places = grid.locate(pixels)
    within = (places > -0.7) & (places < (grid.columns - 0.3, grid.rows - 0.3))
    return within[..., 0] & within[..., 1]


def _is_board(sighting: Sighting, wanted: tuple[int, int]) -> bool:
    grid = sighting.grid
    return (grid.columns, grid.rows) == wanted and grid.fit >= LEAST_FIT and not sighting.cut_off


def _is_settled(best: Sighting, wanted: tuple[int, int], thorough: bool) -> bool:
    grid = best.grid
    if grid.fit < _CLEAR or grid.pitch * grid.columns < _SMALL_SHARE * grid.lens.width:
        return False
    return _is_board(best, wanted) or (thorough and best.quality >= _CLEAR and _is_large(grid))


def _is_large(grid: Grid) -> bool:
    return min(grid.columns, grid.rows) >= 4


def _best(sightings: list[Sighting], wanted: tuple[int, int]) -> Sighting:
    """The surest board, unless a larger one stands elsewhere: box art and screens are smaller."""

    def merit(sighting: Sighting) -> tuple[float, float]:
        grid = sighting.grid
        sure = min(grid.fit, _CLEAR) * _is_board(sighting, wanted)
        return sure, sighting.quality * grid.columns * grid.rows + grid.fit

    best = max(sightings, key=merit)
    larger = [
        other
        for other in sightings
        if other.grid.pitch > _LARGER * best.grid.pitch
        and other.quality >= _CLEAR
        and 0.55 <= other.grid.columns * other.grid.rows / (wanted[0] * wanted[1]) <= 1
        and not _on(other.grid, best.grid.corners.mean(axis=0))
    ]
    return _best(larger, wanted) if larger else best


def _refusal(sighting: Sighting, wanted: tuple[int, int]) -> Search:
    grid = sighting.grid
    size = grid.columns, grid.rows
    if sighting.quality < 0.6 or grid.columns * grid.rows < 15:
        return Search(None, _NO_BOARD)
    name = f"{grid.columns}x{grid.rows}"
    found = f"found a {name} grid, not {wanted[0]}x{wanted[1]}"
    if size != wanted and size == wanted[::-1] and grid.fit >= 0.5:
        problem = f"{found}: if the picture is on its side, use --rotate 90 or --rotate 270"
        return Search(None, f"{problem}; otherwise use --size {name}", size)
    if sighting.cut_off:
        return Search(None, _CUT_OFF)
    if size == wanted or grid.fit < 0.5 or not _is_large(grid):
        return Search(None, _HIDDEN)
    if max(size) > 12:
        return Search(None, _NO_BOARD)
    remedy = f"if that is the whole board, use --size {name}"
    if grid.columns <= wanted[0] and grid.rows <= wanted[1]:
        remedy += "; otherwise uncover the rest"
    return Search(None, f"{found}: {remedy}", size)
