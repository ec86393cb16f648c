"""A second look at each hole, in the light of what the rest of the board seems to hold.

A picture's discs come in two colours and resemble one another; so, often, do its empty holes.
"""

import numpy as np

from fourseer.vision.discs import gravity
from fourseer.vision.discs.appearance import Appearance, neighbours
from fourseer.vision.discs.network import sigmoid
from fourseer.vision.geometry import Array

_WIDTHS = np.array([0.08, 0.25], np.float32)  # of what counts as alike, in tones


def context_features(appearance: Appearance, odds: Array, summary: Array) -> Array:
    """`odds` (disc, hidden) and `summary` are the last network's output and its last layer."""
    boards, cells = odds.shape[:2]
    rows, columns = appearance.rows, appearance.columns
    disc_odds = odds[..., 0].clip(-9, 9)
    heights = gravity.height_chances(disc_odds.reshape(boards, rows, columns) * np.float32(0.7))
    disc = gravity.disc_chances(heights).reshape(boards, cells)
    visible = sigmoid(-odds[..., 1])
    groups = np.stack([disc * visible, (1 - disc) * visible], axis=-1)
    sizes = groups.sum(axis=1, keepdims=True)

    others = 1 - np.eye(cells, dtype=np.float32)
    alike = [
        (others / (1 + (gaps / width) ** 2) ** 3) @ groups
        for gaps in (appearance.colour_gaps, appearance.look_gaps)
        for width in _WIDTHS
    ]
    tones = np.concatenate([appearance.body, appearance.vivid - appearance.frame], axis=-1)
    traits = np.concatenate([summary, tones], axis=-1)
    typical = (groups.transpose(0, 2, 1) @ traits) / (sizes.transpose(0, 2, 1) + 0.3)
    whole_board = np.concatenate([typical.reshape(boards, 1, -1), np.log(sizes + 0.3)], axis=-1)
    near = odds.clip(-9, 9)[:, neighbours(rows, columns)]
    parts = [
        traits,
        odds.clip(-12, 12),
        near.reshape(boards, cells, -1),
        np.log(np.concatenate(alike, axis=-1) + 1e-4),
        _two_colour_fit(appearance, groups[..., 0]),
        appearance.features[..., -5:],
        np.broadcast_to(whole_board, (boards, cells, whole_board.shape[-1])),
    ]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def _two_colour_fit(appearance: Appearance, weights: Array) -> Array:
    """How each hole sits with the two tones that best explain the likely discs."""
    gaps, vivid = np.minimum(appearance.colour_gaps, 1.2), appearance.vivid
    board = np.arange(len(gaps))
    # The most central disc, then the one that explains most of the rest, then the first again.
    first = second = (gaps @ weights[..., None]).argmin(axis=1)[:, 0]
    for _ in range(2):
        left_over = np.minimum(gaps, gaps[board, second][:, None]) @ weights[..., None]
        first, second = second, left_over.argmin(axis=1)[:, 0]
    in_first = gaps[board, first] <= gaps[board, second]
    members = np.stack([in_first, ~in_first], axis=-1) * weights[..., None] + 1e-4
    sizes = members.sum(axis=1)[..., None]
    centres = members.transpose(0, 2, 1) @ vivid / sizes
    own = (~in_first).astype(int)
    misfit = vivid - centres[board[:, None], own]
    distance = np.sqrt(np.einsum("bnc,bnc->bn", misfit, misfit))[..., None]
    spreads = members.transpose(0, 2, 1) @ distance / sizes
    clusters = np.concatenate([centres, np.log(spreads + 0.02), np.log(sizes + 0.2)], axis=-1)
    both = clusters[board[:, None, None], np.stack([own, 1 - own], axis=-1)]
    return np.concatenate(
        [misfit, np.log(distance + 0.02), both.reshape(*own.shape, -1)], axis=-1, dtype=np.float32
    )
