"""Regular patterns that are not boards: tiles, chessboards, calendars, keyboards and the like."""

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.core.frame import Image
from fourseer.synthetic import paints
from fourseer.synthetic.layers import box, ellipse, fill

PITCH = 20  # pixels
_KINDS = {
    "wall": 3, "tiles": 2, "mosaic": 1, "chessboard": 2, "calendar": 2.5, "keyboard": 3,
    "dots": 1.5, "honeycomb": 1.5, "stripes": 1,
}  # fmt: skip


def random_lookalike(rng: Generator) -> Image:
    kind = paints.pick(rng, _KINDS)
    # A patch of plain tiles is an empty ruled board. Only one that goes on and on is not.
    counts = rng.integers(16, 24, 2) if kind == "wall" else rng.integers(4, (14, 10))
    ground, ink, other = _contrasting(rng)
    image = np.empty((*((counts[::-1] + 2) * PITCH), 3), np.uint8)
    fill(image, box((0, 0), (1e4, 1e4)), ground)
    size, tall = rng.uniform(0.33, 0.45), rng.uniform(0.75, 1)
    stagger = {
        "honeycomb": 0.5,
        "keyboard": rng.choice([0, 0.25, 0.5]),
        "wall": rng.choice([0, 0.5]),
    }
    scale, place = rng.uniform(0.22, 0.36), rng.choice([0, 0, -0.2, 0.2], 2)
    for row, column in np.ndindex(*counts[::-1]):
        centre = np.array([column + 1.5 + row * stagger.get(kind, 0) % 1, row + 1.5]) * PITCH
        label, paint = "", ink
        match kind:
            case "wall":
                outline = box(centre, np.full(2, (0.36 + 0.28 * size) * PITCH))
                paint = ink * rng.normal(1, 0.03)
            case "tiles":
                outline = box(centre, np.multiply((1, tall), 0.92 * size * PITCH))
            case "mosaic":
                outline = box(centre, np.full(2, size * PITCH))
                paint = np.array(paints.mix(rng, "any"))
            case "chessboard":
                outline = box(centre, np.full(2, PITCH / 2))
                paint = ink if (row + column) % 2 else (ground, other)[size > 0.41]
            case "calendar":
                fill(image, box(centre, np.full(2, PITCH / 2)), ink if size > 0.36 else ground)
                outline, paint = box(centre, np.full(2, 0.455 * PITCH)), ground
                label = str((row * counts[0] + column) % 31 + 1)
            case "keyboard":
                corners = ellipse((0, 0), (1, 1))
                outline = centre + np.sign(corners) * np.abs(corners) ** (1.2 - tall) * size * PITCH
                label = chr(rng.integers(65, 91))
            case "dots":
                outline = ellipse(centre, np.full(2, (size - 0.25) * PITCH))
            case "honeycomb":
                outline = ellipse(centre, np.full(2, size * PITCH))
            case _:
                outline = box(centre, (0.7 * size * PITCH, PITCH))
        fill(image, outline, paint)
        if label:
            x, y = (centre + (place * (kind == "calendar") + (-0.25, 0.17)) * PITCH).astype(int)
            levels = (255 * (ink if kind == "calendar" else ground)).tolist()
            cv2.putText(
                image, label, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, levels, 1, cv2.LINE_AA
            )
    return image


def _contrasting(rng: Generator) -> np.ndarray:
    while True:
        three = np.array([paints.mix(rng, paints.pick(rng, paints.THINGS)) for _ in range(3)])
        if np.abs(three[0] - three[1]).max() > 0.2:
            return three
