"""Discs rest on one another, so a column is described by its height alone."""

from functools import cache

import numpy as np

from fourseer.vision.geometry import Array


def height_chances(disc_odds: Array) -> Array:
    """From (..., rows, columns) log odds, the chance of each height: (..., rows + 1, columns)."""
    scores = _filled(disc_odds.shape[-2]) @ disc_odds
    chances = np.exp(np.maximum(scores - scores.max(axis=-2, keepdims=True), -40))
    return chances / chances.sum(axis=-2, keepdims=True)


def disc_chances(heights: Array) -> Array:
    """From the chances of the heights, the chance of a disc in each hole."""
    return _filled(heights.shape[-2] - 1).T @ heights


def likeliest_fill(heights: Array) -> Array:
    """Which holes hold a disc when every column has its likeliest height."""
    rows = heights.shape[-2] - 1
    return np.arange(rows)[:, None] >= rows - heights.argmax(axis=-2)[..., None, :]


@cache
def _filled(rows: int) -> Array:
    """For each height, which rows hold a disc."""
    return (np.arange(rows) >= rows - np.arange(rows + 1)[:, None]).astype(np.float32)
