"""A contact sheet of boards, each with what was read on it."""

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.game.board import Cell
from fourseer.hardware.sprites import INK, label
from fourseer.vision.grid.sampling import Pyramid
from fourseer.vision.reading import Reading

MOST_TILES = 64
_WIDTH, _HEIGHT, _CAPTION = 320, 272, 44
_ALARM = (255, 0, 255)


def tile(image: Image, reading: Reading | None, caption: str, ringed: tuple[Cell, ...]) -> Image:
    """The board head on, with the letter of each disc and a ring round the `ringed` cells."""
    if reading and reading.grid and reading.board:
        side = 40
        picture = Pyramid(image).flatten(reading.grid, side, side // 4).copy()
        for cell in reading.board.cells():
            centre = ((np.array(cell[::-1]) + 0.75) * side).astype(int).tolist()
            if player := reading.board[cell]:
                badge = label(str(player), 11, side)  # beside the disc, which must stay in view
                badge.paste(picture, centre[0] + 0.2 * side, centre[1] + 0.2 * side)
            if cell in ringed:
                cv2.circle(picture, centre, side // 2 - 1, _ALARM, 2, cv2.LINE_AA)
    else:
        picture = image
    scale = min((_WIDTH - 4) / picture.shape[1], _HEIGHT / picture.shape[0])
    size = [max(int(length * scale), 1) for length in picture.shape[1::-1]]
    result = np.full((_HEIGHT + _CAPTION, _WIDTH, 3), INK, np.uint8)
    result[: size[1], : size[0]] = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    label(caption, 14, _WIDTH).paste(result, 0, _HEIGHT)
    return result


def sheet_of(tiles: list[Image]) -> Image:
    across = min(int(np.ceil(np.sqrt(1.3 * len(tiles)))), len(tiles))
    tiles = tiles + [np.full_like(tiles[0], INK)] * (-len(tiles) % across)
    return np.vstack([np.hstack(tiles[at : at + across]) for at in range(0, len(tiles), across)])
