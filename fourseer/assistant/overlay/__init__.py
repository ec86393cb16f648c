"""Draws a View over its picture. Each element has a file here, and `Overlay.draw` lists them."""

import cv2
import numpy as np

from fourseer.assistant.captions import caption_of
from fourseer.assistant.overlay import diagnostic, marks, verdicts
from fourseer.assistant.overlay.bar import Keys, status_bar
from fourseer.assistant.overlay.inset import inset
from fourseer.assistant.overlay.placing import Place
from fourseer.assistant.view import View
from fourseer.core.frame import Image
from fourseer.hardware.sprites import label
from fourseer.vision.geometry import Grid

_JITTER = 0.04  # cells
_LEAST_UNIT = 0.72  # below this, the text cannot be read


class Overlay:
    """Remembers where it drew, so that a still scene gets a still overlay.

    Without `panels` it only marks the board, for a page that has its own status and inset.
    """

    def __init__(self, keys: Keys = (), panels: bool = True) -> None:
        self._keys, self._panels = keys, panels
        self._grid: Grid | None = None
        self._bar_place, self._inset_place = Place(), Place()

    def draw(self, view: View, notice: str = "", diagnose: bool = False) -> Image:
        """A new picture of the same size."""
        image = cv2.convertScaleAbs(view.image, alpha=0.35) if view.fault else view.image.copy()
        height, width = image.shape[:2]
        unit = _unit(width, height)
        grid = self._steady(view.reading.grid) if view.reading and not view.fault else None
        # The panels go first, so that they cannot hide the next disc.
        top: float = self._add_panels(image, grid, view, unit) if self._panels else 0
        remarks = [notice] if notice else []
        if grid and view.reading and diagnose:
            diagnostic.draw(image, grid, view.reading, unit)
            remarks.append(diagnostic.summary(view.reading, grid))
        elif grid:
            self._mark(image, grid, view, unit, top)
        for text in remarks:
            remark = label(text, round(13 * unit), width - round(12 * unit))
            remark.paste(image, (width - remark.width) / 2, top + 4 * unit)
            top += remark.height + 4 * unit
        return image

    def _add_panels(self, image: Image, grid: Grid | None, view: View, unit: float) -> float:
        """Returns where the room under a bar at the top begins."""
        height, width = image.shape[:2]
        caption = caption_of(view)
        disc = view.colours.of(caption.player).bgr if caption.player else None
        legend = bool(self._keys or view.landing) and unit > _LEAST_UNIT
        keys = (
            (*self._keys, ("Profile:", view.profile)) if self._keys and view.profile else self._keys
        )
        bar = status_bar(caption, disc, keys, legend, width, unit)
        _, bar_top = self._bar_place.choose(bar, [(0, height - bar.height), (0, 0)], grid)
        top, bottom = (0, bar_top) if bar_top else (bar.height, height)

        if view.board:
            small_unit = min(unit, width / 640 + 0.1)
            small = inset(view.board, view.colours, view.landing, view.winning_line, small_unit)
            gap = 6 * small_unit
            xs, ys = (width - small.width - gap, gap), (bottom - small.height - gap, top + gap)
            corners = [(x, y) for y in ys for x in xs]
            small.paste(image, *self._inset_place.choose(small, corners, grid))
        bar.paste(image, 0, bar_top)
        return top

    def _mark(self, image: Image, grid: Grid, view: View, unit: float, top: float) -> None:
        if view.doubt and view.reading:
            marks.doubtful_cells(image, grid, view.reading.doubtful)
        if view.winning_line:
            marks.winning_line(image, grid, view.winning_line)
        if view.advice and view.landing and (mover := view.advice.position.to_move):
            marks.next_disc(image, grid, view.landing, view.colours.of(mover).bgr)
            verdicts.draw(image, grid, view.advice, unit, top)

    def _steady(self, grid: Grid | None) -> Grid | None:
        held = self._grid
        if grid and (
            held is None or np.abs(grid.corners - held.corners).max() > _JITTER * held.pitch
        ):
            self._grid = grid
        return self._grid if grid else None


def _unit(width: int, height: int) -> float:
    """Sizes here are pixels of a 640x480 picture, times this. Small pictures get a larger share."""
    unit = min(width / 560, height / 480)
    return max(unit, _LEAST_UNIT) if unit < 1 else float(unit**0.9)
