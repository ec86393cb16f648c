"""A grid from four points given by the user."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, Lens


def grid_from_corners(
    image: Image, corners: ArrayLike, columns: int = 7, rows: int = 6, bend: float | None = None
) -> Grid:
    lens = Lens(image.shape[1], image.shape[0], bend or 0.0)
    ends = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (columns - 1, rows - 1)
    pixels = lens.straighten(_clockwise(corners))
    homography = cv2.getPerspectiveTransform(ends.astype(np.float32), pixels.astype(np.float32))
    return Grid(columns, rows, homography, lens)


def _clockwise(points: ArrayLike) -> Array:
    points = np.asarray(points, float)
    offsets = points - points.mean(axis=0)
    points = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    return points
