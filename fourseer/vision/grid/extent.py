"""Decide where a lattice of holes ends, and how sure that is."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.rims import HOLE
from fourseer.vision.grid.sampling import Window, in_picture
from fourseer.vision.grid.survey import Survey

_CHANCE = 0.05  # scores up to this are no evidence at all
LEAST_FIT = 0.25


@dataclass(frozen=True)
class Sighting:
    """A rectangle of holes. Its grid has the size wanted if the evidence allows that."""

    grid: Grid
    cut_off: bool  # it reaches the picture's edge and the board may go on beyond
    quality: float  # 0 to 1: how surely these are holes, wherever they end


def sighting_in(survey: Survey, columns: int, rows: int) -> Sighting:
    scores = survey.scores
    usual = float(np.median(scores[scores > HOLE]))
    votes = ((scores - _CHANCE) / (usual - _CHANCE)).clip(0, 1)
    clarity = min(_ramp(usual, 1.2 * HOLE, 2 * HOLE), _ramp(survey.roundness, 0.45, 0.62))
    window = _best_of_size(votes, columns, rows)
    fit = min(_fit(votes, window), clarity)
    if fit < LEAST_FIT:
        window = _best_of_any_size(votes)
        fit = min(_fit(votes, window), clarity)
    grid = replace(window.cut(survey.grid), fit=fit)
    seen = in_picture(grid, Window(0, 0, grid.columns, grid.rows).widened(1).cells)
    cut_off = not seen[1:-1, 1:-1].all()
    if grid.columns < columns:
        cut_off |= bool(min(seen[1:-1, 0].mean(), seen[1:-1, -1].mean()) < 0.6)
    if grid.rows < rows:
        cut_off |= bool(min(seen[0, 1:-1].mean(), seen[-1, 1:-1].mean()) < 0.6)
    filled = _with_border(votes, window)[1:-1, 1:-1].mean()
    return Sighting(grid, cut_off, min(clarity, _ramp(filled, 0.4, 0.7)))


def _best_of_size(votes: Array, columns: int, rows: int) -> Window:
    pad = max(rows - votes.shape[0], columns - votes.shape[1], 0)
    sums = sliding_window_view(np.pad(votes, pad), (rows, columns)).sum(axis=(2, 3))
    top, left = divmod(int(sums.argmax()), sums.shape[1])
    return Window(left - pad, top - pad, columns, rows)


def _best_of_any_size(votes: Array) -> Window:
    totals = np.pad((votes - 0.35).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    bands = totals[None] - totals[:, None]
    sums = bands[:, :, None, :] - bands[:, :, :, None]
    top, bottom, left, right = np.ix_(*(np.arange(length) for length in sums.shape))
    sums[(bottom <= top) | (right <= left)] = -np.inf
    y0, y1, x0, x1 = (int(index) for index in np.unravel_index(sums.argmax(), sums.shape))
    return Window(x0, y0, x1 - x0, y1 - y0)


def _with_border(votes: Array, window: Window) -> Array:
    pad = max(window.columns, window.rows) + 1
    top, left = window.top + pad - 1, window.left + pad - 1
    return np.pad(votes, pad)[top : top + window.rows + 2, left : left + window.columns + 2]


def _fit(votes: Array, window: Window) -> float:
    """The weakest of the reasons to believe that the window is the whole board."""
    around = _with_border(votes, window)
    reasons = [_ramp(around[1:-1, 1:-1].mean(), 0.4, 0.72)]
    for lines in (around[:, 1:-1], around.T[:, 1:-1]):
        for outside, end, opposite in (lines[[0, 1, -2]], lines[[-1, -2, 1]]):
            # Moving the window by a cell would trade `opposite` for `outside`.
            reasons.append(_ramp(opposite.sum() - outside.sum(), 0.6, 2.2))
            # A fainter line beyond the end is a reflection; one as clear is more board.
            beyond, within = np.sort(outside)[-3:].mean(), np.sort(end)[-3:].mean()
            reasons.append(_ramp(beyond / max(within, 0.7), 0.85, 0.55))
    return min(reasons)


def _ramp(value: float, zero: float, one: float) -> float:
    return float(min(max((value - zero) / (one - zero), 0), 1))
