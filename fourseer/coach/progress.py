"""The file that remembers which puzzles were solved, and the mistakes found in each saved game."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fourseer.coach.puzzles import Goal, Puzzle
from fourseer.core.errors import InputError
from fourseer.core.files import read_document, write_document
from fourseer.game.board import Board, Player
from fourseer.game.position import Position

VERSION = 1
MAX_BYTES = 20_000_000


@dataclass
class Searched:
    """One game's `mistakes` as of the board it had then, and the keys of those since `solved`."""

    board: str
    mistakes: list[Puzzle]
    solved: list[str]


@dataclass
class Progress:
    """`solved` holds the graded set's keys by person, with "" for anyone; `games` is by file."""

    solved: dict[str, list[str]] = field(default_factory=dict)
    games: dict[str, Searched] = field(default_factory=dict)


def load_progress(path: Path) -> Progress:
    if not path.exists():
        return Progress()
    document = read_document(path, "practice", VERSION, MAX_BYTES)
    try:
        return Progress(
            {name: _keys(keys) for name, keys in document["solved"].items()},
            {
                name: Searched(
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
