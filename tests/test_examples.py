"""The robot misses its column, has the disc taken out, and then wins."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from fourseer.hardware.video import writing_video
from fourseer.mcts.settings import Settings
from tests.app.table import photo
from tests.hardware.desktop import running
from tests.web.served import Table, served

EXAMPLES = Path(__file__).parents[1] / "examples"
ASKED = "Drop a disc in column 4"
SCRIPT = [
    ("112233", [ASKED]),
    ("1122337", ["The disc landed in column 7, not 4"]),
    ("112233", ["A disc was taken out of column 7", ASKED]),
    ("1122334", ["Red wins"]),
]


def test_the_robot_over_http():
    table = Table()
    table.game = "112233"
    with served(table, Settings("mcts", playouts=200, seed=1), token="this-tests-token") as client:
        client.follows(None)
        client.control("side", value="X")
        client.state_when(lambda state: state["coaching"]["side"] == "X")
        url = f"https://127.0.0.1:{client.port}/?token=this-tests-token"
        command = [sys.executable, EXAMPLES / "robot.py", url]
        with running(command, stdout=subprocess.PIPE, text=True) as robot:
            for table.game, lines in SCRIPT:
                assert {robot.stdout.readline().strip() for _ in lines} == set(lines)
            assert robot.stdout.read() == ""


def test_the_robot_in_python(tmp_path, monkeypatch, capsys):
    with writing_video(tmp_path / "game.avi", 4) as writer:
        for moves, _ in SCRIPT:
            for _ in range(12):
                writer.write(photo(moves))
    monkeypatch.setattr(sys, "argv", ["robot", str(tmp_path / "game.avi"), "Red"])
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(EXAMPLES / "robot_camera.py"))
    assert ended.value.code is None
    assert capsys.readouterr().out.splitlines() == [line for _, lines in SCRIPT for line in lines]


def test_a_colour_that_is_not_in_the_set_is_named_once(tmp_path, monkeypatch, capsys):
    with writing_video(tmp_path / "game.avi", 4) as writer:
        for moves in ["44"] * 8 + ["445"] * 8:
            writer.write(photo(moves))
    monkeypatch.setattr(sys, "argv", ["robot", str(tmp_path / "game.avi"), "green"])
    with pytest.raises(SystemExit):
        runpy.run_path(str(EXAMPLES / "robot_camera.py"))
    assert capsys.readouterr() == ("", "The discs seem to be red and yellow, not green.\n")


@pytest.mark.parametrize("name", ["robot.py", "robot_camera.py"])
def test_no_arguments_give_the_usage(name, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name])
    with pytest.raises(SystemExit, match=f"Usage: .*{name}"):
        runpy.run_path(str(EXAMPLES / name))
