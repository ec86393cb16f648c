"""A drawn board in place of the camera's picture, for a position that is not on the real one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from fourseer.app.overlay import shapes
from fourseer.app.overlay.sprites import INK, Bgr
from fourseer.coach.drawing import paints_of
from fourseer.core.frame import Image
from fourseer.game.board import Board, Names, Player
from fourseer.session.view import View
from fourseer.vision.geometry import Grid, Lens
from fourseer.vision.reading import Colours, DiscColour, Reading, Status

_FRAME: Bgr = (122, 64, 39)
_HOLE: Bgr = (70, 36, 22)


def diagram_of(view: View, board: Board) -> View:
    height, width = view.image.shape[:2]
    names = view.remark and view.remark.names
    colours = _painted(names) if names and names != view.colours.names else view.colours
    image, grid = _picture(board, colours, width, height, view.far_seat)
    reading = Reading(Status.OK, board=board, colours=colours, grid=grid)
    return replace(
        view, image=image, reading=reading, settled=None, advice=None, doubt=None, fault=None
    )


def _painted(names: Names) -> Colours:
    """A saved game has only the names of its colours."""
    discs = []
    for player, paint in zip(Player, paints_of(names), strict=True):
        red, green, blue = bytes.fromhex(paint.removeprefix("#"))
        discs.append(DiscColour(names[player], (blue, green, red)))
    return Colours(*discs)


@lru_cache(maxsize=1)
def _picture(
    board: Board, colours: Colours, width: int, height: int, far_seat: bool
) -> tuple[Image, Grid]:
    """As it looks from the player's seat."""
    columns, rows = board.rules.columns, board.rules.rows
    pitch = min(0.7 * width / columns, 0.64 * height / rows)
    step = -pitch if far_seat else pitch
    left, top = (width - step * (columns - 1)) / 2, 0.03 * height + 0.6 * pitch
    homography = np.array([(step, 0, left), (0, pitch, top), (0, 0, 1)])
    grid = Grid(columns, rows, homography, Lens(width, height))
    image = np.full((height, width, 3), INK, np.uint8)
    right, bottom = columns - 0.45, rows - 0.45
    outline = grid.project([(-0.55, -0.55), (right, -0.55), (right, bottom), (-0.55, bottom)])
    shapes.fill(image, outline, _FRAME)
    for cell in board.cells():
        disc = board[cell]
        shapes.fill(
            image, shapes.hole_outline(grid, cell, 1), colours.of(disc).bgr if disc else _HOLE
        )
    return image, grid
