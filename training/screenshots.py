"""Boards as apps and web pages draw them: flat colours, in round holes or square cells."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.game.board import STANDARD, Board, Player, Rules
from fourseer.synthetic import paints
from fourseer.synthetic.layers import SUBPIXEL_BITS, Canvas, box, clouds, fill, shaded
from fourseer.synthetic.paints import Paint
from fourseer.synthetic.render import Rendered
from fourseer.vision.geometry import Array, Grid, Lens, Points
from training.scenes import FRAMES, disc_paints

_PAGES = {"white": 10, "black": 4, "grey": 2, "navy": 2, "beige": 1, "any": 2}
_POINTER = np.array([(0, 0), (0, 1), (0.3, 0.75), (0.7, 0.7)])
_FINE = 2  # drawn so many times too large, for smooth edges


@dataclass(frozen=True)
class Theme:
    """Lengths are in columns. With square cells, `frame` is the colour of the lines."""

    rules: Rules
    page: Paint
    frame: Paint
    empty: Paint
    discs: tuple[Paint, Paint]
    square: bool
    line: float  # the width of the lines between cells
    radius: float
    margin: float  # of page, round the board
    pitch: int  # pixels
    seed: int  # for outlines, shading and marks


def random_theme(seed: int, rules: Rules = STANDARD) -> Theme:
    rng = np.random.default_rng([seed, 10])
    square = rng.random() < 0.3
    while True:
        family = paints.pick(rng, {"grey": 3, "black": 3, "blue": 2} if square else FRAMES)
        page = paints.mix(rng, paints.pick(rng, _PAGES))
        frame, discs = paints.mix(rng, family), disc_paints(rng, family)
        empty = page if rng.random() < 0.75 else _scaled(frame, rng.uniform(0.3, 0.7))
        gaps = np.abs(np.subtract([*discs, frame], empty)).max(axis=1)
        if (gaps > (0.3, 0.3, 0.12)).all():
            break
    line = rng.uniform(0.02, 0.1) * (square or rng.random() < 0.15)
    radius, margin = rng.uniform(0.33, 0.47), float(rng.choice([0, 0.3, 1.5]))
    pitch = int(rng.integers(18, 40))
    return Theme(rules, page, frame, empty, discs, square, line, radius, margin, pitch, seed)


def screenshot(theme: Theme, board: Board, preview: bool = False) -> Rendered:
    """With `preview`, the next move is shown as a faded disc, which is not on the board."""
    rng, rules = np.random.default_rng([theme.seed, 11]), theme.rules
    counts = np.array([rules.columns, rules.rows])
    border = theme.line / 2 + (not theme.square) * rng.choice([0, 0.1, 0.25])
    origin = round((theme.margin + border + 0.5) * theme.pitch)
    width, height = ((counts - 1) * theme.pitch + 2 * origin).tolist()
    canvas = np.empty((height * _FINE, width * _FINE, 3), np.uint8)
    unit = theme.pitch * _FINE
    fill(canvas, box((0, 0), (1e4, 1e4)), theme.page)
    middle = np.array([width, height]) * _FINE / 2 - 0.5
    ruled = theme.frame if theme.square else _scaled(theme.frame, 0.6 if theme.line else 1)
    fill(canvas, box(middle, (counts / 2 + border) * unit), ruled)

    if not theme.square and rng.random() < 0.4:  # wood grain, or a gradient
        grain = clouds(rng, canvas.shape[1::-1], int(rng.choice([1, 12])), int(rng.choice([1, 3])))
        canvas = cv2.convertScaleAbs(shaded(canvas, 1 + grain * np.float32(rng.uniform(0, 0.12))))

    style = _Style(rng)
    filled = [cell for cell in board.cells() if board[cell]]
    marked = filled[rng.integers(len(filled))] if filled and rng.random() < 0.2 else None
    inner = np.full(2, (0.5 - theme.line / 2) * unit - 0.5)

    def centre_of(cell: tuple[int, int]) -> Points:
        return (np.array(cell[::-1]) * theme.pitch + origin) * _FINE - 0.5

    def draw_piece(onto: Canvas, centre: Points, paint: Paint) -> None:
        if theme.square and style.fills_cells:
            fill(onto, box(centre, inner), paint)
        else:
            style.draw_disc(onto, centre, theme.radius * unit, paint)

    for cell in board.cells():
        centre = centre_of(cell)
        if theme.line:
            fill(canvas, box(centre, inner), theme.empty if theme.square else theme.frame)
        if not theme.square:
            style.draw_hole(canvas, centre, theme.radius * unit, theme)
        if player := board[cell]:
            paint = theme.discs[player is Player.O]
            draw_piece(canvas, centre, paint)
            if cell == marked:  # the last move
                _circle(canvas, centre, 0.1 * unit, _scaled(paint, float(rng.choice([0.2, 9]))))
    if preview and (landing := board.landing(int(rng.integers(rules.columns)))):
        centre = centre_of((int(rng.choice([landing.row] * 4 + [0, -1])), landing.column))
        solid, opacity = canvas.copy(), rng.uniform(0.2, 0.62)
        draw_piece(solid, centre, theme.discs[rng.integers(2)])
        canvas = cv2.addWeighted(solid, opacity, canvas, 1 - opacity, 0)
        if rng.random() < 0.5:
            tip = centre + rng.normal(0, 0.2 * unit, 2)
            fill(
                canvas, tip + _POINTER * unit * rng.uniform(0.2, 0.5), (float(rng.integers(2)),) * 3
            )
    image = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    homography = np.array(
        [[theme.pitch, 0, origin - 0.5], [0, theme.pitch, origin - 0.5], [0, 0, 1]]
    )
    grid = Grid(
        rules.columns, rules.rows, homography, Lens(width, height), (theme.radius, theme.radius)
    )
    return Rendered(image, grid, np.zeros(counts[::-1], bool))


class _Style:
    def __init__(self, rng: Generator) -> None:
        self.fills_cells = rng.random() < 0.45
        self._outline = rng.uniform(0.05, 0.15) * (rng.random() < 0.4)
        self._outline_shade = rng.uniform(0, 0.75)
        self._inset = rng.uniform(0.05, 0.2) * (rng.random() < 0.25)
        self._ring = rng.uniform(0.55, 0.8) * (rng.random() < 0.3)
        self._gloss = rng.uniform(0.1, 0.5) * (rng.random() < 0.25)
        self._size = rng.uniform(0.8, 1) if rng.random() < 0.2 else 1

    def draw_hole(self, canvas: Canvas, centre: Points, radius: float, theme: Theme) -> None:
        _circle(canvas, centre, radius, _scaled(theme.frame, self._outline_shade))
        lower = centre + np.array([0, radius * self._inset / 2])
        _circle(
            canvas, lower, radius * (1 - max(self._outline, self._inset / 2)) + 0.5, theme.empty
        )

    def draw_disc(self, canvas: Canvas, centre: Points, radius: float, paint: Paint) -> None:
        radius = radius * self._size + 0.5
        _circle(canvas, centre, radius, _scaled(paint, self._outline_shade if self._outline else 1))
        _circle(canvas, centre, radius * (1 - self._outline), paint)
        if self._ring:
            _circle(canvas, centre, radius * self._ring, _scaled(paint, 0.75))
            _circle(canvas, centre, radius * (self._ring - 0.1), _scaled(paint, 0.95))
        for step in np.linspace(0.2, 1, 4) if self._gloss else ():
            paler = np.add(paint, np.subtract(1, paint) * self._gloss * step)
            _circle(canvas, centre - 0.3 * radius * step, radius * (0.85 - 0.65 * step), paler)


def _scaled(paint: Paint, factor: float) -> Paint:
    blue, green, red = (min(level * factor, 1.0) for level in paint)
    return blue, green, red


def _circle(canvas: Canvas, centre: Points, radius: float, paint: Paint | Array) -> None:
    x, y, size = (round(value * 2**SUBPIXEL_BITS) for value in (*centre, radius))
    levels = np.multiply(paint, 255.0).tolist()
    cv2.circle(canvas, (x, y), size, levels, -1, cv2.LINE_8, SUBPIXEL_BITS)
