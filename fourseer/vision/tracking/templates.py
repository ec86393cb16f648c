"""The running model of how each hole has looked."""

from dataclasses import dataclass

import cv2
import numpy as np

from fourseer.vision.discs.flat import LOG_LEVELS, Flat, cells_of
from fourseer.vision.geometry import Array

_DRIFT = 2.0  # seconds over which a template follows its hole
_MOST_NOISE = 0.1  # beyond this, a change in most holes is real


@dataclass(frozen=True, eq=False)
class Likeness:
    """From 0 to 1 for each hole. A hole with no template is neither the same nor changed."""

    patches: Array
    gaps: Array
    same: Array  # it looks as it did with its settled contents
    changed: Array  # by more than it usually stirs
    as_empty: Array  # it looks as it last did when empty


class HoleTemplates:
    """For each hole: its look with the settled contents, and its look when it was last empty."""

    def __init__(self, rows: int, columns: int) -> None:
        self._looks = np.zeros((2, rows, columns, 5, 3), np.float32)
        self._known = np.zeros((2, rows, columns), bool)
        self._stirring = np.zeros((rows, columns))

    def compare(self, flat: Flat, change: float) -> Likeness:
        """`change` is the distance from which a hole differs, in a picture without noise."""
        patches = _patches(flat)
        shifts = patches - self._looks
        inside, frame = shifts[..., :4, :], shifts[..., 4:, :]
        # A change of light moves a hole's colour with the frame's round it, or with the picture's.
        overall = _median(shifts[0].reshape(-1, 3))
        gaps = np.minimum(_size(inside - frame), _size(inside - overall))
        limit = change + 1.5 * min(float(_median(gaps[0].ravel())), _MOST_NOISE)
        same, as_empty = (2 - gaps / limit).clip(0, 1) * self._known
        changed = (gaps[0] / (limit + 2 * self._stirring) - 1).clip(0, 1) * self._known[0]
        return Likeness(patches, gaps[0], same, changed, as_empty)

    def drift(self, likeness: Likeness, holes: Array, empty: Array, seconds: float) -> None:
        """Follow those `holes`, which this frame shows to be as they were settled."""
        rate = np.where(self._known[0], min(seconds / _DRIFT, 1), 1) * holes
        self._stirring += rate * (likeness.gaps * self._known[0] - self._stirring)
        self._looks[0] += (likeness.patches - self._looks[0]) * rate[..., None, None]
        self._known[0] |= holes
        self._remember(holes & empty)

    def settle(self, likeness: Likeness, holes: Array, visible: Array, empty: Array) -> None:
        """Those `holes` have new contents."""
        self._looks[0, holes], self._stirring[holes] = likeness.patches[holes], 0
        self._known[0, holes] = visible[holes]
        self._remember(holes & visible & empty)

    def _remember(self, empty: Array) -> None:
        self._looks[1, empty] = self._looks[0, empty]
        self._known[1] |= empty


def _patches(flat: Flat) -> Array:
    """Log colours of the four quarters of each hole's middle, and then of the frame round it."""
    cells = cells_of(cv2.LUT(flat, LOG_LEVELS), 4)
    middle = cells[:, :, 1:3, 1:3].reshape(*cells.shape[:2], 4, 3)
    frame = (cells[:, :, 0, 0] + cells[:, :, 0, 3] + cells[:, :, 3, 0] + cells[:, :, 3, 3]) / 4
    return np.concatenate([middle, frame[:, :, None]], axis=2)


def _size(shifts: Array) -> Array:
    return np.sqrt(np.einsum("...ij,...ij->...", shifts, shifts) / 12)


def _median(values: Array) -> Array:
    return np.partition(values, len(values) // 2, axis=0)[len(values) // 2]
