"""Colours, and smooth text and shapes, drawn once with Pillow and then pasted cheaply.

OpenCV's own text differs in size and looks between its versions.
"""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from fourseer.core.frame import Image

Bgr: TypeAlias = tuple[int, int, int]
Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom

WHITE: Bgr = (255, 255, 255)
INK: Bgr = (34, 24, 18)
BLUE: Bgr = (255, 140, 20)  # advice, and nothing else
AMBER: Bgr = (60, 190, 255)
GREY: Bgr = (205, 195, 188)
SLATE: Bgr = (96, 78, 66)
GREEN: Bgr = (130, 215, 70)
ROSE: Bgr = (135, 120, 255)


@dataclass(frozen=True, eq=False)
class Sprite:
    colour: Image  # already multiplied by its opacity
    transparency: Image

    @property
    def width(self) -> int:
        return int(self.colour.shape[1])

    @property
    def height(self) -> int:
        return int(self.colour.shape[0])

    def paste(self, image: Image, left: float, top: float) -> None:
        """Blend into `image`, leaving out whatever falls beyond its edges."""
        x, y, colour, transparency = round(left), round(top), self.colour, self.transparency
        height, width, _ = colour.shape
        under = image[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        if under.shape != colour.shape:
            x, y = max(-x, 0), max(-y, 0)
            part = np.s_[y : y + under.shape[0], x : x + under.shape[1]]
            colour, transparency = colour[part], transparency[part]
        if under.size:
            cv2.multiply(under, transparency, under, 1 / 255)
            cv2.add(under, colour, under)


class Sketch:
    """A transparent sheet, measured in the sprite's pixels. Each shape replaces what it covers."""

    def __init__(self, width: float, height: float, detail: int) -> None:
        """Pillow's shapes have hard edges, so we draw `detail` times too large and shrink."""
        self._detail = detail
        size = (max(round(width), 1) * detail, max(round(height), 1) * detail)
        self._sheet = PIL.Image.new("RGBA", size)  # its "RGB" holds our BGR
        self._pen = PIL.ImageDraw.Draw(self._sheet)

    def box(self, box: Box, radius: float, colour: Bgr, opacity: float = 1.0) -> None:
        left, top, right, bottom = (round(value * self._detail) for value in box)
        corners = (left, top, max(right - 1, left), max(bottom - 1, top))
        fill = (*colour, round(255 * opacity))
        self._pen.rounded_rectangle(corners, int(radius * self._detail), fill)

    def dot(self, x: float, y: float, radius: float, colour: Bgr) -> None:
        x, y, radius = x * self._detail, y * self._detail, radius * self._detail
        self._pen.ellipse((x - radius, y - radius, x + radius, y + radius), (*colour, 255))

    def stroke(self, points: list[tuple[float, float]], width: float, colour: Bgr) -> None:
        scaled = [(x * self._detail, y * self._detail) for x, y in points]
        self._pen.line(scaled, (*colour, 255), max(round(width * self._detail), 1))
        for x, y in points:
            self.dot(x, y, width / 2, colour)

    def text(
        self, x: float, y: float, text: str, size: float, colour: Bgr = WHITE, bold: bool = False
    ) -> None:
        """Write one line that starts at `x` and is centred on `y`."""
        size *= self._detail
        self._pen.text(
            (x * self._detail, y * self._detail),
            _plain(text),
            (*colour, 255),
            _font(round(size)),
            anchor="lm",
            stroke_width=round(size / 45) if bold else 0,
        )

    def finish(self) -> Sprite:
        sheet = np.asarray(self._sheet.convert("RGBa").reduce(self._detail))
        return Sprite(sheet[..., :3].copy(), np.repeat(255 - sheet[..., 3:], 3, axis=2))


def detail_for(size: float) -> int:
    """Enough oversampling for features of `size` pixels to look smooth."""
    return 3 if size < 20 else 2 if size < 50 else 1


def text_width(text: str, size: float) -> float:
    detail = detail_for(size)  # letters are fitted to whole pixels, so measure as we draw
    return float(_font(round(size * detail)).getlength(_plain(text))) / detail


def wrap(text: str, size: float, width: float, most: int) -> list[str]:
    """At most `most` lines of at most `width` pixels; what does not fit becomes "..."."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and (len(lines) == most or text_width(f"{lines[-1]} {word}", size) <= width):
            lines[-1] += f" {word}"
        elif word:
            lines.append(word)
    return [_shortened(line, size, width) for line in lines]


@lru_cache(maxsize=128)
def label(text: str, size: int, widest: int, colour: Bgr = WHITE) -> Sprite:
    """Text on a dark rounded patch."""
    margin, leading = size * 0.45, size * 1.25
    lines = wrap(text, size, widest - 2 * margin, most=3)
    width = max((text_width(line, size) for line in lines), default=0) + 2 * margin
    height = leading * len(lines) + size * 0.3
    sketch = Sketch(width, height, detail_for(size))
    sketch.box((0, 0, width, height), size * 0.45, INK, 0.85)
    for place, line in enumerate(lines):
        sketch.text(margin, size * 0.15 + leading * (place + 0.5), line, size, colour)
    return sketch.finish()


def _shortened(line: str, size: float, width: float) -> str:
    full = text_width(line, size)
    if full <= width:
        return line
    line = line[: max(int(len(line) * width / full), 0)]
    while line and text_width(f"{line}...", size) > width:
        line = line[:-1]
    return f"{line}..."


@lru_cache(maxsize=32)
def _font(size: int) -> Any:
    return PIL.ImageFont.load_default(max(size, 1))


def _plain(text: str) -> str:
    """Pillow's built-in font has few accented letters."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
