"""Find, refine and follow the lattice of a board's holes."""

from fourseer.vision.grid.corners import grid_from_corners
from fourseer.vision.grid.follower import GridFollower
from fourseer.vision.grid.search import Search, find_grid

__all__ = ["GridFollower", "Search", "find_grid", "grid_from_corners"]
