"""Random things that get in the way of a training picture's board."""

import numpy as np
from numpy.random import Generator

from fourseer.game.board import Board, Rules
from fourseer.synthetic import paints
from fourseer.synthetic.layers import box, ellipse
from fourseer.synthetic.obstacles import Cover, Glare, Hand
from fourseer.synthetic.props import Facet, panel, spare_disc, wall
from fourseer.synthetic.scene import BoardSet
from training.scenes import random_seed

_METALS = {"grey": 5, "black": 4, "white": 2, "wood": 1, "any": 2}


def random_hand(rng: Generator, rules: Rules) -> Hand:
    # Robot arms and gloves get in the way too, so not every hand is of skin.
    family = paints.pick(rng, {"skin": 8, "any": 1, "black": 1, "white": 1})
    return Hand(
        (rng.uniform(-0.5, rules.columns - 0.5), rng.uniform(-0.5, rules.rows - 0.5)),
        bearing=rng.uniform(0, 360),
        scale=rng.uniform(0.6, 2),
        skin=paints.mix(rng, family),
        sleeve=paints.mix(rng, paints.pick(rng, paints.CLOTHES)),
        motion_blur=0.02 + rng.random() ** 3 * 0.2,
        seed=random_seed(rng),
    )


def random_glare(rng: Generator, board: Board) -> Glare:
    """Mostly on a disc, whose colour it bleaches."""
    cells = [cell for cell in board.cells() if board[cell]]
    cells = cells if cells and rng.random() < 0.7 else list(board.cells())
    y, x = cells[rng.integers(len(cells))] + rng.normal(0, 0.35, 2)
    if rng.random() < 0.5:
        return Glare((x, y), rng.uniform(0.6, 2.8), rng.uniform(0.3, 1), flare=True)
    return Glare((x, y), rng.uniform(0.3, 2), rng.uniform(0.2, 1.7))


def random_cover(rng: Generator, board: Board, frame: paints.Paint) -> Cover:
    """Often just where it matters: on a column's top disc, or on the hole above that."""
    column = int(rng.integers(board.rules.columns))
    landing = board.landing(column)
    row = float((landing.row if landing else -1) + rng.choice([0, 1, 1]))
    if rng.random() < 0.3:
        row = rng.uniform(0, board.rules.rows)
    x, y = np.add((column, row), rng.normal(0, rng.choice([0.04, 0.04, 0.3]), 2))
    spread = rng.choice([0.1, 0.1, 0.8])
    across, down = 0.54 * np.exp(rng.normal(0.3 * spread, spread, 2)).clip(0.15, 6)
    family = paints.pick(rng, {**paints.THINGS, "skin": 10, "yellow": 5, "black": 16})
    paint = frame if rng.random() < 0.1 else paints.mix(rng, family)
    return Cover((x, y), (across, down), paint, random_seed(rng))


