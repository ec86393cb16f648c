"""Other people's agents, evaluations and searches. Loading one runs their file."""

import inspect
import math
import operator
import random
import reprlib
import sys
import threading
import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from functools import cache
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import read_bytes
from fourseer.game.board import Board, is_whole
from fourseer.game.position import Position
from fourseer.lab.agents.names import Code
from fourseer.lab.puzzles import Solution

MAX_BYTES = 10_000_000


class IllegalAnswerError(FourseerError):
    """An agent answered with something other than an open column."""


class GuestAgent:
    def __init__(self, code: Code, seed: int | None) -> None:
        self._code = code
        kind = _member(code)
        if not _takes(kind):
            raise InputError(
                f"{code} is no agent. Name a class that is made with no arguments, "
                "and has a method choose(self, position, seconds)."
            )
        _seed_shared_generators(seed)
        with _running(code):
            self._agent = kind()
        if not _takes(getattr(self._agent, "choose", None), "position", "seconds"):
            raise InputError(
                f"{code} is no agent. Give it a method choose(self, position, seconds)."
            )

    def choose(self, position: Position, seconds: float) -> int:
        legal = position.legal_columns()
        with _running(self._code):
            answer = self._agent.choose(position, seconds)
        if not is_whole(answer) or answer not in legal:
            raise IllegalAnswerError(
                f"{self._code} answered {reprlib.repr(answer)}. "
                f"It must return an open column, counted from 0: one of {legal}."
            )
        return operator.index(answer)


def guest_evaluation(code: Code) -> Callable[[Board], float]:
    function = _function(code, "board")

    def evaluation(board: Board) -> float:
        with _running(code):
            value = function(board)
            number = float(value) if isinstance(value, Real) else math.nan
        if math.isnan(number):
            raise FourseerError(f"{code} returned {reprlib.repr(value)}. It must return a number.")
        return number

    return evaluation


def guest_search(code: Code) -> Callable[[Position, int], Solution]:
    function = _function(code, "position", "depth")

    def search(position: Position, depth: int) -> Solution:
        with _running(code):
            answer = function(position, depth)
        match answer:
            case (score, column, nodes) if is_whole(nodes) and (column is None or is_whole(column)):
                if isinstance(score, Real) and score in (-1, 0, 1):
                    return Solution(
                        int(float(score)), column if column is None else int(column), int(nodes)
                    )
        raise FourseerError(
            f"{code} returned {reprlib.repr(answer)}. It must return (score, column, nodes): "
            "+1, 0 or -1; a column counted from 0, or None; and a whole number."
        )

    return search


def line_in(code: Code, error: BaseException) -> str:
    """Where in the guest's file it was raised: " at line 7", or nothing."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(code.path)]
    return f" at line {lines[-1]}" if lines else ""


def _member(code: Code) -> Any:
    source = read_bytes(code.path, MAX_BYTES)
    with _running(code):
        member = getattr(_module(code.path, source), code.member, None)
    if not callable(member):
        raise InputError(f"{code.path} has no class or function {code.member}. Check the name.")
    return member


def _function(code: Code, *parameters: str) -> Any:
    function = _member(code)
    if not _takes(function, *parameters):
        raise InputError(
            f"{code} cannot be called as {code.member}({', '.join(parameters)}). "
            "Give it those parameters, and a default for any other."
        )
    return function


def _takes(function: Any, *parameters: str) -> bool:
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature
        pass
    return True


@cache
def _module(path: Path, source: bytes) -> ModuleType:
    """The guest's file as a module with a name of its own. It runs again only if it changes."""
    module = ModuleType(f"fourseer_guest_{zlib.crc32(bytes(path)):x}")
    vars(module).update(__file__=str(path), print=_print_aside)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the files beside it
    exec(compile(source, path, "exec"), vars(module))
    return module


def _print_aside(*values: object, file: Any = None, **options: Any) -> None:
    print(*values, file=file or sys.stderr, **options)


def _seed_shared_generators(seed: int | None) -> None:
    if seed is not None:
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)


@contextmanager
def _running(code: Code) -> Iterator[None]:
    """Keep what it prints out of our results, and say where it failed."""
    # From another thread, redirecting would take the main one's results with it.
    is_main = threading.current_thread() is threading.main_thread()
    try:
        with redirect_stdout(sys.stderr) if is_main else nullcontext():
            yield
    except (Exception, SystemExit) as error:
        where = line_in(code, error)
        cause = f"{type(error).__name__}: {error}"[:300].rstrip(".")
        raise FourseerError(f"{code} failed{where} with {cause}. Correct the file.") from error
