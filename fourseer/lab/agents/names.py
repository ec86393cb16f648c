"""Agents' names, such as `minimax:depth=2,eval=basic` or `bot.py:Bot`. Light to import."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from fourseer.core.errors import UsageError
from fourseer.core.text import is_printable
from fourseer.game.board import MAX_SIDE
from fourseer.lab.evolution.presets import PRESETS
from fourseer.mcts.settings import MAX_PLAYOUTS, Level

MAX_DEPTH = MAX_SIDE**2
MAX_SECONDS = 3600.0
GUEST = "guest"

_MAX_NAME = 1_000
_OPTIONS: Mapping[str, tuple[str, ...]] = {
    "human": (),
    "random": (),
    "minimax": ("depth", "eval"),
    "alphabeta": ("depth", "time", "eval"),
    "mcts": ("playouts", "time", "c", "prior"),
    **{level.value: () for level in Level},
    Level.PERFECT.value: ("playouts", "time"),
    "evolved": ("preset", "file", "depth"),
}


class Code(NamedTuple):
    """A class or a function in somebody's Python file."""

    path: Path
    member: str

    def __str__(self) -> str:
        return f"{self.path.name}:{self.member}"


@dataclass(frozen=True)
class AgentName:
    """`text` is the name as it was given. Paths are absolute."""

    text: str
    kind: str
    depth: int | None = None
    time: float | None = None
    playouts: int | None = None
    c: float | None = None
    prior: int = 1
    eval: Code | str = "better"
    preset: int = max(PRESETS)
    file: Path | None = None
    code: Code | None = None

    @property
    def files(self) -> list[Path]:
        paths = [code.path for code in (self.code, self.eval) if isinstance(code, Code)]
        return [*paths, self.file] if self.file else paths


def parse_agent(text: str, folder: Path = Path()) -> AgentName:
    """Check a name, without opening any file that it mentions. Paths start from `folder`."""
    text = text.strip()
    if len(text) > _MAX_NAME or (text and not is_printable(text)):
        raise UsageError(
            f"An agent's name must be printable, and {_MAX_NAME:,} characters at most."
        )
    head, _, tail = text.partition(":")
    kind = head.strip().lower().replace("alpha-beta", "alphabeta")
    if kind not in _OPTIONS:
        if code := parse_code(text, folder):
            return AgentName(text, GUEST, code=code)
        raise UsageError(
            f"There is no agent {text!r}. Use {', '.join(_OPTIONS)}, or file.py:Class for your own."
        )
    options: dict[str, Any] = {}
    # A comma ends an option only before the next one, so that a path may hold commas.
    for option in filter(str.strip, re.split(r",(?=\s*\w+\s*=|\s*$)", tail)):
        key, _, value = (part.strip() for part in option.partition("="))
        key = key.lower()
        if key not in _OPTIONS[kind]:
            known = ", ".join(f"{one}=" for one in _OPTIONS[kind]) or "none"
            raise UsageError(f"{text}: there is no option {key!r}. The options of {kind}: {known}.")
        if key in options:
            raise UsageError(f"{text}: {key} is given twice. Leave one out.")
        try:
            options[key] = _value(kind, key, value, folder)
        except ValueError as wanted:
            raise UsageError(f"{text}: {key} cannot be {value!r}. Give {wanted}.") from None
    if {"preset", "file"} <= set(options):
        raise UsageError(f"{text} names two champions. Leave out the preset or the file.")
    return AgentName(text, kind, **options)


def _value(kind: str, key: str, text: str, folder: Path) -> object:
    """Raises a ValueError that says what is wanted."""
    if key == "eval":
        if text.lower() in ("basic", "better"):
            return text.lower()
        if code := parse_code(text, folder):
            return code
        raise ValueError("basic, better or file.py:function")
    if key == "file":
        if text:
            return _path(text, folder)
        raise ValueError("the champion.json of a run of `fourseer evolve`")
    ranges: dict[str, tuple[Callable[[str], float], float, float]] = {
        "depth": (int, 0 if kind == "evolved" else 1, MAX_DEPTH),
        "playouts": (int, 1, MAX_PLAYOUTS),
        "preset": (int, 1, max(PRESETS)),
        "time": (float, 0.001, MAX_SECONDS),
        "c": (float, 0, 100),
        "prior": (int, 0, 1),
    }
    convert, least, most = ranges[key]
    try:
        number = convert(text)
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise ValueError(f"a {'whole ' * (convert is int)}number from {least} to {most:,.0f}")
    return number


def parse_code(text: str, folder: Path = Path()) -> Code | None:
    """None unless it has the form `file.py:name`."""
    path, _, member = (part.strip() for part in text.rpartition(":"))
    is_code = path.lower().endswith(".py") and member.isidentifier()
    return Code(_path(path, folder), member) if is_code else None


def _path(text: str, folder: Path) -> Path:
    # The shell leaves alone a ~ that follows an equals sign.
    return Path.home() / text[2:] if text.startswith("~/") else (folder / text).absolute()
