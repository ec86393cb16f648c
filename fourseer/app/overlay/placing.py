"""Keeps the panels off the board. If both do not fit, the picture is moved or shrunk."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fourseer.app.overlay.sprites import INK, Box
from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid

_GAP = 4  # pixels
_SMALL_INSET = 0.6
_LEAST_ZOOM = 0.3


class Zoom(NamedTuple):
    """A point of the picture is shown at `scale` times its place, plus `shift`."""

    scale: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)

    def picture(self, image: Image) -> Image:
        if self == Zoom():
            return image.copy()
        matrix = np.array([(self.scale, 0, self.shift[0]), (0, self.scale, self.shift[1])])
        return cv2.warpAffine(image, matrix, image.shape[1::-1], borderValue=INK)

    def grid(self, grid: Grid) -> Grid:
        return grid if self == _AS_IT_IS else _zoomed(grid, self)

    def source_of(self, pixels: ArrayLike) -> Array:
        return (np.asarray(pixels) - self.shift) / self.scale


_AS_IT_IS = Zoom()


@dataclass(frozen=True, eq=False)
class _ZoomedGrid(Grid):
    zoom: Zoom = _AS_IT_IS

    def project(self, points: ArrayLike) -> Array:
        return super().project(points) * self.zoom.scale + self.zoom.shift

    def locate(self, pixels: ArrayLike) -> Array:
        return super().locate(self.zoom.source_of(pixels))


@lru_cache(maxsize=2)
def _zoomed(grid: Grid, zoom: Zoom) -> Grid:
    own = {field.name: getattr(grid, field.name) for field in fields(grid)}
    return _ZoomedGrid(**own, zoom=zoom)


class Panels(NamedTuple):
    """Sizes in pixels; a panel that is not shown has none."""

    picture: tuple[int, int]
    bar: int
    inset: tuple[int, int]


@dataclass(frozen=True)
class Layout:
    zoom: Zoom = _AS_IT_IS
    bar_on_top: bool = False
    inset_left: bool = False
    inset_high: bool = False
    inset_scale: float = 1.0

    def room(self, panels: Panels) -> Box:
        """What the bar leaves."""
        width, height = panels.picture
        top = panels.bar * self.bar_on_top
        return 0, top, width, top + height - panels.bar

    def inset(self, panels: Panels) -> Box:
        _, top, right, bottom = self.room(panels)
        width, height = (side * self.inset_scale for side in panels.inset)
        x = _GAP if self.inset_left else right - width - _GAP
        y = top + _GAP if self.inset_high else bottom - height - _GAP
        return x, y, x + width, y + height

    def leaves_clear(self, boxes: Array, panels: Panels, margin: float = 0) -> bool:
        starts = boxes[:, :2] * self.zoom.scale + self.zoom.shift - margin
        ends = boxes[:, 2:] * self.zoom.scale + self.zoom.shift + margin
        room, inset = self.room(panels), self.inset(panels)
        covered = any(panels.inset) and ((starts < inset[2:]) & (ends > inset[:2])).all(1).any()
        return bool((starts >= room[:2]).all() and (ends <= room[2:]).all() and not covered)


def arrange(boxes: Array, panels: Panels, current: Layout) -> Layout:
    """A layout that leaves `boxes` in view. `current` stays while it can, or things would hop."""
    zoomed = current.zoom != _AS_IT_IS
    stays = current.leaves_clear(boxes, panels)
    if stays and not zoomed:
        return current
    margin = 2 * _GAP * stays
    plain = next((one for one in _plain_layouts() if one.leaves_clear(boxes, panels, margin)), None)
    if plain:
        return plain
    fitted = _fitted(boxes, panels)
    return current if stays and current.zoom.scale > 0.93 * fitted.zoom.scale else fitted


def _plain_layouts() -> Iterator[Layout]:
    for scale in (1.0, _SMALL_INSET):
        for on_top, high, left in np.ndindex(2, 2, 2):
            yield Layout(_AS_IT_IS, bool(on_top), bool(left), bool(high), scale)


def _fitted(boxes: Array, panels: Panels) -> Layout:
    """The picture moved, and made no smaller than it must be, beside or above the inset."""
    start, end = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    right, bottom = Layout().room(panels)[2:]
    inset_left, inset_top = Layout().inset(panels)[:2]
    zooms = []
    for corner in ((inset_left, bottom), (right, inset_top)):
        limit = np.array(corner) - _GAP
        scale = float(np.clip(((limit - _GAP) / np.maximum(end - start, 1)).min(), _LEAST_ZOOM, 1))
        centred = (np.array((right, bottom)) - np.array(panels.picture) * scale) / 2
        x, y = np.maximum(np.minimum(centred, limit - end * scale), _GAP - start * scale).round()
        zooms.append(Zoom(scale, (float(x), float(y))))
    return Layout(max(zooms))
