import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.game.board import Board, IllegalMoveError, Player, Rules
from fourseer.game.notation import parse_moves
from fourseer.game.position import Position


def test_distinct_positions_up_to_eight_plies():
    layer, counts = [Position.start()], [1]
    for _ in range(8):
        after = (position.play(column) for position in layer for column in position.legal_columns())
        layer = {position.board.rows: position for position in after}.values()
        counts.append(len(layer))
    assert counts == [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]


@pytest.mark.parametrize(
    ("moves", "winner", "line"),
    [
        ("1122334", Player.X, {(5, 0), (5, 1), (5, 2), (5, 3)}),
        ("12121232", Player.O, {(5, 1), (4, 1), (3, 1), (2, 1)}),
        ("12233434474", Player.X, {(5, 0), (4, 1), (3, 2), (2, 3)}),
        ("76655454414", Player.X, {(5, 6), (4, 5), (3, 4), (2, 3)}),
    ],
)
def test_wins_in_every_direction(moves, winner, line):
    position = parse_moves(moves)
    assert (position.winner, set(position.winning_line)) == (winner, line)
    assert (position.to_move, position.legal_columns()) == (None, ())
    with pytest.raises(IllegalMoveError, match="over"):
        position.play(0)


def test_a_full_board_is_a_draw():
    position = parse_moves("1122", Rules(2, 2))
    assert (position.is_over, position.winner) == (True, None)


def test_either_colour_may_start():
    position = Position.start(first=Player.O).play(3)
    assert (position.board[5, 3], position.to_move, position.moves) == (Player.O, Player.X, (3,))


def test_an_unknown_move_order_stays_unknown():
    assert Position(Board(("....", "XO.."))).play(0).moves is None


@given(st.integers(1, 5), st.lists(st.integers(0, 4), max_size=20))
def test_playing_finds_the_line_that_a_fresh_look_does(connect, columns):
    position = Position.start(Rules(5, 4, connect))
    for column in columns:
        if column in position.legal_columns():
            position = position.play(column)
            assert position.winning_line == Position(position.board).winning_line


@pytest.mark.parametrize("column", [True, 3.0, "4", None])
def test_only_a_whole_number_is_a_column(column):
    with pytest.raises(IllegalMoveError, match="is not a column"):
        Position.start().play(column)
    assert Position.start().play(np.int64(3)) == Position.start().play(3)
