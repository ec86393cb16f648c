import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from fourseer.cli.analyse import analyse

app = typer.Typer()
app.command()(analyse)

BOARD = ".......\n.......\n.......\n.......\n...OO..\n...XX..\n"
SCORES = [-4, -3, 18, 2, 2, 18, -3]


def run(*arguments, stdin=None):
    arguments = ["--time", "60", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)


def answers(*arguments, stdin=None):
    return [json.loads(line) for line in run("--json", *arguments, stdin=stdin).stdout.splitlines()]


def test_the_json_fields():
    (answer,) = answers("226744515337")
    assert (answer["column"], answer["outcome"], answer["to_move"]) == (4, "win", "X")
    assert answer["scores"] == [-1, 0, -1, 7, 6, -2, 0]
    assert answer["verdicts"][1] == {"outcome": "draw", "proved": True}
    assert sum(answer["visits"]) == answer["playouts"] > 0
    assert answer["seconds"] > 0


def test_every_spelling_of_a_position_gives_the_same_scores(tmp_path):
    boards = [
        BOARD,
        BOARD.lower(),
        BOARD.translate(str.maketrans("XO", "ry")),
        BOARD.translate(str.maketrans("XO.", "120")),
    ]
    (tmp_path / "plateau é.txt").write_text(BOARD, "utf-16", newline="\r\n")
    (tmp_path / "moves.csv").write_text("4;4;5;5\r\n", "utf-8-sig")
    inputs = ["4455", "4 4 5 5", "4,4,5,5", *boards, *tmp_path.iterdir()]
    assert [answer["scores"] for answer in answers(*inputs)] == [SCORES] * len(inputs)


def test_zero_based_moves():
    output = run("--zero-based", "010101").stdout
    assert "play column 1 (wins now)" in output
    assert "Counted from 0, that is column 0." in output


def test_bad_inputs_are_named_and_the_rest_still_answered(tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF\0")
    errors = {
        "0": "Move 1 cannot be played: there is no column 0",
        "8": "Move 1 cannot be played: there is no column 8",
        "4444444": "Move 7 cannot be played: column 4 is full",
        "12121212": "Move 8 cannot be played: the game is over: X won on move 7",
        BOARD.replace("OO", "XO"): "X has 1 disc too many",
        tmp_path / "empty.txt": "is empty",
        tmp_path / "photo.jpg": "photo.jpg",
        tmp_path / "missing.txt": "missing.txt",
    }
    *bad, good = answers(*errors, "4455")
    assert all(text in answer["error"] for text, answer in zip(errors.values(), bad, strict=True))
    assert good["scores"] == SCORES
    result = run("8", "4455")
    assert result.exit_code == 1
    assert "Error: 8: Move 1 cannot be played" in result.output
    assert "X wins in 2 moves" in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_piped_lines_get_one_answer_each(encoding):
    piped = f"121212\r\n{'4' * 50_000}\r\n1212121".encode(encoding)
    win, too_long, over = answers("-", "-", stdin=piped)
    assert (win["column"], win["reason"]) == (1, "wins now")
    assert "limit" in too_long["error"]
    assert (over["column"], over["outcome"], over["to_move"]) == (None, "loss", None)


def test_a_program_gets_each_answer_before_it_sends_the_next_line():
    command = [sys.executable, "-m", "fourseer.main", "analyse", "--json", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        for line, column in (("\ufeff121212\n", 1), ("727272\n", 7)):
            child.stdin.write(line.encode("utf-16-le"))  # as PowerShell may
            child.stdin.flush()
            assert json.loads(child.stdout.readline())["column"] == column
    assert child.returncode == 0


def test_a_board_with_equal_counts_says_whose_turn_is_assumed():
    either = BOARD.replace("...OO..\n...XX..", ".......\nOO.XX..")
    assert "taken to be" not in run(BOARD).stdout  # only X can have started
    assert "taken to be X's turn" in run(either).stdout
    output = run(either, "--first", "yellow").stdout
    assert "O: play column" in output
    assert "taken to be" not in output


def test_another_size_and_run():
    (answer,) = answers("", "--size", "4x4", "--connect", "3")
    assert (answer["outcome"], len(answer["scores"])) == ("win", 4)
    assert "size given is 5x4" in answers(BOARD, "--size", "5x4")[0]["error"]


def test_estimates_are_marked():
    output = run("4", "--engine", "mcts", "--playouts", "2000", "--exploration", "1.414").stdout
    assert output.count("?") == 7
    assert "\nverdict " in output
    assert "score" not in output
