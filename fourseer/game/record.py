"""A game as it was seen, and the file that stores it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import read_document, write_document
from fourseer.game import legality
from fourseer.game.board import EMPTY, Board, Cell, Names, Player, Rules
from fourseer.game.notation import format_moves, parse_moves
from fourseer.game.order import discs_missing
from fourseer.game.position import Position

VERSION = 1
MAX_SIGHTINGS = 1_000
MAX_BYTES = 1_000_000
_MAX_NAME = 40

_T = TypeVar("_T")

# Each hole that the user has corrected, with what the camera takes it to hold.
Corrections: TypeAlias = tuple[tuple[Cell, Player | None], ...]


@dataclass(frozen=True)
class Sighting:
    """One announced board, legal or not."""

    frame: int
    time: float | None
    board: Board


@dataclass(frozen=True)
class Seating:
    """The `people` who have given their names, and the colour and level that Fourseer played."""

    people: Names = field(default_factory=dict)
    opponent: Player | None = None
    level: str | None = None

    def relettered(self) -> "Seating":
        people = {player.opponent: name for player, name in self.people.items()}
        return Seating(people, self.opponent and self.opponent.opponent, self.level)


def checked_name(name: object) -> str:
    """A person's name, as it can be stored."""
    if not (isinstance(name, str) and _is_a_name(name.strip())):
        raise UsageError(
            f"{name!r:.50} cannot be used as a name. Give 1 to {_MAX_NAME} printable characters."
        )
    return name.strip()


@dataclass(frozen=True)
class GameRecord:
    """`line` holds the game's legal boards up to the last disc played, less those taken back.

    `moves` are the same game as 0-based columns, or None when their order is unknown. `order` grows
    with each save in a folder, whatever the clock says, and `writer` names the run that saved it.
    """

    started: datetime
    names: Names
    first: Player
    turn_assumed: bool
    moves: tuple[int, ...] | None
    line: tuple[Board, ...]
    seen: tuple[Sighting, ...]
    corrections: Corrections = ()
    order: int = 0
    writer: str = ""
    seating: Seating = field(default_factory=Seating)

    @property
    def board(self) -> Board:
        """The last one seen."""
        return self.seen[-1].board

    @property
    def rules(self) -> Rules:
        return self.board.rules

    @property
    def is_finished(self) -> bool:
        return bool(self.line) and Position(self.line[-1]).is_over

    def lettered_as(self, names: Names) -> "GameRecord":
        """This game, with X and O exchanged if `names` has its colours the other way round."""
        if not any(self.names[player] == names[player.opponent] for player in Player):
            return self
        return replace(
            self,
            names={player: self.names[player.opponent] for player in Player},
            first=self.first.opponent,
            line=tuple(board.relettered() for board in self.line),
            seen=tuple(replace(one, board=one.board.relettered()) for one in self.seen),
            corrections=tuple((cell, read and read.opponent) for cell, read in self.corrections),
            seating=self.seating.relettered(),
        )


def save_record(path: Path, record: GameRecord) -> None:
    """Write the whole record or leave the old file as it was."""
    fields: dict[str, Any] = {
        "started": record.started.isoformat(timespec="seconds"),
        "connect": record.rules.connect,
        "colours": {player.value: record.names[player] for player in Player},
        "first": record.first.value,
        "turn_assumed": record.turn_assumed,
        "moves": None if record.moves is None else format_moves(record.moves, record.rules),
        "line": [board.rows for board in record.line],
        "seen": [
            {"frame": one.frame, "time": one.time, "board": one.board.rows} for one in record.seen
        ],
    }
    if record.corrections:
        fields["corrections"] = [[*cell, read or EMPTY] for cell, read in record.corrections]
    if record.seating != Seating():
        seating = record.seating
        fields.update(players=dict(seating.people), opponent=seating.opponent, level=seating.level)
    if record.order:
        fields.update(order=record.order, writer=record.writer)
    write_document(path, "game", VERSION, fields)


