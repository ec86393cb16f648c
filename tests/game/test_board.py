import pytest

from fourseer.core.errors import InputError
from fourseer.game.board import Board, Cell, IllegalMoveError, Player, Rules, lines_of


@pytest.mark.parametrize(
    ("rules", "lines"),
    [(Rules(), 69), (Rules(4, 4), 10), (Rules(3, 3, 3), 8), (Rules(3, 3, 4), 0), (Rules(5, 1), 2)],
)
def test_number_of_winning_lines(rules, lines):
    assert len(lines_of(rules)) == lines


@pytest.mark.parametrize(
    "size", [(0, 6, 4), (13, 6, 4), (7, 13, 4), (7, 6, 0), (7, 6, 8), (2, 2, 3)]
)
def test_unsupported_rules_are_refused(size):
    with pytest.raises(InputError):
        Rules(*size).chosen()


@pytest.mark.parametrize("rows", [(), ("..", "..."), ("X?O",)])
def test_malformed_rows_are_refused(rows):
    with pytest.raises(InputError):
        Board(rows)


def test_discs_stack_and_the_old_board_is_untouched():
    empty = Board.empty(Rules(3, 2))
    board = empty.drop(0, Player.X).drop(0, Player.O)
    assert (board.rows, empty.rows) == (("O..", "X.."), ("...", "..."))
    assert (board.landing(0), board.landing(2)) == (None, Cell(1, 2))
    assert board.open_columns() == (1, 2)
    assert board.mirrored().rows == ("..O", "..X")


@pytest.mark.parametrize(("column", "reason"), [(0, "full"), (2, "no column 3"), (-1, "no column")])
def test_impossible_drops_say_why(column, reason):
    with pytest.raises(IllegalMoveError, match=f"(?s){reason}.*from 0, and {column} was given"):
        Board(("X.",)).drop(column, Player.O)


@pytest.mark.parametrize("column", [7, 50])
def test_no_disc_lands_beside_the_board(column):
    with pytest.raises(IndexError):
        Board.empty().landing(column)
