"""What the reader sees in each hole, before gravity and the tracker have their say."""

import numpy as np

from fourseer.app.overlay import shapes
from fourseer.app.overlay.canvas import Canvas
from fourseer.app.overlay.sprites import AMBER, GREY, WHITE, label
from fourseer.game.board import Cell, Player
from fourseer.session.view import View
from fourseer.vision.geometry import Grid
from fourseer.vision.reading import Reading, sides_of

_CLEAR_ODDS = 3.0


def draw(canvas: Canvas, view: View) -> None:
    """Each hole gets a ring in its likelier content's colour, and the chance of a disc."""
    (image, grid, unit), reading = canvas, view.reading
    if not (reading and (evidence := reading.evidence) and reading.board):
        return
    x_side = 1 if (sides_of(reading.board) * evidence.side_odds).sum() >= 0 else -1
    size = max(round(min(0.24 * grid.pitch, 22 * unit)), 7)
    tens = np.round(10 / (1 + np.exp(-evidence.disc_odds.clip(-20, 20)))).astype(int)
    centres = grid.centres
    for row, column in np.ndindex(tens.shape):
        odds, hidden = evidence.disc_odds[row, column], evidence.hidden_odds[row, column] > 0
        player = Player.X if x_side * evidence.side_odds[row, column] > 0 else Player.O
        outline = shapes.hole_outline(grid, Cell(row, column), 1.0)
        if odds > 0 and not hidden:
            shapes.stroke(image, outline, WHITE, 0.11 * grid.pitch)
            shapes.stroke(image, outline, reading.colours.of(player).bgr, 0.06 * grid.pitch)
        else:
            shapes.stroke(image, outline, GREY, 0.025 * grid.pitch)
        words = "?" if hidden else f"{10 * tens[row, column]}"
        tag = label(words, size, 10 * size, AMBER if hidden or abs(odds) < _CLEAR_ODDS else WHITE)
        tag.paste(image, *(centres[row, column] - (tag.width / 2, tag.height / 2)))


def summary(reading: Reading, grid: Grid) -> str:
    return (
        f"Reading {reading.status}, confidence {reading.confidence:.0%}, grid fit {grid.fit:.0%}. "
        "Numbers: % chance of a disc. ?: hidden."
    )
