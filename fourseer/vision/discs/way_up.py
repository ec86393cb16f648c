"""Which way a flattened board must be turned to stand upright."""

from dataclasses import replace

import numpy as np

from fourseer.game.board import Rules
from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.decode import Classification
from fourseer.vision.discs.evidence import Evidence, weigh
from fourseer.vision.discs.flat import Flat
from fourseer.vision.discs.network import Network
from fourseer.vision.geometry import Array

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
    as_it_is = _AS_IT_IS * (2 if adapter else 1) * (np.arange(4) == 0)
    if len(tried) == 1:
        return 0, _with_odds(first, first.turn_odds + as_it_is)

    merits = np.full(4, -np.inf)
    for turn, evidence in tried.items():
        # Every view votes on the turn, and a turn must also give a confident reading.
        votes = sum(view.turn_odds[(turn - made) % 4] for made, view in tried.items())
        sense = np.log(Classification.of(evidence).hole_chances.prod() + (1e-6 if turn else 0.01))
        merits[turn] = votes + sense + as_it_is[turn]
    best = max(fitting, key=merits.__getitem__)
    if 0 not in fitting:
        if (first.disc_odds > 0).sum() > 2 and merits[0] > merits[best] + 1.5 * _AS_IT_IS:
            return None
        merits[0] = -np.inf
    if best % 2 and (tried[best].disc_odds > 0).all():  # a full board has no top
        merits[(best + 2) % 4] = merits[best]
    return best, _with_odds(tried[best], np.roll(merits, -best))


def _with_odds(evidence: Evidence, odds: Array) -> Evidence:
    return replace(evidence, turn_odds=odds - np.logaddexp.reduce(odds))
