"""Decide where a lattice of holes ends, and how sure that is."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.vision.geometry import Grid, Shares
from fourseer.vision.grid.rims import HOLE
from fourseer.vision.grid.sampling import CellRange, in_picture
from fourseer.vision.grid.survey import RimSurvey

_CHANCE = 0.05  # scores up to this are no evidence at all
LEAST_FIT = 0.25
CLEAR_FIT = 0.9  # from which a grid is not in doubt


@dataclass(frozen=True)
class GridCandidate:
    """A rectangle of holes. Its grid has the size wanted if the evidence allows that."""

    grid: Grid
    cut_off: bool  # it reaches the picture's edge and the board may go on beyond
    quality: float  # 0 to 1: how surely these are holes, wherever they end


def candidate_in(survey: RimSurvey, columns: int, rows: int) -> GridCandidate:
    """The likeliest board among the holes that a survey has scored."""
    scores = survey.scores
    usual = float(np.median(scores[scores > HOLE]))
    votes = ((scores - _CHANCE) / (usual - _CHANCE)).clip(0, 1)
    clarity = min(_ramp(usual, 1.2 * HOLE, 2 * HOLE), _ramp(survey.roundness, 0.5, 0.75))
    return candidate_by_votes(survey.grid, votes, clarity, columns, rows)


def candidate_by_votes(
    lattice: Grid, votes: Shares, clarity: float, columns: int, rows: int
) -> GridCandidate:
    """The likeliest board in `lattice`: of the size wanted, on its side, or of any size.

    `votes` say from 0 to 1 how surely each cell is a hole. `clarity` caps the fit.
    """
    bounds = _best_of_size(votes, columns, rows)
    fit = min(_fit(votes, bounds), clarity)
    if fit < CLEAR_FIT:  # on its side, perhaps
        other = _best_of_size(votes, rows, columns)
        if (other_fit := min(_fit(votes, other), clarity)) > max(fit, 0.5):
            bounds, fit = other, other_fit
    if fit < LEAST_FIT:
        bounds = _best_of_any_size(votes)
        fit = min(_fit(votes, bounds), clarity)
    grid = replace(bounds.cut(lattice), fit=fit)
    columns, rows = (
        (rows, columns) if (grid.rows, grid.columns) == (columns, rows) else (columns, rows)
    )
    seen = in_picture(grid, CellRange(0, 0, grid.columns, grid.rows).widened(1).cells)
    cut_off = not seen[1:-1, 1:-1].all()
    if grid.columns < columns:
        cut_off |= bool(min(seen[1:-1, 0].mean(), seen[1:-1, -1].mean()) < 0.6)
    if grid.rows < rows:
        cut_off |= bool(min(seen[0, 1:-1].mean(), seen[-1, 1:-1].mean()) < 0.6)
    filled = _with_border(votes, bounds)[1:-1, 1:-1].mean()
    return GridCandidate(grid, cut_off, min(clarity, _ramp(filled, 0.4, 0.7)))


def _best_of_size(votes: Shares, columns: int, rows: int) -> CellRange:
    pad = max(rows - votes.shape[0], columns - votes.shape[1], 0)
    totals = cv2.integral(_padded(votes, pad))
    bands = totals[rows:] - totals[:-rows]
    sums = bands[:, columns:] - bands[:, :-columns]
    top, left = divmod(int(sums.argmax()), sums.shape[1])
    return CellRange(left - pad, top - pad, columns, rows)


def _best_of_any_size(votes: Shares) -> CellRange:
    totals = np.pad((votes - 0.35).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    bands = totals[None] - totals[:, None]
    sums = bands[:, :, None, :] - bands[:, :, :, None]
    top, bottom, left, right = np.ix_(*(np.arange(length) for length in sums.shape))
    sums[(bottom <= top) | (right <= left)] = -np.inf
    y0, y1, x0, x1 = (int(index) for index in np.unravel_index(sums.argmax(), sums.shape))
    return CellRange(x0, y0, x1 - x0, y1 - y0)


def _with_border(votes: Shares, bounds: CellRange) -> Shares:
    pad = max(bounds.columns, bounds.rows) + 1
    top, left = bounds.top + pad - 1, bounds.left + pad - 1
    return _padded(votes, pad)[top : top + bounds.rows + 2, left : left + bounds.columns + 2]


def _padded(votes: Shares, pad: int) -> Shares:
    return cv2.copyMakeBorder(votes, pad, pad, pad, pad, cv2.BORDER_CONSTANT)


def _fit(votes: Shares, bounds: CellRange) -> float:
    """From 0 to 1, how surely `bounds` hold the whole board: the weakest of several tests."""
    around = _with_border(votes, bounds)
    reasons = [_ramp(around[1:-1, 1:-1].mean(), 0.4, 0.72)]
    for lines in (around[:, 1:-1], around.T[:, 1:-1]):
        sums, clearest = lines.sum(axis=1).tolist(), np.sort(lines)[:, -2:].mean(axis=1).tolist()
        for outside, end, opposite in ((0, 1, -2), (-1, -2, 1)):
            # Moving `bounds` by a cell would trade `opposite` for `outside`.
            reasons.append(_ramp(sums[opposite] - sums[outside], 0.6, 2.2))
            # A fainter line beyond the end is a reflection; one as clear is more board.
            reasons.append(_ramp(clearest[outside] / max(clearest[end], 0.7), 0.85, 0.55))
    return min(reasons)


def _ramp(value: float, zero: float, one: float) -> float:
    """0 at `zero`, 1 at `one`, linear between them and clipped beyond."""
    return float(min(max((value - zero) / (one - zero), 0), 1))
