"""The file that remembers which puzzles were solved, and the mistakes found in each game."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from fourseer.coach.puzzles import Goal, Puzzle
from fourseer.core import documents
from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import free_name, locked, read_bytes, write_bytes
from fourseer.game.board import Board, Player
from fourseer.game.position import Position


class Mistake(Struct, frozen=True):
    """A puzzle from a game, as it is stored. `answers` count from 1."""

    board: tuple[str, ...]
    connect: int
    first: Player
    goal: Goal
    answers: tuple[int, ...]

    def __post_init__(self) -> None:
        puzzle_of(self)  # raises if it is none

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Mistake":
        board, answers = puzzle.position.board, tuple(column + 1 for column in puzzle.answers)
        return cls(board.rows, board.connect, puzzle.position.first, puzzle.goal, answers)


@lru_cache(maxsize=10_000)  # the file is read again for each puzzle
def puzzle_of(mistake: Mistake) -> Puzzle:
    position = Position(Board(mistake.board, mistake.connect), mistake.first)
    answers = tuple(column - 1 for column in mistake.answers)
    if not answers or not set(answers) <= set(position.legal_columns()):
        raise ValueError("an answer cannot be played")
    return Puzzle(position, mistake.goal, answers)


class SearchedGame(Struct):
    """The `mistakes` found in a game that had reached `board`, and the keys of those `solved`."""

    board: str
    mistakes: list[Mistake]
    solved: list[str]


class Progress(documents.Document):
    """`solved` holds the graded set's keys by person, with "" for anyone; `games` is by file."""

    KIND, LIMIT = "practice", 20_000_000
    REMEDY = "Practice starts afresh, and keeps a copy of that file beside it."

    solved: dict[str, list[str]]
    games: dict[str, SearchedGame]


class ProgressFile:
    """Several programs may share it. Only a file of a later release stops practice."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path, self._warn = path, lru_cache(warn)  # each warning is given once
        self._unsaved: list[Callable[[Progress], None]] = []

    def read(self) -> Progress:
        try:
            content = self._content()
        except InputError as error:
            self._warn(f"Practice goes on without its record. {error}")
            content = None
        return self._with_unsaved(self._decoded(content))

    def change(self, change: Callable[[Progress], None]) -> None:
        """A change that cannot be saved holds for this sitting, and is tried with the next."""
        self._unsaved.append(change)
        try:
            with locked(self._path):
                stored = self._decoded(content := self._content())
                if content and stored is None:
                    with free_name(self._path.with_stem("practice-damaged")) as copy:
                        write_bytes(copy, content)
                documents.save(self._path, self._with_unsaved(stored))
        except FourseerError as error:
            self._warn(f"What you solve is not being saved. {error}")
        else:
            self._unsaved.clear()

    def _content(self) -> bytes | None:
        return read_bytes(self._path, Progress.LIMIT) if self._path.exists() else None

    def _decoded(self, content: bytes | None) -> Progress | None:
        try:
            return documents.decode(content, self._path, Progress) if content else None
        except documents.NewerVersionError:
            raise
        except InputError as error:
            self._warn(str(error))
            return None

    def _with_unsaved(self, stored: Progress | None) -> Progress:
        progress = stored or Progress({}, {})
        for change in self._unsaved:
            change(progress)
        return progress
