"""The opponent and the coach, told of positions in the wrong order too."""

from dataclasses import replace

import pytest

from fourseer.coach.match import CoachMode, Match
from fourseer.game.board import Player
from fourseer.game.notation import parse_moves
from fourseer.mcts.advice import bare_advice
from fourseer.mcts.advisor import Advisor
from fourseer.mcts.settings import Settings
from tests.coach.test_truth import WORDING


@pytest.fixture(scope="module")
def judge():
    return Advisor(Settings(time=60))


def playing(mode=CoachMode.OFF):
    match = Match(mode)
    match.own = Player.O
    return match


def show(match, moves, choice=0, judge=None, new_game=False):
    match.see(parse_moves(moves) if isinstance(moves, str) else moves, new_game)
    while position := match.wants_judgement:
        match.hear_judgement(judge.advise(position))
    if position := match.wants_move:
        match.hear_move(bare_advice(position, choice, 0))
    return match.remark(WORDING, "easy")


def test_it_keeps_to_its_move_until_the_level_changes():
    match = playing()
    assert show(match, "4", choice=2).headline == "My move: column 3"
    assert show(match, "45").headline == "My move was column 3"
    assert show(match, "4", choice=6).headline == "My move: column 3"
    match.reconsider()
    assert show(match, "4", choice=6).headline == "My move: column 7"
    assert show(match, "47").headline == "Your move"


def test_its_opening_move_outlasts_a_wrong_column_but_not_a_game():
    match = Match()
    match.own = Player.X
    assert show(match, "", choice=3, new_game=True).headline == "My move: column 4"
    assert show(match, "1", new_game=True).headline == "My move was column 4"
    assert show(match, "", choice=5, new_game=True).headline == "My move: column 4"
    for moves in ("4", "44", "4"):
        show(match, moves)
    assert show(match, "", choice=5, new_game=True).headline == "My move: column 6"


def test_a_wrong_column_is_noticed_in_a_game_joined_late():
    match, position = playing(), replace(parse_moves("445"), moves=None)
    show(match, position, choice=2)
    assert show(match, position.play(6)).marks.remove == ((5, 6),)


@pytest.mark.parametrize(
    ("boards", "score"),
    [
        (["121212", "1212121", "121212", "12", ""], "You 1, me 0"),
        (["121212", "1212121", "121212", "1212121"], "You 1, me 0"),
        (["121212", "1212121", "121212", "1212123"], "You 0, me 0"),
        (["121212", "1212121", "121212", "1212123", "12121232"], "You 0, me 1"),
        (["121212", "1212121", "", "1", "1212121"], "You 2, me 0"),
        (["121212", "1212121", "1", "14"], "You 1, me 0"),
        (["1212121"], "You 0, me 0"),
    ],
    ids=[
        "put away",
        "won again",
        "reopened",
        "another ending",
        "rematch",
        "one left",
        "found finished",
    ],
)
def test_each_game_counts_once(boards, score):
    match = playing()
    for moves in boards:
        show(match, moves, choice=6)
    assert str(match.score) == score


def test_new_game_with_the_won_board_standing_does_not_count_twice():
    match = playing()
    for moves, new_game in (("121212", False), ("1212121", False), ("1212121", True)):
        show(match, moves, new_game=new_game)
    assert match.score.tally == {"you": 1, "me": 0, "draws": 0}


def test_only_the_person_s_blunders_are_mentioned(judge):
    match = playing(CoachMode.BLUNDERS)
    assert show(match, "141576", judge=judge).kind == "your_move"
    match.see(parse_moves("1415762"))
    match.hear_move(bare_advice(match.wants_move, 0, 0))
    assert match.move is None  # until the move before it has been judged
    warning = show(match, "1415762", judge=judge)
    assert warning.detail == (
        "X did not block O in column 3. Take it back, or play on: my move is column 1."
    )
    assert warning.marks.line == ((Player.O, (5, 2)),)
    assert show(match, "14157621", judge=judge).kind == "your_move"  # though it missed its win


@pytest.mark.parametrize(("choice", "drawn"), [(3, False), (2, True)])
def test_a_deep_blunder_names_one_column_for_the_opponent(judge, choice, drawn):
    match = playing(CoachMode.BLUNDERS)
    show(match, "44", judge=judge)
    warning = show(match, "445", choice=choice, judge=judge)
    assert warning.detail == (
        "O can now win in 19 moves with perfect play. "
        f"Take it back, or play on: my move is column {choice + 1}."
    )
    assert bool(warning.marks.line) == drawn


def test_hints_wait_to_be_asked_for_and_only_by_the_coached_side(judge):
    match = Match(CoachMode.HINTS)
    match.coached = Player.X
    assert show(match, "1415762", judge=judge) is None
    assert not match.can_hint
    assert show(match, "141576", judge=judge) is None
    for _ in range(5):
        match.ask_for_hint()
    assert match.remark(WORDING, None).headline == "Play column 3"
    assert show(match, "141576", judge=judge) is None
