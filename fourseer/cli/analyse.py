"""`fourseer analyse`: advice for move strings and text boards."""

import codecs
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from fourseer.cli import engine_options, options
from fourseer.cli.output import complain, note, print_json, say
from fourseer.coach.explanations import decider_words
from fourseer.coach.wording import Wording
from fourseer.core.errors import InputError, UsageError
from fourseer.game import legality
from fourseer.game.board import LETTERS
from fourseer.game.inputs import names_a_file, player_named, read_position
from fourseer.game.notation import MAX_TEXT, format_moves
from fourseer.game.threats import threatened_holes
from fourseer.mcts.advice import Advice
from fourseer.mcts.settings import DEFAULT_EXPLORATION, Engine, Level, Settings

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="MOVES...",
        help='Moves such as 4453 or "4 4 5 3" ("" is the empty board), a file with moves or a '
        "text board, or - to read one move string a line.",
    ),
]
ZeroBased = Annotated[
    bool, typer.Option("--zero-based", help="The moves given count columns from 0.")
]


def analyse(
    inputs: Inputs,
    json: options.Json = False,
    size: options.Size = None,
    connect: options.Connect = 4,
    first: options.First = None,
    zero_based: ZeroBased = False,
    engine: engine_options.Engine = Engine.AUTO,
    time: engine_options.Time = None,
    playouts: engine_options.Playouts = None,
    threads: engine_options.Threads = 1,
    seed: engine_options.Seed = None,
    level: engine_options.Level = Level.PERFECT,
    exploration: engine_options.Exploration = DEFAULT_EXPLORATION,
) -> None:
    """Advise on move strings or text boards."""
    settings = Settings(engine, time, playouts, threads, seed, level, exploration)
    rules = options.rules_from(size, connect)
    sides = (rules.columns, rules.rows) if size else None
    starter = player_named(first) if first else None
    if not json and len(inputs) > 1 and all(len(text) == 1 and text.isdigit() for text in inputs):
        note(f'Each argument is a position of its own. For one game, write "{" ".join(inputs)}".')

    from fourseer.mcts.advisor import Advisor
    from fourseer.mcts.precompile import precompile

    advisor, failed = Advisor(settings), False
    for text, source in _sources(inputs):
        label = text if len(text) <= 200 else f"{text[:200]}..."
        try:
            position = read_position(source, sides, connect, starter, zero_based)
        except InputError as error:
            failed = True
            if json:
                print_json({"source": label, "error": str(error)})
            else:
                complain(
                    error
                    if isinstance(source, Path) and str(source) in str(error)
                    else f"{label}: {error}"
                )
            continue
        if not (position.is_over or advisor.prepare_from_cache(position.board.rules)):
            note("Compiling the engine. This is needed only once.")
            precompile(settings, position.board.rules)
        advisor.forget()
        advice = advisor.advise(position)
        if json:
            print_json({"source": label, **advice.to_json(), "to_move": position.to_move})
        else:
            heading = "" if "\n" in text.strip() else f"{label or 'The empty board'}\n"
            say(heading + _report(advice, zero_based))
            if not (first or position.moves is not None or position.is_over):
                _mention_assumed_turn(advice)
            say()
    if failed:
        raise typer.Exit(1)


def _sources(inputs: list[str]) -> Iterator[tuple[str, str | Path]]:
    """Each input as it was given, and the text or file that it stands for."""
    for text in inputs:
        if text == "-":
            yield from ((line, line) for line in _piped_lines())
        else:
            yield text, Path(text) if names_a_file(text) else text


def _piped_lines() -> Iterator[str]:
    """As they arrive, so that a program can converse. A blank line is the empty board."""
    if sys.stdin is None:
        raise UsageError("There is no standard input to read. Give the moves as an argument.")
    stream = sys.stdin.buffer
    start = stream.peek(2) if isinstance(stream, io.BufferedReader) else b""
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(stream, "utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    while line := text.readline(MAX_TEXT + 2):
        yield line.removesuffix("\n")
        while line and not line.endswith("\n"):  # the rest of a line that was too long
            line = text.readline(MAX_TEXT)
    text.detach()  # or it would close standard input


def _report(advice: Advice, zero_based: bool) -> str:
    board = advice.position.board
    lines = [" ".join(f"{mark:>5}" for mark in row) for row in board.rows]
    table = {"column": [str(column + 1) for column in range(board.rules.columns)]}
    if advice.column is not None:
        table["verdict"] = [
            "full" if v is None else str(v.outcome).replace("unknown", "") + "?" * (not v.proved)
            for v in advice.verdicts
        ]
        table["score"] = ["" if score is None else str(score) for score in advice.scores]
        columns = range(board.rules.columns)
        table["moves"] = [str(advice.moves_to_win(column) or "") for column in columns]
        table["reply"] = [
            "" if (to := advice.reply_to(c)) is None else str(to + 1) for c in columns
        ]
    lines = [f"{'':8}{line}" for line in lines]
    for name, cells in table.items():
        if any(cells):
            lines.append(f"{name:8}{' '.join(f'{cell:>5}' for cell in cells)}".rstrip())
    lines.append(advice.summary())
    if advice.column is not None:
        lines += _reasons(advice)
    if zero_based and advice.column is not None:
        lines.append(f"Counted from 0, that is column {advice.column}.")
    return "\n".join(lines)


def _reasons(advice: Advice) -> list[str]:
    board, lines = advice.position.board, []
    if decider := decider_words(advice, Wording(LETTERS, board.rules.columns)):
        lines.append(f"{decider}.")
    if holes := threatened_holes(board):
        named = (
            f"{player} at column {cell.column + 1} row {cell.row + 1}" for player, cell in holes
        )
        lines.append(f"Threats, with rows from the top: {', '.join(named)}.")
    if advice.line:
        lines.append(f"Best play: {format_moves(advice.line, board.rules)}")
    return lines


def _mention_assumed_turn(advice: Advice) -> None:
    if len(legality.possible_starters(advice.position.board)) > 1:
        say("It is taken to be X's turn. If it is O's, add --first O.")
