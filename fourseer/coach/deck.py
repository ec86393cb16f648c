"""Which puzzle comes next, and the file that remembers which were solved.

The player's own mistakes come first, then the graded set from easy to hard.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from fourseer.coach.game_folder import GameFolder
from fourseer.coach.past_games import PastGame, past_games
from fourseer.coach.puzzles import GRADES, Goal, Puzzle, graded_set, puzzle_from
from fourseer.coach.review import Game, Move
from fourseer.core.errors import InputError
from fourseer.core.files import read_document, write_document
from fourseer.game.board import STANDARD, Board, Player, Rules
from fourseer.game.position import Position
from fourseer.game.record import load_record
from fourseer.mcts.advice import Advice
from fourseer.mcts.settings import Engine, Settings

VERSION = 1
MAX_BYTES = 20_000_000
_TO_MOVE_UP = 8  # puzzles solved at a grade
_RETURNS_AFTER = 3  # other puzzles
_SEARCH = Settings(Engine.SOLVER, playouts=100_000)  # a near win or loss needs far less


@dataclass
class SearchedGame:
    """The `mistakes` found in a game that had reached `board`, and the keys of those `solved`."""

    board: str
    mistakes: list[Puzzle]
    solved: list[str]


@dataclass
class Progress:
    """`solved` holds the graded set's keys by person, with "" for anyone; `games` is by file."""

    solved: dict[str, list[str]] = field(default_factory=dict)
    games: dict[str, SearchedGame] = field(default_factory=dict)


def load_progress(path: Path) -> Progress:
    if not path.exists():
        return Progress()
    document = read_document(path, "practice", VERSION, MAX_BYTES)
    try:
        return Progress(
            {name: _keys(keys) for name, keys in document["solved"].items()},
            {
                name: SearchedGame(
                    game["board"], list(map(_puzzle, game["mistakes"])), _keys(game["solved"])
                )
                for name, game in document["games"].items()
            },
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is a damaged record of practice. Delete it to start afresh."
        ) from error


def save_progress(path: Path, progress: Progress) -> None:
    games = {
        name: {
            "board": game.board,
            "mistakes": list(map(_fields, game.mistakes)),
            "solved": game.solved,
        }
        for name, game in progress.games.items()
    }
    write_document(path, "practice", VERSION, {"solved": progress.solved, "games": games})


def _fields(puzzle: Puzzle) -> dict[str, Any]:
    board = puzzle.position.board
    return {
        "board": board.rows,
        "connect": board.connect,
        "first": puzzle.position.first,
        "goal": puzzle.goal,
        "answers": [column + 1 for column in puzzle.answers],
    }


def _puzzle(fields: dict[str, Any]) -> Puzzle:
    board = Board(tuple(fields["board"]), int(fields["connect"]))
    position = Position(board, Player(fields["first"]))
    answers = tuple(int(column) - 1 for column in fields["answers"])
    if not answers or not set(answers) <= set(position.legal_columns()):
        raise ValueError("an answer cannot be played")
    return Puzzle(position, Goal(fields["goal"]), answers)


def _keys(keys: Any) -> list[str]:
    if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
        raise TypeError("keys must be a list of strings")
    return keys


