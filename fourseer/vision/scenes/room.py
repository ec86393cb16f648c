"""What shows behind and around the board: wall, table, furniture, a person."""

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.vision.geometry import Array
from fourseer.vision.scenes import paints
from fourseer.vision.scenes.layers import blurred, clouds, ellipse, fill, shaded, tinted, turned
from fourseer.vision.scenes.scene import Room

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_TABLES = {"wood": 30, "brown": 18, "white": 20, "grey": 10, "beige": 10, "black": 6, "any": 6}


def paint_room(room: Room, size: tuple[int, int]) -> Array:
    """The room as a float picture."""
    rng = np.random.default_rng(room.seed)
    width, height = size
    canvas = np.empty((height, width, 3), np.uint8)
    fill(canvas, _SQUARE * 1e4, room.backdrop or paints.mix(rng, paints.pick(rng, paints.WALLS)))
    if room.backdrop is None:
        _add_things(rng, canvas, room, int(room.clutter**2 * 70 + room.clutter * 8))
    if room.shirt is not None:
        _add_person(np.random.default_rng([room.seed, 1]), canvas, room, room.shirt)
    if rng.random() < (0.15 if room.backdrop else 0.7):
        _add_table(rng, canvas, room)
    focus = room.pitch * rng.choice([0.01, 0.03, 0.06, 0.15])
    picture = blurred(canvas, focus).astype(np.float32)
    columns, rows = width / room.pitch, height / room.pitch
    gain = 1 + clouds(rng, size, columns / 7, rows / 7) * rng.uniform(0.01, 0.14)
    if rng.random() < 0.4:  # cloth, carpet, foliage, folds
        bumps = np.exp(rng.uniform(-1, 1.5, 2))
        gain += clouds(rng, size, columns * bumps[0], rows * bumps[1]) * rng.uniform(0.01, 0.12)
    return picture * tinted(rng, np.maximum(gain, 0.2) / 255, rng.random() ** 2 * 0.09)


def _add_things(rng: Generator, canvas: Array, room: Room, count: int) -> None:
    colours = [paints.mix(rng, paints.pick(rng, paints.THINGS)) for _ in range(2 + count // 5)]
    reach = np.maximum(np.array(canvas.shape[1::-1]) / 2, 5 * room.pitch)
    lean = rng.normal(0, 0.1)
    for index in range(count):
        centre = room.centre + rng.uniform(-1, 1, 2) * reach
        # Large things first, so that they do not bury the small ones.
        radii = room.pitch * np.exp(rng.normal(0.7 - 1.9 * index / count, 0.85, 2))
        turn = lean if rng.random() < 0.7 else rng.uniform(0, np.pi)
        boxy = rng.random() < 0.8
        outline = turned(_SQUARE * radii, turn) + centre if boxy else ellipse(centre, radii, turn)
        paint = np.multiply(colours[rng.integers(len(colours))], rng.uniform(0.6, 1.25))
        fill(canvas, outline, paint)


def _add_person(rng: Generator, canvas: Array, room: Room, shirt: paints.Paint) -> None:
    chest = np.add(room.centre, rng.uniform((-3, 0), (3, 4)) * room.pitch)
    radii = rng.uniform((2, 3), (5, 6.5)) * room.pitch
    skin = paints.mix(rng, "skin")
    fill(canvas, ellipse(chest - (0, radii[1] * 1.2), radii * (0.45, 0.42)), skin)
    fill(canvas, ellipse(chest, radii), shirt)
    for _ in range(rng.integers(4, 14)):
        fold = radii * rng.uniform((0.02, 0.1), (0.12, 0.5))
        outline = ellipse(chest + rng.uniform(-0.6, 0.6, 2) * radii, fold, rng.normal(0, 0.7))
        fill(canvas, outline, np.multiply(shirt, rng.uniform(0.65, 1.1)))
    if rng.random() < 0.5:
        arm = chest + rng.uniform(-0.8, 0.8, 2) * radii
        fill(canvas, ellipse(arm, radii * (0.7, 0.15), rng.normal(0, 0.6)), skin)


def _add_table(rng: Generator, canvas: Array, room: Room) -> None:
    family = paints.pick(rng, _TABLES)
    table = np.empty_like(canvas)
    fill(table, _SQUARE * 1e4, paints.mix(rng, family))
    height, width = canvas.shape[:2]
    if family in ("wood", "brown"):
        grain = clouds(rng, (width, height), 2, rng.uniform(1, 6) * height / room.pitch)
        table = cv2.convertScaleAbs(shaded(table, 1 + grain * rng.uniform(0.02, 0.12)))
    if rng.random() < room.clutter:
        _add_things(rng, table, room, int(rng.integers(1, 8)))
    edge = np.add(room.centre, (0, rng.triangular(-6, 1.8, 3.5) * room.pitch))
    cover = np.zeros((height, width), np.uint8)
    fill(cover, turned((_SQUARE + np.array([0, 1])) * 5e3, rng.normal(0, 0.1)) + edge, 1.0)
    cv2.copyTo(table, cover, canvas)
