"""Whether a game can reach a board and, if not, why."""

from functools import lru_cache

from fourseer.game.board import EMPTY, LETTERS, Board, Cell, Names, Player

# Caps the search for a move order at some tens of milliseconds, since it runs beside live video.
_SEARCH_LIMIT = 5_000

_Stacks = tuple[str, ...]


def problems(board: Board, names: Names = LETTERS, first: Player | None = None) -> tuple[str, ...]:
    """Why no game reaches `board`; empty if one does. `first` is the starter, if known.

    A board whose move order is too hard to settle gets the benefit of the doubt.
    """
    found = (*_floating(board), *_miscounted(board, names, first), *_overplayed(board, names))
    if found:
        return found
    starters = _starters_by_count(board, first)
    winner = next((player for player in Player if board.winning_lines(player)), None)
    if winner:
        starters = tuple(player for player in starters if _last_mover(board, player) is winner)
        if not starters:
            return (f"{names[winner.opponent]} played on after {names[winner]} had won",)
    if not any(_has_move_order(board, starter) for starter in starters):
        condition = f" if {names[first]} starts" if first else ""
        return (f"no order of alternate turns builds this board{condition}",)
    return ()


@lru_cache(maxsize=1024)
def possible_starters(board: Board) -> tuple[Player, ...]:
    """Who can have started a game that reached `board`, X before O."""
    return tuple(player for player in Player if not problems(board, first=player))


def _stacks(board: Board) -> _Stacks:
    """Each column from the bottom up to its top disc."""
    return tuple("".join(marks)[::-1].rstrip(EMPTY) for marks in zip(*board.rows, strict=True))


def _floating(board: Board) -> list[str]:
    return [
        f"column {column + 1} has a disc floating above an empty hole"
        for column, stack in enumerate(_stacks(board))
        if EMPTY in stack
    ]


def _starters_by_count(board: Board, first: Player | None) -> tuple[Player, ...]:
    return tuple(
        player
        for player in ((first,) if first else Player)
        if board.count(player) - board.count(player.opponent) in (0, 1)
    )


def _miscounted(board: Board, names: Names, first: Player | None) -> list[str]:
    if _starters_by_count(board, first):
        return []
    leader = max(Player, key=board.count)
    excess = board.count(leader) - board.count(leader.opponent) - (first in (None, leader))
    condition = f" if {names[first]} starts" if first is leader.opponent else ""
    return [f"{names[leader]} has {excess} disc{'s' * (excess > 1)} too many{condition}"]


def _overplayed(board: Board, names: Names) -> list[str]:
    winners = [player for player in Player if board.winning_lines(player)]
    if len(winners) == 2:
        return [f"both {names[Player.X]} and {names[Player.O]} have {board.connect} in a row"]
    if winners and not _finishing_cells(board, winners[0]):
        return [f"play went on after {names[winners[0]]} had won"]
    return []


def _finishing_cells(board: Board, winner: Player) -> set[Cell]:
    """Where the winning disc can be: in every winning line, with nothing on top of it."""
    shared = set.intersection(*map(set, board.winning_lines(winner)))
    return {cell for cell in shared if cell.row == 0 or not board[cell.row - 1, cell.column]}


def _last_mover(board: Board, first: Player) -> Player:
    return first if board.count() % 2 else first.opponent


@lru_cache(maxsize=1024)
def _has_move_order(board: Board, first: Player) -> bool:
    last = _last_mover(board, first)
    if board.winning_lines(last):
        earlier = (board.with_cell(cell, None) for cell in sorted(_finishing_cells(board, last)))
        return any(_has_move_order(before, first) for before in earlier)
    # A dead end near the bottom shows soonest when building up, one near the top when undoing.
    stacks = _stacks(board)
    answer = _can_deal(stacks, first)
    if answer is None:
        answer = _can_deal(tuple(stack[::-1] for stack in stacks), last)
    return answer is not False


def _can_deal(stacks: _Stacks, first: Player) -> bool | None:
    """Whether the players, in turn, can empty the stacks from the front. None if undecided."""
    turns = (first.value, first.opponent.value)
    pending = [(stacks, 0)]
    seen: set[_Stacks] = set()
    while pending:
        if len(seen) > _SEARCH_LIMIT:
            return None
        stacks, turn = pending.pop()
        if not any(stacks):
            return True
        # Longer stacks go on last and so are tried first, which keeps the most choices open.
        for index, stack in enumerate(stacks):
            if stack.startswith(turns[turn]):
                after = sorted((*stacks[:index], stack[1:], *stacks[index + 1 :]))
                rest = tuple(sorted(after, key=len))
                if rest not in seen:
                    seen.add(rest)
                    pending.append((rest, 1 - turn))
    return False
