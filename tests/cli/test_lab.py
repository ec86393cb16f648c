import io
import json

import pytest
from PIL import Image

from tests.app.table import run


def objects(capsys, command):
    done = run(capsys, *command.split(), "--json")
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def test_the_classic_puzzle(capsys):
    plain, pruned = objects(capsys, "puzzle 336604464463 --zero-based --depth 5")
    assert [(one["score"], one["column"]) for one in (plain, pruned)] == [(1, 4)] * 2
    assert pruned["nodes"] < plain["nodes"]
    (shallow,) = objects(capsys, "puzzle 336604464463 --zero-based --depth 4 --algorithm minimax")
    assert shallow == {"score": 0, "column": 1, "nodes": 384, "algorithm": "minimax"}


def test_our_puzzles(capsys):
    listed = objects(capsys, "puzzle --list")
    assert len(listed) == 21
    typed = objects(capsys, f"puzzle {listed[20]['moves']} --depth 7")
    assert objects(capsys, "puzzle --number 21") == typed
    assert "score -1 (O wins), column 2" in run(capsys, "puzzle", "--number", "21").out


def test_play_alternates_and_repeats_with_a_seed(capsys):
    command = "play minimax:depth=2 random --games 4 --seed 5"
    *games, result = objects(capsys, f"{command} --jobs 1")
    assert [game["x"] for game in games] == ["minimax:depth=2", "random"] * 2
    assert result["wins"] == sum(game["winner"] == "XO"[n % 2] for n, game in enumerate(games))
    assert objects(capsys, f"{command} --show") == [*games, result]
    assert objects(capsys, f"{command} --jobs 2") == [*games, result]


def test_humans_are_shown_the_board_and_asked_again(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n2\n8\nx\n\n 1\r\n2\n1\n2\n1\n"))
    done = run(capsys, "play", "human", "human")
    assert "Game 1: human won as X. Moves: 1212121" in done.out
    assert " X O . . . . .\n 1 2 3 4 5 6 7" in done.out
    assert done.err.count("not an open column") == 3
    assert "input ended" in run(capsys, "play", "human", "random").err


def test_a_tournament_leaves_its_files_and_is_not_played_twice(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    command = "tournament random minimax:depth=3 --games 4 --jobs 1"
    best, worst = objects(capsys, command)
    assert (best["agent"], best["against"]) == ("minimax:depth=3", {"random": 4})
    assert worst["elo_low"] < worst["elo"] < best["elo"] < best["elo_high"]
    again = run(capsys, *command.split())
    assert "4 of 4 games are already played" in again.err
    assert "100.0%  .  4" in again.out
    (folder,) = tmp_path.iterdir()
    assert len((folder / "games.csv").read_text().splitlines()) == 5
    assert Image.open(folder / "elo.png").convert("L").getextrema() == (0, 255)


def test_an_evolved_champion_can_play(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    command = "evolve --population 6 --generations 2 --games 10 --size 7x6 --jobs 1 --out run"
    *generations, champion = objects(capsys, command)
    assert [one["number"] for one in generations] == [1, 2]
    assert sum(champion["against"]["random"][key] for key in ("wins", "draws", "losses")) == 1000
    assert Image.open("run/evolution.png").convert("L").getextrema() == (0, 255)
    assert objects(capsys, f"play evolved:file={champion['file']} random")[0]["moves"]


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("puzzle", 2, "Give one of these"),
        ("puzzle 48", 1, "no column 8"),
        ("puzzle 4 --depth -1", 2, "--depth"),
        ("puzzle --number 1 --size 5x4", 2, "7x6"),
        ("play random chess", 2, "no agent"),
        ("play random gone.py:Bot", 1, "does not exist"),
        ("play random evolved:file=gone.json", 1, "does not exist"),
        ("play random random --time nan", 2, "above 0"),
        ("tournament random", 2, "2 to 64"),
        ("tournament random gone.py:Bot", 1, "does not exist"),
        ("evolve --preset 5", 2, "--preset"),
        ("evolve --threshold nan", 2, "no fitness"),
    ],
)
def test_failures_are_one_message(capsys, command, status, words):
    done = run(capsys, *command.split())
    assert (done.status, done.out) == (status, "")
    assert words in done.err


def test_a_folder_that_cannot_be_written_names_the_option(capsys, tmp_path):
    (tmp_path / "file").touch()
    done = run(capsys, "tournament", "random", "minimax:depth=1", "--out", tmp_path / "file/run")
    assert done.status == 1 and "--out names the tournament's folder" in done.err
