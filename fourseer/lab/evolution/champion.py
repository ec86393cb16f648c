"""An evolved evaluation, and the file that stores it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from fourseer.core.errors import InputError
from fourseer.core.files import check_replaceable, read_document, write_document
from fourseer.lab.agents.names import MAX_DEPTH
from fourseer.lab.expression import Expression, format_expression, parse_expression

VERSION = 1
_MAX_BYTES = 100_000


@dataclass(frozen=True)
class Champion:
    """At `depth` 0 it plays the move whose board it scores highest, and knows nothing of wins."""

    expression: Expression
    depth: int


def check_champion_path(path: Path) -> None:
    """Fail now if `save_champion` would refuse, and not after the run."""
    check_replaceable(path, "champion", VERSION)


def save_champion(path: Path, champion: Champion, origin: Mapping[str, object]) -> None:
    """Write the champion's file. `origin` tells people how it was bred."""
    check_champion_path(path)
    fields = {"expression": format_expression(champion.expression), "depth": champion.depth}
    write_document(path, "champion", VERSION, {**fields, "origin": origin})


def load_champion(path: Path) -> Champion:
    document = read_document(path, "champion", VERSION, _MAX_BYTES)
    text, depth = document.get("expression"), document.get("depth")
    try:
        if not isinstance(text, str):
            raise InputError("it has no expression")
        if type(depth) is not int or not 0 <= depth <= MAX_DEPTH:
            raise InputError(f"its depth must be a whole number from 0 to {MAX_DEPTH}")
        return Champion(parse_expression(text), depth)
    except InputError as error:
        raise InputError(f"{path} is a damaged champion: {error}. Correct it.") from error


def shipped_champion(preset: int) -> Champion:
    return load_champion(Path(__file__).parent / "champions" / f"preset-{preset}.json")
