"""Pictures that the reader is unsure of."""

import numpy as np

from tests.app.table import photo, stage


def with_a_finger_over(board, row, column):
    image, grid = photo(board).copy(), stage().grid
    y, x = np.indices(image.shape[:2])
    centre = grid.centres[row - 1, column - 1]
    image[np.hypot(x - centre[0], y - centre[1]) < 0.75 * grid.pitch] = (120, 150, 205)
    return image
