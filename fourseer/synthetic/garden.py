"""Out of doors: sky, a line of trees or houses, and grass, sand or paving."""

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.synthetic import paints
from fourseer.synthetic.layers import Canvas, FloatImage, clouds, over, painted
from fourseer.synthetic.scene import Room

_GROUNDS = {"grass": 7, "beige": 2, "grey": 1, "wood": 1}


def paint_garden(rng: Generator, room: Room, size: tuple[int, int]) -> Canvas:
    columns, rows = np.divide(size, room.pitch)
    down = (np.arange(size[1], dtype=np.float32)[:, None] - room.centre[1]) / room.pitch

    def noise(per_cell: float) -> FloatImage:
        return clouds(rng, size, columns * per_cell, rows * per_cell)

    def rough(family: str) -> FloatImage:
        grain = noise(rng.uniform(2, 9)) * rng.uniform(0.04, 0.3) + noise(0.7) * 0.1
        patchy = painted(paints.mix(rng, family), 1 + grain)
        return over(patchy, painted(paints.mix(rng, "beige"), 1 + grain), (noise(3) - 1).clip(0, 1))

    def below(height: float, ragged: float) -> FloatImage:
        edge = down - height + ragged * (noise(0.5) + 0.4 * noise(2.5))
        return (edge * 8).clip(0, 1).astype(np.float32)

    blue = np.array([1, rng.uniform(0.65, 0.85), rng.uniform(0.35, 0.7)])
    cloud = (noise(0.25) * 0.5 + noise(1) * 0.1 + rng.uniform(-0.2, 1.1)).clip(0, 1)
    white = np.ones_like(cloud)
    picture = over(painted(blue, white), painted((0.97, 0.95, 0.93), white), cloud)
    horizon = rng.uniform(-8, 5)
    trees = rough(paints.pick(rng, {"green": 3, "grass": 3, "brown": 1, "beige": 1, "grey": 1}))
    picture = over(picture, trees * np.float32(0.6), below(horizon - rng.uniform(0, 4), 0.8))
    for step in range(rng.integers(1, 3)):
        ground = rough(paints.pick(rng, _GROUNDS))
        picture = over(picture, ground, below(horizon + step * rng.uniform(1, 7), 0.06))
    return cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
