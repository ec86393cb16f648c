"""A first guess at what stands in each hole of unlabelled pictures of one set.

The shipped model knows ordinary discs. For others, the holes are sorted by their looks, and gravity
tells which looks are discs: those that stack in columns of uneven heights.
"""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning

from fourseer.vision.discs import gravity
from fourseer.vision.discs.appearance import Appearance
from fourseer.vision.geometry import Array

_CLEAR = 3.0  # log odds
_STRAY = 0.03  # the chance that a hole is in the wrong group
_STARTS = 12
_LEAST_GAP = 0.11  # between two colours, in tones


def guess_discs(appearance: Appearance, model_odds: Array) -> Array:
    """Log odds of a disc, as boards by rows by columns. `model_odds` are the shipped model's."""
    best, merit = model_odds, max(stacking(model_odds > 0), 0) * 1.25 + 2
    traits = _traits(appearance)
    for count in (4, 8, 14):
        groups = _grouped(traits, count).reshape(model_odds.shape)
        filled = _stacking_groups(groups)
        if stacking(filled) > merit:
            best, merit = np.where(filled, 1.5 * _CLEAR, -1.5 * _CLEAR), stacking(filled)
    return best


def settled(odds: Array) -> tuple[Array, Array]:
    """Which holes hold a disc under gravity, and of which holes that is clear."""
    heights = gravity.height_chances(odds)
    filled, chances = gravity.likeliest_fill(heights), gravity.disc_chances(heights)
    agrees = np.where(filled, odds, -odds) > -_CLEAR
    return filled, agrees & (np.abs(chances - 0.5) > 0.47)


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

    No discs, all discs and a table's edge behind the board all score nothing.
    """
    columns = filled.transpose(0, 2, 1).reshape(-1, filled.shape[1])
    rows = columns.shape[1]
    stacks = np.arange(rows) >= rows - np.arange(rows + 1)[:, None]
    strays = (columns[:, None] != stacks).sum(axis=-1)
    chances = _STRAY**strays * (1 - _STRAY) ** (rows - strays)
    heights = (chances / chances.sum(axis=1, keepdims=True)).mean(axis=0)
    shares = columns.mean(axis=0).clip(_STRAY, 1 - _STRAY)
    by_row = np.log(np.where(columns, shares, 1 - shares)).sum()
    return float(np.log(chances @ heights).sum() - by_row)


def _traits(appearance: Appearance) -> Array:
    """What a hole looks like whichever way a disc in it is turned, and wherever it is."""
    rings = appearance.rings.reshape(-1, appearance.rings[0, 0].size)
    texture = appearance.texture.reshape(len(rings), -1)
    traits = np.hstack([rings / (rings.std() + 1e-6), texture / (texture.std() + 1e-6)])
    with np.errstate(all="ignore"):  # a blank picture has no variance to explain
        return np.asarray(PCA(min(10, len(traits)), random_state=0).fit_transform(traits))


def _grouped(traits: Array, count: int) -> Array:
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        return np.asarray(
            KMeans(min(count, len(traits)), n_init=4, random_state=0).fit_predict(traits)
        )


def _stacking_groups(groups: Array) -> Array:
    """Which holes are in the groups that stack best, by climbing from several starts."""
    count = int(groups.max()) + 1
    row = np.indices(groups.shape)[1].ravel()
    depth = np.bincount(groups.ravel(), row, count) / np.bincount(groups.ravel()).clip(1)
    best, merit = np.zeros(count, bool), -np.inf
    for level in np.unique(np.quantile(depth, np.linspace(0, 1, _STARTS), method="nearest")):
        chosen = depth >= level
        while True:
            options = [chosen, *(chosen ^ flip for flip in np.eye(count, dtype=bool))]
            merits = [stacking(option[groups]) for option in options]
            if max(merits) <= merits[0]:
                break
            chosen = options[int(np.argmax(merits))]
        if merits[0] > merit:
            best, merit = chosen, merits[0]
    return best[groups]
