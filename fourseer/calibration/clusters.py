"""Finds unfamiliar discs by clustering the holes, and picking the clusters that obey gravity.

scikit-learn is slow to import, so that waits until there is something to learn.
"""

import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fourseer.vision.discs.adapter import RingFeatures, ring_hues
from fourseer.vision.discs.network import Features
from fourseer.vision.geometry import HoleMask, Indices, LogOdds

_SHRINK = 0.1**0.5  # a tenfold penalty, whose keyword differs between scikit-learn's versions
_STRAY = 0.03  # the chance that a hole is in the wrong group


def discs_by_clustering(rings: RingFeatures, odds: LogOdds) -> HoleMask:
    """Which holes of many boards hold a disc, from their ring features.

    The holes are clustered in several ways. The clusters taken for discs are those that best obey
    gravity and agree with the network's `odds`.
    """
    # Even an unfamiliar disc gets higher odds than the empty holes of its row.
    relative_odds = odds.clip(-8, 8)
    relative_odds = relative_odds - relative_odds.mean(axis=(0, 2), keepdims=True)
    relative_odds /= relative_odds.std() + 1e-6

    def score_of(filled: HoleMask) -> float:
        return gravity_score(filled) + float(2 * filled.shape[2] * (filled * relative_odds).mean())

    # The outer rings alone still tell a pierced disc from a hole.
    features = rings.reshape(odds.size, -1, 6)
    groupings = (
        _clustered(features[:, span].reshape(odds.size, -1), count).reshape(odds.shape)
        for span, count in product((np.s_[:4], np.s_[2:4]), (4, 8, 14))
    )
    return max((_best_groups(groups, score_of) for groups in groupings), key=score_of)


def split_by_hue(rings: RingFeatures) -> Indices:
    """Split discs into groups 0 and 1, by the hue in their ring features."""
    light = rings.reshape(len(rings), -1, 6)[:, :4, :3].mean(axis=-1)
    return _clustered(np.hstack([ring_hues(rings), 0.15 * light]), 2)


def split_like_network(
    features: Features, sides: NDArray[np.floating], discs: Features
) -> NDArray[np.integer]:
    """1 or -1 for each of `discs`, by a classifier that is fitted to the network's splits.

    `sides` split the discs of some boards in two, but not always the same way round, so they are
    aligned first. `features` are those boards', and `discs` are those of the discs to label.
    """
    from sklearn.linear_model import LogisticRegression

    shares = np.stack([sides.clip(0), (-sides).clip(0)])
    shares /= shares.sum(axis=(2, 3), keepdims=True)
    contrasts = np.einsum("brc,brcf->bf", shares[0] - shares[1], features)
    sides = sides * np.sign(np.linalg.svd(contrasts, full_matrices=False)[0][:, :1, None])
    clear = np.abs(sides) > 0.9
    classifier = LogisticRegression(max_iter=500).fit(_SHRINK * features[clear], sides[clear] > 0)
    return np.where(classifier.predict(_SHRINK * discs), 1, -1)


def gravity_score(filled: HoleMask) -> float:
    """The log odds that gravity made this pattern, against a background that varies by row.

    Empty boards and a table's edge score nothing. A full column counts against, as a door frame
    looks just so. A column that never changes counts once.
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


def _clustered(features: Features, count: int) -> Indices:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        return np.asarray(
            KMeans(min(count, len(features)), n_init=2, random_state=0).fit_predict(features)
        )


def _best_groups(groups: Indices, score_of: Callable[[HoleMask], float]) -> HoleMask:
    """The holes of the clusters that together score highest, found by hill climbing."""
    count, row = int(groups.max()) + 1, np.indices(groups.shape)[1].ravel()
    depth = np.bincount(groups.ravel(), row) / np.bincount(groups.ravel()).clip(1)
    peaks: list[HoleMask] = []
    for level in np.unique(np.quantile(depth, (0.2, 0.4, 0.6, 0.8), method="nearest")):
        chosen, step = depth >= level, -1
        while step:
            options = [chosen, *(chosen ^ np.eye(count, dtype=bool))]
            step = int(np.argmax([score_of(option[groups]) for option in options]))
            chosen = options[step]
        peaks.append(chosen[groups])
    return max(peaks, key=score_of)
