"""How much each cell of a lattice looks like the rim of a hole, and where in the cell.

Only the direction of edges counts, hardly their strength or colour. A hole's opening in the near
face is then the best match even where a disc or the background has far more contrast, because it
is the only outline that goes all the way round.
"""

from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Points

HOLE = 0.18  # the score from which a ring is hardly ever chance

_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_FAINTEST = 0.04**2  # of a Sobel filter on logarithms: about one level in a hundred
_RADII = np.arange(22, 49, 2) / 100

Edges: TypeAlias = Array  # ends in 2 by height by width: cosine and sine of twice the direction
RingScores: TypeAlias = Array  # for each cell: near 0 with no ring in it, and up to about 1


class Rims:
    """The edges in a flattened grid, which has `side` pixels a cell and `reach` more all round."""

    def __init__(self, flat: Image, side: int, reach: int) -> None:
        self._side, self._reach = side, reach
        span = side + 2 * reach
        directions = _directions(flat)
        rows, columns = ((length - span) // side + 1 for length in flat.shape[:2])
        plane, down, across = directions.strides
        strides = down * side, across * side, plane, down, across
        self._patches = as_strided(directions, (rows, columns, 2, span, span), strides).copy()

    def offsets(self, radii: tuple[float, float]) -> Points:
        """Rows by columns by 2: where each cell's best ring is, in cells from its centre."""
        rows, columns = self._patches.shape[:2]
        reach, count = self._reach, 2 * self._reach + 1
        bank = _shifted_rings(self._side, reach, *radii)
        maps = (self._patches.reshape(rows * columns, -1) @ bank.T).reshape(-1, count, count)
        nearness = _nearness(self._side, reach)
        best = (maps[:, 1:-1, 1:-1] * nearness).reshape(len(maps), -1).argmax(axis=1)
        cell, y, x = np.arange(len(maps)), best // (count - 2) + 1, best % (count - 2) + 1
        peak = maps[cell, y, x]
        dx = x + _vertex(maps[cell, y, x - 1], peak, maps[cell, y, x + 1])
        dy = y + _vertex(maps[cell, y - 1, x], peak, maps[cell, y + 1, x])
        return (np.stack([dx, dy], axis=1).reshape(rows, columns, 2) - reach) / self._side

    def edges(self, offsets: Points) -> Edges:
        """Each cell's edges, centred that far from its middle."""
        patches, count = self._patches, 2 * self._reach + 1
        shape = (*patches.shape[:3], count, count, self._side, self._side)
        views = as_strided(patches, shape, (*patches.strides, *patches.strides[3:]))
        at = ((offsets * self._side).round().astype(int) + self._reach).clip(0, 2 * self._reach)
        row, column = np.arange(len(offsets))[:, None], np.arange(offsets.shape[1])
        return views[row, column, :, at[..., 1], at[..., 0]]

    def common_offset(self, radii: tuple[float, float]) -> Points:
        """The shift of the whole lattice, up to half a cell either way."""
        side, inner = self._side, slice(self._reach, -self._reach)
        folded = self._patches[..., inner, inner].mean(axis=(0, 1))
        spectrum = np.fft.rfft2(folded) * np.fft.rfft2(_ring(side, *radii)).conj()
        y, x = divmod(int(np.fft.irfft2(spectrum.sum(axis=0)).argmax()), side)
        return (np.array([x, y]) / side + 0.5) % 1 - 0.5


def ring_scores(edges: Edges, radii: tuple[float, float]) -> RingScores:
    """Near 0 for anything but a ring in the middle of a cell, and up to about 1 for one.

    A rim runs in every direction. Lines, corners and square tiles run in two at most, so the score
    is that of the weaker two of four directions.
    """
    arcs = edges.reshape(*edges.shape[:-3], -1) @ _arcs(edges.shape[-1], *radii)
    return np.sort(arcs, axis=-1)[..., :2].mean(axis=-1)


def roundness(typical: Edges, radii: tuple[float, float]) -> float:
    """The rim's strength on the diagonals over that on the axes, or the inverse if that is less.

    It is near 1 for a hole, and under 0.5 for a square. Directions are taken in pairs, since a deep
    hole seen from one side is faint in one of them.
    """
    arcs = typical.ravel() @ _arcs(typical.shape[-1], *radii)
    weaker, stronger = sorted((arcs[::2].sum(), arcs[1::2].sum()))
    return float(weaker / max(stronger, 1e-6))


def round_radii(rx: float, ry: float) -> tuple[float, float]:
    """The nearest radii on a fixed scale, so that the ring templates can be cached."""
    x, y = _RADII[np.abs(_RADII[:-1, None] - (rx, ry)).argmin(axis=0)]
    return float(x), float(y)


def best_radii(typical: Edges) -> tuple[float, float]:
    """The ellipse that best matches a typical hole."""
    scores = (_sized_rings(typical.shape[-1]) @ typical.ravel()).reshape(len(_RADII), -1)
    stretch = np.abs(np.log(_RADII / _RADII[:, None]))
    i, j = np.unravel_index((scores * (stretch < 0.35)).argmax(), scores.shape)
    return float(_RADII[i]), float(_RADII[j])


def _directions(flat: Image) -> Edges:
    """Cosine and sine of twice each edge's direction, scaled against the edges close by."""
    # One channel at a time and in place: large temporaries would cost more than the arithmetic.
    result = np.zeros((2, *flat.shape[:2]), np.float32)
    xx, xy, yy = result[0], result[1], np.zeros_like(result[0])
    for channel in cv2.split(flat):
        logs = cv2.LUT(channel, _LOG)
        gx, gy = cv2.Sobel(logs, -1, 1, 0), cv2.Sobel(logs, -1, 0, 1)
        cv2.accumulateSquare(gx, xx)
        cv2.accumulateSquare(gy, yy)
        cv2.accumulateProduct(gx, gy, xy)
    energy = np.add(xx, yy, out=gx)
    sample = energy[::5, ::5].ravel()
    noise = np.partition(sample, len(sample) // 5)[len(sample) // 5]
    nearby = cv2.blur(energy, (3, 3), dst=gy)
    nearby += 2 * noise + _FAINTEST
    xx -= yy
    xy *= 2
    result /= nearby
    return result


def _vertex(before: Array, peak: Array, after: Array) -> Array:
    """Where the parabola through three neighbouring values peaks, from the middle one."""
    return ((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6)).clip(-1, 1)


def _ring(side: int, rx: float, ry: float) -> Edges:
    """The edge directions of an ideal rim, in the form that `_directions` gives."""
    x = (np.arange(side) - (side - 1) / 2) / side
    y = x[:, None]
    radius = np.hypot(x / rx, y / ry)
    weight = np.exp(-0.5 * ((radius - 1) * np.sqrt(rx * ry) * side / 0.7) ** 2)
    angle = 2 * np.arctan2(y / ry**2, x / rx**2)
    return (np.stack([np.cos(angle), np.sin(angle)]) * weight / weight.sum()).astype(np.float32)


@lru_cache(maxsize=16)  # each takes 370 kB
def _shifted_rings(side: int, reach: int, rx: float, ry: float) -> Array:
    """The ideal rim at every shift within `reach`, one flattened template a row."""
    span = side + 2 * reach
    padded = np.zeros((2, span + 2 * reach, span + 2 * reach), np.float32)
    padded[:, 2 * reach : span, 2 * reach : span] = _ring(side, rx, ry)
    views = sliding_window_view(padded, (span, span), axis=(1, 2))[:, ::-1, ::-1]
    return views.transpose(1, 2, 0, 3, 4).reshape(-1, 2 * span * span)


@lru_cache(maxsize=2)
def _nearness(side: int, reach: int) -> Array:
    """Weights that favour a ring near the cell's centre."""
    steps = np.arange(1 - reach, reach) / side
    return np.exp(-(steps**2 + steps[:, None] ** 2) / (2 * 0.3**2))


@lru_cache(maxsize=2)
def _sized_rings(side: int) -> Array:
    return np.array([_ring(side, rx, ry).ravel() for rx in _RADII for ry in _RADII])


@lru_cache(maxsize=128)
def _arcs(side: int, rx: float, ry: float) -> Array:
    """A ring in four parts, each a pair of opposite arcs."""
    ring = _ring(side, rx, ry)
    direction = np.round(np.arctan2(ring[1], ring[0]) / (np.pi / 2)) % 4
    parts = [ring * (direction == part) for part in range(4)]
    return np.stack([part.ravel() / np.hypot(*part).sum() for part in parts], axis=1)
