"""Columns, holes, counts and lists as people and JSON get them. Columns and rows count from 1."""

from collections.abc import Iterable

from fourseer.game.board import Cell


def column_number(column: int, columns: int, far_seat: bool) -> int:
    """From the `far_seat`, a board's `columns` count from the picture's right."""
    return columns - column if far_seat else column + 1


def hole_name(cell: Cell, columns: int, far_seat: bool = False) -> str:
    """As in "column 3 row 6". Rows count from the top."""
    return f"column {column_number(cell.column, columns, far_seat)} row {cell.row + 1}"


def cell_json(cell: Cell) -> dict[str, int]:
    """Columns count from the picture's left, whatever the seat."""
    return {"row": int(cell[0]) + 1, "column": int(cell[1]) + 1}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
