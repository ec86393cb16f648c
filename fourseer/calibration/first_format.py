"""The examples of a version 1 profile, which are rings of samples, as flattened pictures."""

import cv2
import numpy as np

from fourseer.vision.discs.examples import UNKNOWN, Example
from fourseer.vision.discs.flat import BORDER, CELL
from fourseer.vision.geometry import Array

# In cells, for a hole of the usual size. The last ring is the frame between the holes.
_RADII = np.array([0.13, 0.33, 0.52, 0.68, 0.82, 0.95, 1.11, 1.4]) * 0.36
_ANGLES = 12


def examples_from_rings(rings: Array, contents: Array) -> tuple[Example, ...]:
    """`rings` is boards, rows, columns, rings, angles and 3. Raises ValueError if it is not."""
    if rings.shape != (*contents.shape, len(_RADII), _ANGLES, 3):
        raise ValueError("the rings do not fit the boards")
    boards, rows, columns = contents.shape
    cells = _spread() @ rings.reshape(boards, rows, columns, -1, 3).astype(np.float32)
    pictures = cells.reshape(boards, rows, columns, CELL, CELL, 3).swapaxes(2, 3)
    pictures = pictures.reshape(boards, rows * CELL, columns * CELL, 3).round().astype(np.uint8)
    # A hole that was in doubt was stored as empty, even under a disc.
    buried = np.maximum.accumulate(contents > 0, axis=1) & (contents == 0)
    return tuple(
        Example(
            cv2.copyMakeBorder(picture, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_REPLICATE),
            labels,
        )
        for picture, labels in zip(pictures, np.where(buried, UNKNOWN, contents), strict=True)
    )


def _spread() -> Array:
    """How much of each sample goes into each pixel of a cell."""
    steps = (np.arange(CELL) + 0.5) / CELL - 0.5
    places = (steps + 1j * steps[:, None]).ravel()
    by_ring = np.array([np.interp(np.abs(places), _RADII, one) for one in np.eye(len(_RADII))])
    angles = np.arange(_ANGLES) * 2 * np.pi / _ANGLES
    by_angle = np.array(
        [np.interp(np.angle(places), angles, one, period=2 * np.pi) for one in np.eye(_ANGLES)]
    )
    return (by_ring[:, None] * by_angle).reshape(-1, CELL * CELL).T.astype(np.float32)
