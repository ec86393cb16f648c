"""Remembers how each hole has looked, so that a change shows whatever the network says."""

from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from fourseer.vision.discs.flat import LOG_LEVELS, Flat, cells_of
from fourseer.vision.geometry import Array, HoleMask, Shares, upper_median

_DRIFT_SECONDS = 2.0  # over which a template follows its hole
_FLICKER_SECONDS = 4.0  # over which a hole's flicker is forgotten
_SPOTS = 16  # in the middle of each hole
_MOST_NOISE = 0.1  # beyond this, a change in most holes is real

Patches: TypeAlias = Array  # for each hole, the log colours of _SPOTS spots and then of the frame


@dataclass(frozen=True, eq=False)
class HoleComparison:
    """One frame against the templates. A hole with no template is neither the same nor changed.

    `patches` are the frame's samples and `gaps` their distances from the settled templates.
    """

    patches: Patches
    gaps: Array
    same: Shares  # it looks as it did with its settled contents
    changed: Shares  # by more than it usually flickers
    as_empty: Shares  # it looks as it last did when empty
    unlike_empty: Shares  # it does not, and that template exists


class HoleTemplates:
    """Two templates for each hole: with its settled contents, and as it was when last empty."""

    def __init__(self, rows: int, columns: int) -> None:
        self._templates = np.zeros((2, rows, columns, _SPOTS + 1, 3), np.float32)
        self._known = np.zeros((2, rows, columns), bool)
        self._flicker, self._gaps = np.zeros((2, rows, columns))

    def compare(self, flat: Flat, change: float, noise: float) -> HoleComparison:
        """Compare each hole with its templates.

        It begins to differ at a distance of `change`, plus `noise` times the median distance.
        """
        patches = _patches(flat)
        shifts = patches - self._templates
        inside, frame = shifts[..., :-1, :], shifts[..., -1:, :]
        # A change of light moves a hole's colour with the frame's round it, or with all of it.
        overall = upper_median(frame[0].reshape(-1, 3))
        gaps = np.minimum(_rms(inside - frame), _rms(inside - overall))
        limit = change + noise * min(float(upper_median(gaps[0].ravel())), _MOST_NOISE)
        same, as_empty = (2 - gaps / limit).clip(0, 1) * self._known
        changed = (gaps[0] / (limit + self._flicker) - 1).clip(0, 1) * self._known[0]
        return HoleComparison(patches, gaps[0], same, changed, as_empty, self._known[1] - as_empty)

    def lookalikes(self, comparison: HoleComparison, examples: HoleMask) -> Shares:
        """From 0 to 1, how much more each hole is like one of `examples` than like its template."""
        if not (examples := examples & self._known[0]).any():
            return np.zeros(examples.shape)
        shifts = comparison.patches[:, :, None, :-1] - self._templates[0, examples, :-1]
        gaps = _rms(shifts).min(axis=-1)
        return (1.25 - 1.25 * gaps / (comparison.gaps + 1e-6)).clip(0, 1)

    def forget_backdrop(self) -> None:
        """Drop the templates of empty holes, since what is behind the board has changed."""
        self._known[1] = False

    def drift(
        self,
        comparison: HoleComparison,
        holes: HoleMask,
        visible: HoleMask,
        empty: HoleMask,
        seconds: float,
    ) -> None:
        """Move the templates of `holes` towards this frame, to follow slow changes of light."""
        rate = np.where(self._known[0], min(seconds / _DRIFT_SECONDS, 1), 1) * holes
        # What comes and goes again is something moving behind the board.
        returns = (self._gaps - comparison.gaps - 0.05).clip(0) * visible
        self._flicker = self._flicker * np.exp(-seconds / _FLICKER_SECONDS) + 0.6 * returns
        self._gaps = comparison.gaps * (self._known[0] & visible)
        self._templates[0] += (comparison.patches - self._templates[0]) * rate[..., None, None]
        self._known[0] |= holes
        self._remember(holes & empty)

    def settle(
        self, comparison: HoleComparison, holes: HoleMask, visible: HoleMask, empty: HoleMask
    ) -> None:
        """Replace the templates of `holes`, which have new contents."""
        self._templates[0, holes], self._gaps[holes] = comparison.patches[holes], 0
        self._known[0, holes] = visible[holes]
        self._remember(holes & visible & empty)

    def _remember(self, empty: HoleMask) -> None:
        self._templates[1, empty] = self._templates[0, empty]
        self._known[1] |= empty


def distances(patches: Patches, others: Patches) -> Array:
    """How unlike the holes' middles are, with no allowance for the light."""
    return _rms((patches - others)[..., :-1, :])


def _patches(flat: Flat) -> Patches:
    """Log colours of spots in each hole's middle, and then of the frame round it."""
    cells = cells_of(cv2.LUT(flat, LOG_LEVELS), 8)
    middle = cells[:, :, 2:6, 2:6].reshape(*cells.shape[:2], _SPOTS, 3)
    frame = (cells[:, :, 0, 0] + cells[:, :, 0, 7] + cells[:, :, 7, 0] + cells[:, :, 7, 7]) / 4
    return np.concatenate([middle, frame[:, :, None]], axis=2)


def _rms(shifts: Array) -> Array:
    return np.sqrt(np.einsum("...ij,...ij->...", shifts, shifts) / (3 * _SPOTS))
