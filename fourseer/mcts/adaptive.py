"""The level that keeps a game close: the more the opponent has given away, the more it hands back.

It judges by this game's moves alone, so it suits whoever sits down and needs no memory.
"""

from collections.abc import Callable
from random import Random

from fourseer.game.position import Position
from fourseer.game.threats import threats_on

# The mover's expected share of the points, from 0 to 1.
Prospect = Callable[[Position], float]

# How much of that share an opponent gives away in a move, on average. Against a sound one it plays
# its best, against a shaky one for a level game, and against a careless one it leaves wins to find.
_SOUND, _SHAKY, _CARELESS = 0.04, 0.135, 0.175
_CLEAR_LEAD = 0.65
_ENDING = 0.7  # the share of the board filled, from which only a shaky opponent is spared
# An opponent who gives away more than this overlooks threats, and the game would be over.
_UNWARY, _THREAT_COST = 0.07, 0.25
_WAVER = 0.02  # so that no two games are alike


def closest_game(position: Position, prospect: Prospect, generator: Random) -> int | None:
    """None if every column is lost, which leaves nothing to hand back."""
    board = position.board
    shares = {column: 1 - prospect(position.play(column)) for column in position.legal_columns()}
    aim = max(shares.values())
    if not aim:
        return None
    slip = _mean_slip(position, prospect)
    is_ending = board.count() > _ENDING * board.rules.columns * board.rules.rows
    is_gentle = aim > _CLEAR_LEAD and slip > (_SHAKY if is_ending else _SOUND)
    carelessness = min(max((slip - _SHAKY) / (_CARELESS - _SHAKY), 0), 1)
    is_quiet = is_gentle or (slip > _UNWARY and not is_ending)
    threat_cost = max(_THREAT_COST * is_quiet, carelessness)
    if is_gentle:
        aim = 0.5 - 0.5 * carelessness
    threats = set(threats_on(board))

    def cost(column: int) -> float:
        threatens = bool(set(threats_on(position.play(column).board)) - threats)
        resigns = shares[column] == 0 and (aim > 0.25 or not is_gentle)
        miss = abs(shares[column] - aim) + _WAVER * generator.random()
        return miss + threat_cost * threatens + 2 * resigns

    return min(shares, key=cost)


def _mean_slip(position: Position, prospect: Prospect) -> float:
    """What the opponent's moves have cost, of those that had something to lose."""
    slips, before = [_SOUND], Position.start(position.board.rules, position.first)
    for column in position.moves or ():
        after = before.play(column)
        if before.to_move is not position.to_move and (offered := prospect(before)) > 0:
            slips.append(offered - (1 - prospect(after)))
        before = after
    return sum(slips) / len(slips)
