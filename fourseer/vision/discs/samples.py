"""The few pixels of a picture that the classifier looks at."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid

RING_RADII = (0.13, 0.33, 0.52, 0.68, 0.82, 0.95, 1.11)  # in hole radii
RINGS = len(RING_RADII)
ANGLES = 12
_SURROUND_REACH = 1.45  # cells beyond the outer holes: clear of most frames' borders


@dataclass(frozen=True, eq=False)
class Samples:
    """Of one or more boards of one size. Colours are BGR bytes.

    `holes` is boards, rows, columns, rings + 1, angles, 3; the extra ring is the frame between the
    holes. `surround` is boards, points, 3: the room beside the board. `pitch` is one per board.
    """

    holes: Array
    surround: Array
    pitch: Array

    @classmethod
    def joined(cls, parts: list["Samples"]) -> "Samples":
        return cls(
            np.concatenate([part.holes for part in parts]),
            np.concatenate([part.surround for part in parts]),
            np.concatenate([part.pitch for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.holes)

    def __getitem__(self, boards: slice | Array) -> "Samples":
        return Samples(self.holes[boards], self.surround[boards], self.pitch[boards])

    def shades(self) -> Array:
        """The mean colour of each hole's inner half and of its outer half."""
        halves = self.holes.reshape(-1, (RINGS + 1) * ANGLES // 2, 3)
        return np.full(halves.shape[1], 1 / halves.shape[1], np.float32) @ halves.astype(np.float32)


class Sampler:
    """Takes Samples through one grid, from as many frames as it stays true for."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        steps, beside = _probes(grid.columns, grid.rows)
        pixels = grid.project(np.concatenate([steps.reshape(-1, 2), beside])).astype(np.float32)
        self._surround = pixels[None, steps.size // 2 :]
        # Within one cell, perspective and lens are as good as linear.
        centre, left, right, above, below = pixels[: steps.size // 2].reshape(5, -1, 2)
        axes = np.stack([right - left, below - above, centre], axis=-1)
        rings, frame = _pattern()
        offsets = np.concatenate([rings * np.array(grid.hole_radii, np.float32), frame])
        points = np.vstack([offsets.T, np.ones(len(offsets), np.float32)])
        self._x, self._y = axes[:, 0] @ points, axes[:, 1] @ points
        self._pitch = np.sqrt(np.abs(np.linalg.det(axes[:, :, :2])).mean(keepdims=True))

    def take(self, image: Image) -> Samples:
        fine = cv2.remap(image, self._x, self._y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        holes = cv2.resize(
            fine.reshape(-1, 2 * ANGLES, 3), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
        )
        surround = cv2.remap(
            image, self._surround, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )  # type: ignore[call-overload]
        shape = (1, self.grid.rows, self.grid.columns, RINGS + 1, ANGLES, 3)
        return Samples(holes.reshape(shape), surround, self._pitch)


@cache
def _probes(columns: int, rows: int) -> tuple[Array, Array]:
    centres = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))).reshape(-1, 2)
    steps = centres + np.array([(0, 0), (-0.5, 0), (0.5, 0), (0, -0.5), (0, 0.5)])[:, None]
    reach = _SURROUND_REACH
    beside = [(x, -reach) for x in range(columns)] + [(x, rows + 0.6) for x in range(columns)]
    flanks = [(x, y) for x in (-reach, columns - 1 + reach) for y in range(rows)]
    return steps, np.vstack([beside, flanks])


@cache
def _pattern() -> tuple[Array, Array]:
    """Four points to each sample, which are then averaged: the rings, and the cell's corners."""
    radii = np.add.outer(RING_RADII, (-0.04, 0.04)).ravel()
    angles = (np.arange(2 * ANGLES) - 0.5) * np.pi / ANGLES
    rings = radii[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    diagonals = (np.arange(4)[:, None] * 90 + 45 + np.linspace(-5, 5, ANGLES // 2)).ravel()
    directions = np.column_stack([np.cos(np.radians(diagonals)), np.sin(np.radians(diagonals))])
    frame = np.array([0.61, 0.66])[:, None, None] * directions
    return rings.reshape(-1, 2).astype(np.float32), frame.reshape(-1, 2).astype(np.float32)
