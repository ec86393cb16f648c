"""Finds and follows the lattice of a board's holes."""

from fourseer.vision.grid.corners import grid_from_corners
from fourseer.vision.grid.follower import GridFollower
from fourseer.vision.grid.search import CLEAR_FIT, GridSearch, find_grid

__all__ = ["CLEAR_FIT", "GridFollower", "GridSearch", "find_grid", "grid_from_corners"]
