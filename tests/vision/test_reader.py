import os
import subprocess
import sys
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

import fourseer
from fourseer.calibration.evaluation import evaluate
from fourseer.calibration.labels import load_labels
from fourseer.core.frame import Frame
from fourseer.game.board import Board, Rules
from fourseer.synthetic.obstacles import Cover, Glare, Hand
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Status
from tests.app.table import board_of, photo, stage
from tests.calibration.odd_sets import midgame, same_discs
from training.scenes import random_board, random_scene, render
from training.screenshots import random_theme, screenshot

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
    assert exact >= 27 and wrong_and_sure == 0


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
    assert "found a 5x5 grid" in read(image).doubts[0].words()
    assert read(image, rules=rules).board == read(image, any_size=True).board == board


@pytest.mark.parametrize(
    ("obstacle", "remedy"),
    [
        ({"hands": [Hand((3, 3.6), 90, 1.0)]}, "partly hidden"),
        ({"glares": [Glare((3, 4), 0.9, 4.0)]}, "glare"),
    ],
)
def test_an_unsure_reading_names_the_cells_and_the_remedy(obstacle, remedy):
    reading = read(render(stage().scene, board_of(GAME), **obstacle).image)
    assert reading.status is Status.UNSURE
    assert reading.doubtful and all(2 <= cell.column <= 4 for cell in reading.doubtful)
    assert "column" in reading.doubts[0].words() and remedy in reading.doubts[0].words()


@pytest.mark.parametrize("quarters", range(4))
def test_a_picture_any_way_up_is_turned_and_read(quarters):
    reading = read(np.ascontiguousarray(np.rot90(photo(GAME), quarters)))
    assert (reading.status, reading.board) == (Status.OK, board_of(GAME))
    assert reading.turned == 90 * quarters
    upright = reading.grid.in_turned_picture(quarters)
    assert np.abs(upright.centres - stage().grid.centres).max() < 5


def test_a_full_board_on_its_side_is_not_guessed_at():
    full = Board(("XXOOXXO", "OOXXOOX", "XXOOXOO", "OOXXOXX", "XXOOXXO", "OXXOOXO"))
    theme = replace(random_theme(3), margin=1.5)
    reading = read(np.ascontiguousarray(np.rot90(screenshot(theme, full).image)))
    assert reading.status is Status.UNSURE and "which way up" in reading.doubts[-1].words()


def test_an_upright_board_of_the_other_shape_is_named():
    board = Board(("......",) * 4 + ("..O...", "..XO..", ".OXXO."))
    image = render(varied(board_set={"rules": board.rules}), board).image
    assert "--size 6x7" in read(image).doubts[0].words()
    assert read(image, any_size=True).board == board


@pytest.mark.parametrize("size", [(4, 4), (8, 7), (12, 12)], ids=str)
def test_any_size_is_read(size):
    board = midgame(np.random.default_rng(1), Rules(*size))
    scene = varied(board_set={"rules": board.rules}, camera={"pitch": 28, "distance": 30})
    assert read(render(scene, board).image, rules=board.rules).board == board


@pytest.mark.parametrize("card", [(0.06, 0.06, 0.06), (0.95, 0.95, 0.95), (0.3, 0.6, 0.2)], ids=str)
@pytest.mark.parametrize("game", ["", "4", GAME])
def test_a_card_behind_the_holes_is_not_discs(card, game):
    reading = read(render(varied(room={"card": card}), board_of(game)).image)
    assert reading.board == board_of(game)
    # Until a disc shows the set's colours, a black one could be hiding before a black card.
    assert reading.status is Status.OK or (not game and max(card) < 0.1)


def test_a_player_before_a_window():
    room = {"shirt": (0.2, 0.2, 0.7), "window": 3.0}
    scenes = (varied(room={**room, "seed": seed}, sensor={"metering": 0.45}) for seed in range(6))
    assert {read(render(scene, board_of(GAME)).image).board for scene in scenes} == {board_of(GAME)}


@pytest.mark.parametrize("paint", [(0.9, 0.9, 0.9), (0.15, 0.15, 0.15), (0.45, 0.6, 0.75)], ids=str)
def test_a_note_over_a_top_disc_is_not_read_past(paint):
    image = stage().picture(board_of(GAME), covers=[Cover((4, 5), paint=paint)]).image
    reading = read(image)
    assert reading.status is Status.UNSURE and (5, 4) in reading.doubtful
    assert "column 5 row 6" in reading.doubts[0].words() and "hidden" in reading.doubts[0].words()


