"""Find a board's grid from nothing: a cheap pass first, and more only while in doubt."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Grid, Lens, Mask, Points
from fourseer.vision.grid.blobs import find_blobs
from fourseer.vision.grid.extent import (
    CLEAR_FIT,
    LEAST_FIT,
    GridCandidate,
    candidate_by_votes,
    candidate_in,
)
from fourseer.vision.grid.lattice import LatticePatch, LatticeSeeds
from fourseer.vision.grid.ruled import ruled_cells
from fourseer.vision.grid.sampling import Pyramid
from fourseer.vision.grid.survey import survey
from fourseer.vision.problems import BoardProblem, Problem, WrongSize

# The side of a square with as many pixels as the pass looks at, and whether it tries every mask.
_PASSES = ((240, False), (480, False), (380, True), (700, True))
_SMALLEST_PICTURE = 24
_GOOD = 0.75  # the fit from which the same holes are not examined again
_ANOTHER = 0.4  # the share of a board's holes from which a patch may be a second board
_LARGER = 1.25  # the ratio of pitches from which a lattice is a different, larger object
_SMALL_SHARE = 0.12  # of the picture's width: a board this small may be a picture of one


@dataclass(frozen=True)
class GridSearch:
    """The outcome of a search: a grid, or the `problem` that left none.

    The grid of a board on its side has its columns and rows exchanged. `others` are the grids of
    smaller boards in the picture. `pyramid` keeps the picture's halvings for flattening the board.
    """

    grid: Grid | None
    problem: Problem | None = None
    others: tuple[Grid, ...] = ()
    pyramid: Pyramid | None = field(default=None, repr=False, compare=False)


def find_grid(
    image: Image, columns: int = 7, rows: int = 6, bend: float | None = None
) -> GridSearch:
    """Look for a whole board of this size. The lens's `bend` is estimated unless it is given."""
    wanted = columns, rows
    if min(image.shape[:2]) < _SMALLEST_PICTURE:
        return GridSearch(None, BoardProblem.TINY_PICTURE)
    pyramid = Pyramid(image)
    candidates: list[GridCandidate] = []
    for size, thorough in _PASSES:
        _run_pass(pyramid, size, thorough, wanted, bend, candidates)
        if candidates and _is_settled(_best(candidates, wanted), wanted, thorough):
            break
    if not candidates:
        return GridSearch(None, BoardProblem.NOT_FOUND)
    best = _best(candidates, wanted)
    if _is_board(best, wanted):
        return GridSearch(best.grid, None, _others(candidates, best.grid, wanted), pyramid)
    return _refusal(best, wanted)


def _run_pass(
    pyramid: Pyramid,
    size: int,
    thorough: bool,
    wanted: tuple[int, int],
    bend: float | None,
    candidates: list[GridCandidate],
) -> None:
    """Add what one pass finds to `candidates`."""
    lens = Lens(pyramid.width, pyramid.height, bend or 0.0)
    seeds = LatticeSeeds(find_blobs(pyramid, size, thorough), lens)
    # Chance patterns of blobs can make any step singular or send it to infinity.
    with np.errstate(all="ignore"):
        for seed in seeds.seeds():
            with suppress(np.linalg.LinAlgError):
                patch = seeds.grow(seed)
                if not patch or _can_skip(patch, candidates, wanted):
                    continue
                if candidate := _candidate(pyramid, patch, wanted, bend is None):
                    grid = candidate.grid
                    again = any(_is_same(grid, other.grid) for other in candidates)
                    candidates.append(candidate)
                    if again or min(candidate.quality, grid.fit) >= _GOOD:
                        seeds.discard(_lie_on(grid, seeds.blobs.centres))


def _candidate(
    pyramid: Pyramid, patch: LatticePatch, wanted: tuple[int, int], free_bend: bool
) -> GridCandidate | None:
    """Grow the patch to a whole grid of round holes or, failing that, of square cells."""
    found = survey(pyramid, patch, wanted, free_bend)
    candidate = found and candidate_in(found, *wanted)
    if not (candidate and _is_board(candidate, wanted)) and (ruled := ruled_cells(pyramid, patch)):
        squares = candidate_by_votes(ruled[0], ruled[1].astype(float), 1.0, *wanted)
        candidate = squares if _is_board(squares, wanted) else candidate
    if candidate and candidate.quality and min(candidate.grid.columns, candidate.grid.rows) >= 3:
        return candidate
    return None