def load_record(path: Path) -> GameRecord:
    document = read_document(path, "game", VERSION, MAX_BYTES)
    try:
        return _record_from(document)
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"{path} is a damaged game: {cause}. Use another saved game, or give its moves."
        ) from error


def _record_from(document: dict[str, Any]) -> GameRecord:
    connect = _field(document, "connect", int)
    first = Player(_field(document, "first", str))
    seen = tuple(_sighting(entry, connect) for entry in _field(document, "seen", list))
    line = tuple(_board(rows, connect) for rows in _field(document, "line", list))
    sizes = {board.rules for board in (*line, *(one.board for one in seen))}
    if not seen or len(sizes) != 1:
        raise ValueError("it needs at least one board, and all of one size")
    rules = sizes.pop()
    for before, board in pairwise(line):
        if before == board or discs_missing(before, board):
            raise ValueError("the boards of its 'line' do not follow from one another")
    if line and legality.problems(line[-1], first=first):
        raise ValueError("its 'line' is not a legal game")
    moves = None
    if document["moves"] is not None:
        position = parse_moves(_field(document, "moves", str), rules, first=first)
        if position.board != (line[-1] if line else Board.empty(rules)):
            raise ValueError("its 'moves' do not lead to the last board of its 'line'")
        moves = position.moves
    colours = _field(document, "colours", dict)
    names = {player: _field(colours, player.value, str) for player in Player}
    if not all(map(_is_a_name, names.values())):
        raise ValueError(f"a colour's name must be 1 to {_MAX_NAME} printable characters")
    started = datetime.fromisoformat(_field(document, "started", str))
    turn_assumed = _field(document, "turn_assumed", bool)
    document = {"corrections": [], "order": 0, "writer": ""} | document
    corrections = tuple(_correction(one, rules) for one in _field(document, "corrections", list))
    return GameRecord(
        started,
        names,
        first,
        turn_assumed,
        moves,
        line,
        seen,
        corrections,
        order=_field(document, "order", int),
        writer=_field(document, "writer", str),
        seating=_seating(document),
    )


def _seating(document: dict[str, Any]) -> Seating:
    people, opponent, level = (document.get(key) for key in ("players", "opponent", "level"))
    if not isinstance(people, dict | None):
        raise TypeError("its 'players' has the wrong type")
    words = [*(people or {}).values(), *([] if level is None else [level])]
    if not all(isinstance(word, str) and _is_a_name(word) for word in words):
        raise ValueError(
            f"a player's name or a level must be 1 to {_MAX_NAME} printable characters"
        )
    named = {Player(player): name for player, name in (people or {}).items()}
    return Seating(named, None if opponent is None else Player(opponent), level)


def _is_a_name(text: str) -> bool:
    return text.isprintable() and 0 < len(text) <= _MAX_NAME


def _correction(entry: Any, rules: Rules) -> tuple[Cell, Player | None]:
    match entry:
        case [row, column, "." | "X" | "O" as read] if type(row) is type(column) is int:
            if 0 <= row < rules.rows and 0 <= column < rules.columns:
                return Cell(row, column), None if read == EMPTY else Player(read)
    raise ValueError("an entry of 'corrections' needs a row, a column and a mark")


def _sighting(entry: Any, connect: int) -> Sighting:
    if not isinstance(entry, dict) or type(entry["time"]) not in (int, float, type(None)):
        raise TypeError("an entry of 'seen' needs a frame, a time and a board")
    return Sighting(_field(entry, "frame", int), entry["time"], _board(entry["board"], connect))


def _board(rows: Any, connect: int) -> Board:
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
        raise TypeError("a board must be a list of rows")
    return Board(tuple(rows), connect)


def _field(fields: dict[str, Any], name: str, kind: type[_T]) -> _T:
    if type(fields[name]) is not kind:
        raise TypeError(f"its '{name}' has the wrong type")
    return fields[name]
