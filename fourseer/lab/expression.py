"""Arithmetic over what can be counted on a board, as a tree and as text. Light to import."""

import ast
import warnings
from collections.abc import Iterable
from enum import IntEnum
from typing import TypeAlias

from fourseer.core.errors import InputError

MAX_TEXT = 20_000
MAX_HEIGHT = 60


class Feature(IntEnum):
    """What is counted for one side."""

    DISCS = 0
    EDGE = 1
    CORNER = 2
    NEAR_CORNER = 3
    NEAR_EDGE = 4
    ADJACENT = 5
    RUN = 6
    LINES = 7
    TWOS = 8
    THREES = 9
    THREATS = 10
    TIMELY = 11
    STACKED = 12
    READY = 13


# A number, a terminal's name, or an operator with its two operands.
Expression: TypeAlias = "float | str | tuple[str, Expression, Expression]"

OPERATORS = ("+", "-", "*", "/")
_SYMBOLS = dict(zip((ast.Add, ast.Sub, ast.Mult, ast.Div), OPERATORS, strict=True))
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}


def terminals_of(features: Iterable[Feature]) -> tuple[str, ...]:
    return tuple(f"{side}_{one.name.lower()}" for one in features for side in ("my", "their"))


TERMINALS = terminals_of(Feature)


def size_of(tree: Expression) -> int:
    return 1 + size_of(tree[1]) + size_of(tree[2]) if isinstance(tree, tuple) else 1


def height_of(tree: Expression) -> int:
    return 1 + max(height_of(tree[1]), height_of(tree[2])) if isinstance(tree, tuple) else 0


def format_expression(tree: Expression, binding: int = 0) -> str:
    """With just the brackets that `parse_expression` needs to give the same tree back."""
    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else repr(tree).removesuffix(".0")
    symbol, left, right = tree
    own = _PRECEDENCE[symbol]
    text = f"{format_expression(left, own)} {symbol} {format_expression(right, own + 1)}"
    return f"({text})" if own < binding else text


def parse_expression(text: str) -> Expression:
    """Read numbers, terminals, + - * / and brackets. Nothing in the text is ever run."""
    if len(text) > MAX_TEXT:
        raise InputError(f"the expression is over the limit of {MAX_TEXT:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            syntax = ast.parse(" ".join(text.lower().split()), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError("the expression is not well-formed arithmetic") from error
    return _tree_of(syntax.body, MAX_HEIGHT)


def _tree_of(node: ast.expr, room: int) -> Expression:
    if room < 0:
        raise InputError(f"the expression is nested more than {MAX_HEIGHT} deep")
    match node:
        case ast.BinOp(left, operator, right) if type(operator) in _SYMBOLS:
            return (_SYMBOLS[type(operator)], _tree_of(left, room - 1), _tree_of(right, room - 1))
        case ast.UnaryOp(ast.USub(), operand):
            return ("-", 0.0, _tree_of(operand, room - 1))
        case ast.Name(name) if name in TERMINALS:
            return name
        case ast.Name(name):
            raise InputError(f"there is no terminal {name[:40]!r}")
        case ast.Constant(int() | float() as number) if number < 1e300:
            return float(number)
    raise InputError("an expression may hold only numbers, terminals, + - * / and brackets")
