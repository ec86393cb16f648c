"""The opponent and the coach."""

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


def see(match, moves, chosen=None):
    """The last move has just been played."""
    position = parse_moves(moves)
    match.see(position, [(parse_moves(moves[:-1]), position.moves[-1])], chosen or {})


def show(match, moves, choice=0, judge=None, chosen=None):
    see(match, moves, chosen)
    while position := match.wants_judgement:
        match.hear_judgement(judge.advise(position))
    if position := match.wants_move:
        match.hear_move(bare_advice(position, choice, 0))
    return match.remark(WORDING, "easy")


def test_it_keeps_to_its_move_until_the_level_changes():
    match, chosen = playing(), {parse_moves("4").board: 2}
    assert show(match, "45", chosen=chosen).headline == "My move was column 3"
    assert show(match, "4", choice=6, chosen=chosen).headline == "My move: column 3"
    match.reconsider()
    assert match.wants_move == parse_moves("4")


def test_only_the_person_s_blunders_are_mentioned(judge):
    match = playing(CoachMode.BLUNDERS)
    assert show(match, "141576", judge=judge).kind == "your_move"
    see(match, "1415762")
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
