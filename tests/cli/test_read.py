from dataclasses import replace

import cv2
import numpy as np
import pytest

from fourseer.game.board import Cell, Player
from fourseer.hardware.images import load_image, save_image
from fourseer.vision.problems import HoleCause, UnsureHoles
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Status
from tests.app.table import board_of, photo, ringed_holes, run, stage

QUICK = ("--engine", "mcts", "--playouts", 300, "--seed", 1)
RED_CAN_WIN = "112233"


@pytest.fixture
def read(tmp_path, capsys):
    def read(image, *options):
        save_image(tmp_path / "photo.png", image)
        (report,) = run(capsys, "read", "--json", *QUICK, *options, tmp_path / "photo.png").objects
        return report

    return read


def test_a_photo_gives_its_board_advice_and_picture(read, tmp_path):
    report = read(photo(RED_CAN_WIN), "--out", tmp_path / "out")
    assert (report["status"], report["problems"], report["doubtful"]) == ("ok", [], [])
    assert report["board"] == list(board_of(RED_CAN_WIN).rows)
    assert report["colours"] == {"X": "red", "O": "yellow"}
    assert np.abs(report["corners"] - stage().grid.corners).max() < 5
    assert (report["to_move"], report["turn_assumed"]) == ("X", False)
    assert (report["advice"]["column"], report["advice"]["reason"]) == (4, "wins now")
    assert ringed_holes(load_image(tmp_path / "out" / "photo.png")) == [(5, 3)]


def test_a_lab_agent_advises_in_place_of_the_engine(capsys, tmp_path):
    save_image(tmp_path / "photo.png", photo(RED_CAN_WIN))
    (tmp_path / "bot.py").write_text(
        "class Bot:\n    def choose(self, position, seconds): return 6"
    )
    done = run(capsys, "read", tmp_path / "photo.png", "--agent", f"{tmp_path / 'bot.py'}:Bot")
    assert "Red: play column 7" in done.out


def test_first_and_for_say_who_is_advised(read):
    board = photo("1726")
    assert read(board)["turn_assumed"]
    report = read(board, "--first", "Yellow")
    assert (report["to_move"], report["turn_assumed"]) == ("O", False)
    assert read(board, "--for", "yellow")["advice"] is None
    assert read(board, "--for", "red")["advice"]
    assert "use red or yellow" in read(board, "--for", "green")["problems"][0]


def test_an_illegal_board_is_reported_as_it_is_without_advice(read):
    board = board_of("4").drop(0, Player.X).drop(6, Player.X).drop(1, Player.O).drop(3, Player.X)
    report = read(photo(board))
    assert (report["status"], report["board"]) == ("ok", list(board.rows))
    assert (report["problems"], report["advice"]) == (["red has 2 discs too many"], None)


def test_rotate_mirror_and_corners(read):
    image, wanted = photo("1123"), list(board_of("1123").rows)
    assert read(np.rot90(image).copy(), "--rotate", 90)["board"] == wanted
    assert read(cv2.flip(image, 1), "--mirror")["board"] == wanted
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in stage().grid.corners[[2, 0, 1, 3]])
    assert read(image, "--corners", corners)["board"] == wanted


def test_bad_files_get_a_message_each_and_the_rest_are_read(tmp_path, capsys):
    save_image(tmp_path / "good.jpg", photo("44"))
    save_image(tmp_path / "black.png", np.zeros((480, 640, 3), np.uint8))
    save_image(tmp_path / "dot.png", np.zeros((1, 1, 3), np.uint8))
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("4453")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:9000])
    names = ["gone.jpg", "empty.jpg", "cut.jpg", "text.jpg", "black.png", "dot.png", "good.jpg"]
    paths = [f"{tmp_path}/./{name}" for name in names]
    done = run(capsys, "read", "--json", "--no-advice", "--out", tmp_path / "out", *paths)
    assert done.status == 1
    assert [report["source"] for report in done.objects] == paths
    assert [r["status"] for r in done.objects] == ["error"] * 4 + ["no_board"] * 2 + ["ok"]
    assert all(report["error"] for report in done.objects[:4])
    assert all(report["problems"] for report in done.objects[:6])
    done = run(capsys, "read", "--no-advice", *paths)
    assert (done.err.count("Error: "), done.out.count(": no board.")) == (4, 2)
    assert ". . . O . . ." in done.out


def test_pictures_never_overwrite_the_photos_or_each_other(tmp_path, capsys):
    paths = [tmp_path / "board.png", tmp_path / "other" / "board.png"]
    for path in paths:
        save_image(path, photo("4"))
    before = paths[0].read_bytes()
    assert run(capsys, "read", "--no-advice", "--out", tmp_path, *paths).status == 0
    assert paths[0].read_bytes() == before
    assert {p.name for p in tmp_path.glob("*.png")} == {"board.png", "board-2.png", "board-3.png"}


def test_the_far_seat_changes_the_words_and_not_the_json(read, tmp_path, capsys):
    assert read(photo("171716"), "--seat", "opposite")["advice"]["column"] == 1
    done = run(capsys, "read", *QUICK, "--seat", "opposite", tmp_path / "photo.png")
    assert "7 6 5 4 3 2 1" in done.out
    assert "Red: play column 7. It wins now." in done.out


@pytest.mark.parametrize(("count", "mentions"), [(4, 1), (5, 2)])
def test_doubtful_holes_are_listed_again_only_if_some_went_unnamed(
    tmp_path, capsys, monkeypatch, count, mentions
):
    cells = tuple(Cell(5, column) for column in range(count))
    problem = UnsureHoles(cells, 7, HoleCause.DARK)
    doubts = {
        "status": Status.UNSURE,
        "doubtful": cells,
        "doubts": (problem,),
    }
    sure = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: replace(sure(*given), **doubts))
    save_image(tmp_path / "photo.png", photo("44"))
    done = run(capsys, "read", "--no-advice", tmp_path / "photo.png")
    assert done.out.count("column 1 row 6") == mentions
