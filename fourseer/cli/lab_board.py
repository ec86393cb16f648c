"""Boards in the terminal."""

from typing import TextIO

from fourseer.cli.output import write_line
from fourseer.game.position import Position

_STYLES = {"X": "bold red", "O": "bold yellow", ".": "dim"}


def show_board(position: Position, stream: TextIO, lowest: int = 1) -> None:
    """In colour on a terminal, with a winning line picked out. Columns count from `lowest`."""
    from rich.console import Console
    from rich.text import Text

    board, text = position.board, Text()
    columns = range(lowest, lowest + board.rules.columns)
    width = len(str(columns[-1])) + 1
    for cell in board.cells():
        mark = board.rows[cell.row][cell.column]
        text.append(" " * (width - 1))
        text.append(mark, _STYLES[mark] + " reverse" * (cell in (position.winning_line or ())))
        text.append("\n" * (cell.column == len(columns) - 1))
    text.append("".join(f"{column:{width}}" for column in columns))
    console = Console(file=stream, soft_wrap=True)
    with console.capture() as drawn:
        console.print(text, end="")
    write_line(drawn.get(), stream)
