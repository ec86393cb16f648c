"""`fourseer puzzle`: minimax and alpha-beta on one position."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fourseer.cli import options
from fourseer.cli.lab_board import show_board
from fourseer.cli.output import note, print_json, say
from fourseer.cli.positions import ZeroBased
from fourseer.core.errors import UsageError
from fourseer.game.inputs import names_a_file, player_named, read_position
from fourseer.game.notation import parse_moves
from fourseer.game.position import Position
from fourseer.lab.agents.names import MAX_DEPTH
from fourseer.lab.puzzles import PUZZLES, Algorithm, Solution, solve

_DEFAULT_DEPTH = 5
# Minimax reaches about this many leaves in a minute.
_LONG_SEARCH = 5 * 10**9

Moves = Annotated[
    str | None,
    typer.Argument(help="Moves such as 4453, or a file with moves or a board."),
]
Depth = Annotated[
    int | None,
    typer.Option(
        "--depth",
        metavar="N",
        min=0,
        max=MAX_DEPTH,
        help=f"Moves to look ahead, of both sides.  [default: {_DEFAULT_DEPTH}, or the puzzle's]",
    ),
]
Choice = Annotated[
    Algorithm | None,
    typer.Option("--algorithm", case_sensitive=False, help="Without it, the two are compared."),
]
Number = Annotated[
    int | None,
    typer.Option(
        "--number", metavar="N", min=1, max=len(PUZZLES), help="Solve one of our puzzles."
    ),
]
Listing = Annotated[bool, typer.Option("--list", help="List our puzzles, without the answers.")]


def puzzle(
    moves: Moves = None,
    depth: Depth = None,
    algorithm: Choice = None,
    number: Number = None,
    listing: Listing = False,
    zero_based: ZeroBased = False,
    json: options.Json = False,
    size: options.Size = None,
    connect: options.Connect = 4,
    first: options.First = None,
) -> None:
    """Solve a position with minimax and alpha-beta."""
    if (moves is not None) + (number is not None) + listing != 1:
        raise UsageError("Give one of these: moves such as 4453, --number N, or --list.")
    if moves is None and (size or first or connect != 4):
        raise UsageError(
            "Our puzzles are on the 7x6 board. Leave out --size, --connect and --first."
        )
    if moves is not None:
        rules = options.rules_from(size, connect)
        position = read_position(
            Path(moves) if names_a_file(moves) else moves,
            (rules.columns, rules.rows) if size else None,
            connect,
            player_named(first) if first else None,
            zero_based,
        )
        _solve(position, _DEFAULT_DEPTH if depth is None else depth, algorithm, zero_based, json)
    elif number is not None:
        chosen = PUZZLES[number - 1]
        if not json:
            say(f"Puzzle {number}: {chosen.task}.")
        if depth == 0 and not json:  # only the question
            show_board(parse_moves(chosen.moves), sys.stdout, 0 if zero_based else 1)
            return
        depth = chosen.depth if depth is None else depth
        _solve(parse_moves(chosen.moves), depth, algorithm, zero_based, json)
    else:
        for place, one in enumerate(PUZZLES, 1):
            if json:
                print_json({"number": place, **one._asdict(), "task": one.task})
            else:
                say(f"{place:2}  depth {one.depth}  {one.task:37}{one.moves}")


def _solve(
    position: Position, depth: int, only: Algorithm | None, zero_based: bool, json: bool
) -> None:
    if not json:
        show_board(position, sys.stdout, 0 if zero_based else 1)
        say(f"{position.to_move} to move, depth {depth}." if position.to_move else "Game over.")
    rules, nodes = position.board.rules, []
    plies = min(depth, rules.columns * rules.rows - position.board.count())
    if only is not Algorithm.ALPHABETA and len(position.legal_columns()) ** plies > _LONG_SEARCH:
        note("Minimax may take minutes, or far longer. Lower --depth or add --algorithm alphabeta.")
    for algorithm in [only] if only else Algorithm:
        solution = solve(position, depth, algorithm)
        nodes.append(solution.nodes)
        if json:
            column = None if solution.column is None else solution.column + 1
            print_json({**solution._asdict(), "column": column, "algorithm": algorithm})
        else:
            say(f"{algorithm + ':':11}{_in_words(solution, zero_based)}")
    if not (json or only) and nodes[0]:
        say(f"Alpha-beta expanded {nodes[1] / nodes[0]:.1%} as many.")


def _in_words(solution: Solution, zero_based: bool) -> str:
    score, column, nodes = solution
    move = "no move" if column is None else f"column {column + 1}"
    if zero_based and column is not None:
        move = f"column {column} ({column + 1} counted from 1)"
    verdict = {1: "+1 (X wins)", -1: "-1 (O wins)", 0: "0"}[score]
    return f"score {verdict}, {move}, {nodes:,} node{'s' * (nodes != 1)} expanded"
