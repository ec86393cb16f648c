"""What can be proved about a position without searching it."""

from fourseer.mcts.compiled.bitboard import (
    column_cells,
    has_line,
    playable,
    safe_moves,
    win_score,
)
from fourseer.mcts.compiled.bits import Bits, lowest_index, popcount
from fourseer.mcts.compiled.jit import inlined
from fourseer.mcts.compiled.shape import Shape

NO_CEILING = 100


@inlined
def bounds_after(
    shape: Shape, discs: Bits, occupied: Bits, threats: Bits, holes: int
) -> tuple[int, int]:
    """The lowest and highest score of the player who has just made a safe move.

    `discs` and `threats`, its winning cells, are that player's. All four are as after the move.
    """
    if not safe_moves(shape, occupied, threats):
        return holes >> 1, holes >> 1
    if holes <= 2:
        return 0, 0
    ceiling = _follow_up_ceiling(shape, discs ^ occupied, occupied, threats, holes)
    return -min(ceiling, win_score(holes - 2)), win_score(holes - 3)


@inlined
def _follow_up_ceiling(shape: Shape, mover: Bits, occupied: Bits, threats: Bits, holes: int) -> int:
    """The mover's highest score if the opponent answers every disc with its partner.

    This extends Allis's claimeven. A column counts up to its top, or up to a threat, where the
    game would end. Its holes are paired from there downwards, and the opponent claims the upper
    one of each pair. Holes left over are playable and, being even in number, partner each other.
    """
    landing = playable(shape, occupied)
    waiting = threats & ~landing
    claimed = shape.alternate_rows
    if holes & 1:
        # Only a threat with an odd number of holes above it makes the count even.
        odd = waiting & ~claimed
        if not odd:
            return NO_CEILING
        claimed ^= column_cells(shape, lowest_index(odd) // shape.stride)
    stops = waiting & claimed
    ends = stops | (shape.bottom << shape.rows)
    in_play = ((ends - shape.bottom) ^ ends) & shape.cells & ~occupied
    if has_line(shape, mover | (in_play & (landing | ~claimed))):
        return NO_CEILING
    if stops:
        return -win_score(holes - popcount(in_play) + 1)
    return -1 if has_line(shape, (mover ^ occupied) | (in_play & claimed & ~landing)) else 0
