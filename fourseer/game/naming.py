"""How a column and a hole are named, for people and in JSON. Both count from 1."""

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
