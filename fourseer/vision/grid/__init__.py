"""Find, refine and follow the lattice of a board's holes."""

from fourseer.vision.grid.corners import grid_from_corners
from fourseer.vision.grid.follower import GridFollower
from fourseer.vision.grid.search import GridSearch, find_grid

__all__ = ["GridFollower", "GridSearch", "find_grid", "grid_from_corners"]
