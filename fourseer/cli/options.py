"""The options that several commands share, and their conversion to our own types."""

import re
from pathlib import Path
from typing import Annotated

import typer

from fourseer.core.errors import InputError, UsageError
from fourseer.game.board import Rules

STANDARD_SIZE = "7x6"

Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object a line, and open no window.")
]
Size = Annotated[
    str | None,
    typer.Option("--size", metavar="7x6", help="The board's columns by rows.  [default: 7x6]"),
]
Connect = Annotated[int, typer.Option("--connect", metavar="N", min=1, help="The run that wins.")]
First = Annotated[
    str | None,
    typer.Option("--first", metavar="COLOUR", help="Who started: a disc colour, or X or O."),
]
NoAdvice = Annotated[bool, typer.Option("--no-advice", help="Skip the engine.")]
ProfileFile = Annotated[
    Path | None,
    typer.Option("--profile", metavar="FILE", help="A profile made by `fourseer calibrate`."),
]


def rules_from(size: str | None, connect: int = 4) -> Rules:
    """The rules that --size and --connect name."""
    text = STANDARD_SIZE if size is None else size
    match = re.fullmatch(r"\s*(\d{1,4})\s*[xX\u00d7*,]\s*(\d{1,4})\s*", text)
    if not match:
        raise UsageError(f"--size {size} is not a board size. Give columns by rows, such as 7x6.")
    try:
        return Rules(int(match[1]), int(match[2]), connect)
    except InputError as error:
        raise UsageError(str(error)) from error
