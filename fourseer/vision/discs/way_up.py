"""Which way a flattened board must be turned to stand upright."""

from dataclasses import replace

import numpy as np

from fourseer.game.board import Rules
from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.decode import Verdict
from fourseer.vision.discs.evidence import Evidence, weigh
from fourseer.vision.discs.flat import Flat
from fourseer.vision.discs.network import Network

_AS_IT_IS = 6.0  # the log odds, beyond the network's own, that a picture is upright
_WORTH_TRYING = np.log(0.1)  # the chance of a turn


def way_up(
    flat: Flat, rules: Rules, adapter: Adapter | None = None, network: Network | None = None
) -> tuple[int, Evidence] | None:
    """The clockwise quarter turns that stand the board upright, and the evidence once they have.

    None if the board stands upright as it is, but with its columns and rows exchanged.
    """
    first = weigh(flat, adapter, network=network)
    size = first.disc_odds.shape
    fitting = [turn for turn in range(4) if size[:: (-1) ** turn] == (rules.rows, rules.columns)]
    tried = {0: first}
    for turn in fitting:
        if turn and (first.turn_odds[turn] > _WORTH_TRYING or 0 not in fitting):
            tried[turn] = weigh(
                np.ascontiguousarray(np.rot90(flat, -turn)), adapter, network=network
            )
    if len(tried) == 1:
        return 0, first

    merits = np.full(4, -np.inf)
    for turn, evidence in tried.items():
        # Every view has its say on the turn, and the right one makes the most sense.
        votes = sum(view.turn_odds[(turn - made) % 4] for made, view in tried.items())
        sense = np.log(Verdict.of(evidence).hole_chances.prod() + 0.01)
        merits[turn] = votes + sense + _AS_IT_IS * (turn == 0) * (2 if adapter else 1)
    best = max(fitting, key=merits.__getitem__)
    if 0 not in fitting:
        if (first.disc_odds > 0).sum() > 2 and merits[0] > merits[best] + 1.5 * _AS_IT_IS:
            return None
        merits[0] = -np.inf
    odds = np.roll(merits, -best)
    return best, replace(tried[best], turn_odds=odds - np.logaddexp.reduce(odds))
