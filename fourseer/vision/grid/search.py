"""Find a board's grid from nothing: a cheap pass first, and more only while in doubt."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, Lens
from fourseer.vision.grid.blobs import find_blobs
from fourseer.vision.grid.extent import (
    CLEAR_FIT,
    LEAST_FIT,
    Sighting,
    sighting_by_votes,
    sighting_in,
)
from fourseer.vision.grid.lattice import Patch, Seedbed
from fourseer.vision.grid.ruled import ruled_cells
from fourseer.vision.grid.sampling import Pyramid
from fourseer.vision.grid.survey import survey
from fourseer.vision.problems import BoardProblem, Problem, WrongSize

# The side of a square with as many pixels as the pass looks at, and whether it tries every mask.
_PASSES = ((240, False), (480, False), (380, True), (700, True))
_SMALLEST_PICTURE = 24
_GOOD = 0.75  # a fit that another look at the same holes would hardly better
_ANOTHER = 0.4  # of the holes: a lattice with so many may be a second board
_LARGER = 1.25  # in pitch: from this, another lattice is another object
_SMALL_SHARE = 0.12  # of the picture's width: a board this small may be a picture of one


@dataclass(frozen=True)
class Search:
    """A grid, or the `problem`. `size` is the (columns, rows) seen, wanted or not.

    The grid of a board on its side has its columns and rows exchanged. `others` are smaller boards.
    """

    grid: Grid | None
    problem: Problem | None = None
    size: tuple[int, int] | None = None
    others: tuple[Grid, ...] = ()


def find_grid(image: Image, columns: int = 7, rows: int = 6, bend: float | None = None) -> Search:
    """Look for a whole board of this size. The lens's `bend` is estimated unless it is given."""
    wanted = columns, rows
    if min(image.shape[:2]) < _SMALLEST_PICTURE:
        return Search(None, BoardProblem.TINY_PICTURE)
    pyramid = Pyramid(image)
    sightings: list[Sighting] = []
    for size, thorough in _PASSES:
        _look(pyramid, size, thorough, wanted, bend, sightings)
        if sightings and _is_settled(_best(sightings, wanted), wanted, thorough):
            break
    if not sightings:
        return Search(None, BoardProblem.NOT_FOUND)
    best = _best(sightings, wanted)
    if _is_board(best, wanted):
        grid = best.grid
        return Search(grid, None, (grid.columns, grid.rows), _others(sightings, grid, wanted))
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
                if not patch or _is_beaten(patch, sightings, wanted):
                    continue
                if sighting := _sighting(pyramid, patch, wanted, bend is None):
                    grid = sighting.grid
                    again = any(_is_same(grid, other.grid) for other in sightings)
                    sightings.append(sighting)
                    if again or min(sighting.quality, grid.fit) >= _GOOD:
                        seedbed.discard(_on(grid, seedbed.blobs.centres))


def _sighting(
    pyramid: Pyramid, patch: Patch, wanted: tuple[int, int], free_bend: bool
) -> Sighting | None:
    found = survey(pyramid, patch, wanted, free_bend)
    sighting = found and sighting_in(found, *wanted)
    if not (sighting and _is_board(sighting, wanted)) and (ruled := ruled_cells(pyramid, patch)):
        squares = sighting_by_votes(ruled[0], ruled[1].astype(float), 1.0, *wanted)
        sighting = squares if _is_board(squares, wanted) else sighting
    if not sighting or not sighting.quality or min(sighting.grid.columns, sighting.grid.rows) < 3:
        return None
    return sighting


def _is_beaten(patch: Patch, sightings: list[Sighting], wanted: tuple[int, int]) -> bool:
    """Beside a clear board, only what may be another board is worth a survey."""
    clear = [one.grid for one in sightings if one.grid.fit >= CLEAR_FIT and _is_board(one, wanted)]
    if not clear:
        return False
    middle = patch.grid.project(patch.cells.mean(axis=0))
    small = len(patch.cells) < _ANOTHER * wanted[0] * wanted[1]
    return small or any(_on(grid, middle) for grid in clear)


def _others(sightings: list[Sighting], best: Grid, wanted: tuple[int, int]) -> tuple[Grid, ...]:
    grids = [best]
    for sighting in sightings:
        middle = sighting.grid.corners.mean(axis=0)
        if _is_board(sighting, wanted) and not any(_on(grid, middle) for grid in grids):
            grids.append(sighting.grid)
    return tuple(grids[1:])


def _is_same(grid: Grid, other: Grid) -> bool:
    return bool(np.abs(grid.corners - other.corners).max() < 0.1 * grid.pitch)


def _on(grid: Grid, pixels: Array) -> Array:
    places = grid.locate(pixels)
    within = (places > -0.7) & (places < (grid.columns - 0.3, grid.rows - 0.3))
    return within[..., 0] & within[..., 1]


def _is_board(sighting: Sighting, wanted: tuple[int, int]) -> bool:
    grid = sighting.grid
    right_size = wanted in ((grid.columns, grid.rows), (grid.rows, grid.columns))
    return right_size and grid.fit >= LEAST_FIT and not sighting.cut_off


def _is_settled(best: Sighting, wanted: tuple[int, int], thorough: bool) -> bool:
    grid = best.grid
    if grid.fit < _GOOD or grid.pitch * grid.columns < _SMALL_SHARE * grid.lens.width:
        return False
    return _is_board(best, wanted) or (thorough and best.quality >= CLEAR_FIT and _is_large(grid))


def _is_large(grid: Grid) -> bool:
    return min(grid.columns, grid.rows) >= 4


def _best(sightings: list[Sighting], wanted: tuple[int, int]) -> Sighting:
    """The surest board, unless a larger one stands elsewhere: box art and screens are smaller."""

    def merit(sighting: Sighting) -> tuple[float, float]:
        grid = sighting.grid
        sure = min(grid.fit, CLEAR_FIT) * _is_board(sighting, wanted)
        return sure, sighting.quality * grid.columns * grid.rows + grid.fit

    best = max(sightings, key=merit)
    boards = [one for one in sightings if _is_board(one, wanted) and one.grid.fit >= CLEAR_FIT]
    elsewhere = [one for one in boards if not _on(best.grid, one.grid.corners.mean(axis=0))]
    best = max([best, *elsewhere], key=lambda one: one.grid.area)
    larger = [
        other
        for other in sightings
        if other.grid.pitch > _LARGER * best.grid.pitch
        and other.quality >= CLEAR_FIT
        and 0.55 <= other.grid.columns * other.grid.rows / (wanted[0] * wanted[1]) <= 1
        and not _on(other.grid, best.grid.corners.mean(axis=0))
    ]
    return _best(larger, wanted) if larger else best


def _refusal(sighting: Sighting, wanted: tuple[int, int]) -> Search:
    grid = sighting.grid
    size = grid.columns, grid.rows
    if sighting.quality < 0.6 or grid.columns * grid.rows < 15:
        return Search(None, BoardProblem.NOT_FOUND)
    if sighting.cut_off:
        return Search(None, BoardProblem.CUT_OFF)
    if wanted in (size, size[::-1]) or grid.fit < 0.5 or not _is_large(grid):
        return Search(None, BoardProblem.HIDDEN)
    if max(size) > 12:
        return Search(None, BoardProblem.NOT_FOUND)
    return Search(None, WrongSize(size, wanted), size)
