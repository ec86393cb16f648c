"""The columns' numbers, under the board, and the room that the marks round the board take."""

from functools import lru_cache

import numpy as np

from fourseer.app.overlay.canvas import Canvas
from fourseer.app.overlay.sprites import (
    INK,
    WHITE,
    Bgr,
    Sketch,
    Sprite,
    detail_for,
    text_width,
)
from fourseer.game.naming import column_number
from fourseer.session.view import View
from fourseer.vision.geometry import Array, Grid

_HOLE_REACH = 1.1  # radii


def mark_size(grid: Grid, unit: float) -> int:
    """Of a badge, in pixels."""
    return max(round(min(max(0.42 * grid.pitch, 16 * unit), 0.66 * grid.pitch, 40 * unit)), 6)


@lru_cache(maxsize=4)  # a steady grid stays the same object
def beyond(grid: Grid, top: bool, pixels: float) -> tuple[Array, Array]:
    """For each column, the point that far outside the board's edge, and the way back in."""
    row, side = (0, -0.5) if top else (grid.rows - 1, 0.5)
    edge = grid.project([(column, row + side) for column in range(grid.columns)])
    inwards = grid.centres[row] - edge
    inwards /= np.maximum(np.linalg.norm(inwards, axis=1, keepdims=True), 1e-6)
    return edge - inwards * pixels, inwards


def draw(canvas: Canvas, view: View) -> None:
    image, grid, unit = canvas
    for sprite, left, top in _numbers(grid, unit, view.far_seat):
        sprite.paste(image, left, top)


@lru_cache(maxsize=2)
def _numbers(grid: Grid, unit: float, far_seat: bool) -> list[tuple[Sprite, int, int]]:
    size = _number_size(grid, unit)
    corners = (beyond(grid, False, size / 2)[0] - size / 2).tolist()
    numbers = (column_number(column, grid.columns, far_seat) for column in range(grid.columns))
    return [
        (numeral(number, size, INK, WHITE), round(left), round(top))
        for number, (left, top) in zip(numbers, corners, strict=True)
    ]


@lru_cache(maxsize=256)
def numeral(number: int, size: int, paint: Bgr, ink: Bgr) -> Sprite:
    sketch, height = Sketch(size, size, detail_for(size)), size * (0.72 if number < 10 else 0.6)
    sketch.dot(size / 2, size / 2, size / 2 - 0.5, paint)
    left = (size - text_width(str(number), height)) / 2
    sketch.text(left, size / 2, str(number), height, ink, bold=True)
    return sketch.finish()


def boxes_to_keep_clear(grid: Grid, unit: float, verdicts: bool, size: tuple[int, int]) -> Array:
    """Left, top, right and bottom of each hole, number and, if wanted, badge with its arrow."""
    centres = grid.centres.reshape(-1, 2)
    cells = np.dstack(np.meshgrid(np.arange(grid.columns), np.arange(grid.rows))).reshape(-1, 1, 2)
    compass = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * grid.hole_radii * _HOLE_REACH
    reach = np.abs(grid.project(cells + compass) - centres[:, None]).max(axis=1)
    # What the camera itself cuts off cannot be brought into view.
    boxes = [np.hstack([centres - reach, centres + reach]).clip(0, (*size, *size))]
    number, badge = _number_size(grid, unit) / 2, mark_size(grid, unit)
    around = [(beyond(grid, False, number)[0], number)]
    around += [(beyond(grid, True, 1.2 * badge)[0], 1.2 * badge)] if verdicts else []
    boxes += [np.hstack([points - radius, points + radius]) for points, radius in around]
    return np.nan_to_num(np.vstack(boxes))


def _number_size(grid: Grid, unit: float) -> int:
    return max(round(min(17 * unit, 0.8 * grid.pitch)), 6)
