import doctest
import json
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest

import fourseer
from fourseer.game.position import Position
from fourseer.hardware.images import save_image
from fourseer.lab.evaluations import better
from tests.app.table import board_of, photo, run, stage

PAGE = Path(__file__).parents[1] / "docs" / "python-api.md"


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, moves in (("photo.jpg", "112233"), ("later.jpg", "1122334")):
        save_image(name, photo(moves))
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False)
    assert attempted > 5
    assert not failed


def test_positions_and_boards_for_unit_tests():
    position = fourseer.position("4453")
    assert position == fourseer.position(["d1", "d2", "e1", "c1"])
    assert position == fourseer.position().play(3).play(3).play(4).play(2)
    assert fourseer.position([list(row) for row in position.board.rows]).board == position.board
    floating = fourseer.board([[1, 0, 0], [0, 2, 0]], connect=3)
    assert (floating.rows, floating.connect) == (("X..", ".O."), 3)
    with pytest.warns(UserWarning, match="4x2, not the usual 7x6"):
        fourseer.position("..../XO..")
    with pytest.raises(fourseer.FourseerError, match="Give rows"):
        fourseer.board([4, 4])


def test_a_file_gives_advice_of_the_public_type(tmp_path):
    (tmp_path / "game.txt").write_text("0 1 0 1 0 1\n")
    advice = fourseer.analyse(tmp_path / "game.txt", zero_based=True, first="yellow")
    assert isinstance(advice, fourseer.Advice)
    assert advice.summary() == "O: play column 1 (wins now). O wins in 1 move."


@pytest.mark.parametrize(
    ("position", "keywords", "message"),
    [
        ("8", {}, "no column 8"),
        (4453, {}, "Give moves as a string"),
        (None, {}, "no position"),
        ([True, 4], {}, "Move 1 is 'True'"),
        ("4", {"size": (True, 6)}, "Cannot use the size"),
        ("4", {"connect": True}, "Cannot use connect"),
        ({"status": "unsure", "board": ["...."]}, {}, "no advice"),
        ([4, 12], {}, "no column 12"),
        ([4, 4.5], {}, "Move 2 is '4.5'"),
        (["....", "XX"], {}, "Line 2 has 2 cells"),
        (["....", "XXX."], {}, "No game reaches"),
        (Position.start(), {"size": (5, 4)}, "The board is 7x6"),
        (Position.start().play(3), {"first": "yellow"}, "No game reaches"),
        (Path("missing.txt"), {}, "missing.txt"),
        ("4", {"size": (13, 6)}, "13x6"),
        ("4", {"size": "7x6"}, "columns, rows"),
        ("4", {"first": "green"}, "no player 'green'"),
        ("4", {"engine": "minimax"}, "no engine"),
        ("4", {"time": "1"}, "time='1'. Give a number"),
        ("4", {"exploration": "high"}, "exploration='high'"),
        ("4", {"playouts": True}, "playouts=True. Give a whole number"),
        ("4", {"threads": 1.5}, "threads=1.5"),
        ("4", {"prior": "no"}, "prior='no'. Give True or False"),
        ("4", {"zero_based": "yes"}, "zero_based='yes'"),
        ("game.txt", {}, r"give Path\(name\)"),
    ],
)
def test_bad_input_is_a_value_error_of_ours(position, keywords, message):
    with pytest.raises(fourseer.FourseerError, match=message) as caught:
        fourseer.analyse(position, **keywords)
    assert isinstance(caught.value, ValueError)


def test_what_the_manual_promises_to_an_agent_exists():
    section = PAGE.read_text(encoding="utf-8").partition("## For your own agent")[2]
    position = Position.start().play(3)
    owners = {"position": position, "board": position.board}
    members = re.findall(r"`(position|board)\.(\w+)", section)
    assert len(members) > 8
    assert all(hasattr(owners[owner], name) for owner, name in members)
    assert (position.to_move, position.moves, position.board.rows[-1]) == ("O", (3,), "...X...")
    with pytest.raises(fourseer.FourseerError):
        position.play(7)


WON_BY_4 = board_of("112233")


@pytest.mark.parametrize(
    ("given", "keywords"),
    [
        ([1, 1, 2, 2, 3, 3], {}),
        (np.array([0, 0, 1, 1, 2, 2]), {"zero_based": True}),
        (list("112233"), {}),
        (list(WON_BY_4.rows), {}),
        ([[".XO".index(mark) for mark in row] for row in WON_BY_4.rows], {}),
        (WON_BY_4, {}),
        (Position(WON_BY_4), {}),
    ],
)
def test_a_position_in_any_form_is_analysed(given, keywords):
    advice = fourseer.analyse(given, engine="mcts", playouts=100, **keywords)
    assert (advice.position.board, advice.column) == (WON_BY_4, 3)


def test_a_reading_is_analysed_or_says_why_not():
    advice = fourseer.analyse(fourseer.read(photo("112233")), playouts=np.int64(100), threads=None)
    assert advice.column == 3
    with pytest.raises(fourseer.FourseerError, match="no position: the picture is too small"):
        fourseer.analyse(fourseer.read(BLANK))


