from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from fourseer.calibration.evaluation import evaluate
from fourseer.calibration.labels import load_labels
from fourseer.core.frame import Frame
from fourseer.game.board import Board, Rules
from fourseer.hardware.sources import open_source
from fourseer.synthetic.fills import random_board
from fourseer.synthetic.obstacles import Glare, Hand
from fourseer.synthetic.render import render
from fourseer.synthetic.scene import random_scene
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Status
from tests.assistant.table import board_of, photo, stage
from tests.calibration.odd_sets import midgame, same_discs

GAME = "4453321"


def read(image, **options):
    return Reader(**options).read(Frame(image))


def varied(**changes):
    scene = stage().scene
    parts = {part: replace(getattr(scene, part), **values) for part, values in changes.items()}
    return replace(scene, **parts)


def test_strangers_boards_are_read_and_none_is_confidently_wrong():
    exact = wrong_and_sure = 0
    for seed in range(10**9, 10**9 + 30):
        board = random_board(np.random.default_rng(seed))
        reading = read(render(random_scene(seed, size=(400, 300), hardness=0.5), board).image)
        right = same_discs(board, reading.board)
        exact += right
        wrong_and_sure += reading.status is Status.OK and not right
    assert exact >= 25 and wrong_and_sure == 0


@pytest.mark.parametrize(
    ("frame", "discs", "names"),
    [
        ((0.1, 0.8, 0.92), ((0.15, 0.12, 0.8), (0.1, 0.1, 0.1)), ("red", "black")),
        ((0.35, 0.55, 0.75), ((0.7, 0.3, 0.1), (0.1, 0.5, 0.95)), ("blue", "orange")),
    ],
    ids=["older edition", "wooden"],
)
def test_other_editions_need_no_set_up(frame, discs, names):
    reading = read(render(varied(board_set={"frame": frame, "discs": discs}), board_of(GAME)).image)
    assert (reading.status, reading.board) == (Status.OK, board_of(GAME))
    assert (reading.colours.x.name, reading.colours.o.name) == names


@pytest.mark.parametrize(
    "camera",
    [{"yaw": 45}, {"yaw": 0, "tilt": 45}, {"roll": -20}, {"pitch": 0.15 * 640 / 7}],
    ids=["side", "above", "rolled", "far"],
)
def test_the_stated_limits_of_the_view(camera):
    assert read(render(varied(camera=camera), board_of(GAME)).image).board == board_of(GAME)


def test_another_size_is_named_and_then_read():
    rules = Rules(5, 5)
    board = midgame(np.random.default_rng(0), rules)
    image = render(varied(board_set={"rules": rules}), board).image
    assert "found a 5x5 grid" in read(image).problems[0]
    assert read(image, rules=rules).board == board


@pytest.mark.parametrize(
    ("obstacle", "remedy"),
    [
        ({"hands": [Hand((3, 4.6), 90, 1.0)]}, "partly hidden"),
        ({"glares": [Glare((3, 4), 0.9, 4.0)]}, "glare"),
    ],
)
def test_an_unsure_reading_names_the_cells_and_the_remedy(obstacle, remedy):
    reading = read(render(stage().scene, board_of(GAME), **obstacle).image)
    assert reading.status is Status.UNSURE
    assert reading.doubtful and all(2 <= cell.column <= 4 for cell in reading.doubtful)
    assert "column" in reading.problems[0] and remedy in reading.problems[0]


def test_an_upside_down_picture_is_not_trusted():
    reading = read(cv2.rotate(photo("4453321"), cv2.ROTATE_180))
    assert reading.status is Status.UNSURE and "--rotate 180" in reading.problems[0]


def test_corners_are_not_believed_where_there_is_no_board():
    corners = stage().grid.corners
    assert read(photo(GAME), corners=corners[[2, 0, 3, 1]]).board == board_of(GAME)
    assert read(np.full_like(photo(""), 90), corners=corners).status is Status.UNSURE


def test_following_notices_a_new_disc_in_the_very_next_frame():
    reader, games = Reader(), ["44", "44", "44", "445", "445"]
    boards = [reader.follow(Frame(photo(game), i, i / 100)).board for i, game in enumerate(games)]
    assert boards == [board_of(game) for game in games]


def test_a_lost_board_is_found_again():
    reader, wall = Reader(), np.full_like(photo(""), 90)
    images = [photo(""), wall, wall, photo("")]
    boards = [reader.follow(Frame(image, i, i / 5)).board for i, image in enumerate(images)]
    assert boards == [Board.empty(), None, None, Board.empty()]


def test_real_photos(shared):
    result = evaluate(load_labels(shared / "photos" / "labels.jsonl"), Reader())
    assert result.exact >= 103 and result.exact_and_ok >= 98
    assert result.wrong_and_ok <= 1 and result.not_boards_ok == 0


def test_the_colours_of_real_footage_are_named_despite_blurred_falls(shared):
    reader = Reader()
    with open_source(shared / "footage" / "out-of-turn.mp4") as source:
        readings = [reader.follow(frame) for frame in islice(source, 240)]
    assert {r.colours.o.name for r in readings[125:]} == {"yellow"}
