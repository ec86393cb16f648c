"""The commands that take one position read it alike."""

import io

import pytest

from fourseer.cli.inputs import one_argument
from tests.app.table import run

COMMANDS = [("puzzle", "--depth", "3"), ("review", "--playouts", "50", "--seed", "1")]


def pipe(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


@pytest.mark.parametrize("command", COMMANDS)
def test_moves_may_be_unquoted_or_piped(capsys, monkeypatch, command):
    wanted = run(capsys, *command, "44556").out
    assert wanted
    assert run(capsys, *command, *"44556").out == wanted
    pipe(monkeypatch, "My game\n1. d1 d2\n2. e1 e2\n3. f1\n")
    assert run(capsys, *command, "-").out == wanted


@pytest.mark.parametrize("command", ["puzzle", "review", "explore"])
def test_two_games_or_an_empty_pipe_are_refused(capsys, monkeypatch, command):
    assert "takes one position" in run(capsys, command, "4453", "4455").err
    pipe(monkeypatch, "")
    assert "Standard input is empty" in run(capsys, command, "-").err


def test_a_human_may_type_letters(capsys, monkeypatch):
    pipe(monkeypatch, "a\nB\n1.\n2\na\nb\na\n")
    assert "Moves: 1212121" in run(capsys, "play", "human", "human").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("title", ["", "a", "ab"])
def test_piped_text_may_arrive_cut_inside_a_character(monkeypatch, encoding, title):
    text = f"é{title}" + "\n🔴🟡⚪" * 20
    content = ("" if encoding == "utf-8" else "\ufeff") + text
    stream = io.BufferedReader(io.BytesIO(content.encode(encoding)), buffer_size=64)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    assert one_argument(["-"]) == text
