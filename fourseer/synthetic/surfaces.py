"""The set's surfaces, painted flat: the frame's face, the walls of its holes, and the discs."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from fourseer.synthetic.decals import decorated
from fourseer.synthetic.layers import clouds, fill, painted
from fourseer.synthetic.paints import Paint
from fourseer.synthetic.scene import BoardSet
from fourseer.vision.geometry import Array

MARGIN = 2  # cells of texture beyond the holes, for the border, the legs and a disc held above
_DISC_VARIANTS = 3


@dataclass(frozen=True, eq=False)
class Surfaces:
    """Textures of `tile` pixels a cell."""

    tile: int
    face: Array
    solid: Array  # 1 where the plate is, 0 in its holes and beyond its edge
    wall_shade: Array
    discs: tuple[list[Array], list[Array]]  # for X and O, a few tiles of colour
    disc_shape: Array


def paint_surfaces(board_set: BoardSet, tile: int, light_bearing: float) -> Surfaces:
    rng = np.random.default_rng([board_set.seed, 1])
    steps = (np.arange(tile, dtype=np.float32) + 0.5) / tile - 0.5
    x, y = np.meshgrid(steps, steps * np.float32(board_set.row_height))
    radius = np.hypot(x, y)
    facing = np.cos(np.arctan2(y, x) - np.float32(light_bearing))
    rules = board_set.rules

    def spread(cell: Array, outside: float) -> Array:
        return np.pad(
            np.tile(cell, (rules.rows, rules.columns)), MARGIN * tile, constant_values=outside
        )

    hole = np.clip((board_set.hole_radius - radius) * tile + 0.5, 0, 1).astype(np.float32)
    relief, shine = _frame_relief(rng, board_set, x, radius, facing)
    gain = spread(relief, 1)
    size = gain.shape[1], gain.shape[0]
    if board_set.wooden:
        gain *= 1 + clouds(rng, size, 3, rng.uniform(15, 70)) * rng.uniform(0.01, 0.09)
    disc_radius = max(0.5 * board_set.row_height, board_set.hole_radius + 0.03)
    if rng.random() < 0.1 and not board_set.balls:  # a loose fit leaves a gap round the disc
        disc_radius = board_set.hole_radius * rng.uniform(0.92, 1.1)
    depth = disc_radius - radius
    if board_set.piercing:
        depth = np.minimum(depth, radius - board_set.piercing)
    style = int(rng.integers(2**31))
    x_discs, o_discs = (
        _disc_faces(style, paint, x, y, board_set, light_bearing) for paint in board_set.discs
    )
    if decal := board_set.decal:
        x_discs, o_discs = (
            decorated(faces, decal, side, board_set.hole_radius, style)
            for side, faces in enumerate((x_discs, o_discs))
        )
    return Surfaces(
        tile,
        painted(board_set.frame, gain) + painted((1, 1, 1), spread(shine, 0)),
        _silhouette(rng, board_set, tile, gain.shape) * spread(1 - hole, 1),
        spread(rng.triangular(0.15, 0.8, 1.15) * (1 - rng.uniform(0.05, 0.5) * facing), 0.7),
        (x_discs, o_discs),
        np.clip(depth * tile + 0.5, 0, 1).astype(np.float32),
    )


def _band(distance: Array, at: float, width: float) -> Array:
    return np.exp(-(((distance - at) / width) ** 2))


def _frame_relief(
    rng: Generator, board_set: BoardSet, x: Array, radius: Array, facing: Array
) -> tuple[Array, Array]:
    """One cell's shading and highlights: a rim or chamfer round the hole, ribs between columns."""
    relief, shine = np.ones_like(x), np.zeros_like(x)
    if rng.random() < 0.7:
        rim = _band(radius, board_set.hole_radius + rng.uniform(0, 0.06), rng.uniform(0.015, 0.04))
        lit = facing * rng.choice([-1.0, 1.0])
        relief += rim * (rng.normal(0, 0.12) + rng.uniform(0.05, 0.4) * lit)
        shine += rim * np.maximum(lit, 0) ** 6 * rng.random() ** 3 * 0.7
    if rng.random() < 0.3 or board_set.opacity < 1:
        relief += _band(np.abs(x), 0.5, rng.uniform(0.02, 0.06)) * rng.normal(-0.08, 0.18)
    return relief, shine


