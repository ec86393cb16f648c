"""Boards with what was read marked on them, and a contact sheet of those."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import cv2
import numpy as np

from fourseer.app.overlay.sprites import INK, WHITE, Bgr, Sketch, Sprite, label, text_width
from fourseer.calibration.head_on import Tile
from fourseer.core.frame import LUMA, Image
from fourseer.game.board import Board, Cell
from fourseer.vision.reading import Colours

_WIDTH, _HEIGHT, _CAPTION, _GAP = 392, 336, 50, 8
_ALARM = (255, 0, 255)


def marked(
    picture: Image, board: Board, colours: Colours, ringed: Collection[Cell], side: int
) -> Image:
    """A head-on `picture` at `side` pixels to a hole. The marks leave each hole's middle clear."""
    size = board.rules.columns * side, board.rules.rows * side
    how = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_CUBIC
    result = cv2.resize(picture, size, interpolation=how)
    for cell in board.cells():
        left, top = cell.column * side, cell.row * side
        if cell in ringed:
            _alarm(side).paste(result, left, top)
        if player := board[cell]:
            _mark(str(player), colours.of(player).bgr, side).paste(result, left, top)
    return result


def tile_picture(tile: Tile) -> Image:
    """The board head on and marked, or else the whole picture, above its caption."""
    if board := tile.board:
        side = min(_WIDTH // board.rules.columns, _HEIGHT // board.rules.rows)
        picture = marked(tile.picture, board, tile.colours, tile.ringed, side)
    else:
        height, width = tile.picture.shape[:2]
        scale = min(_WIDTH / width, _HEIGHT / height)
        size = max(int(width * scale), 1), max(int(height * scale), 1)
        picture = cv2.resize(tile.picture, size, interpolation=cv2.INTER_AREA)
    result = np.full((_HEIGHT + _CAPTION + _GAP, _WIDTH + 2 * _GAP, 3), INK, np.uint8)
    result[_GAP : _GAP + picture.shape[0], _GAP : _GAP + picture.shape[1]] = picture
    label(tile.caption, 18, _WIDTH).paste(result, 0, _HEIGHT + _GAP)
    return result


def sheet_of(tiles: Sequence[Tile]) -> Image:
    """The tiles in two or three columns, so that a phone shows the marks without zooming."""
    across = min(len(tiles), 2 if len(tiles) <= 24 else 3)
    drawn = [tile_picture(tile) for tile in tiles]
    drawn += [np.full_like(drawn[0], INK)] * (-len(drawn) % across)
    return np.vstack([np.hstack(drawn[at : at + across]) for at in range(0, len(drawn), across)])


@lru_cache(maxsize=16)
def _mark(letter: str, colour: Bgr, side: int) -> Sprite:
    """A ring and a letter in the disc's colour, edged so that they show on any frame."""
    sketch, contrast = Sketch(side, side, 3), INK if LUMA @ colour > 140 else WHITE
    turns = np.linspace(0, 2 * np.pi, 49)
    ring = [(side * (0.5 + 0.41 * np.cos(t)), side * (0.5 + 0.41 * np.sin(t))) for t in turns]
    sketch.stroke(ring, 0.15 * side, contrast)
    sketch.stroke(ring, 0.085 * side, colour)
    at, size = 0.78 * side, 0.3 * side
    sketch.dot(at, at, 0.215 * side, contrast)
    sketch.dot(at, at, 0.185 * side, colour)
    sketch.text(at - text_width(letter, size) / 2, at, letter, size, contrast, bold=True)
    return sketch.finish()


@lru_cache(maxsize=4)
def _alarm(side: int) -> Sprite:
    """The pink square round a doubtful or wrong hole."""
    sketch, edge = Sketch(side, side, 3), 0.09 * side
    sketch.box((0, 0, side, side), 0.12 * side, _ALARM)
    sketch.box((edge, edge, side - edge, side - edge), 0.4 * side, _ALARM, opacity=0)
    return sketch.finish()
