"""Holes that would complete a line: what a person can see on a board without any search."""

from functools import lru_cache
from typing import NamedTuple

from fourseer.game.board import EMPTY, Board, Cell, Line, Player, line_readers


class Threat(NamedTuple):
    """A disc of `player` in the empty `cell` would complete `line`."""

    player: Player
    cell: Cell
    line: Line


@lru_cache(maxsize=256)
def threats_on(board: Board) -> tuple[Threat, ...]:
    """One for each line, so a hole may come twice."""
    marks, found = "".join(board.rows), []
    for line, read in line_readers(board.rules):
        held = read(marks)
        if held.count(EMPTY) == 1:
            found += [
                Threat(player, line[held.index(EMPTY)], line)
                for player in Player
                if player.opponent not in held
            ]
    return tuple(found)


def threatened_holes(board: Board) -> list[tuple[Player, Cell]]:
    """Each once for a player, from the left and then from the top."""
    holes = {(threat.player, threat.cell) for threat in threats_on(board)}
    return sorted(holes, key=lambda hole: (hole[1].column, hole[1].row, hole[0]))


def is_playable(board: Board, cell: Cell) -> bool:
    return board.landing(cell.column) == cell


def parity(board: Board, cell: Cell) -> str:
    """Whether the hole takes its column's first, third... disc, or the second, fourth..."""
    return "odd" if (len(board.rows) - cell.row) % 2 else "even"


def winning_columns(board: Board, player: Player) -> list[int]:
    """Where `player` would win with the next disc."""
    cells = {threat.cell for threat in threats_on(board) if threat.player is player}
    return sorted(cell.column for cell in cells if is_playable(board, cell))


def makes_two_threats(board: Board, column: int, player: Player) -> bool:
    """Whether a disc there, which does not win yet, wins on the next turn whatever the reply."""
    after = board.drop(column, player)
    threats = winning_columns(after, player)
    if not threats or winning_columns(after, player.opponent):
        return False
    # The second threat may lie right above the first, so that blocking one opens the other.
    return bool(winning_columns(after.drop(threats[0], player.opponent), player))


def forking_columns(board: Board, player: Player) -> list[int]:
    """Where `player` would make two threats; nowhere if they can simply win."""
    if winning_columns(board, player):
        return []
    return [column for column in board.open_columns() if makes_two_threats(board, column, player)]
