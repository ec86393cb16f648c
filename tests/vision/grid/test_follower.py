import cv2
import numpy as np
import pytest

from fourseer.game.board import Board
from fourseer.synthetic.render import Stage
from fourseer.vision.grid import GridFollower, find_grid
from tests.vision.grid.pictures import centred, covered, error, picture
from training.scenes import random_board, random_scene


@pytest.fixture(params=[1, 2, 5], scope="module")
def found(request):
    image = centred(request.param).image
    return image, find_grid(image).grid


@pytest.fixture
def start(found):
    image, grid = found
    return image, grid, GridFollower(image, grid)


def moved(image, grid, x, y, degrees=0.0):
    """The picture and its holes' centres after a move of (x, y) cells and a turn."""
    middle, target = grid.project([(3, 2.5), (3 + x, 2.5 + y)])
    matrix = cv2.getRotationMatrix2D(tuple(middle), degrees, 1)
    matrix[:, 2] += target - middle
    image = cv2.warpAffine(image, matrix, image.shape[1::-1], borderValue=(70, 80, 90))
    return image, grid.centres @ matrix[:, :2].T + matrix[:, 2]


def test_a_still_scene_keeps_the_same_grid_through_noise_and_changes_of_light(start):
    image, grid, follower = start
    rng = np.random.default_rng(0)
    for gain in (1, 1, 0.5, 1.3, 0.8, 1) * 3:
        noise = rng.integers(0, 9, image.shape, np.uint8)
        assert follower.follow(cv2.add(cv2.convertScaleAbs(image, alpha=gain), noise)) is grid


def test_arriving_discs_leave_the_grid_alone():
    stage = Stage(random_scene(7, hardness=0.4))
    empty = stage.picture(Board.empty()).image
    grid = find_grid(empty).grid
    follower = GridFollower(empty, grid)
    for seed in range(4):
        image = stage.picture(random_board(np.random.default_rng(seed))).image
        assert error(follower.follow(image), grid.centres) < 0.06


def test_survives_half_of_the_board_being_covered(start):
    image, grid, follower = start
    for box in [(-2, -1, 3, 6), (3, -1, 8, 6), (-1, -2, 7, 2.5), (1, -2, 5, 6)]:
        assert follower.follow(covered(image, grid, *box)) is grid


def test_follows_a_slow_push_and_turn(start):
    image, grid, follower = start
    for step in range(1, 20):
        frame, centres = moved(image, grid, 0.07 * step, 0.01 * step, 0.4 * step)
        assert error(follower.follow(frame), centres) < 0.08


def test_a_glance_follows_a_gentle_sway_between_looks_by_the_finder(start):
    image, grid, follower = start
    for step in range(30):
        frame, centres = moved(image, grid, 0.3 * np.sin(step / 4), 0.02 * step, np.sin(step / 3))
        assert error(follower.follow(frame, quick=True), centres) < 0.08


def test_a_shaking_camera_leaves_no_drift(start):
    image, grid, follower = start
    for x, y, degrees in np.random.default_rng(0).uniform(-1, 1, (60, 3)) * (0.15, 0.15, 1):
        frame, centres = moved(image, grid, x, y, degrees)
        assert error(follower.follow(frame), centres) < 0.08
    assert error(follower.follow(image), grid.centres) < 0.05


@pytest.mark.parametrize("jump", [(1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0), (2, 0)], ids=str)
def test_a_jump_is_followed_and_never_slips(start, jump):
    image, grid, follower = start
    frame, centres = moved(image, grid, *jump)
    assert error(follower.follow(frame), centres) < 0.15


def test_a_jump_is_noticed_while_the_far_end_is_covered(start):
    image, grid, follower = start
    frame, centres = moved(image, grid, 1, 0)
    followed = follower.follow(covered(frame, grid, 6.5, -1, 9, 6))
    assert followed is None or error(followed, centres) < 0.2


def test_a_jump_out_of_the_picture_is_noticed():
    truth = centred(1, yaw=0, tilt=0, roll=0)
    image = np.ascontiguousarray(truth.image[:, : int(truth.grid.project((6.6, 0))[0])])
    grid = find_grid(image).grid
    assert GridFollower(image, grid).follow(moved(image, grid, 1, 0)[0]) is None


def test_loses_a_board_that_is_gone_and_takes_it_up_if_it_returns(start):
    image, grid, follower = start
    noise = np.random.default_rng(0).integers(0, 256, image.shape, np.uint8)
    for frame in (np.zeros_like(image), noise, picture(4, share=0.15).image, image[:400]):
        assert follower.follow(frame) is None
    assert follower.follow(image) is grid


def test_real_footage_from_a_fixed_camera(shared):
    video = cv2.VideoCapture(str(shared / "footage/out-of-turn.mp4"))
    first = video.read()[1]
    grid = find_grid(first).grid
    follower = GridFollower(first, grid)
    grids = [follower.follow(frame) for frame in frames_of(video)]
    assert len(grids) > 500
    assert all(followed is grid for followed in grids)


def frames_of(video):
    while (result := video.read())[0]:
        yield result[1]
