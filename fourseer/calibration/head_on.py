"""A board seen head on: flattened for the network, and large for a person."""

from dataclasses import dataclass

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.game.board import Board, Cell
from fourseer.hardware.images import shrunk
from fourseer.vision.discs.flat import BORDER, CELL, Flat, cells_of, flatten
from fourseer.vision.geometry import Floats, Grid, HoleMask
from fourseer.vision.grid.sampling import Pyramid
from fourseer.vision.reading import RED_AND_YELLOW, Colours, Reading

SIDE = 64  # pixels to a hole
_SCENE_SIDE = 400  # pixels
_CHANGED = 14  # levels of 255, which noise keeps within


@dataclass(frozen=True, eq=False)
class HeadOn:
    """`flat` is for the network. `sharp` is larger, for people, and profiles do not keep it."""

    flat: Flat
    sharp: Image | None = None

    @classmethod
    def of(cls, image: Image, grid: Grid) -> "HeadOn":
        pyramid = Pyramid(image)
        return cls(flatten(image, grid, pyramid), pyramid.flatten(grid, SIDE, 0))

    @property
    def picture(self) -> Image:
        """SIDE pixels to a hole, with no border."""
        if self.sharp is not None:
            return self.sharp
        inner, scale = self.flat[BORDER:-BORDER, BORDER:-BORDER], SIDE / CELL
        return cv2.resize(inner, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


@dataclass(frozen=True, eq=False)
class Tile:
    """One picture of a contact sheet: a `board` head on, or with none the whole scene."""

    picture: Image
    caption: str
    board: Board | None = None
    colours: Colours = RED_AND_YELLOW
    ringed: tuple[Cell, ...] = ()  # the holes to draw attention to

    @classmethod
    def of(
        cls, image: Image, reading: Reading | None, caption: str, ringed: tuple[Cell, ...] = ()
    ) -> "Tile":
        if not (reading and reading.grid):
            return cls(shrunk(image, _SCENE_SIDE), caption)
        picture = Pyramid(image).flatten(reading.grid, SIDE, 0)
        return cls(picture, caption, reading.board, reading.colours, ringed)


def changed_holes(one: Flat, other: Flat) -> HoleMask:
    """Rows by columns: whether a hole looks different in the two."""
    gaps = cv2.absdiff(one, other).astype(np.float32)
    middles: Floats = cells_of(gaps, 4)[:, :, 1:3, 1:3].mean(axis=(2, 3)).max(axis=-1)
    return middles > _CHANGED
