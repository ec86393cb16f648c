"""Which discs share a colour, judged two at a time so that no colour need be known."""

from functools import cache

import numpy as np

from fourseer.vision.discs.appearance import Appearance
from fourseer.vision.discs.network import Network
from fourseer.vision.geometry import Array


def pair_features(appearance: Appearance, board: int, discs: Array) -> Array:
    """One row for each pair of the numbered cells `discs`, in the order of `pairs_of`."""
    body, vivid = appearance.body[board, discs], appearance.vivid[board, discs]
    frame = appearance.frame[board, discs]
    chroma = np.hypot(vivid[:, 1:2], vivid[:, 2:])
    hue = vivid[:, 1:] / (chroma + 0.08)
    traits = np.hstack([body, vivid, vivid - frame, frame[:, :1], hue, chroma])
    places = np.column_stack(np.divmod(discs, appearance.columns)).astype(np.float32)
    one, other = pairs_of(len(discs))
    # The brighter of the two comes first, so that a difference has a meaningful sign.
    sign = np.where(vivid[one, :1] > vivid[other, :1], np.float32(1), np.float32(-1))
    difference = (traits[one] - traits[other]) * sign
    spread = np.broadcast_to(traits.std(axis=0)[[3, 4, 5, 10, 11]], (len(one), 5))
    return np.hstack(
        [
            difference,
            np.sqrt(np.abs(difference)),
            traits[one] + traits[other],
            spread,
            np.abs(places[one] - places[other]).sum(axis=1, keepdims=True).clip(0, 8),
        ]
    )


@cache
def pairs_of(count: int) -> tuple[Array, Array]:
    one, other = np.triu_indices(count, 1)
    return one, other


def kinship(network: Network, appearance: Appearance, discs: Array) -> Array:
    """Log odds that each two of `discs` share a colour; 0 between a disc and itself."""
    odds = np.zeros((len(discs), len(discs)), np.float32)
    if len(discs) > 1:
        odds[pairs_of(len(discs))] = network(pair_features(appearance, 0, discs))[:, 0].clip(-9, 9)
    return odds + odds.T


def split(kin: Array) -> Array:
    """+1 or -1 for each disc: the two groups that agree best with `kin`. One may be empty."""
    if len(kin) < 2:
        return np.ones(len(kin), np.float32)
    sides = np.where(kin[np.abs(kin).sum(axis=1).argmax()] >= 0, np.float32(1), np.float32(-1))
    for _ in range(2 * len(kin)):
        agreement = sides * (kin @ sides)
        if agreement.min() >= 0:
            break
        sides[agreement.argmin()] *= -1
    return sides
