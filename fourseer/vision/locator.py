"""Where the board is: by search, or by the corners that a person or a profile gives."""

from numpy.typing import ArrayLike

from fourseer.core.frame import Image
from fourseer.game.board import Rules
from fourseer.vision.grid import Search, find_grid, grid_from_corners
from fourseer.vision.grid.extent import CLEAR_FIT
from fourseer.vision.profile import Profile


def locate(
    image: Image, rules: Rules, profile: Profile | None, corners: ArrayLike | None
) -> Search:
    """What a profile knows is tried when the picture alone leaves doubt, and must prove better."""
    size = rules.columns, rules.rows
    bend = profile.bend if profile else None
    if corners is not None:
        return Search(grid_from_corners(image, corners, *size, bend))
    best = Search(None)
    if profile and profile.corners is not None:
        best = Search(grid_from_corners(image, profile.corners * image.shape[1::-1], *size, bend))
    for lens in (None, bend) if bend else (None,):
        if _fit(best) >= CLEAR_FIT:
            break
        best = max(find_grid(image, *size, lens), best, key=_fit)
    return best


def _fit(search: Search) -> float:
    return search.grid.fit if search.grid else 0
