"""`puzzle --algorithm FILE.py:NAME`, on the documented example and on the slips of students."""

import json
from pathlib import Path

import pytest

from tests.app.table import run

EXAMPLE = Path(__file__).parents[2] / "examples" / "search.py"


def check(capsys, path, name, *options):
    return run(capsys, "puzzle", "--algorithm", f"{path}:{name}", *options)


def test_the_example_agrees_on_every_puzzle(capsys):
    done = check(capsys, EXAMPLE, "alphabeta", "--json")
    results = [json.loads(line) for line in done.out.splitlines()]
    assert [one["number"] for one in results] == list(range(1, 22))
    assert all(one["found"] == one["expected"] and not one["difference"] for one in results)
    assert done.status == 0


def test_either_algorithm_is_recognised_on_any_position(capsys):
    board = "....\n....\nXO..\nXO..\nO to move"
    done = check(capsys, EXAMPLE, "minimax", board, "--connect", "3", "--depth", "4")
    assert "search.py:minimax agrees with minimax" in done.out


@pytest.mark.parametrize(
    ("right", "wrong", "difference", "number"),
    [
        ('"O": -1', '"O": 1', "score", 1),
        ("score < beta", "score <= beta", "column", 5),  # the first with O to move and a tie
        ("alpha >= beta", "alpha > beta", "nodes", 7),
        ("alpha >= beta", "False", "nodes", 7),  # minimax under another name
    ],
)
def test_it_stops_at_the_first_difference(capsys, tmp_path, right, wrong, difference, number):
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text().replace(right, wrong))
    done = check(capsys, tmp_path / "mine.py", "alphabeta", "--json")
    last = json.loads(done.out.splitlines()[-1])
    assert (done.status, last["number"], last["difference"]) == (1, number, difference)
    assert last["found"][difference] != last["expected"][difference]


def test_a_difference_is_followed_down_to_its_smallest_case(capsys, tmp_path):
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text().replace("None, 0", "None, 1"))
    done = check(capsys, tmp_path / "mine.py", "minimax", "4453", "--depth", "3")
    assert "The position, depth 3: the first difference is in the nodes." in done.out
    smaller = done.out.split("A smaller case inside it, at depth 1:")[1]
    assert "After 445311" in smaller and "8 nodes" in smaller and "leaves do not count" in smaller
    assert "X to move.\nyours:     score 0, column 1 (returned as 0)," in smaller


def test_a_search_with_other_parameters_is_told_how_it_is_called(capsys, tmp_path):
    (tmp_path / "mine.py").write_text("def f(position, depth, alpha, beta): pass")
    assert "cannot be called as f(position, depth)" in check(capsys, tmp_path / "mine.py", "f").err


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print('{'); return 1 / 0", "Puzzle 1, depth 1: mine.py:f failed at line 2 with ZeroDiv"),
        ("return f(position, depth)", "at line 2 with RecursionError"),
        ("return (", "SyntaxError"),
        ("return 1", "returned 1. It must return (score, column, nodes)"),
        ("return 1000, 0, 1", "+1, 0 or -1"),
        ("return 0, True, 1", "a column counted from 0"),
        ("while True: depth += 1", "still running at line 2 after 0.3 s"),
        ("import time; time.sleep(60)", "still running after 0.3 s"),
        ("import os; os._exit(3)", "ended Python without an answer"),
    ],
)
def test_a_failure_is_one_clear_message(capsys, tmp_path, body, words):
    (tmp_path / "mine.py").write_text(f"def f(position, depth):\n    {body}\n")
    done = check(capsys, tmp_path / "mine.py", "f", "--time", "0.3" if "0.3" in words else "60")
    assert (done.status, done.out) == (1, "")
    assert words in done.err
