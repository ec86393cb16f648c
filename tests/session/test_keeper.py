import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.game.board import Board, Cell
from fourseer.game.position import Position
from fourseer.vision.colours import SWATCHES
from fourseer.vision.problems import IllegalBoard
from fourseer.vision.reading import Colours, DiscColour
from tests.session.play import WIN, O, Play, X, board


@pytest.mark.parametrize(
    ("played", "shown", "changes"),
    [
        ("", "4", ["move X4"]),
        ("44", "4457", ["move X5", "move O7"]),
        ("4453", "445", ["take_back O3"]),
        ("4453", "44", ["take_back O3", "take_back X5"]),
        ("4", "", ["take_back X4", "new_game"]),
        ("4453", "", ["new_game"]),
        ("4453", "1", ["new_game", "move X1"]),
        ("4453", "1276", ["new_game"]),
        (WIN, "4", ["new_game", "move X4"]),
        ("445566", WIN, ["move X7", "game_over"]),
        ("4144", "4744", ["tampered"]),
        ("4453", "4456", ["tampered"]),
        ("4153", "435", ["tampered"]),
        ("4452", "4436", ["tampered"]),
        ("44", board("44").drop(0, O), ["tampered", "warning"]),
        ("445566", board(WIN).drop(0, O), ["move X7", "tampered", "warning", "game_over"]),
    ],
)
def test_each_change_follows_its_position(played, shown, changes):
    play = Play().play(played).show(shown)
    assert (play.news[0], play.changes) == (play.settled, changes)


def test_a_moved_disc_names_both_holes():
    report = Play().play("4144").show("4744").news[1].to_json()
    assert report["cells"] == [{"row": 6, "column": 1}, {"row": 6, "column": 7}]
    assert report["message"] == "A disc was moved, or the board was turned round"


@pytest.mark.parametrize(
    ("played", "shown", "kind", "player"),
    [
        ("44", board("44").drop(0, O), "out_of_turn", "O"),
        ("445", board("445").drop(0, X), "out_of_turn", "X"),
        ("4453", "4456", "moved", "O"),
        ("4144", "4744", "moved", "O"),
        ("44536", board("44536").with_cell((5, 4), None), "removed", "X"),
        ("4452", "4436", "turned_round", None),
        (WIN, board(WIN).drop(0, O), "other", "O"),
    ],
)
def test_a_foul_has_a_kind_and_a_player(played, shown, kind, player):
    report = Play().play(played).show(shown).news[1].to_json()
    assert (report["event"], report["kind"], report["player"]) == ("tampered", kind, player)


def test_the_warning_about_an_illegal_board_carries_its_reasons():
    play = Play().show(board("4").drop(0, X))
    assert play.news[-1].problem == IllegalBoard(play.settled.problems)
    assert play.news[-1].message.startswith("Not a legal game: red has")


def test_the_first_board_is_no_change():
    assert Play().show("445").changes == []


def test_moves_of_unknown_order_are_all_reported():
    play = Play().play("4").show("4135")
    assert (play.moves, sorted(play.changes)) == (None, ["move O1", "move O5", "move X3"])
    assert not any(event.to_json()["ordered"] for event in play.news[1:])


def test_a_foul_put_right_is_neither_a_move_nor_a_take_back():
    play = Play().play("44").show(board("44").drop(0, O), "44")
    assert (play.changes, play.news[1].message) == (["tampered"], "The board was put right")
    assert play.show(board("44").drop(0, O), "445").changes == ["move X5"]


@given(st.lists(st.integers(-3, 6), max_size=30))
def test_moves_and_take_backs_add_up_to_the_game(steps):
    play, line, heard = Play().show(""), [Position.start()], []
    for step in steps:
        if step in line[-1].legal_columns():
            line.append(line[-1].play(step))
        elif 0 < -step < len(line):
            del line[step:]
        else:
            continue
        for event in play.show(line[-1].board).news:
            if event.name == "move":
                heard.append(event.column)
            elif event.name == "take_back":
                assert heard.pop() == event.column
            elif event.name == "new_game":
                heard.clear()
        assert tuple(heard) == line[-1].moves
    assert not play.count("tampered")


def test_exchanged_letters_are_no_tampering():
    blue, green, red = (DiscColour(name, SWATCHES[name]) for name in ("blue", "green", "red"))
    play = Play().show("").show("4", colours=Colours(blue, green))
    play.show(board("45", O), colours=Colours(red, blue))
    assert (play.moves, play.settled.first, play.changes) == ("45", O, ["move X5"])


def test_flip_turn():
    settled = Play().show("1234").flip().settled
    assert (settled.position.to_move, settled.turn_assumed) == (O, False)
    assert Play().play("4").flip().changes == ["warning"]
    assert Play().flip().events == []


def test_a_flip_keeps_the_moves_seen_and_a_second_gives_the_turn_back():
    play = Play().play("1234")
    flips = [play.flip().settled.to_json() for _ in range(2)]
    assert [(one["moves"], one["first"], one["to_move"]) for one in flips] == [
        ("1234", "X", "O"),
        ("1234", "X", "X"),
    ]


def test_presses_cycle_through_what_gravity_allows():
    play = Play().play("44")
    assert [play.press(5, 3).settled.board[5, 3] for _ in range(2)] == [O, X]
    assert [play.press(4, 3).settled.board[4, 3] for _ in range(3)] == [None, X, O]
    assert play.press(0, 0).settled.board == board("441")
    assert play.keeper.set_hole(Cell(6, 0), X) == []


@pytest.mark.parametrize("moves", ["", "4", "44444432", "445566", WIN])
def test_any_correction_undone_leaves_no_trace(moves):
    for row, column in list(Board.empty().cells())[2::5]:
        play = Play().play(moves)
        before = play.settled
        hole = (row, column) if before.board[row, column] else before.board.landing(column)
        while play.press(*hole).settled.board != before.board:
            assert play.settled.corrections == ((hole, before.board[hole]),)
        assert play.settled.to_json() == before.to_json()
        assert (play.settled.corrections, play.count("new_game")) == ((), 0)


@pytest.mark.parametrize(
    "afterwards",
    [
        lambda play: play.show("445566", WIN),
        lambda play: play.show(board(WIN).drop(0, O), WIN),
        lambda play: play.show(board(WIN).mirrored()),
        lambda play: play.press(5, 6, times=3),
        lambda play: play.new_game(),
    ],
    ids=["lifted", "stray disc", "turned round", "corrected", "new game"],
)
def test_game_over_comes_once_a_game(afterwards):
    play = afterwards(Play().play(WIN))
    assert play.count("game_over") == 1
    assert play.play(WIN).count("game_over") == 2


def test_a_win_that_was_claimed_and_withdrawn_can_still_be_played():
    play = Play().play("445566").press(5, 6, times=6)
    assert play.count("game_over") == 1
    assert play.show(WIN).changes == ["move X7", "game_over"]


def test_a_buried_disc_that_comes_back_brings_the_moves_back():
    assert Play().play("4153").show("435", "41536").moves == "41536"
