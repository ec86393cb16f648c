"""The graded set, one puzzle being tried, and which comes next."""

import json
import shutil
from collections import Counter
from datetime import datetime
from itertools import accumulate
from pathlib import Path

import pytest

from fourseer.coach.deck import Deck, load_progress
from fourseer.coach.game_folder import GameFile, GameFolder
from fourseer.coach.practice import Exercise, Practice
from fourseer.coach.puzzles import GRADES, Goal, Puzzle, graded_set
from fourseer.core.errors import InputError
from fourseer.game.board import Board, Player, Rules
from fourseer.game.notation import parse_moves
from fourseer.game.position import Position
from fourseer.game.record import GameRecord, Seating, Sighting
from tests.coach.test_truth import WORDING, discs_to_win, scores

IN_TWO = Puzzle(parse_moves("4455"), Goal.WIN, answers=(6,), line=(5, 2), grade=2)
SAMPLE = Path(__file__).parent / "samples" / "practice-v1.json"


def save_game(moves, seating=None):
    end = parse_moves(moves)
    line = [one.board for one in accumulate(end.moves, Position.play, initial=Position.start())]
    seen = tuple(Sighting(index, None, board) for index, board in enumerate(line))
    names, file = {Player.X: "red", Player.O: "yellow"}, GameFile()
    fields = (datetime.now().astimezone(), names, Player.X, False, end.moves, tuple(line[1:]), seen)
    GameFolder().write(file, GameRecord(*fields, seating=seating or Seating()))
    return file.path


def solve(practice):
    puzzle = practice.exercise.puzzle
    for column in (*puzzle.line[::2], puzzle.answers[0]):
        practice.play(column)
    assert practice.exercise.solved


def test_the_set_has_hundreds_of_different_puzzles_in_every_grade():
    puzzles = graded_set()
    assert Counter(puzzle.grade for puzzle in puzzles) == dict.fromkeys(GRADES, 80)
    boards = {frozenset((one.position.board, one.position.board.mirrored())) for one in puzzles}
    assert len(boards) == len(puzzles)


def check_with_the_solver(puzzle):
    position = puzzle.position
    if puzzle.goal is Goal.AVOID_A_LOSS:
        assert tuple(c for c, score in scores(position).items() if score >= 0) == puzzle.answers
        return
    steps = [*zip(puzzle.line[::2], puzzle.line[1::2], strict=True), None]
    for made, step in enumerate(steps):
        winning = [column for column, score in scores(position).items() if score > 0]
        in_time = tuple(c for c in winning if discs_to_win(position, c) <= len(steps) - made)
        assert in_time == (step[:1] if step else puzzle.answers)
        position = position.play(step[0]).play(step[1]) if step else position


def test_a_sample_of_the_set_has_just_the_answers_that_the_solver_gives():
    late = [puzzle for puzzle in graded_set() if puzzle.position.board.count() >= 18]
    assert len({(puzzle.grade, puzzle.goal) for puzzle in late[::3]}) >= 8
    for puzzle in late[::3]:
        check_with_the_solver(puzzle)


def test_on_a_real_board_anything_may_happen_in_any_order():
    exercise = Exercise(IN_TWO, parse_moves("1").board)

    def after(moves):
        exercise.see(parse_moves(moves).board)
        return exercise.remark(WORDING)

    assert after("14").marks.remove == ((5, 0), (5, 3))
    assert len(after("").marks.drop) == 4
    assert after("44").say == "column 5: X, O"
    assert after("44556").kind == "set_up"  # the answer is not taken before the question
    task = after("4455")
    assert (task.headline, task.marks.drop, task.marks.threats) == ("X: win in 2 moves", (), ())
    assert after("44556").headline == "Right. My reply: column 3"
    assert after("445561").kind == "set_up"
    assert after("4455").kind == "task"
    assert exercise.flawless
    assert after("44551").detail == "Column 1 does not win in 2 moves. Take that disc out."
    assert after("445563").headline == "X: win now"
    assert after("4455637").kind == after("445563").kind == "solved"
    assert not exercise.flawless


def test_a_wrong_move_on_the_page_does_not_say_the_task_twice():
    exercise = Exercise(IN_TWO, IN_TWO.position.board)
    for column in (5, 0):
        exercise.play(column)
    assert (
        exercise.remark(WORDING).detail == "Column 1 does not win now. Find the column that does."
    )


def test_hints_say_where_and_then_what():
    exercise = Exercise(IN_TWO, IN_TWO.position.board)
    exercise.ask_for_hint()
    assert 5 in exercise.remark(WORDING).marks.columns
    exercise.ask_for_hint()
    assert exercise.remark(WORDING).detail == "Play column 6."
    assert not (exercise.can_hint or exercise.flawless)


def test_a_mistake_returns_until_it_is_solved_at_the_first_try():
    save_game("14157623", Seating({Player.X: "Ann"}, Player.O, "easy"))

    def sitting(person="ann"):
        deck = Deck(GameFolder(), person=person)
        deck.collect(10)
        return Practice(deck)

    practice = sitting()
    missed_block = practice.exercise.puzzle
    assert (missed_block.position.board, missed_block.answers) == (
        parse_moves("141576").board,
        (2,),
    )
    practice.play(1)
    solve(practice)
    dealt = []
    for _ in range(4):
        practice.next_puzzle()
        dealt.append(practice.exercise.puzzle)
    assert dealt[-1] == missed_block not in dealt[:-1]
    assert {one.position.to_move for one in dealt if not one.grade} == {Player.X}
    assert sitting("Bob").exercise.puzzle.grade == 1
    practice = sitting()
    assert practice.exercise.puzzle == missed_block
    solve(practice)
    assert sitting().exercise.puzzle.goal is Goal.STOP_TWO_THREATS
    GameFolder().delete(GameFolder().paths()[0].stem)
    assert sitting().exercise.puzzle.grade == 1


def test_the_grade_rises_with_each_person_s_progress():
    practice, grades = Practice(Deck(GameFolder(), person="Ann")), []
    for _ in range(9):
        grades.append(practice.exercise.puzzle.grade)
        solve(practice)
        practice.next_puzzle()
    assert grades == [1] * 8 + [2]
    assert [Deck(GameFolder(), person=one).deal().grade for one in ("ANN", None)] == [2, 1]
    assert Deck(GameFolder(), grade=5).deal().grade == 5


def test_emptying_the_board_brings_the_next_puzzle_only_after_a_solved_one():
    practice = Practice(Deck(GameFolder()), Board.empty())
    puzzle = practice.exercise.puzzle
    for board in (puzzle.position.board, Board.empty(), puzzle.position.board):
        practice.see(board)
    assert practice.exercise.puzzle == puzzle
    practice.see(puzzle.position.play(puzzle.answers[0]).board)
    practice.see(Board.empty())
    assert (practice.solved, practice.exercise.remark(WORDING).kind) == (1, "set_up")


def test_another_size_with_no_mistakes_has_no_puzzles():
    with pytest.raises(InputError, match="no puzzle for this board"):
        Deck(GameFolder(), Rules(5, 4)).deal()


def test_version_1_opens_and_damage_is_explained(data_folder):
    path = Path(shutil.copy(SAMPLE, data_folder / "practice.json"))
    (game,) = load_progress(path).games.values()
    assert game.mistakes[0].answers == (2,)
    good = json.loads(path.read_text())
    for change in ({"solved": []}, {"solved": {"": [1]}}, {"games": {"a": {}}}, {"version": 2}):
        path.write_text(json.dumps(good | change))
        with pytest.raises(InputError, match=r"Delete it|Upgrade"):
            Deck(GameFolder()).deal()
