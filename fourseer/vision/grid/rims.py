"""How much each cell of a lattice looks like the rim of a hole, and where in the cell.

Only the direction of edges counts, hardly their strength or colour. A hole's opening in the near
face is then the best match even where a disc or the background has far more contrast, because it
is the only outline that goes all the way round.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array

_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_SUM = np.ones((1, 3), np.float32)
_FAINTEST = 0.04**2  # of a Sobel filter on logarithms: about one level in a hundred
_RADII = np.arange(0.22, 0.49, 0.02)


@dataclass(frozen=True)
class Matches:
    """Rows by columns. Scores are near 0 for anything but a ring, and up to about 1."""

    scores: Array  # of the best ring near each cell's centre
    offsets: Array  # where that ring is, in cells from the centre
    centred: Array  # of a ring at the centre itself


class Rims:
    """The edges of a flattened window, which has `side` pixels a cell and `reach` more around."""

    def __init__(self, flat: Image, side: int, reach: int) -> None:
        self._side, self._reach = side, reach
        span = side + 2 * reach
        views = sliding_window_view(_directions(flat), (span, span), axis=(1, 2))
        self._patches = np.ascontiguousarray(views[:, ::side, ::side].transpose(1, 2, 0, 3, 4))

    def match(self, radii: tuple[float, float]) -> Matches:
        rows, columns = self._patches.shape[:2]
        reach, count = self._reach, 2 * self._reach + 1
        bank = _shifted_rings(self._side, reach, round(radii[0], 2), round(radii[1], 2))
        maps = (self._patches.reshape(rows * columns, -1) @ bank.T).reshape(-1, count, count)
        steps = np.arange(1 - reach, reach) / self._side
        nearness = np.exp(-(steps**2 + steps[:, None] ** 2) / (2 * 0.3**2))
        best = (maps[:, 1:-1, 1:-1] * nearness).reshape(len(maps), -1).argmax(axis=1)
        cell, y, x = np.arange(len(maps)), best // (count - 2) + 1, best % (count - 2) + 1
        peak = maps[cell, y, x]
        dx = x + _vertex(maps[cell, y, x - 1], peak, maps[cell, y, x + 1])
        dy = y + _vertex(maps[cell, y - 1, x], peak, maps[cell, y + 1, x])
        offsets = (np.stack([dx, dy], axis=1) - reach) / self._side
        centred = maps[:, reach - 1 : reach + 2, reach - 1 : reach + 2].max(axis=(1, 2))
        return Matches(
            peak.reshape(rows, columns),
            offsets.reshape(rows, columns, 2),
            centred.reshape(rows, columns),
        )

    def typical(self, holes: Array, offsets: Array) -> Array:
        """The mean edges of the chosen cells, each centred on its ring."""
        views = sliding_window_view(self._patches, (self._side, self._side), axis=(3, 4))
        x, y = (offsets[holes] * self._side).round().astype(int).T + self._reach
        row, column = np.nonzero(holes)
        return views[row, column, :, y, x].mean(axis=0)


def best_radii(typical: Array) -> tuple[float, float]:
    """The ellipse that best matches a typical hole."""
    scores = (_sized_rings(typical.shape[-1]) @ typical.ravel()).reshape(len(_RADII), -1)
    stretch = np.abs(np.log(_RADII / _RADII[:, None]))
    i, j = np.unravel_index((scores * (stretch < 0.35)).argmax(), scores.shape)
    return float(_RADII[i]), float(_RADII[j])


def roundness(typical: Array, radii: tuple[float, float]) -> float:
    """The rim's diagonal parts against the others: near 1 for holes and 0 for square tiles."""
    straight, diagonal = (typical * _ring(typical.shape[-1], *radii)).sum(axis=(1, 2))
    return float(diagonal / max(straight, 1e-6))


def _directions(flat: Image) -> Array:
    """Cosine and sine of twice each edge's direction, scaled against the edges close by."""
    logs = cv2.LUT(flat, _LOG)
    gx, gy = cv2.Sobel(logs, -1, 1, 0), cv2.Sobel(logs, -1, 0, 1)
    xx, yy, xy = (cv2.transform(a * b, _SUM) for a, b in ((gx, gx), (gy, gy), (gx, gy)))
    energy = xx + yy
    sample = energy[::5, ::5].ravel()
    noise = np.partition(sample, len(sample) // 5)[len(sample) // 5]
    scale = 1 / (cv2.blur(energy, (3, 3)) + np.float32(2 * noise + _FAINTEST))
    return np.stack([(xx - yy) * scale, 2 * xy * scale])


def _vertex(before: Array, peak: Array, after: Array) -> Array:
    return ((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6)).clip(-1, 1)


def _ring(side: int, rx: float, ry: float) -> Array:
    x = (np.arange(side) - (side - 1) / 2) / side
    y = x[:, None]
    radius = np.hypot(x / rx, y / ry)
    weight = np.exp(-0.5 * ((radius - 1) * np.sqrt(rx * ry) * side / 0.7) ** 2)
    angle = 2 * np.arctan2(y / ry**2, x / rx**2)
    return (np.stack([np.cos(angle), np.sin(angle)]) * weight / weight.sum()).astype(np.float32)


@lru_cache(maxsize=8)
def _shifted_rings(side: int, reach: int, rx: float, ry: float) -> Array:
    span = side + 2 * reach
    padded = np.zeros((2, span + 2 * reach, span + 2 * reach), np.float32)
    padded[:, 2 * reach : span, 2 * reach : span] = _ring(side, rx, ry)
    views = sliding_window_view(padded, (span, span), axis=(1, 2))[:, ::-1, ::-1]
    return views.transpose(1, 2, 0, 3, 4).reshape(-1, 2 * span * span)


@lru_cache(maxsize=2)
def _sized_rings(side: int) -> Array:
    return np.array([_ring(side, rx, ry).ravel() for rx in _RADII for ry in _RADII])
