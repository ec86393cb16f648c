"""Setting a hole by hand, and undoing that or a new game."""

import pytest

from fourseer.game.board import Cell
from fourseer.session.events import GameOver
from tests.vision.tracking.table import O, Table, X, board, moves_of

WIN = "4455667"


def test_only_the_hole_that_is_set_changes_even_if_its_disc_floats():
    table = Table().play("44")
    floating = table.keeper.set_hole(Cell(0, 0), X)[0]
    assert floating.board == board("44").with_cell((0, 0), X)
    assert floating.position is None and "floating" in floating.problems[0]
    assert table.show("44", 5).keeper.settled is floating
    assert table.show("445").moves[-1] == "445"


def test_a_column_can_be_fixed_from_the_top_down():
    table = Table().play("44")
    table.keeper.set_hole(Cell(4, 0), O)
    fixed = table.show("44").keeper.set_hole(Cell(5, 0), X)[0]
    assert moves_of(fixed) == "4411"
    assert table.show("44", 10).keeper.settled is fixed


def test_a_buried_disc_can_be_emptied():
    table = Table().play("44")
    emptied = table.keeper.set_hole(Cell(5, 3), None)[0]
    assert emptied.board == board("44").with_cell((5, 3), None)
    assert table.show("44", 5).keeper.settled is emptied


@pytest.mark.parametrize(("cell", "disc"), [((5, 3), X), ((0, 0), None), ((6, 0), X), ((0, -1), X)])
def test_a_change_of_nothing_is_no_event_and_nothing_to_undo(cell, disc):
    keeper = Table().play("4").keeper
    assert (keeper.set_hole(Cell(*cell), disc), keeper.can_undo, keeper.undo()) == (
        [],
        False,
        [],
    )


def test_changes_are_undone_latest_first():
    table = Table().show("1234")
    keeper, states = table.keeper, []
    for change in (
        keeper.flip_turn,
        lambda: keeper.set_hole(Cell(5, 6), O),
        lambda: keeper.set_hole(Cell(2, 2), X),
        lambda: keeper.correct(Cell(5, 0)),
        keeper.new_game,
    ):
        states.append(keeper.settled)
        change()
        table.show("1234")
    for earlier in reversed(states):
        undone = keeper.undo()[0]
        for field in ("board", "position", "moves", "corrections", "turn_assumed"):
            assert getattr(undone, field) == getattr(earlier, field)
        assert table.show("1234", 3).keeper.settled is undone
    assert not keeper.can_undo
    assert table.show("12344").boards[-1] == board("12344")


@pytest.mark.parametrize("seen_again", [False, True])
def test_an_undone_new_game_has_its_moves_back(seen_again):
    table = Table().play("4135")
    table.keeper.new_game()
    if seen_again:
        assert table.show("4135").moves[-1] is None
    (undone,) = table.keeper.undo()
    assert moves_of(undone) == "4135"
    assert table.show("41352").moves[-1] == "41352"


def test_an_undone_new_game_does_not_end_twice():
    table = Table().play(WIN)
    table.keeper.new_game()
    table.events += table.show(WIN).keeper.undo()
    assert len(table.show(WIN).of(GameOver)) == 1


def test_nothing_is_undone_once_the_board_has_changed():
    table = Table().play("44")
    table.keeper.new_game()
    assert table.show("44").keeper.can_undo
    assert not table.show("445").keeper.can_undo


def test_a_hole_can_be_set_between_a_new_profile_and_the_next_frame():
    keeper = Table().play("44").keeper
    keeper.forget_scene()
    assert moves_of(keeper.set_hole(Cell(5, 0), X)[0]) == "441"


def test_undoing_a_new_game_withdraws_the_guess_that_followed_it():
    table = Table().play("44")
    table.keeper.new_game()
    assert table.show("44", 4, odds={(5, 0): -0.2}).keeper.unsure
    assert moves_of(table.keeper.undo()[0]) == "44" and table.keeper.unsure is None
