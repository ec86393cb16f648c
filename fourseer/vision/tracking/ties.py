"""The rules of the game break ties between boards that fit a frame about equally well."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.scores import EMPTY, X, decode, landing_holes, marked

# In log odds. A hole that says more than this is never overruled.
_TIE = 3.5
_TIE_ELSEWHERE = 2.0  # for a hole that the last moves did not touch
_ONE_SIDED = 6.9  # for a first board of one colour, which no game makes


def likeliest(scores: Array, settled: Array, mover: int | None) -> Array:
    """The marks that `scores` show. `mover` is whose turn it is on `settled`, if that is known."""
    seen = decode(scores)
    if mover:
        new = seen != settled
        if not new.any():
            return seen
        if not settled[new].any():
            seen = _balanced(seen, scores, new, mover, (0, 1), _TIE)
    return _balanced(seen, scores, seen != EMPTY, X, (-1, 0, 1), _TIE_ELSEWHERE)


def empty_unless_refuted(seen: Array, scores: Array, sure: bool, filmed: bool) -> Array:
    """Most games are watched from the start, and spare discs often show through an empty board.

    A `sure` reader is believed, unless a film opens on several discs of one colour alone.
    """
    discs = seen[seen != EMPTY]
    one_sided = filmed and len(discs) > 1 and (discs == discs[0]).all()
    if sure and not one_sided:
        return seen
    surest = (marked(scores, seen) - scores[EMPTY]).max()
    return seen * (surest > (_ONE_SIDED if one_sided else _TIE))


def _balanced(
    seen: Array, scores: Array, discs: Array, mark: int, leads: tuple[int, ...], tie: float
) -> Array:
    """`seen`, or a board one doubtful hole away on which `mark` has one of `leads` in `discs`."""
    worth = np.where(np.arange(3) == mark, 1, -1) * (np.arange(3) != EMPTY)
    lead = int(worth[seen[discs]].sum())
    if lead in leads:
        return seen
    on_top = discs.copy()
    on_top[1:] &= seen[:-1] == EMPTY
    options = np.stack([on_top, *[discs | landing_holes(seen)] * 2])
    options &= np.isin(lead + worth[:, None, None] - worth[seen], leads)
    # A hidden hole scores nothing: a disc may be there, but only seeing it will do.
    costs = np.where(options & scores.any(axis=0), marked(scores, seen) - scores, np.inf)
    if costs.min() > tie:
        return seen
    better, row, column = np.unravel_index(costs.argmin(), costs.shape)
    mended = seen.copy()
    mended[row, column] = better
    return mended
