"""Hard cases that are painted straight on a flattened board, so that each pass sees new ones."""

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.synthetic.layers import box
from fourseer.vision.discs.examples import Labels
from fourseer.vision.discs.flat import BORDER, CELL, Flat, frame_colour
from fourseer.vision.geometry import Array, Paints

_STEPS = (np.arange(CELL) + 0.5) / CELL - 0.5
_RADII = np.hypot(_STEPS, _STEPS[:, None])


def retouched(flat: Flat, contents: Labels, paints: Paints, empties: float, rng: Generator) -> Flat:
    """Empty holes are shaded `empties` times as often as discs."""
    flat = flat.copy()
    # Shade would make a white disc black, so only coloured ones get it.
    is_coloured = np.ptp(paints, axis=1).min() > 0.3 and flat[::9, ::9].std(axis=-1).max() > 8
    # In a screenshot, whose frame is all one shade, a dim disc is a preview.
    is_lit = (
        flat[BORDER + CELL : -CELL : CELL, BORDER + CELL : -CELL : CELL].std(axis=(0, 1)).max() > 3
    )
    if is_coloured and is_lit and rng.random() < 0.3:
        _shade_holes(flat, np.where(contents > 0, 1, empties), rng)
    if rng.random() < 0.2:
        _add_lips(flat, contents, rng)
    return flat


def _shade_holes(flat: Flat, liking: Array, rng: Generator) -> None:
    """Dim some holes, as a deep frame does."""
    chance = rng.uniform(0.1, 0.5) * liking
    depths = rng.uniform(0.1, 0.65, liking.shape) * (rng.random(liking.shape) < chance)
    hole = ((rng.uniform(0.36, 0.46) - _RADII) / 0.12).clip(0, 1)
    inner = flat[BORDER:-BORDER, BORDER:-BORDER]
    inner[:] = inner * (1 - np.kron(depths, hole))[..., None]


def _add_lips(flat: Flat, contents: Labels, rng: Generator) -> None:
    """Hide the lower part of some bottom holes, mostly of discs that gravity cannot vouch for."""
    rows, columns = contents.shape
    liking = 1 + 4 * ((contents[-1] > 0) & (contents[-2] == 0))
    for column in rng.choice(columns, rng.integers(1, 4), p=liking / liking.sum()):
        turn = rng.normal(0, rng.choice([0.3, 0.7]))
        away = np.array([-np.sin(turn), np.cos(turn)]) * (rng.uniform(-0.02, 0.27) + 0.3)
        outline = box(np.add((column, rows - 1), away), (rng.uniform(0.45, 0.6), 0.3), turn)
        near = flat[BORDER + (rows - 1) * CELL, BORDER + (column + rng.integers(2)) * CELL]
        paint = (near if rng.random() < 0.5 else frame_colour(flat)) * np.exp(rng.normal(0, 0.1))
        sixteenths = (16 * ((outline + 0.5) * CELL + BORDER - 0.5)).astype(np.int32)
        cv2.fillConvexPoly(flat, sixteenths, paint.tolist(), cv2.LINE_AA, 4)
