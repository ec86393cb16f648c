"""Stickers, labels, prints and numbers on the faces of discs."""

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.synthetic.layers import box, ellipse, fill, over, painted
from fourseer.synthetic.scene import Decal
from fourseer.vision.geometry import Array

_VARIANTS = 7
_SIDE = 64  # pixels of the tile on which a decal is drawn


def decorated(
    faces: list[Array], decal: Decal, side: int, hole_radius: float, seed: int
) -> list[Array]:
    """Several `faces` with the decal on them, each turned and placed a little differently."""
    rng = np.random.default_rng([seed, side])
    tile, ink = len(faces[0]), decal.inks[side]
    wobble, upright, opacity = rng.random() ** 2 * 0.04, rng.random() < 0.4, rng.uniform(0.75, 1.4)
    results = []
    for index in range(_VARIANTS):
        shape, marks = _drawn(decal, decal.size * hole_radius * _SIDE, seed + side, rng)
        turn = rng.normal(0, 5) if upright else rng.uniform(0, 360)
        pose: Array = cv2.getRotationMatrix2D((_SIDE / 2, _SIDE / 2), turn, 1)
        pose[:, 2] += rng.normal(0, wobble * _SIDE, 2)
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


def _drawn(decal: Decal, radius: float, seed: int, rng: Generator) -> tuple[Array, Array]:
    """Masks of the decal, and of the marks on it. `seed` fixes what all of one colour share."""
    shared = np.random.default_rng(seed)
    shape, marks = np.zeros((2, _SIDE, _SIDE), np.uint8)
    centre = np.full(2, _SIDE / 2)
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


def _scribble(mask: Array, radius: float, rng: Generator) -> None:
    """A star, a ring, a stripe or a few dots."""
    centre, kind = np.full(2, _SIDE / 2), rng.random()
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


def _write(mask: Array, radius: float, rng: Generator) -> None:
    text, font, scale = str(rng.integers(1, 43)), cv2.FONT_HERSHEY_SIMPLEX, radius / 19
    thickness = max(round(scale * 2.2), 1)
    (width, height), _ = cv2.getTextSize(text, font, scale, thickness)
    origin = (_SIDE - width) // 2, (_SIDE + height) // 2
    cv2.putText(mask, text, origin, font, scale, (255,), thickness, cv2.LINE_AA)
