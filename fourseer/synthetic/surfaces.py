"""The set's surfaces, painted flat: the frame's face, the walls of its holes, and the discs."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from fourseer.synthetic.layers import (
    Canvas,
    FloatImage,
    PixelMap,
    box,
    clouds,
    ellipse,
    fill,
    over,
    painted,
)
from fourseer.synthetic.paints import Paint
from fourseer.synthetic.scene import BoardSet, Decal
from fourseer.vision.geometry import Array

MARGIN = 2  # cells of texture beyond the holes, for the border, the legs and a disc held above
_DISC_VARIANTS = 3
_DECAL_VARIANTS = 7
_DECAL_SIDE = 64  # pixels of the tile on which a decal is drawn


@dataclass(frozen=True, eq=False)
class Surfaces:
    """Textures of `tile` pixels a cell."""

    tile: int
    face: FloatImage
    solid: PixelMap  # 1 where the plate is, 0 in its holes and beyond its edge
    wall_shade: PixelMap
    discs: tuple[list[FloatImage], list[FloatImage]]  # for X and O, a few tiles each
    disc_shape: PixelMap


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
            _with_decal(faces, decal, side, board_set.hole_radius, style)
            for side, faces in enumerate((x_discs, o_discs))
        )
    face = painted(board_set.frame, gain) + painted((1, 1, 1), spread(shine, 0))
    solid = _silhouette(rng, board_set, tile, gain.shape) * spread(1 - hole, 1)
    if board_set.posts:
        posts = _posts(rng, board_set, tile, gain.shape)
        face, solid = over(face, painted(board_set.posts, gain), posts), np.maximum(solid, posts)
    return Surfaces(
        tile,
        face,
        solid,
        spread(rng.triangular(0.15, 0.8, 1.15) * (1 - rng.uniform(0.05, 0.5) * facing), 0.7),
        (x_discs, o_discs),
        np.clip(depth * tile + 0.5, 0, 1).astype(np.float32),
    )


def _band(distance: PixelMap, at: float, width: float) -> PixelMap:
    return np.exp(-(((distance - at) / width) ** 2))


def _frame_relief(
    rng: Generator, board_set: BoardSet, x: PixelMap, radius: PixelMap, facing: PixelMap
) -> tuple[PixelMap, PixelMap]:
    """One cell's shading and highlights: a rim or chamfer round the hole, ribs between columns."""
    relief, shine = np.ones_like(x), np.zeros_like(x)
    if rng.random() < 0.7:
        rim = _band(radius, board_set.hole_radius + rng.uniform(0, 0.06), rng.uniform(0.015, 0.04))
        lit = facing * rng.choice([-1.0, 1.0])
        relief += rim * (rng.normal(0, 0.12) + rng.uniform(0.05, 0.4) * lit)
        shine += rim * np.maximum(lit, 0) ** 6 * rng.random() ** 3 * 0.7
    if rng.random() < 0.3 or board_set.opacity < 1:
        relief += _band(np.abs(x), 0.5, rng.uniform(0.02, 0.06)) * rng.normal(-0.08, 0.18)
    if board_set.moulded:
        rib = _band(np.abs(x), 0.5, rng.uniform(0.04, 0.09))
        relief += rib * (np.sign(x) * rng.uniform(-0.5, 0.5) - 0.1)
        shine += _band(x, 0.44, 0.03) * rng.random() * 0.3
    return relief, shine


def _silhouette(rng: Generator, board_set: BoardSet, tile: int, shape: tuple[int, ...]) -> PixelMap:
    rules, border = board_set.rules, board_set.border
    left, top, right = -border, -rng.uniform(0.55, border + 0.01), rules.columns - 1 + border
    bottom, floor = rules.rows - 1 + rng.uniform(0.6, 1.0), rules.rows + rng.uniform(0.2, 1.1)
    leg = rng.uniform(0.2, 0.5)
    top, bottom = top - board_set.aprons[0], bottom + board_set.aprons[1]
    scallops = [
        ellipse((column, edge), (0.5, 0.2))
        for column in range(rules.columns * board_set.moulded)
        for edge in (top, bottom)
    ]
    outlines: tuple[ArrayLike, ...] = (
        *scallops,
        [(left, top), (right, top), (right, bottom), (left, bottom)],
        [(left, bottom - 2), (left + leg, bottom), (left + leg, floor), (left - leg, floor)],
        [(right, bottom - 2), (right - leg, bottom), (right - leg, floor), (right + leg, floor)],
    )
    return _mask_of(outlines, tile, shape)


def _posts(rng: Generator, board_set: BoardSet, tile: int, shape: tuple[int, ...]) -> PixelMap:
    rules, width, top = board_set.rules, rng.uniform(0.1, 0.35), rng.uniform(-1, 3)
    reach = board_set.border + width * rng.uniform(0.5, 1.3)
    sides = -reach, rules.columns - 1 + reach
    return _mask_of([box((x, top + 10), (width, 10)) for x in sides], tile, shape)


