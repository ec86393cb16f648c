"""Draws a View over its picture. The elements mark the board, and the panels keep clear of it."""

import cv2
import numpy as np

from fourseer.app.overlay import columns, diagnostic, marks, verdicts
from fourseer.app.overlay.bar import Keys, status_bar
from fourseer.app.overlay.canvas import Canvas, Element
from fourseer.app.overlay.diagram import diagram_of
from fourseer.app.overlay.inset import inset
from fourseer.app.overlay.placing import Layout, Panels, arrange
from fourseer.app.overlay.sprites import Sprite, label
from fourseer.core.frame import Image
from fourseer.session.captions import caption_of
from fourseer.session.view import View
from fourseer.vision.geometry import Grid

# From the bottom up.
_ELEMENTS: tuple[Element, ...] = (
    marks.draw_doubts,
    marks.draw_winning_line,
    verdicts.draw,
    marks.draw_next_disc,
    marks.draw_pointers,
    columns.draw,
)
_DIAGNOSTIC_ELEMENTS: tuple[Element, ...] = (diagnostic.draw, columns.draw)
_JITTER = 0.04  # cells
_LEAST_UNIT = 0.72  # below this, the text cannot be read


class Overlay:
    """Remembers where it drew, so that a still scene gets a still overlay.

    Without `panels` it only marks the board, for a page that has its own status and inset.
    """

    def __init__(self, keys: Keys = (), panels: bool = True) -> None:
        self._keys, self._panels = keys, panels
        self._grid: Grid | None = None
        self._layout = Layout()
        self._arranged_for: tuple[object, ...] = ()
        # Room that was needed once stays free, so that the picture does not move with each move.
        self._bar_room: dict[tuple[int, ...], int] = {}
        self._had_advice = False

    def draw(self, view: View, notice: str = "", diagnose: bool = False) -> Image:
        """A new picture of the same size."""
        if view.diagram:
            view, diagnose = diagram_of(view, view.diagram), False
        height, width = view.image.shape[:2]
        unit = _unit(width, height)
        grid = self._steady(view.reading.grid) if view.reading and not view.fault else None
        texts = [notice] if notice else []
        if grid and view.reading and diagnose:
            texts.append(diagnostic.summary(view.reading, grid))
        strips = [self._bar(view, width, unit)] if self._panels else []
        strips += [label(text, round(13 * unit), width - round(12 * unit)) for text in texts]
        panels = self._arrange(view, grid, strips, unit)
        image = self._layout.zoom.picture(view.image)
        if view.fault:
            image = cv2.convertScaleAbs(image, alpha=0.35)
        if grid:
            canvas = Canvas(image, self._layout.zoom.grid(grid), unit)
            for element in _DIAGNOSTIC_ELEMENTS if diagnose else _ELEMENTS:
                element(canvas, view)
        if small := self._inset(view, width, unit, self._layout.inset_scale):
            small.paste(image, *self._layout.inset(panels)[:2])
        used = 0
        for strip in strips:
            top = used if self._layout.bar_on_top else height - used - strip.height
            strip.paste(image, (width - strip.width) / 2, top)
            used += strip.height
        return image

    def source_of(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the last drawing lies in the view's own picture."""
        x, y = self._layout.zoom.source_of((x, y))
        return x, y

    def _bar(self, view: View, width: int, unit: float) -> Sprite:
        caption = caption_of(view)
        disc = view.colours.of(caption.player).bgr if caption.player else None
        legend = view.advice is not None and any(view.advice.scores + view.advice.visits)
        legend &= unit > _LEAST_UNIT
        profile = (("Profile:", view.profile),) if self._keys and view.profile else ()
        return status_bar(caption, disc, (*self._keys, *profile), legend, width, unit)

    def _inset(self, view: View, width: int, unit: float, scale: float = 1.0) -> Sprite | None:
        if not (self._panels and view.board) or view.diagram:
            return None
        unit = min(unit, width / 640 + 0.1) * scale
        return inset(view.board, view.colours, view.landing, view.winning_line, view.doubtful, unit)

    def _arrange(self, view: View, grid: Grid | None, strips: list[Sprite], unit: float) -> Panels:
        height, width = view.image.shape[:2]
        if (width, height) not in self._bar_room:
            self._bar_room, self._layout = {(width, height): 0}, Layout()
        bar = sum(strip.height for strip in strips)
        if self._panels and grid and not view.diagram:
            room = self._bar_room[width, height] = max(
                self._bar_room[width, height], strips[0].height
            )
            bar += room - strips[0].height
        small = self._inset(view, width, unit)
        panels = Panels((width, height), bar, (small.width, small.height) if small else (0, 0))
        self._had_advice |= view.advice is not None
        if grid and self._arranged_for != (grid, panels, self._had_advice):
            self._arranged_for = (grid, panels, self._had_advice)
            boxes = columns.boxes_to_keep_clear(grid, unit, self._had_advice, (width, height))
            self._layout = arrange(boxes, panels, self._layout)
        return panels

    def _steady(self, grid: Grid | None) -> Grid | None:
        held = self._grid
        if (
            grid
            and grid is not held
            and (held is None or np.abs(grid.corners - held.corners).max() > _JITTER * held.pitch)
        ):
            self._grid = grid
        return self._grid if grid else None


def _unit(width: int, height: int) -> float:
    """Sizes here are pixels of a 640x480 picture, times this. Small pictures get a larger share."""
    unit = min(width / 560, height / 480)
    return max(unit, _LEAST_UNIT) if unit < 1 else float(unit**0.9)
