"""Elo ratings: the Bradley-Terry model, fitted to all games at once."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MEAN = 1500

_ELO_A_LOGIT = 400 / math.log(10)
_Z_95 = 1.96
_MOST_STEPS = 100


class Rating(NamedTuple):
    """The 95% interval, for the distance from the field's mean, is `margin` either way."""

    elo: float
    margin: float


def ratings_from(points: NDArray[np.float64]) -> list[Rating]:
    """`points[a, b]` is what `a` took from `b`: 1 a win and 0.5 a draw. Every pair has met."""
    count = len(points)
    # One imagined draw for each, shared among its opponents, keeps a clean sweep finite.
    points = points + (1 - np.eye(count)) / (2 * (count - 1))
    games, strength = points + points.T, np.zeros(count)
    for _ in range(_MOST_STEPS):  # Newton's method
        expected = 1 / (1 + np.exp(strength - strength[:, None]))
        weights = games * expected * expected.T
        # Only differences count, so the information is singular. Shifting it fixes the mean.
        covariance = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / count) - 1 / count
        step = covariance @ (points - games * expected).sum(1)
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    margins = _Z_95 * _ELO_A_LOGIT * np.sqrt(covariance.diagonal())
    elos = MEAN + _ELO_A_LOGIT * strength
    return [Rating(*pair) for pair in zip(elos.tolist(), margins.tolist(), strict=True)]