def test_the_prior_can_be_left_out():
    options = {"engine": "mcts", "playouts": 500, "seed": 1}
    plain = fourseer.analyse("44", prior=False, **options)
    assert plain.visits != fourseer.analyse("44", **options).visits


def test_an_evaluation_asks_for_a_board():
    with pytest.raises(fourseer.FourseerError, match=r"Position. Give a board: position\.board"):
        better(fourseer.position("44"))


def test_importing_loads_nothing_heavy():
    code = "import fourseer, sys; print({'cv2', 'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert all(getattr(fourseer, name) for name in fourseer.__all__)


def test_a_picture_in_any_form_is_read(tmp_path):
    image, path = photo("445"), tmp_path / "photo.png"
    save_image(path, image)
    padded = np.dstack([image, np.zeros(image.shape[:2], np.uint8)])
    pil = PIL.Image.fromarray(image[..., ::-1])
    for picture in (path, str(path), np.asfortranarray(image), padded, pil, pil.convert("RGBA")):
        reading = fourseer.read(picture)
        assert (reading.status, reading.board) == ("ok", board_of("445"))
        assert reading.colours.names == {"X": "red", "O": "yellow"}
        assert reading.position.to_move == "O"
        assert np.abs(reading.centres - stage().grid.centres).max() < 4


def test_a_grey_picture_is_read_and_a_blank_one_has_no_board():
    assert fourseer.read(cv2.cvtColor(photo("445"), cv2.COLOR_BGR2GRAY)).centres.shape == (6, 7, 2)
    for shape in ((1, 1, 3), (2, 70_000), (48, 64, 1)):
        reading = fourseer.read(np.zeros(shape, np.uint8))
        assert (reading.status, reading.position, reading.centres) == ("no_board", None, None)


def test_the_board_options_apply():
    turned = cv2.rotate(photo("4452"), cv2.ROTATE_90_CLOCKWISE)
    assert fourseer.read(turned, rotate=-90, mirror=True).board == board_of("4436")
    assert fourseer.read(photo("1726"), first="yellow").position.to_move == "O"


def test_first_yields_to_the_board_in_every_way_of_reading(tmp_path, capsys):
    save_image(path := tmp_path / "photo.png", photo("445"))
    watcher = fourseer.Watcher(first="yellow")
    (event,) = watcher.see(path)
    assert fourseer.read(path, first="yellow").position == watcher.position
    options = ("--first", "yellow", "--json", "--no-advice")
    (report,) = run(capsys, "read", path, *options).objects
    assert (report["first"], report["to_move"], report["problems"]) == ("X", "O", [])
    assert report["centres"] == event.to_json()["centres"]
    assert json.loads(run(capsys, "replay", path, *options).out) == event.to_json()


BLANK = np.zeros((8, 8, 3), np.uint8)


@pytest.mark.parametrize(
    ("picture", "keywords", "message"),
    [
        (None, {}, "cv2.imread"),
        ("missing.jpg", {}, "missing.jpg does not exist"),
        (b"JFIF", {}, "from bytes"),
        (BLANK / 255, {}, "float64"),
        (BLANK[:0], {}, "8x0"),
        (BLANK[..., :2], {}, "shape"),
        (BLANK[None], {}, "shape"),
        (BLANK, {"size": "7x6"}, "columns, rows"),
        (BLANK, {"connect": "4"}, "connect='4'"),
        (BLANK, {"first": 1}, "in `first`"),
        (BLANK, {"rotate": 45}, "45 degrees"),
        (BLANK, {"corners": [(0, 0)] * 4}, "corners"),
        (BLANK, {"corners": "none"}, "corners"),
        (BLANK, {"profile": "missing.json"}, "missing.json does not exist"),
    ],
)
def test_bad_pictures_and_options_are_value_errors_of_ours(picture, keywords, message):
    for call in (fourseer.read, lambda frame, **options: fourseer.Watcher(**options).see(frame)):
        with pytest.raises(fourseer.FourseerError, match=message) as caught:
            call(picture, **keywords)
        assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("seconds", ["1", float("nan")])
def test_a_bad_time_is_refused(seconds):
    with pytest.raises(fourseer.FourseerError, match="Give seconds"):
        fourseer.Watcher().see(BLANK, seconds)


def test_a_closed_pil_image_is_refused(tmp_path):
    save_image(tmp_path / "photo.png", BLANK)
    with PIL.Image.open(tmp_path / "photo.png") as picture:
        pass
    with pytest.raises(fourseer.FourseerError, match="closed"):
        fourseer.read(picture)


def test_remedies_name_keywords_and_not_options():
    picture = photo("44")
    assert "use size=(7, 6)" in fourseer.read(picture, size=(5, 4)).problems[0]
    assert fourseer.read(picture, first="green").problems[0].startswith('first="green" names')
    for keywords, words in (({"size": (5, 4)}, "size=(7, 6)"), ({"first": "green"}, "first=")):
        events = fourseer.Watcher(**keywords).see(picture)
        assert words in str([event.to_json() for event in events])
