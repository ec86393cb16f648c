"""The tray of a travel set, whose spare discs show through the bottom holes."""

import cv2
import numpy as np

from fourseer.synthetic.layers import ellipse, fill
from fourseer.synthetic.scene import BoardSet
from fourseer.vision.geometry import Array, Grid


def add_tray(picture: Array, board_set: BoardSet, grid: Grid) -> Array:
    """`picture` with the tray and its heap."""
    rng = np.random.default_rng([board_set.seed, 2])
    canvas = np.zeros(picture.shape, np.uint8)
    right, floor = grid.columns - 0.4, grid.rows - 0.1
    top = floor - rng.triangular(0.8, 1.9, 2.9)
    outline = grid.project([(-0.6, top), (right, top), (right, floor), (-0.6, floor)])
    plastic = np.multiply(board_set.frame, np.exp(rng.normal(-0.15, 0.45)))
    fill(canvas, outline, plastic)
    for _ in range(rng.integers(0, 12)):  # walls, ribs and their shadows
        centre = rng.uniform((0, top), (right, floor))
        rib = ellipse(centre, rng.uniform((0.4, 0.04), (3, 0.4)), rng.normal(0, 0.5))
        fill(canvas, grid.project(rib), plastic * rng.uniform(0.3, 1.5))

    for _ in range(rng.choice([0, 0, 1, 2])):  # a glint along an edge
        glint = ellipse((right / 2, rng.uniform(top, floor)), (right / 2, rng.uniform(0.01, 0.05)))
        fill(canvas, grid.project(glint), plastic + rng.uniform(0.1, 0.6))

    heap_top = rng.uniform(top + 0.2, max(floor - 1.1, top + 0.3))
    flatness, size, light = rng.uniform((0.3, 0.3, 0.45), (0.8, 0.48, 1.1))
    x_share = rng.choice([0, 0.5, 1])
    crowd = max(rng.uniform(-5, 32), 0) * (floor - heap_top)
    for _ in range(int(crowd)):
        centre = rng.uniform((0, heap_top), (grid.columns - 1, floor - 0.3))
        radii = np.array([1, flatness * rng.uniform(0.6, 1.3)]) * size
        turn, thickness = rng.normal(0, 0.55), rng.uniform(0.04, 0.12)
        paint = np.multiply(
            board_set.discs[int(rng.random() > x_share)], light * rng.uniform(0.7, 1.1)
        )
        layers = [
            (thickness + 0.05, 1.05, rng.uniform(0.1, 0.5)),  # the shadow under it
            (thickness, 1, rng.uniform(0.5, 1.1)),  # its edge
            (0, 1, 1),
            (0.01, 0.7, rng.uniform(0.65, 1)),
        ]
        for drop, scale, shade in layers:
            face = ellipse(centre + np.array([0, drop]), radii * scale, turn)
            fill(canvas, grid.project(face), paint * shade)
    cover = np.zeros(picture.shape[:2], np.uint8)
    fill(cover, outline, 1.0)
    return cv2.copyTo(canvas.astype(np.float32) / 255, cover, picture.copy())
