"""`fourseer review`: a game's mistakes."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.inputs import PositionReader, is_picture, one_argument, source_of
from fourseer.cli.options import JsonOption, with_groups
from fourseer.cli.options.board import (
    BoardOptions,
    ConnectOption,
    FirstOption,
    Seat,
    SeatOption,
    SizeOption,
    ZeroBasedOption,
)
from fourseer.cli.options.engine import EngineOptions
from fourseer.cli.output import note, print_json, progress_bar, say
from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import check_replaceable, check_writable, read_text, write_bytes
from fourseer.game.board import Player
from fourseer.game.inputs import names_a_file
from fourseer.game.notation import is_board
from fourseer.game.position import Position
from fourseer.game.record import MAX_BYTES

if TYPE_CHECKING:
    from fourseer.coach.review import Game
    from fourseer.mcts.advice import Advice

_PAGE_START = b"<!doctype html"
_NO_MOVES = (
    "There are no moves in a known order to review. Give moves such as 4453, "
    "or use `fourseer analyse` for a single position."
)

GameName = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="GAME",
        help="A saved game, moves such as 4453, a file of moves, or - for standard input.  "
        "[default: last, the latest saved game]",
    ),
]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Also write the review as HTML.")
]


@with_groups
def review(
    thinking: EngineOptions,
    game: GameName = None,
    out: Out = None,
    as_json: JsonOption = False,
    seat: SeatOption = Seat.SAME,
    size: SizeOption = None,
    connect: ConnectOption = 4,
    first: FirstOption = None,
    zero_based: ZeroBasedOption = False,
) -> None:
    """Grade the moves of a game, and find what decided it."""
    settings = thinking.settings()
    given = one_argument(game)
    source, played = _open("last" if given is None else given, size, connect, first, zero_based)
    if out and names_a_file(source) and out.resolve() == Path(source).resolve():
        raise UsageError(f"--out {out} is the game itself. Name another file, such as review.html.")
    if out:
        check_writable(out)
        check_replaceable(out)
        _check_is_a_page(out)

    from fourseer.coach.review import review_game
    from fourseer.coach.review_page import review_page
    from fourseer.coach.review_text import review_text
    from fourseer.mcts.advisor import Advisor

    advisor = Advisor(settings)
    with progress_bar("Reviewing", len(played.turns)) as advance:

        def advise(position: Position) -> "Advice":
            advice = advisor.advise(position)
            advance()
            return advice

        result = review_game(played, advise, seat is Seat.OPPOSITE)
    if as_json:
        print_json({"source": source, **result.to_json()})
    else:
        say(review_text(result))
        if zero_based:
            note("The review counts columns from 1.")
    if out:
        write_bytes(out, review_page(result).encode())
        note(f"Wrote {out}")


def _check_is_a_page(out: Path) -> None:
    """Refuse to write over a file that is not a web page."""
    if not out.is_file() or out.suffix.lower() in (".html", ".htm"):
        return
    with out.open("rb") as file:
        start = file.read(len(_PAGE_START))
    if start and start.lower() != _PAGE_START:
        raise InputError(f"{out} is not a web page, and is kept. Name a file such as review.html.")


def _open(
    game: str, size: str | None, connect: int, first: str | None, zero_based: bool
) -> tuple[str, "Game"]:
    from fourseer.coach.game_folder import GameFolder
    from fourseer.coach.review import Game
    from fourseer.game.record import load_record

    if game.startswith("game-") and not Path(game).exists():
        game = str(GameFolder().named(game) or game)
    is_file = names_a_file(game)
    if is_file and is_picture(Path(game)):
        raise InputError(_NO_MOVES)
    is_latest = game.strip().lower() == "last"
    if is_latest or (is_file and _is_saved_game(Path(game))):
        if size or first or connect != 4:
            raise UsageError(
                "A saved game has its own size, run and starter. "
                "Leave out --size, --connect and --first."
            )
        source, played = (
            _latest() if is_latest else (game, Game.from_record(load_record(Path(game))))
        )
    else:
        reader = PositionReader(BoardOptions(size=size, connect=connect, first=first), zero_based)
        try:
            end, notes = reader.read(source_of(game))
        except InputError as error:
            if is_file or not _is_a_name(game):
                raise
            raise InputError(
                f"There is no saved game or file {game!r:.90}. `fourseer games` lists the games."
            ) from error
        for words in notes if end.moves else ():
            note(words)
        source, played = game, Game.from_moves(end, {Player.X: "red", Player.O: "yellow"})
    if not played.turns:
        raise InputError(_NO_MOVES)
    return source, played


def _is_saved_game(path: Path) -> bool:
    """Any JSON but moves or a position, so that a damaged game is reported as one."""
    text = read_text(path, MAX_BYTES)
    return "{" in text and '"' in text and not re.match(r'\s*\{\s*"(moves|board|source)"', text)


def _is_a_name(text: str) -> bool:
    """Whether it looks like a game's name, and not like mistyped moves such as 44x5."""
    like_a_name = re.fullmatch(r"(?i)(?![a-g\d ]+$)[^\W\d][\w' -]*", text.strip())
    return bool(like_a_name) and not is_board(text)


def _latest() -> tuple[str, "Game"]:
    from fourseer.coach.game_folder import GameFolder
    from fourseer.coach.review import Game

    saved = GameFolder()
    for path, record in saved.newest_first(lambda error: note(f"Skipped: {error}")):
        played = Game.from_record(record)
        if played.turns:
            note(f"Reviewing {path}")
            return str(path), played
    raise InputError(
        f"There is no saved game with moves in {saved.folder}. "
        "Play one with `fourseer live`, or give its moves, as in `fourseer review 4453`."
    )
