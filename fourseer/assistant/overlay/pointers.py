"""What the coach points at: threats, a line of play, discs to put in or take out, columns."""

import numpy as np

from fourseer.assistant.overlay import marks
from fourseer.assistant.overlay.columns import numeral
from fourseer.assistant.overlay.palette import BLUE
from fourseer.coach.remarks import Marks
from fourseer.core.frame import Image
from fourseer.game.board import Cell, Player
from fourseer.hardware.sprites import INK, WHITE, Bgr
from fourseer.vision.geometry import Grid
from fourseer.vision.reading import Colours

_DIAMOND = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]) * 0.19  # cells
_CROSS = np.array([[(-1, -1), (1, 1)], [(1, -1), (-1, 1)]]) * 0.24


def draw(image: Image, grid: Grid, shown: Marks, colours: Colours) -> None:
    if shown.columns:
        _frame_columns(image, grid, shown.columns)
    for player, cell in shown.drop:
        if len(shown.drop) == 1:
            marks.next_disc(image, grid, cell, colours.of(player).bgr)
        else:  # smaller than a disc, so that one which is in already looks different
            marks.fill(image, marks.hole_outline(grid, cell, 0.62), WHITE)
            marks.fill(image, marks.hole_outline(grid, cell, 0.5), colours.of(player).bgr)
    for cell in shown.better:
        marks.dashed_ring(image, grid, cell, WHITE, BLUE)
    if shown.played:
        marks.stroke(image, marks.hole_outline(grid, shown.played, 1.05), WHITE, 0.08 * grid.pitch)
    holes = [cell for _, cell in shown.threats]
    for player, cell in shown.threats:
        aside = (holes.count(cell) - 1) * (-0.16 if player is Player.X else 0.16)
        outline = grid.project(_DIAMOND + np.array((cell.column + aside, cell.row)))
        marks.stroke(image, outline, INK, 0.11 * grid.pitch)
        marks.stroke(image, outline, WHITE, 0.06 * grid.pitch)
        marks.fill(image, outline, colours.of(player).bgr)
    for number, (player, cell) in enumerate(shown.line, 1):
        _numbered_disc(image, grid, cell, number, colours.of(player).bgr)
    for cell in shown.remove:
        for colour, width in ((INK, 0.15), (WHITE, 0.08)):
            for bar in _CROSS:
                ends = grid.project(bar + np.array((cell.column, cell.row)))
                marks.stroke(image, ends, colour, width * grid.pitch, closed=False)


def _numbered_disc(image: Image, grid: Grid, cell: Cell, number: int, colour: Bgr) -> None:
    marks.fill(image, marks.hole_outline(grid, cell, 0.98), WHITE)
    marks.fill(image, marks.hole_outline(grid, cell, 0.9), colour)
    size = min(max(round(0.5 * grid.pitch), 6), 200)
    x, y = np.nan_to_num(grid.project((cell.column, cell.row)))
    numeral(number, size, INK, WHITE).paste(image, x - size / 2, y - size / 2)


def _frame_columns(image: Image, grid: Grid, columns: tuple[int, ...]) -> None:
    left, right, bottom = min(columns) - 0.5, max(columns) + 0.5, grid.rows - 0.5
    outline = grid.project([(left, -0.5), (right, -0.5), (right, bottom), (left, bottom)])
    for colour, width in ((WHITE, 0.11), (BLUE, 0.06)):
        marks.stroke(image, outline, colour, width * grid.pitch)
