"""The small picture of the board as read."""

from functools import lru_cache

from fourseer.app.overlay.sprites import (
    BLUE,
    GREY,
    INK,
    SLATE,
    WHITE,
    Sketch,
    Sprite,
    detail_for,
)
from fourseer.game.board import Board, Cell, Line
from fourseer.vision.reading import Colours


@lru_cache(maxsize=4)
def inset(
    board: Board,
    colours: Colours,
    landing: Cell | None,
    line: Line | None,
    doubtful: tuple[Cell, ...],
    unit: float,
) -> Sprite:
    rules = board.rules
    pitch = unit * min(11, 84 / max(rules.columns, rules.rows))
    width, height = pitch * (rules.columns + 0.7), pitch * (rules.rows + 0.7)
    sketch = Sketch(width, height, detail_for(pitch))
    sketch.box((0, 0, width, height), pitch * 0.6, INK, 0.88)

    def centre(cell: Cell) -> tuple[float, float]:
        return pitch * (cell.column + 0.85), pitch * (cell.row + 0.85)

    for cell in board.cells():
        if cell in doubtful:
            sketch.dot(*centre(cell), pitch * 0.56, WHITE)
            sketch.dot(*centre(cell), pitch * 0.44, INK)
        if disc := board[cell]:
            paint = colours.of(disc).bgr
            # A dark disc needs a rim to show against the panel.
            sketch.dot(*centre(cell), pitch * 0.43, GREY if max(paint) < 110 else paint)
            sketch.dot(*centre(cell), pitch * 0.34, paint)
        elif cell == landing:
            sketch.dot(*centre(cell), pitch * 0.46, BLUE)
            sketch.dot(*centre(cell), pitch * 0.22, INK)
        else:
            sketch.dot(*centre(cell), pitch * 0.2, SLATE)
    if line:
        for colour, share in ((INK, 0.3), (WHITE, 0.16)):
            sketch.stroke([centre(line[0]), centre(line[-1])], pitch * share, colour)
    return sketch.finish()
