"""Above the board: a badge for each column's verdict, and an arrow over the one to play."""

from functools import lru_cache

import numpy as np

from fourseer.app.overlay import shapes
from fourseer.app.overlay.canvas import Canvas
from fourseer.app.overlay.columns import beyond, mark_size
from fourseer.app.overlay.sprites import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ROSE,
    WHITE,
    Sketch,
    Sprite,
    detail_for,
    label,
)
from fourseer.core.frame import Image
from fourseer.mcts.advice import Outcome, Verdict
from fourseer.session.view import View
from fourseer.vision.geometry import Array

# A tick, an equals sign and a cross, as strokes in a unit square.
_SYMBOLS = {
    Outcome.WIN: (GREEN, [[(0.26, 0.53), (0.43, 0.70), (0.74, 0.32)]]),
    Outcome.DRAW: (GREY, [[(0.29, 0.39), (0.71, 0.39)], [(0.29, 0.61), (0.71, 0.61)]]),
    Outcome.LOSS: (ROSE, [[(0.32, 0.32), (0.68, 0.68)], [(0.68, 0.32), (0.32, 0.68)]]),
}
# An estimate has no colour and no tick, so that it never passes for a win: up, level or down.
_LEANINGS = {
    Outcome.WIN: [[(0.5, 0.74), (0.5, 0.28)], [(0.31, 0.46), (0.5, 0.27), (0.69, 0.46)]],
    Outcome.DRAW: [[(0.25, 0.56), (0.39, 0.42), (0.61, 0.58), (0.75, 0.44)]],
    Outcome.LOSS: [[(0.5, 0.26), (0.5, 0.72)], [(0.31, 0.54), (0.5, 0.73), (0.69, 0.54)]],
}
# In badge sizes from the badge's centre, which lies in the arrow's shaft.
_HALF_ARROW = [(0.66, -0.72), (0.66, 0.42), (1.2, 0.42), (0.0, 1.55)]
_LEAST_WITH_WORDS = 14  # pixels of a badge
_ARROW = np.array([*_HALF_ARROW, *((-x, y) for x, y in reversed(_HALF_ARROW[:-1]))])


def draw(canvas: Canvas, view: View) -> None:
    """Under a proved win or loss stands the number of moves that the winner needs."""
    if not ((advice := view.advice) and view.landing):
        return
    image, grid, unit = canvas
    size = mark_size(grid, unit)
    centres, downs = beyond(grid, True, size * 1.55)
    if advice.column is not None:
        _arrow(image, centres[advice.column], downs[advice.column], size, advice.final)
    for column, verdict in enumerate(advice.verdicts):
        if verdict and verdict.outcome in _SYMBOLS:
            x, y = centres[column]
            _badge(verdict, size).paste(image, x - size / 2, y - size / 2)
        if (moves := advice.moves_to_win(column)) and size >= _LEAST_WITH_WORDS:
            words = label(f"in {moves}", round(min(size * 0.52, grid.pitch * 0.3)), 10 * size)
            x, y = centres[column] + downs[column] * (size + words.height) / 2
            words.paste(image, x - words.width / 2, y - words.height / 2)


def sketch_badge(sketch: Sketch, left: float, top: float, size: float, verdict: Verdict) -> None:
    """A coloured square if the verdict is proved, and a grey ring if it is an estimate."""

    def square(inset: float) -> tuple[float, float, float, float]:
        return left + inset, top + inset, left + size - inset, top + size - inset

    if verdict.proved:
        (colour, strokes), ink, width = _SYMBOLS[verdict.outcome], INK, 0.13
        sketch.box(square(0), size * 0.26, INK)
        sketch.box(square(size * 0.05), size * 0.22, colour)
    else:
        strokes, ink, width = _LEANINGS[verdict.outcome], GREY, 0.09
        for share, colour in ((0.5, INK), (0.46, GREY), (0.41, INK)):
            sketch.dot(left + size / 2, top + size / 2, size * share, colour)
    for stroke in strokes:
        sketch.stroke([(left + x * size, top + y * size) for x, y in stroke], size * width, ink)


@lru_cache(maxsize=64)
def _badge(verdict: Verdict, size: int) -> Sprite:
    sketch = Sketch(size, size, detail_for(size) + 1)
    sketch_badge(sketch, 0, 0, size, verdict)
    return sketch.finish()


def _arrow(image: Image, centre: Array, down: Array, size: int, final: bool) -> None:
    outline = centre + size * _ARROW @ np.array([(down[1], -down[0]), down])
    shapes.stroke(image, outline, WHITE, size * 0.17)
    if final:
        shapes.fill(image, outline, BLUE)
    else:
        shapes.stroke(image, outline, BLUE, size * 0.09)
