from itertools import permutations

import numpy as np
import pytest

from fourseer.core.errors import InputError
from fourseer.vision.grid import GridFollower, grid_from_corners
from tests.vision.grid.pictures import error, picture

BLANK = np.zeros((480, 640, 3), np.uint8)
CORNERS = [(130, 60), (520, 150), (450, 420), (70, 330)]


def test_corners_come_in_any_order_and_stand_where_no_holes_show():
    for order in permutations(CORNERS):
        assert np.allclose(grid_from_corners(BLANK, order, 7, 6).corners, CORNERS, atol=0.01)


def test_a_grid_without_visible_holes_is_kept_while_the_picture_is_still():
    grid = grid_from_corners(BLANK, CORNERS, 7, 6)
    assert GridFollower(BLANK, grid).follow(BLANK) is grid


@pytest.mark.parametrize("seed", range(4))
def test_rough_clicks_are_refined(seed):
    truth = picture(seed)
    slips = np.random.default_rng(seed).choice([-0.17, 0.17], (4, 2)) * truth.grid.pitch
    grid = grid_from_corners(truth.image, (truth.grid.corners + slips)[::-1], 7, 6)
    assert error(grid, truth.grid.centres) < 0.12


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        (CORNERS[:3], "four pairs"),
        ([*CORNERS[:3], (1,)], "four pairs"),
        ([*CORNERS[:3], (np.nan, 3)], "four pairs"),
        ([*CORNERS[:3], (70, 900)], "outside"),
        ([*CORNERS[:3], CORNERS[0]], "four-sided"),
        ([(10, 10), (100, 100), (200, 200), (300, 300)], "four-sided"),
        ([(10, 10), (400, 10), (200, 300), (200, 100)], "four-sided"),
        ([(10, 10), (15, 10), (15, 15), (10, 15)], "too close"),
    ],
)
def test_impossible_corners_are_refused(corners, cause):
    with pytest.raises(InputError, match=cause):
        grid_from_corners(BLANK, corners, 7, 6)
