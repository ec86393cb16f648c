"""The elements that mark holes: doubts, the winning line, the advice, and what the coach shows."""

import numpy as np

from fourseer.app.overlay import shapes
from fourseer.app.overlay.canvas import Canvas
from fourseer.app.overlay.columns import numeral
from fourseer.app.overlay.sprites import AMBER, BLUE, INK, WHITE, Bgr
from fourseer.core.frame import Image
from fourseer.game.board import Cell, Player
from fourseer.session.view import View
from fourseer.vision.geometry import Grid

_DIAMOND = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]) * 0.19  # cells
_CROSS = np.array([[(-1, -1), (1, 1)], [(1, -1), (-1, 1)]]) * 0.24


def draw_doubts(canvas: Canvas, view: View) -> None:
    for cell in view.doubtful:
        shapes.dashed_ring(canvas.image, canvas.grid, cell, INK, AMBER)


def draw_winning_line(canvas: Canvas, view: View) -> None:
    if not (line := view.winning_line):
        return
    image, grid, _ = canvas
    ends = grid.project([(cell.column, cell.row) for cell in line])
    outlines = [shapes.hole_outline(grid, cell, 1.05) for cell in line]
    for colour, width in ((INK, 0.13), (WHITE, 0.08)):
        shapes.stroke(image, ends, colour, width * grid.pitch, closed=False)
        for outline in outlines:
            shapes.stroke(image, outline, colour, width * grid.pitch)


def draw_next_disc(canvas: Canvas, view: View) -> None:
    advice, cell = view.advice, view.landing
    if advice and cell and advice.position.to_move and not view.marks.line:
        colour = view.colours.of(advice.position.to_move).bgr
        shapes.next_disc(canvas.image, canvas.grid, cell, colour, advice.final)


def draw_pointers(canvas: Canvas, view: View) -> None:
    """Columns to look at, discs to put in or take out, threats, and a line of play."""
    (image, grid, _), shown, colours = canvas, view.marks, view.colours
    if shown.columns:
        _frame_columns(image, grid, shown.columns)
    for player, cell in shown.drop:
        if len(shown.drop) == 1:
            shapes.next_disc(image, grid, cell, colours.of(player).bgr)
        else:  # smaller than a disc, so that one which is in already looks different
            shapes.fill(image, shapes.hole_outline(grid, cell, 0.62), WHITE)
            shapes.fill(image, shapes.hole_outline(grid, cell, 0.5), colours.of(player).bgr)
    for cell in shown.better:
        shapes.dashed_ring(image, grid, cell, WHITE, BLUE)
    if shown.played:
        shapes.stroke(
            image, shapes.hole_outline(grid, shown.played, 1.05), WHITE, 0.08 * grid.pitch
        )
    threats = [threat for threat in shown.threats if threat.cell != view.landing]
    holes = [cell for _, cell in threats]
    for player, cell in threats:
        aside = (holes.count(cell) - 1) * (-0.16 if player is Player.X else 0.16)
        outline = grid.project(_DIAMOND + np.array((cell.column + aside, cell.row)))
        shapes.stroke(image, outline, INK, 0.11 * grid.pitch)
        shapes.stroke(image, outline, WHITE, 0.06 * grid.pitch)
        shapes.fill(image, outline, colours.of(player).bgr)
    for number, (player, cell) in enumerate(shown.line, 1):
        _numbered_disc(image, grid, cell, number, colours.of(player).bgr)
    for cell in shown.remove:
        for colour, width in ((INK, 0.15), (WHITE, 0.08)):
            for bar in _CROSS:
                ends = grid.project(bar + np.array((cell.column, cell.row)))
                shapes.stroke(image, ends, colour, width * grid.pitch, closed=False)


def _numbered_disc(image: Image, grid: Grid, cell: Cell, number: int, colour: Bgr) -> None:
    shapes.fill(image, shapes.hole_outline(grid, cell, 0.98), WHITE)
    shapes.fill(image, shapes.hole_outline(grid, cell, 0.9), colour)
    size = min(max(round(0.5 * grid.pitch), 6), 200)
    x, y = np.nan_to_num(grid.project((cell.column, cell.row)))
    numeral(number, size, INK, WHITE).paste(image, x - size / 2, y - size / 2)


def _frame_columns(image: Image, grid: Grid, columns: tuple[int, ...]) -> None:
    left, right, bottom = min(columns) - 0.5, max(columns) + 0.5, grid.rows - 0.5
    outline = grid.project([(left, -0.5), (right, -0.5), (right, bottom), (left, bottom)])
    for colour, width in ((WHITE, 0.11), (BLUE, 0.06)):
        shapes.stroke(image, outline, colour, width * grid.pitch)
