"""Keep hold of a grid from frame to frame."""

from fourseer.core.frame import Image
from fourseer.vision.geometry import Grid
from fourseer.vision.grid.search import find_grid


class GridFollower:
    def __init__(self, image: Image, grid: Grid) -> None:
        self._grid = grid

    def follow(self, image: Image) -> Grid | None:
        return find_grid(image, self._grid.columns, self._grid.rows).grid
