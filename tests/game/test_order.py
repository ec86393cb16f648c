from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from fourseer.game.board import Board, Cell, IllegalMoveError, Player
from fourseer.game.notation import parse_moves
from fourseer.game.order import orders_between
from fourseer.game.position import Position


def columns(start, end, arrivals=None):
    orders = orders_between(parse_moves(start).board, parse_moves(end).board, Player.X, arrivals)
    return ["".join(str(cell.column + 1) for cell in order) for order in orders]


def test_turns_and_gravity_can_leave_one_order():
    assert columns("4", "453") == ["53"]
    assert columns("", "4444") == ["4444"]
    assert columns("44", "45") == []


def test_the_winning_disc_comes_last():
    assert columns("121212", "121212771") == ["771"]
    assert columns("121212", "121212761") == ["761"]


def test_sightings_decide_between_orders():
    assert sorted(columns("", "123")) == ["123", "321"]
    assert columns("", "123", {Cell(5, 2): (0, 1), Cell(5, 0): (1, 2)}) == ["321"]


@given(st.lists(st.integers(0, 3), max_size=5))
def test_orders_agree_with_trying_every_permutation(moves):
    def board_after(order):
        position = Position.start()
        try:
            for column in order:
                position = position.play(column)
        except IllegalMoveError:
            return None
        return position.board

    end = board_after(moves)
    true = {order for order in permutations(moves) if board_after(order) == end}
    found = orders_between(Board.empty(), end, Player.X)
    assert {tuple(cell.column for cell in order) for order in found} <= true
    assert len(found) == min(len(true), 2)
