"""The options that several commands share, and their conversion to our own types."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fourseer.core.errors import InputError, UsageError
from fourseer.game.board import Rules

STANDARD_SIZE = "7x6"


class Seat(StrEnum):
    SAME = "same"
    OPPOSITE = "opposite"


SeatOption = Annotated[
    Seat,
    typer.Option(
        "--seat",
        case_sensitive=False,
        help="Number the columns for a player on the camera's side, or opposite it.",
    ),
]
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
VideoOut = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Write the overlaid video, and open no window."),
]
ProfileFile = Annotated[
    Path | None,
    typer.Option(
        "--profile", metavar="FILE", help="A profile's file, or the name of a remembered one."
    ),
]
NoProfile = Annotated[
    bool, typer.Option("--no-profile", help="Use no remembered profile, nor a recording's own.")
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


def corners_from(text: str | None) -> tuple[tuple[float, float], ...] | None:
    """The four points that --corners names, with any punctuation between the numbers."""
    if text is None:
        return None
    parts = re.split(r"[\s,;()\[\]]+", text)
    numbers = [float(part) for part in parts if re.fullmatch(r"-?\d{1,6}(\.\d*)?", part)]
    points = tuple(zip(numbers[::2], numbers[1::2], strict=False))
    if not len(numbers) == sum(map(bool, parts)) == 8 or len(set(points)) != 4:
        raise UsageError(
            f"--corners {text} is not four different points. Give the centres of the corner "
            'holes in pixels, such as "90,92 487,98 501,404 69,402".'
        )
    return points


def _quarter_turns(degrees: int | None) -> int | None:
    if degrees is not None and degrees % 90:
        raise typer.BadParameter("use 0, 90, 180 or 270.")
    return None if degrees is None else degrees % 360


Rotate = Annotated[
    int | None,
    typer.Option(
        "--rotate",
        metavar="DEGREES",
        callback=_quarter_turns,
        help="Turn the picture clockwise by 90, 180 or 270 first.",
    ),
]
Mirror = Annotated[bool, typer.Option("--mirror", help="Swap the picture's left and right first.")]
Corners = Annotated[
    str | None,
    typer.Option(
        "--corners",
        metavar='"X,Y X,Y X,Y X,Y"',
        help="The corner holes' centres in any order, for a grid that is not found.",
    ),
]
