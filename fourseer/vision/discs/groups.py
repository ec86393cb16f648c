"""Splits the discs into two colours, by how alike the network finds them."""

import numpy as np

from fourseer.vision.discs.network import Embeddings
from fourseer.vision.geometry import Indices, LogOdds, Shares

_FAINTEST = 0.05  # the weight under which a hole is left out
_MOST_ROUNDS = 50


def side_odds(embeddings: Embeddings, weights: Shares, alike: float) -> LogOdds:
    """For each hole, the log odds that a disc there is of the first group.

    Two discs share a colour with log odds of `alike` less the squared distance between their
    `embeddings`. `weights` say how surely each hole shows a disc.
    """
    points, shares = embeddings.reshape(-1, embeddings.shape[-1]), weights.ravel()
    discs = np.flatnonzero(shares > _FAINTEST)
    if not len(discs):
        return np.zeros(weights.shape, np.float32)
    same = alike - ((points[:, None] - points[discs]) ** 2).sum(axis=-1)
    members = np.eye(2)[_split(points[discs], shares[discs], same[discs])] * shares[discs, None]
    # A disc is compared only with the others.
    others = np.arange(len(points))[:, None] != discs
    totals = others @ members
    likeness = (same * others) @ members / np.maximum(totals, 1e-9)
    in_first = likeness[:, 0] >= likeness[:, 1] if members[:, 1].any() else likeness[:, 0] >= 0
    in_first[discs] = members[:, 0] > 0
    # To be sure of its colour, a disc must be like its own group and unlike the other.
    reasons = likeness * np.where(in_first[:, None], (1, -1), (-1, 1))
    margins = np.where(totals > 0, reasons, alike).min(axis=1)
    return (np.where(in_first, 1, -1) * np.maximum(margins, 1e-3)).reshape(weights.shape)


def _split(points: Embeddings, weights: Shares, same: LogOdds) -> Indices:
    """0 or 1 for each disc; all 0 if they are of one colour."""
    one_colour = np.zeros(len(points), int)
    if same.min() > 0:
        return one_colour
    # Starting from a typical disc and a sure one unlike it keeps a stray from making its own group.
    typical = int((np.tanh(same) @ weights * weights).argmax())
    unlike = (same[typical] < 0) * weights
    if not unlike.any():
        return one_colour
    opposite = int(((same > 0) @ unlike * unlike).argmax())
    groups = (same[typical] < 0).astype(int)
    # Most boards need no k-means: every pair of discs agrees with this split already.
    if ((same > 0) != (groups[:, None] == groups)).any():
        groups = _k_means(points, weights, [typical, opposite])
    first, second = weights * (groups == 0), weights * (groups == 1)
    return groups if first @ same @ second < 0 else one_colour


def _k_means(points: Embeddings, weights: Shares, starts: list[int]) -> Indices:
    """0 or 1 for each point, by Lloyd's algorithm from the two points numbered in `starts`."""
    means, groups = points[starts], np.full(len(points), -1)
    for _ in range(_MOST_ROUNDS):
        nearest = ((points[:, None] - means) ** 2).sum(axis=-1).argmin(axis=1)
        if (nearest == groups).all() or nearest.min() == nearest.max():
            return nearest
        groups, members = nearest, np.eye(2)[nearest].T * weights
        means = members @ points / members.sum(axis=1, keepdims=True)
    return groups