class Deck:
    """Deals puzzles. With `person`, only their mistakes and progress count; with `grade`, only
    that grade of the set is dealt.

    The file is read before each change, since the page and a command may share it.
    """

    def __init__(
        self,
        games: GameFolder,
        rules: Rules = STANDARD,
        person: str | None = None,
        grade: int | None = None,
    ) -> None:
        self._games, self._rules, self.person, self.grade = games, rules, person, grade
        self._path = games.folder.parent / "practice.json"
        self._dealt: list[Puzzle] = []
        self._missed: list[Puzzle] = []

    def collect(self, enough: int, each_move: Callable[[], None] = lambda: None) -> None:
        """Search the latest games until `enough` mistakes are waiting, or none is left."""
        if not (games := self._past_games()):
            return
        progress, kept = self._progress(), {game.path.stem for game in games}
        for game in games:
            known = progress.games.get(game.path.stem)
            if game.end.board.rules != self._rules or not self._players_in(game):
                continue
            if known and known.board == str(game.end.board):
                continue
            if len(list(self._own(progress, games))) >= enough:
                break
            mistakes, progress = list(self._search(game, each_move)), self._progress()
            progress.games[game.path.stem] = SearchedGame(
                str(game.end.board), mistakes, known.solved if known else []
            )
            progress.games = {name: one for name, one in progress.games.items() if name in kept}
            save_progress(self._path, progress)

    def deal(self) -> Puzzle:
        progress, recent = self._progress(), self._dealt[-_RETURNS_AFTER:]
        graded = self._graded(progress)
        returning = [puzzle for puzzle in self._missed if puzzle not in recent]
        own = list(self._own(progress, self._past_games()))
        fresh = [puzzle for puzzle in (*own, *graded) if puzzle not in self._dealt]
        # Once all have been seen, the one that has waited longest.
        again = sorted((*own, *graded), key=lambda puzzle: -self._age(puzzle))
        puzzle = next(iter((*returning, *fresh, *again)), None)
        if puzzle is None:
            raise InputError(
                "There is no puzzle for this board: the graded set is for 7x6 with a run of 4, and "
                "no saved game on this size has an unsolved mistake. "
                "Play a game with Fourseer watching first."
            )
        self._dealt.append(puzzle)
        return puzzle

    def finish(self, puzzle: Puzzle, flawless: bool) -> None:
        """Record a try. Unless it was `flawless` (no wrong move or hint), the puzzle returns."""
        self._missed = [one for one in self._missed if one != puzzle] + [puzzle] * (not flawless)
        if not flawless:
            return
        progress = self._progress()
        lists = [game.solved for game in progress.games.values() if puzzle in game.mistakes]
        for solved in [progress.solved.setdefault(self._key, [])] if puzzle.grade else lists:
            solved += [puzzle.key] * (puzzle.key not in solved)
        save_progress(self._path, progress)

    def _past_games(self) -> list[PastGame]:
        return past_games(self._games) if self.grade is None else []

    def _own(self, progress: Progress, games: list[PastGame]) -> Iterator[Puzzle]:
        for game in games:
            searched = progress.games.get(game.path.stem)
            if searched and game.end.board.rules == self._rules:
                yield from (
                    puzzle
                    for puzzle in searched.mistakes
                    if puzzle.key not in searched.solved
                    and puzzle.position.to_move in self._players_in(game)
                )

    def _graded(self, progress: Progress) -> list[Puzzle]:
        """The graded set in dealing order: unsolved first, from the lowest grade not yet passed."""
        solved = set(progress.solved.get(self._key, ()))
        puzzles = [one for one in graded_set() if self.grade in (None, one.grade)]
        done = Counter(puzzle.grade for puzzle in puzzles if puzzle.key in solved)
        rounds = {grade: done[grade] // _TO_MOVE_UP for grade in GRADES}
        puzzles.sort(key=lambda puzzle: (puzzle.key in solved, rounds[puzzle.grade], puzzle.grade))
        return puzzles if self._rules == STANDARD else []

    def _search(self, game: PastGame, each_move: Callable[[], None]) -> Iterator[Puzzle]:
        try:
            turns = Game.from_record(load_record(game.path)).turns
        except InputError:  # deleted meanwhile
            return
        for position, column in turns[::-1]:
            each_move()
            if position.to_move in game.people:
                yield from filter(None, [puzzle_from(Move(self._advise(position), column))])

    @cached_property
    def _advise(self) -> Callable[[Position], Advice]:
        from fourseer.mcts.advisor import Advisor  # slow, and the graded set does without

        return Advisor(_SEARCH, explains=False).advise

    def _players_in(self, game: PastGame) -> list[str]:
        return [*(game.played_by(self.person) if self.person else game.people)]

    def _age(self, puzzle: Puzzle) -> int:
        return self._dealt[::-1].index(puzzle) if puzzle in self._dealt else len(self._dealt)

    def _progress(self) -> Progress:
        return load_progress(self._path)

    @property
    def _key(self) -> str:
        return (self.person or "").casefold()