def _mask_of(outlines: Iterable[ArrayLike], tile: int, shape: tuple[int, ...]) -> PixelMap:
    mask = np.zeros(shape, np.uint8)
    for outline in outlines:
        fill(mask, (np.array(outline) + MARGIN + 0.5) * tile - 0.5, 1.0)
    return mask.astype(np.float32) / 255


def _disc_faces(
    style: int, paint: Paint, x: PixelMap, y: PixelMap, board_set: BoardSet, light_bearing: float
) -> list[FloatImage]:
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


def _with_decal(
    faces: list[FloatImage], decal: Decal, side: int, hole_radius: float, seed: int
) -> list[FloatImage]:
    """Several `faces` with the decal on them, each turned and placed a little differently."""
    rng = np.random.default_rng([seed, side])
    tile, ink = len(faces[0]), decal.inks[side]
    wobble, upright, opacity = rng.random() ** 2 * 0.04, rng.random() < 0.4, rng.uniform(0.75, 1.4)
    results = []
    for index in range(_DECAL_VARIANTS):
        shape, marks = _decal_masks(decal, decal.size * hole_radius * _DECAL_SIDE, seed + side, rng)
        turn = rng.normal(0, 5) if upright else rng.uniform(0, 360)
        pose: Array = cv2.getRotationMatrix2D((_DECAL_SIDE / 2, _DECAL_SIDE / 2), turn, 1)
        pose[:, 2] += rng.normal(0, wobble * _DECAL_SIDE, 2)
        cover, contrast = (
            cv2.resize(
                cv2.warpAffine(mask, pose, mask.shape), (tile, tile), interpolation=cv2.INTER_AREA
            ).astype(np.float32)
            / 255
            for mask in (shape, marks)
        )
        paper = painted(ink, 1 - contrast) + painted([0.9 * (max(ink) < 0.5) + 0.08] * 3, contrast)
        results.append(over(faces[index % len(faces)], paper, cover * np.float32(min(opacity, 1))))
    return results


def _decal_masks(decal: Decal, radius: float, seed: int, rng: Generator) -> tuple[Canvas, Canvas]:
    """Masks of the decal, and of the marks on it. `seed` fixes what all of one colour share."""
    shared = np.random.default_rng(seed)
    shape, marks = np.zeros((2, _DECAL_SIDE, _DECAL_SIDE), np.uint8)
    centre = np.full(2, _DECAL_SIDE / 2)
    if decal.kind == "sticker":
        fill(shape, ellipse(centre, (radius, radius)), 1.0)
        if shared.random() < 0.3:
            _scribble(marks, radius * 0.8, shared)
    elif decal.kind == "label":
        fill(shape, box(centre, np.array([0.85, shared.uniform(0.35, 0.85)]) * radius), 1.0)
        if shared.random() < 0.4:
            _write(marks, radius * 0.6, rng)
    elif decal.kind == "pattern":
        fill(shape, box(centre, (radius * 0.8, radius * 0.8)), 1.0)
        for spot in shared.integers(-2, 3, (12, 2)):
            fill(marks, box(centre + spot * radius * 0.27, (radius * 0.135,) * 2), 1.0)
    elif decal.kind == "logo":
        _scribble(shape, radius, shared)
    else:
        _write(shape, radius, rng)
    return shape, marks


def _scribble(mask: Canvas, radius: float, rng: Generator) -> None:
    """A star, a ring, a stripe or a few dots."""
    centre, kind = np.full(2, _DECAL_SIDE / 2), rng.random()
    if kind < 0.2:
        corners = np.arange(10)
        star = np.exp(1j * corners * np.pi / 5) * np.where(corners % 2, 0.45, 1) * radius
        fill(mask, centre + np.column_stack([star.real, star.imag]), 1.0)
    elif kind < 0.4:
        fill(mask, ellipse(centre, (radius, radius)), 1.0)
        fill(mask, ellipse(centre, np.full(2, radius * rng.uniform(0.5, 0.85))), 0.0)
    else:
        count = rng.integers(1, 6)
        for _ in range(count):
            place = centre + rng.uniform(-0.5, 0.5, 2) * radius * (count > 1)
            radii = rng.uniform((0.2, 0.1), (1.1, 0.5)) / np.sqrt(count) * radius
            fill(mask, ellipse(place, radii, rng.uniform(0, np.pi)), 1.0)


def _write(mask: Canvas, radius: float, rng: Generator) -> None:
    text, font, scale = str(rng.integers(1, 43)), cv2.FONT_HERSHEY_SIMPLEX, radius / 19
    thickness = max(round(scale * 2.2), 1)
    (width, height), _ = cv2.getTextSize(text, font, scale, thickness)
    origin = (_DECAL_SIDE - width) // 2, (_DECAL_SIDE + height) // 2
    cv2.putText(mask, text, origin, font, scale, (255,), thickness, cv2.LINE_AA)
