import itertools
import random

import pytest

from fourseer.game.board import Board, Player, Rules
from fourseer.game.legality import possible_starters, problems
from fourseer.game.position import Position

COLOURS = {Player.X: "red", Player.O: "yellow"}


@pytest.mark.parametrize(
    ("rows", "first", "expected"),
    [
        ("......./...X.../..O....", None, "column 4 has a disc floating above an empty hole"),
        ("......./XX.XX..", None, "red has 3 discs too many"),
        ("......./O......", Player.X, "yellow has 1 disc too many if red starts"),
        ("OOOO.../XXXX...", None, "both red and yellow have 4 in a row"),
        ("X....../OOO..../XXXX..O", Player.X, None),
        ("OO.O.../XXXX..O", Player.X, "yellow played on after red had won"),
        ("O....../X....../X....../XO...../XO.O...", None, "play went on after red had won"),
        (
            "XX...../OO.....",
            Player.X,
            "no order of alternate turns builds this board if red starts",
        ),
        ("O....../O....../X....../X......", None, "no order of alternate turns builds this board"),
    ],
)
def test_reasons(rows, first, expected):
    found = problems(Board(tuple(rows.split("/"))), COLOURS, first)
    assert found == ((expected,) if expected else ())


def test_every_reason_is_given():
    assert len(problems(Board(("......X", "OOOO...", "XXXXXX.")))) == 3


def test_agrees_with_playing_out_every_game_of_a_small_board():
    rules = Rules(3, 3, 3)
    reached = set()
    layer = {Position(Board.empty(rules), first) for first in Player}
    while layer:
        reached |= layer
        layer = {position.play(column) for position in layer for column in position.legal_columns()}
    stacks = [
        "".join(discs).rjust(3, ".")
        for height in range(4)
        for discs in itertools.product("XO", repeat=height)
    ]
    for columns in itertools.product(stacks, repeat=3):
        board = Board(tuple(map("".join, zip(*columns, strict=True))), 3)
        expected = tuple(first for first in Player if Position(board, first) in reached)
        assert possible_starters(board) == expected
        assert bool(problems(board)) == (not expected)


@pytest.mark.parametrize("rules", [Rules(), Rules(12, 12, 9)])
def test_played_games_are_legal(rules):
    generator = random.Random(1)
    for first in Player:
        position = Position.start(rules, first)
        while not position.is_over:
            position = position.play(generator.choice(position.legal_columns()))
            assert problems(position.board, first=first) == ()


def test_a_dead_end_under_a_crowded_board_is_found():
    rows = ("XOXOXOX", "XOXOXOX", "OXOXOXO", "XOXXXOX", "XXOXOXX", "OOOOOOO")
    wider = tuple(f"{row}." for row in rows)  # so that the bottom row has not won
    assert possible_starters(Board(wider, connect=8)) == (Player.O,)
