"""Discs rest on one another, so a column is described by its height alone.

Arrays end in rows by columns, and odds are natural logarithms.
"""

import numpy as np

from fourseer.vision.geometry import HoleMask, LogOdds, Mask, Shares


def sigmoid(odds: LogOdds) -> Shares:
    return 1 / (1 + np.exp(-np.maximum(odds, -30)))


def settled_odds(disc_odds: LogOdds) -> LogOdds:
    """The log odds of a disc in each hole, once gravity is taken into account.

    That is the score of the column's best height that fills the hole, less that of the best height
    that leaves it empty.
    """
    totals = np.cumsum(disc_odds[..., ::-1, :], axis=-2)  # of the heights from 1 up
    lower = np.concatenate([np.zeros_like(totals[..., :1, :]), totals[..., :-1, :]], axis=-2)
    reaching = np.maximum.accumulate(totals[..., ::-1, :], axis=-2)
    return reaching - np.maximum.accumulate(lower, axis=-2)[..., ::-1, :]


def likeliest_fill(disc_odds: LogOdds) -> HoleMask:
    """Which holes hold a disc when every column has its likeliest height."""
    return settled_odds(disc_odds) > 0


def landing_holes(filled: HoleMask) -> HoleMask:
    """Where the next disc of each column would come to rest."""
    landing = ~filled
    landing[..., :-1, :] &= filled[..., 1:, :]
    return landing


def top_discs(filled: HoleMask) -> HoleMask:
    """The uppermost disc of each column."""
    on_top = filled.copy()
    on_top[..., 1:, :] &= ~filled[..., :-1, :]
    return on_top


def floating_columns(filled: HoleMask) -> Mask:
    """For each column, whether it has a disc above an empty hole."""
    return np.asarray((filled[:-1] & ~filled[1:]).any(axis=0))
