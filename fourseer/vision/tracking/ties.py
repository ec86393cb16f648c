"""The rules of the game break ties between boards that fit a frame about equally well."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.scores import O, X, decode, landing_holes, marked

_TIE = 3.5  # log odds; a hole that says more than this is never overruled
_FEW = 3


def likeliest(scores: Array, settled: Array | None, mover: int | None) -> Array:
    """The marks that `scores` show. `mover` is whose turn it is on `settled`, if that is known."""
    seen = decode(scores)
    if settled is None:
        # Most games are watched from the start, and spare discs often show through an empty board.
        return _unless_refuted(np.zeros_like(seen), seen, scores) if _count(seen) <= _FEW else seen
    changed = seen != settled
    if not changed.any():
        return seen
    if not settled[changed].any():
        return _in_turn(seen, changed, scores, mover) if mover else seen
    mirrored = settled[:, ::-1]
    if 3 * _count(seen != mirrored) < _count(changed):
        return _unless_refuted(mirrored, seen, scores)
    if _count(seen) <= _FEW < _count(changed):
        return _unless_refuted(np.zeros_like(seen), seen, scores)
    return seen


def _count(marks: Array) -> int:
    return int(np.count_nonzero(marks))


def _unless_refuted(expected: Array, seen: Array, scores: Array) -> Array:
    return seen if (marked(scores, seen) - marked(scores, expected)).max() > _TIE else expected


def _in_turn(seen: Array, new: Array, scores: Array, mover: int) -> Array:
    """`seen`, or a board one doubtful hole away on which the new discs took turns."""
    waiter = X + O - mover
    lead = _count(seen[new] == mover) - _count(seen[new] == waiter)
    if lead in (0, 1):
        return seen
    lacking = mover if lead < 0 else waiter
    missed = landing_holes(seen) & (lead in (-1, 2))
    miscoloured = new & (seen != lacking) & (lead in (-2, -1, 2, 3))
    # A hidden hole scores nothing: a disc may be there, but only seeing it will do.
    options = (missed | miscoloured) & scores.any(axis=0)
    costs = np.where(options, marked(scores, seen) - scores[lacking], np.inf)
    if costs.min() > _TIE:
        return seen
    mended = seen.copy()
    mended.flat[costs.argmin()] = lacking
    return mended
