from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.core.errors import InputError
from fourseer.game.board import Cell, Player, Rules
from fourseer.game.notation import parse_moves
from fourseer.game.position import Position
from fourseer.vision.colours import colours_called
from fourseer.web.explore.address import exploration_from, query_of
from fourseer.web.explore.exploration import MAX_LINES, Exploration

EVEN = "......./......./......./......./...OX../...OX.."
ODD = "......./......./......./......./...OX../...OX.O"
picks = st.lists(st.integers(0, 11), max_size=12)


def opened(query):
    return exploration_from(dict(parse_qsl(query, keep_blank_values=True)))


def played(position, choices):
    for choice in choices:
        if columns := position.legal_columns():
            position = position.play(columns[choice % len(columns)])
    return position


@given(
    st.tuples(st.integers(1, 12), st.integers(1, 12), st.integers(2, 6)).map(
        lambda drawn: Rules(*drawn[:2], drawn[2] if drawn[2] <= max(drawn[:2]) else 4)
    ),
    st.sampled_from(Player),
    picks,
    st.lists(picks, max_size=4),
    st.sampled_from([("red", "yellow"), ("black", "white")]),
)
def test_an_address_brings_back_the_same_position_and_lines(rules, first, before, tries, names):
    start = Position(played(Position.start(rules, first), before).board, first, ())
    exploration, shown = Exploration(start.board, first, colours=colours_called(*names)), start
    for choices in tries:
        shown = played(start, choices)
        exploration = exploration.after(shown.moves)
    again = opened(query := query_of(exploration))
    assert again.position == replace(shown, moves=None)
    assert (again.lines, again.colours) == (exploration.lines, exploration.colours)
    assert query_of(again) == query
    assert "%" not in query


def test_the_usual_game_has_a_short_address():
    assert query_of(Exploration.of(parse_moves("4453"))) == "moves=4453"


@pytest.mark.parametrize("doubtful", [None, (), (Cell(5, 6), Cell(0, 0))])
def test_doubt_is_in_the_address_and_keeps_advice_away(doubtful):
    again = opened(query_of(replace(opened(f"board={EVEN}"), doubtful=doubtful)))
    assert again.doubtful == doubtful
    assert (again.position is None) == (doubtful is not None)


def test_moves_follow_a_line_lengthen_it_or_start_another():
    assert opened("lines=4453,41&moves=44").lines == ((3, 3, 4, 2), (3, 0))
    assert opened("lines=4453,41&moves=412").lines == ((3, 3, 4, 2), (3, 0, 1))
    assert opened("lines=4453&moves=447").lines == ((3, 3, 4, 2), (3, 3, 6))
    assert opened("lines=4453&moves=").position.board.count() == 0


def test_the_starter_counts_only_where_the_discs_allow_either():
    assert opened(f"board={EVEN}").shown.turn_assumed
    assert opened(f"board={EVEN}&first=O").position.to_move is Player.O
    assert not opened(f"board={EVEN}&first=X").shown.turn_assumed
    assert opened(f"board={ODD}&first=X").position.to_move is Player.X
    assert not opened("moves=").shown.turn_assumed


def test_a_board_of_unknown_order_is_given_moves_that_lead_to_it():
    exploration = opened(f"board={ODD}&moves=12")
    position = Position.start(first=Player.O)
    for column in exploration.game:
        position = position.play(column)
    assert position.board == exploration.shown.board


def test_from_behind_every_column_is_mirrored():
    assert query_of(opened("lines=12,17&moves=1").mirrored()) == "lines=76,71&moves=7"
    assert opened(f"board={ODD}&doubt=6.7").mirrored().doubtful == (Cell(5, 0),)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("moves=48", "Move 2 cannot be played: there is no column 8"),
        ("moves=0", "there is no column 0"),
        ("moves=4444444", "column 4 is full"),
        ("moves=12121212", "already over"),
        ("moves=4x", "`moves`"),
        ("moves=%D9%A4", "`moves`"),
        ("size=7", "`size`"),
        ("size=99x6", "not supported"),
        ("connect=0", "`connect`"),
        ("board=XO/X", "equal length"),
        ("board=<b>", "made of"),
        ("first=green", "`first`"),
        ("colours=red,red", "`colours`"),
        ("colours=red,<b>", "`colours`"),
        ("doubt=7.1", "`doubt`"),
        ("doubt=board&moves=4", "put right"),
        ("board=XXX/...&moves=1", "put right"),
        ("lines=" + "1," * (MAX_LINES + 1), "`lines`"),
        ("lines=11,12,13,14,15,16,21,22,23,24,25,26&moves=7", "Delete one"),
    ],
)
def test_a_wrong_address_is_refused_with_its_cause(query, words):
    with pytest.raises(InputError, match=words):
        opened(query)
