"""Decide where a lattice of holes ends."""

from dataclasses import replace

import numpy as np

from fourseer.vision.geometry import Grid
from fourseer.vision.grid.sampling import Window
from fourseer.vision.grid.survey import Survey


def board_in(survey: Survey, columns: int, rows: int) -> Grid:
    """The rectangle of holes, of whatever size, with its `fit`."""
    scores = survey.scores
    usual = float(np.median(np.sort(scores.ravel())[-max((scores > 0.25).sum(), 1) :]))
    votes = (scores / min(usual, 0.5)).clip(0, 1)
    totals = np.pad((votes - 0.42).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    bands = totals[None] - totals[:, None]
    sums = bands[:, :, None, :] - bands[:, :, :, None]
    top, bottom, left, right = np.indices(sums.shape, sparse=True)
    sums = sums + 1.0 * ((bottom - top == rows) & (right - left == columns))
    sums[(bottom <= top) | (right <= left)] = -np.inf
    top, bottom, left, right = (int(i) for i in np.unravel_index(sums.argmax(), sums.shape))
    window = Window(left, top, right - left, bottom - top)
    v = np.pad(votes, 1)[top : bottom + 2, left : right + 2]
    inner = v[1:-1, 1:-1]
    ins = [inner[:, 0].mean(), inner[:, -1].mean(), inner[0].mean(), inner[-1].mean()]
    outs = [v[1:-1, 0].mean(), v[1:-1, -1].mean(), v[0, 1:-1].mean(), v[-1, 1:-1].mean()]
    margin = min(min(ins[:2]) - max(outs[:2]), min(ins[2:]) - max(outs[2:]))
    fit = min(
        _ramp(margin, 0, 0.35),
        _ramp(inner.mean(), 0.45, 0.75),
        _ramp(survey.roundness, 0.3, 0.55),
        _ramp(usual, 0.25, 0.38),
    )
    return replace(window.cut(survey.grid), fit=fit)


def _ramp(value: float, low: float, high: float) -> float:
    return float(min(max((value - low) / (high - low), 0), 1))