def random_props(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    """A tray's wall, spare discs, rails, cables or markers in front of the board."""
    kinds = {_tray_wall: 3, _ledges: 4, _spares: 2, _rails: 2, _cables: 1.5, _markers: 0.7}
    return paints.pick(rng, kinds)(rng, board_set, board)


def spares_behind(rng: Generator, board_set: BoardSet) -> list[Facet]:
    back = board_set.slot + 2 * board_set.plate
    return _heap(rng, board_set, back + 0.4, back + 4)


def _spares(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    return _heap(rng, board_set, -2.5, -0.4) + _tray_wall(rng, board_set, board) * rng.integers(2)


def _heap(rng: Generator, board_set: BoardSet, nearest: float, furthest: float) -> list[Facet]:
    rules = board_set.rules
    top, lean = rules.rows - rng.uniform(0.5, 1.3), rng.choice([0.15, 0.6])
    facets = []
    for z in -np.sort(-rng.uniform(nearest, furthest, rng.integers(1, 22))):
        centre = rng.uniform(-0.3, rules.columns - 0.7), top + abs(rng.normal(0, 0.4)), z
        normal = rng.normal(0, lean), -1, -abs(rng.normal(0, lean))
        paint = np.multiply(board_set.discs[rng.integers(2)], rng.uniform(0.6, 1.1))
        facets += spare_disc(centre, normal, paint)
    return facets


def _plastic(rng: Generator, board_set: BoardSet) -> np.ndarray:
    if rng.random() < 0.2:
        return np.array(paints.mix(rng, paints.pick(rng, _METALS)))
    return np.multiply(board_set.frame, np.exp(rng.normal(0, rng.choice([0.03, 0.25]))))


def _tray_wall(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    """Its top is level, slanted, or lower in the middle."""
    right, floor = board.rules.columns, board.rules.rows + 1
    xs = np.sort([-1, *rng.uniform(0, right - 1, 2), right])
    tops = floor - 2 + rng.uniform(-0.1, 0.4) + rng.normal(0, rng.choice([0.02, 0.2]), 4)
    if rng.random() < 0.35:
        tops += np.array([-1, 1, 1, -1]) * rng.uniform(0.1, 0.4)
    outline = [*zip(xs, tops, strict=True), (right, floor), (-1, floor)]
    return wall(outline, -0.1 - rng.random() ** 3 * 1.5, 0.08, _plastic(rng, board_set))


def _ledges(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    """Feet, clips and corners, each of which hides a part of one bottom hole."""
    rules, paint, facets = board.rules, _plastic(rng, board_set), []
    # A disc with none above it is the one that gravity cannot vouch for.
    lone = [bool(board[-1, at]) and not board[-2, at] for at in range(rules.columns)]
    liking = 1 + 5 * np.array(lone)
    for column in rng.choice(rules.columns, rng.integers(1, 4), p=liking / liking.sum()):
        turn = rng.normal(0, rng.choice([0.3, 0.8]))
        away = np.array([-np.sin(turn), np.cos(turn)]) * (rng.uniform(-0.05, 0.3) + 0.35)
        outline = box(np.add((column, rules.rows - 1), away), (rng.uniform(0.45, 0.7), 0.35), turn)
        facets.append(panel(outline, -0.02, paint))
    return facets


def _rails(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    facets, paint = [], paints.mix(rng, paints.pick(rng, _METALS))
    for _ in range(rng.integers(1, 4)):
        centre = rng.uniform(-0.7, (board.rules.columns, board.rules.rows))
        turn = rng.choice([0, np.pi / 2]) + rng.normal(0, 0.03)
        outline = box(centre, (rng.uniform(3, 7), 0.04 + rng.random() ** 2 * 0.35), turn)
        facets += wall(outline, -rng.uniform(0.3, 1.5), 0.2, paint)
    return facets


def _cables(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    facets, along = [], np.linspace(0, 1, 16)[:, None]
    for _ in range(rng.integers(1, 5)):
        start, sag, end = rng.uniform(
            -2, np.add((board.rules.columns, board.rules.rows), 1), (3, 2)
        )
        line = (1 - along) ** 2 * start + 2 * along * (1 - along) * sag + along**2 * end
        side = np.gradient(line, axis=0)[:, ::-1] * (1, -1)
        side *= rng.uniform(0.02, 0.09) / (np.linalg.norm(side, axis=1, keepdims=True) + 1e-6)
        paint = paints.mix(rng, paints.pick(rng, {**_METALS, "red": 3, "yellow": 2}))
        facets.append(panel([*line + side, *(line - side)[::-1]], -rng.uniform(0.1, 1), paint))
    return facets


def _markers(rng: Generator, board_set: BoardSet, board: Board) -> list[Facet]:
    """Printed tags and screw heads between the holes."""
    facets, size = [], rng.uniform(0.08, 0.2)
    for _ in range(rng.integers(2, 7)):
        centre = rng.integers(0, (board.rules.columns + 1, board.rules.rows + 1)) - 0.5
        facets.append(panel(box(centre, (size, size)), 0, (0.08,) * 3))
        for spot in rng.uniform(-0.6, 0.6, (3, 2)):
            facets.append(panel(ellipse(centre + spot * size, (size / 3,) * 2), 0, (0.9,) * 3))
    return facets