def _can_skip(
    patch: LatticePatch, candidates: list[GridCandidate], wanted: tuple[int, int]
) -> bool:
    """Whether to skip the patch, because a clear board is known and this is no second one."""
    clear = [one.grid for one in candidates if one.grid.fit >= CLEAR_FIT and _is_board(one, wanted)]
    if not clear:
        return False
    middle = patch.grid.project(patch.cells.mean(axis=0))
    small = len(patch.cells) < _ANOTHER * wanted[0] * wanted[1]
    return small or any(_lie_on(grid, middle) for grid in clear)


def _others(
    candidates: list[GridCandidate], best: Grid, wanted: tuple[int, int]
) -> tuple[Grid, ...]:
    grids = [best]
    for candidate in candidates:
        middle = candidate.grid.corners.mean(axis=0)
        if _is_board(candidate, wanted) and not any(_lie_on(grid, middle) for grid in grids):
            grids.append(candidate.grid)
    return tuple(grids[1:])


def _is_same(grid: Grid, other: Grid) -> bool:
    return bool(np.abs(grid.corners - other.corners).max() < 0.1 * grid.pitch)


def _lie_on(grid: Grid, pixels: Points) -> Mask:
    """Which of the pixels lie on the grid's board."""
    places = grid.locate(pixels)
    within = (places > -0.7) & (places < (grid.columns - 0.3, grid.rows - 0.3))
    return within[..., 0] & within[..., 1]


def _is_board(candidate: GridCandidate, wanted: tuple[int, int]) -> bool:
    grid = candidate.grid
    right_size = wanted in ((grid.columns, grid.rows), (grid.rows, grid.columns))
    return right_size and grid.fit >= LEAST_FIT and not candidate.cut_off


def _is_settled(best: GridCandidate, wanted: tuple[int, int], thorough: bool) -> bool:
    """Whether the search can stop, since a closer pass would hardly find anything better."""
    grid = best.grid
    if grid.fit < _GOOD or grid.pitch * grid.columns < _SMALL_SHARE * grid.lens.width:
        return False
    return _is_board(best, wanted) or (thorough and best.quality >= CLEAR_FIT and _is_large(grid))


def _is_large(grid: Grid) -> bool:
    return min(grid.columns, grid.rows) >= 4


def _best(candidates: list[GridCandidate], wanted: tuple[int, int]) -> GridCandidate:
    """The surest board, unless a larger one stands elsewhere: box art and screens are smaller."""

    def rank(candidate: GridCandidate) -> tuple[float, float]:
        grid = candidate.grid
        sure = min(grid.fit, CLEAR_FIT) * _is_board(candidate, wanted)
        return sure, candidate.quality * grid.columns * grid.rows + grid.fit

    best = max(candidates, key=rank)
    boards = [one for one in candidates if _is_board(one, wanted) and one.grid.fit >= CLEAR_FIT]
    elsewhere = [one for one in boards if not _lie_on(best.grid, one.grid.corners.mean(axis=0))]
    best = max([best, *elsewhere], key=lambda one: one.grid.area)
    larger = [
        other
        for other in candidates
        if other.grid.pitch > _LARGER * best.grid.pitch
        and other.quality >= CLEAR_FIT
        and 0.55 <= other.grid.columns * other.grid.rows / (wanted[0] * wanted[1]) <= 1
        and not _lie_on(other.grid, best.grid.corners.mean(axis=0))
    ]
    return _best(larger, wanted) if larger else best


def _refusal(candidate: GridCandidate, wanted: tuple[int, int]) -> GridSearch:
    """Why the best candidate is not the board wanted."""
    grid = candidate.grid
    size = grid.columns, grid.rows
    if candidate.quality < 0.6 or grid.columns * grid.rows < 15:
        return GridSearch(None, BoardProblem.NOT_FOUND)
    if candidate.cut_off:
        return GridSearch(None, BoardProblem.CUT_OFF)
    if wanted in (size, size[::-1]) or grid.fit < 0.5 or not _is_large(grid):
        return GridSearch(None, BoardProblem.HIDDEN)
    if max(size) > 12:
        return GridSearch(None, BoardProblem.NOT_FOUND)
    return GridSearch(None, WrongSize(size, wanted))
