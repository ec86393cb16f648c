"""A first guess at what stands in each hole of unlabelled pictures of one set.

The shipped model knows ordinary discs. For others, the holes are sorted by their looks, and gravity
tells which looks are discs: those that stack in columns of uneven heights.
"""

import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from fourseer.vision.discs import gravity
from fourseer.vision.discs.appearance import Appearance
from fourseer.vision.geometry import Array

_CLEAR = 3.0  # log odds
_OVERWHELMING = 9.0
_STRAY = 0.03  # the chance that a hole is in the wrong group
_LEAST_GAP = 0.11  # between two colours, in tones


def guess_discs(appearance: Appearance, model_odds: Array) -> Array:
    """Log odds of a disc, as boards by rows by columns. `model_odds` are the shipped model's."""
    # Even of discs that it has never seen, the model thinks better than of the room beside them.
    leaning = model_odds.clip(-8, 8)
    leaning = leaning - leaning.mean(axis=(0, 2), keepdims=True)
    leaning /= leaning.std() + 1e-6

    def merit_of(filled: Array) -> float:
        return stacking(filled) + 2 * filled.shape[2] * float((filled * leaning).mean())

    # The outermost ring alone still tells a pierced disc from a hole.
    groupings = (
        _grouped(_traits(appearance, first_ring), count).reshape(model_odds.shape)
        for first_ring, count in product((0, -1), (4, 8, 14))
    )
    filled = max((_best_groups(groups, merit_of) for groups in groupings), key=merit_of)
    # The model has learned gravity, so even its mistakes stack well.
    if not filled.any() or stacking(filled) < max(0.75 * stacking(model_odds > 0), 0):
        return model_odds
    # Any room stacks a little by chance, which is not enough against a model that is certain.
    if np.median(model_odds[filled]) < -2 * _CLEAR and stacking(filled) < _OVERWHELMING:
        return model_odds
    return np.where(filled, 2 * _CLEAR, np.where(model_odds > 2 * _CLEAR, 0, -2 * _CLEAR))


def settled(odds: Array) -> tuple[Array, Array]:
    """Which holes hold a disc under gravity, and of which holes that is clear."""
    heights = gravity.height_chances(odds)
    filled, chances = gravity.likeliest_fill(heights), gravity.disc_chances(heights)
    agrees = np.where(filled, odds, -odds) > -_CLEAR
    # Unfamiliar discs are overlooked far more often than a hole is taken for one.
    return filled, agrees & ((chances > 0.95) | (chances < 0.003))


def guess_colours(appearance: Appearance, discs: Array) -> Array:
    """1 or 2 for each of `discs` that is clearly of one colour, else 0; none if all are alike."""
    mask = discs.reshape(len(discs), -1)
    contents = np.zeros(mask.shape, np.uint8)
    if mask.sum() < 2:
        return contents.reshape(discs.shape)
    vivid = np.repeat(appearance.vivid[mask][:, None], 4, axis=1)
    tones = np.concatenate([vivid, appearance.rings[mask]], axis=1)
    # Shade and haze change a colour's strength far more than its hue.
    tones[..., 1:] /= np.linalg.norm(tones[..., 1:], axis=-1, keepdims=True) + 0.3
    tones[..., 0] *= 0.4
    traits = tones.reshape(len(tones), -1) / np.sqrt(tones.shape[1])
    contents[mask] = groups = _grouped(traits, 2) + 1
    # One colour under two lamps makes two groups too, but not within one picture.
    if ((contents == 1).any(axis=1) & (contents == 2).any(axis=1)).any():
        one, other = (traits[groups == group].mean(axis=0) for group in (1, 2))
        gap = np.linalg.norm(other - one)
        lean = np.abs((traits - (one + other) / 2) @ (other - one)) / gap**2
        contents[mask] = groups * ((lean > 0.25) & (gap > _LEAST_GAP))
        return contents.reshape(discs.shape)
    return np.zeros(discs.shape, np.uint8)


def stacking(filled: Array) -> float:
    """Log odds that gravity made this pattern, and not something that only depends on the row.

    No discs and a table's edge behind the board score nothing. A full column counts against, as
    that is just what a door frame looks like, and a column that never changes counts once.
    """
    _, rows, width = filled.shape
    codes = (2 ** np.arange(rows)) @ filled + (np.arange(width) << rows)
    columns = (np.unique(codes)[:, None] >> np.arange(rows) & 1).astype(bool)
    full = columns.all(axis=1)
    if full.all():
        return 0.0
    columns = columns[~full]
    stacks = np.arange(rows) >= rows - np.arange(rows + 1)[:, None]
    strays = (columns[:, None] != stacks).sum(axis=-1)
    chances = _STRAY**strays * (1 - _STRAY) ** (rows - strays)
    heights = (chances / chances.sum(axis=1, keepdims=True)).mean(axis=0)
    shares = columns.mean(axis=0).clip(_STRAY, 1 - _STRAY)
    by_row = np.log(np.where(columns, shares, 1 - shares)).sum()
    by_height = np.log(chances @ (heights + 1 / (rows + 1)) / 2).sum()
    return float(by_height - by_row - full.sum())


def _traits(appearance: Appearance, first_ring: int) -> Array:
    """What a hole looks like whichever way a disc in it is turned, and wherever it is."""
    holes = appearance.rings.shape[0] * appearance.rings.shape[1]
    parts = (
        part[:, :, first_ring:].reshape(holes, -1)
        for part in (appearance.rings, appearance.texture)
    )
    return np.hstack([part / (part.std(axis=0).mean() + 1e-6) for part in parts])


def _grouped(traits: Array, count: int) -> Array:
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        return np.asarray(
            KMeans(min(count, len(traits)), n_init=4, random_state=0).fit_predict(traits)
        )


def _best_groups(groups: Array, merit_of: Callable[[Array], float]) -> Array:
    """Which holes are in the groups with most merit together, by climbing from a few starts."""
    count, row = int(groups.max()) + 1, np.indices(groups.shape)[1].ravel()
    depth = np.bincount(groups.ravel(), row) / np.bincount(groups.ravel()).clip(1)
    peaks = []
    for level in np.unique(np.quantile(depth, (0.2, 0.4, 0.6, 0.8), method="nearest")):
        chosen, step = depth >= level, -1
        while step:
            options = [chosen, *(chosen ^ np.eye(count, dtype=bool))]
            step = int(np.argmax([merit_of(option[groups]) for option in options]))
            chosen = options[step]
        peaks.append(chosen[groups])
    return max(peaks, key=merit_of)