def test_a_picture_without_colour_is_not_an_empty_board():
    grey = cv2.cvtColor(cv2.cvtColor(photo(GAME), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    reading = read(grey)
    assert reading.board.count() >= 4
    assert reading.board == board_of(GAME) or "hardly any colour" in reading.doubts[0].words()


def test_outer_holes_that_are_partly_cut_off():
    scene = varied(camera={"yaw": 0, "tilt": 0})
    (left, top), (right, bottom) = scene.grid.project([(-0.2, -0.2), (6.2, 5.2)]).astype(int)
    reading = read(render(scene, board_of(GAME)).image[top:bottom, left:right].copy())
    assert (reading.status, reading.board) == (Status.OK, board_of(GAME))


@pytest.mark.parametrize("square", [False, True])
def test_screenshots(square):
    themes = (random_theme(seed) for seed in range(20, 60))  # these have round discs
    for theme in islice((one for one in themes if one.square == square and one.margin), 3):
        reading = read(screenshot(replace(theme, pitch=48), board_of(GAME)).image)
        assert same_discs(board_of(GAME), reading.board), theme


def test_the_preview_of_the_next_move_is_no_disc():
    themes = (random_theme(seed) for seed in range(20, 60))
    for theme in islice((one for one in themes if one.margin and not one.square), 5):
        reading = read(screenshot(replace(theme, pitch=48), board_of(GAME), preview=True).image)
        assert same_discs(board_of(GAME), reading.board), theme


@pytest.mark.parametrize("height", [0.2, 0.45, 0.7, 0.95])
@pytest.mark.parametrize("paint", [(150, 70, 30), (235, 235, 235), (30, 30, 30)], ids=str)
def test_a_wall_before_the_bottom_row_never_drops_a_disc_unsaid(height, paint):
    top = 5.38 - 0.76 * height
    outline = stage().grid.project([(-1, top), (7, top), (7, 6), (-1, 6)]).round().astype(np.int32)
    reading = read(cv2.fillPoly(photo(GAME).copy(), [outline], paint))
    assert reading.board == board_of(GAME) or reading.status is not Status.OK
    assert height > 0.3 or reading.board == board_of(GAME)


def test_a_bleached_disc_is_doubtful_though_only_one_colour_would_be_legal():
    image = stage().picture(board_of("44533211"), glares=[Glare((1, 5), 0.45, 6.0)]).image
    reading = read(image)
    assert reading.status is Status.UNSURE and (5, 1) in reading.doubtful


def test_reading_leaves_blas_threads_asleep(tmp_path):
    """On a busy computer, work that is given to them is done many times more slowly."""
    cv2.imwrite(str(tmp_path / "board.png"), photo(GAME))
    program = """
import sys, time, cv2, fourseer
cv2.setNumThreads(1)
fourseer.read(sys.argv[1]), time.sleep(0.3)
others = time.process_time() - time.thread_time()
for _ in range(5):
    fourseer.read(sys.argv[1])
print(time.process_time() - time.thread_time() - others)
"""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "2"}
    command = [sys.executable, "-c", program, tmp_path / "board.png"]
    assert float(subprocess.check_output(command, env=environment)) < 0.002


def test_of_two_boards_the_larger_is_read():
    small = cv2.copyMakeBorder(
        cv2.resize(photo("11"), (480, 360)), 60, 60, 0, 0, cv2.BORDER_REPLICATE
    )
    for pair in ([small, photo(GAME)], [photo(GAME), small]):
        reading = read(np.hstack(pair))
        assert (reading.board, reading.other_boards) == (board_of(GAME), 1)


def test_corners_are_not_believed_where_there_is_no_board():
    corners = stage().grid.corners
    assert read(photo(GAME), corners=corners[[2, 0, 3, 1]]).board == board_of(GAME)
    assert read(np.full_like(photo(""), 90), corners=corners).status is Status.UNSURE


def test_real_photos(shared, monkeypatch):
    labels, grids, search = load_labels(shared / "photos" / "labels.jsonl"), [], Reader.search

    def noted(*given):
        found = search(*given)
        grids.append(found.grid)
        return found

    monkeypatch.setattr(Reader, "search", noted)
    result = evaluate(labels, Reader())
    for label, grid in zip(labels, grids, strict=True):
        assert (grid is None) == (label.marks is None), label.path
        if grid:  # the labelled corners are rough
            misses = grid.locate(label.corners) - [(0, 0), (6, 0), (6, 5), (0, 5)]
            assert grid.fit >= 0.8 and np.abs(misses).max() < 0.45, label.path
    assert result.exact >= 107 and result.exact_and_ok >= 100
    assert result.wrong_and_ok == result.not_boards_ok == 0


@pytest.mark.parametrize(
    ("name", "rows", "colours"),
    [
        ("faults/cropped-screenshot.png", ("...X...", ".XXOO..", ".OOXXXO"), ("red", "yellow")),
        ("faults/square-cells.png", ("...X...", ".XXOO..", ".OOXXXO"), ("red", "black")),
    ],
)
def test_real_screenshots(shared, name, rows, colours):
    reading = fourseer.read(shared / name)
    assert (reading.status, reading.board.rows[3:]) == (Status.OK, rows)
    assert (reading.colours.x.name, reading.colours.o.name) == colours


def test_real_pictures_that_were_once_misread(shared):
    assert fourseer.read(shared / "faults/two-boards.jpg").other_boards == 1
    assert fourseer.read(shared / "rig/040.jpg").turned == 0
    preview = fourseer.read(shared / "more-photos/set37-01.jpg")
    assert preview.board.count() == 8 or preview.doubtful[:1] == ((2, 4),)
    glare = fourseer.read(shared / "faults/glare.jpg")
    truth = ("...XXOO", "OOXXOXX", "OXOXOXX")
    assert glare.status is Status.UNSURE or glare.board.rows[3:] == truth
    one_disc = cv2.imread(str(shared / "backed/033.jpg"))
    for quality in (100, 90, 60):
        jpeg = cv2.imencode(".jpg", one_disc, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        reading = read(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        assert (reading.status, reading.board.count()) == (Status.OK, 1)


@pytest.mark.parametrize(
    ("name", "colours"),
    [
        ("set04-09", ("black", "white")),
        ("set02-02", ("red", "black")),
        ("set12-01", ("red", "yellow")),
    ],
)
def test_real_colours_are_named_allowing_for_the_light(shared, name, colours):
    seen = fourseer.read(shared / "photos" / f"{name}.jpg").colours
    assert (seen.x.name, seen.o.name) == colours
