"""A board as SVG, with numbered columns, as it looks from the player's seat."""

from fourseer.coach.remarks import Marks
from fourseer.coach.wording import Wording
from fourseer.game.board import Board, Cell, Names, Player

_PAINTS = {
    "red": "#dc2f2f", "orange": "#f28a1e", "yellow": "#f5c518", "green": "#2fa84f",
    "turquoise": "#22b8b0", "blue": "#2f7de1", "purple": "#8e4fc7", "pink": "#f07ab5",
    "brown": "#8a5a33", "beige": "#dcc59c", "black": "#111111", "grey": "#8c8c8c",
    "white": "#ffffff",
}  # fmt: skip
_FRAME, _HOLE = "#27407a", "#7f90b8"


def paints_of(names: Names) -> tuple[str, str]:
    """The discs' colours, for the CSS variables --X and --O."""
    x, o = (_PAINTS.get(names[player]) for player in Player)
    return (x, o) if x and o and x != o else (_PAINTS["red"], _PAINTS["yellow"])


def board_svg(board: Board, wording: Wording, marks: Marks) -> str:
    def centre(cell: Cell) -> tuple[int, int]:
        return wording.number(cell.column) * 10 - 4, cell.row * 10 + 6

    def circle(cell: Cell, radius: float, style: str) -> str:
        return '<circle cx="{}" cy="{}" r="{}" {}/>'.format(*centre(cell), radius, style)

    def text(x: float, y: float, number: int, fill: str) -> str:
        return f'<text x="{x}" y="{y + 1.4}" fill="{fill}">{number}</text>'

    width, height = board.rules.columns * 10 + 2, board.rules.rows * 10 + 2
    ring = 'fill="none" stroke="#fff" stroke-width="1"'
    parts = [f'<rect width="{width}" height="{height}" rx="3" fill="{_FRAME}"/>']
    for cell in board.cells():
        fill = f"var(--{board[cell]})" if board[cell] else _HOLE
        parts.append(circle(cell, 3.7, f'fill="{fill}"'))
    parts += [circle(cell, 4.4, f'{ring} stroke-dasharray="2 1.4"') for cell in marks.better]
    parts += [circle(marks.played, 4.4, ring)] if marks.played else []
    shared = [cell for _, cell in marks.threats]
    for player, cell in marks.threats:
        x, y = centre(cell)
        x_offset = (shared.count(cell) - 1) * (-1.7 if player is Player.X else 1.7)
        parts.append(
            f'<path d="M{x + x_offset} {y - 2}l2 2-2 2-2-2z" fill="var(--{player})" '
            'stroke="#111" stroke-width=".4"/>'
        )
    for number, (player, cell) in enumerate(marks.line, 1):
        parts.append(circle(cell, 3, f'fill="#161b24" stroke="var(--{player})" stroke-width="1.4"'))
        parts.append(text(*centre(cell), number, "#fff"))
    for number in range(1, board.rules.columns + 1):
        parts.append(text(number * 10 - 4, height + 3, number, "currentColor"))
    return (
        f'<svg viewBox="0 0 {width} {height + 6}" role="img" aria-label="The board" font-size="4" '
        f'font-weight="700" text-anchor="middle">{"".join(parts)}</svg>'
    )