def _silhouette(rng: Generator, board_set: BoardSet, tile: int, shape: tuple[int, ...]) -> Array:
    rules, border = board_set.rules, board_set.border
    left, top, right = -border, -rng.uniform(0.55, border + 0.01), rules.columns - 1 + border
    bottom, floor = rules.rows - 1 + rng.uniform(0.6, 1.0), rules.rows + rng.uniform(0.2, 1.1)
    leg = rng.uniform(0.2, 0.5)
    mask = np.zeros(shape, np.uint8)
    for outline in (
        [(left, top), (right, top), (right, bottom), (left, bottom)],
        [(left, bottom - 2), (left + leg, bottom), (left + leg, floor), (left - leg, floor)],
        [(right, bottom - 2), (right - leg, bottom), (right - leg, floor), (right + leg, floor)],
    ):
        fill(mask, (np.array(outline) + MARGIN + 0.5) * tile - 0.5, 1.0)
    return mask.astype(np.float32) / 255


def _disc_faces(
    style: int, paint: Paint, x: Array, y: Array, board_set: BoardSet, light_bearing: float
) -> list[Array]:
    """A few faces for discs of one paint. Both colours of a set share the `style` of its mould."""
    rng, hole_radius, ball = np.random.default_rng(style), board_set.hole_radius, board_set.balls
    radius, angle = np.hypot(x, y) / hole_radius, np.arctan2(y, x)
    facing = np.cos(angle - np.float32(light_bearing))
    relief, shine = np.ones_like(x), np.zeros_like(x)
    gloss = rng.random() ** 2 * 0.8
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3]) * (not ball)):
        ring = _band(radius, rng.uniform(0.25, 1), rng.uniform(0.05, 0.13))
        lit = facing * rng.choice([-1.0, 1.0])
        relief += ring * (rng.normal(-0.07, 0.09) + rng.uniform(0.03, 0.3) * lit)
        shine += ring * np.maximum(lit, 0) ** 6 * gloss * rng.random()
    if not ball and rng.random() < 0.25:  # domed or dished
        curve = rng.uniform(-0.35, 1)
        relief *= 1 + curve * (0.3 * radius * facing - 0.3 * np.minimum(radius, 1.3) ** 2)
        spot = np.sqrt(np.maximum(radius**2 + 0.12 - 0.7 * radius * facing, 0))
        shine += _band(spot, 0, rng.uniform(0.12, 0.5)) * gloss
    if not ball and rng.random() < 0.2:  # little light reaches the edge of a disc deep in its hole
        dimming = np.clip((radius - rng.uniform(0.3, 0.8)) / rng.uniform(0.2, 0.7), 0, 1)
        relief *= 1 - dimming * rng.uniform(0.1, 0.7)
    sheen = rng.random() ** 4 * 0.35
    embossing = rng.uniform(0.04, 0.25) * (rng.random() < 0.3)
    points = rng.integers(2, 9)
    teeth = rng.integers(8, 20), rng.uniform(0.05, 0.3) * (rng.random() < 0.15 and not ball)
    relief *= 1 + np.cos(teeth[0] * angle) * _band(radius, rng.uniform(0.7, 1), 0.15) * teeth[1]
    faces = []
    for _ in range(_DISC_VARIANTS):
        turn = rng.uniform(0, 2 * np.pi)
        emblem = np.cos(points * angle + turn) * _band(radius, 0.42, 0.25) * embossing
        face = painted(paint, (relief + emblem).astype(np.float32))
        face += painted((1, 1, 1), shine * rng.uniform(0.3, 1.2) + sheen * rng.random() ** 2)
        faces.append(face)
    return faces
