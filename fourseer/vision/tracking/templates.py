"""The running model of how each hole has looked."""

from dataclasses import dataclass

import cv2
import numpy as np

from fourseer.vision.discs.flat import LOG_LEVELS, Flat, cells_of
from fourseer.vision.geometry import Array

_DRIFT = 2.0  # seconds over which a template follows its hole
_RESTLESS = 4.0  # seconds for which a hole is remembered to have stirred
_SPOTS = 16  # in the middle of each hole
_MOST_NOISE = 0.1  # beyond this, a change in most holes is real


@dataclass(frozen=True, eq=False)
class Likeness:
    """From 0 to 1 for each hole. A hole with no template is neither the same nor changed."""

    patches: Array
    gaps: Array
    same: Array  # it looks as it did with its settled contents
    changed: Array  # by more than it usually stirs
    as_empty: Array  # it looks as it last did when empty
    unlike_empty: Array  # it does not, and that look is known


class HoleTemplates:
    """For each hole: its look with the settled contents, and its look when it was last empty."""

    def __init__(self, rows: int, columns: int) -> None:
        self._looks = np.zeros((2, rows, columns, _SPOTS + 1, 3), np.float32)
        self._known = np.zeros((2, rows, columns), bool)
        self._stirring, self._gaps = np.zeros((2, rows, columns))

    def compare(self, flat: Flat, change: float, noise: float) -> Likeness:
        """A hole differs from a distance of `change`, and `noise` times that of most holes."""
        patches = _patches(flat)
        shifts = patches - self._looks
        inside, frame = shifts[..., :-1, :], shifts[..., -1:, :]
        # A change of light moves a hole's colour with the frame's round it, or with all of it.
        overall = _median(frame[0].reshape(-1, 3))
        gaps = np.minimum(_size(inside - frame), _size(inside - overall))
        limit = change + noise * min(float(_median(gaps[0].ravel())), _MOST_NOISE)
        same, as_empty = (2 - gaps / limit).clip(0, 1) * self._known
        changed = (gaps[0] / (limit + self._stirring) - 1).clip(0, 1) * self._known[0]
        return Likeness(patches, gaps[0], same, changed, as_empty, self._known[1] - as_empty)

    def twins(self, likeness: Likeness, examples: Array) -> Array:
        """From 0 to 1, how much nearer each hole is to one of `examples` than to its own look."""
        if not (examples := examples & self._known[0]).any():
            return np.zeros(examples.shape)
        gaps = _size(likeness.patches[:, :, None, :-1] - self._looks[0, examples, :-1]).min(axis=-1)
        return (1.25 - 1.25 * gaps / (likeness.gaps + 1e-6)).clip(0, 1)

    def forget_backdrop(self) -> None:
        self._known[1] = False

    def drift(
        self, likeness: Likeness, holes: Array, visible: Array, empty: Array, seconds: float
    ) -> None:
        """Follow those `holes`, which this frame shows to be as they were settled."""
        rate = np.where(self._known[0], min(seconds / _DRIFT, 1), 1) * holes
        # What comes and goes again is something moving behind the board.
        returns = (self._gaps - likeness.gaps - 0.05).clip(0) * visible
        self._stirring = self._stirring * np.exp(-seconds / _RESTLESS) + 0.6 * returns
        self._gaps = likeness.gaps * (self._known[0] & visible)
        self._looks[0] += (likeness.patches - self._looks[0]) * rate[..., None, None]
        self._known[0] |= holes
        self._remember(holes & empty)

    def settle(self, likeness: Likeness, holes: Array, visible: Array, empty: Array) -> None:
        """Those `holes` have new contents."""
        self._looks[0, holes], self._gaps[holes] = likeness.patches[holes], 0
        self._known[0, holes] = visible[holes]
        self._remember(holes & visible & empty)

    def _remember(self, empty: Array) -> None:
        self._looks[1, empty] = self._looks[0, empty]
        self._known[1] |= empty


def _patches(flat: Flat) -> Array:
    """Log colours of spots in each hole's middle, and then of the frame round it."""
    cells = cells_of(cv2.LUT(flat, LOG_LEVELS), 8)
    middle = cells[:, :, 2:6, 2:6].reshape(*cells.shape[:2], _SPOTS, 3)
    frame = (cells[:, :, 0, 0] + cells[:, :, 0, 7] + cells[:, :, 7, 0] + cells[:, :, 7, 7]) / 4
    return np.concatenate([middle, frame[:, :, None]], axis=2)


def _size(shifts: Array) -> Array:
    return np.sqrt(np.einsum("...ij,...ij->...", shifts, shifts) / (3 * _SPOTS))


def _median(values: Array) -> Array:
    return np.partition(values, len(values) // 2, axis=0)[len(values) // 2]
