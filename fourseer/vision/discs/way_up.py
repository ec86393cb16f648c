"""Which way a flattened board must be turned to stand upright."""

from dataclasses import replace

import numpy as np

from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.decode import Classification
from fourseer.vision.discs.evidence import Evidence, gather_evidence
from fourseer.vision.discs.flat import Flat
from fourseer.vision.discs.network import Network
from fourseer.vision.geometry import Array

_UPRIGHT_PRIOR = 6.0  # the log odds, beyond the network's own, that a picture is upright
_WORTH_TRYING = np.log(0.1)  # the log chance of a turn from which it is read


def way_up(
    flat: Flat,
    wanted: tuple[int, int],
    adapter: Adapter | None = None,
    network: Network | None = None,
) -> tuple[int, Evidence] | None:
    """The clockwise quarter turns that stand the board upright, and the evidence once they have.

    `wanted` are its columns and rows. None if it stands upright as it is, with those exchanged.
    """
    first = gather_evidence(flat, adapter, network=network)
    size = first.disc_odds.shape
    fitting = [turn for turn in range(4) if size[:: (-1) ** turn] == wanted[::-1]]
    tried = {0: first}
    for turn in fitting:
        if turn and (first.turn_odds[turn] > _WORTH_TRYING or 0 not in fitting):
            tried[turn] = gather_evidence(
                np.ascontiguousarray(np.rot90(flat, -turn)), adapter, network=network
            )
    prior = _UPRIGHT_PRIOR * (2 if adapter else 1) * (np.arange(4) == 0)
    if len(tried) == 1:
        return 0, _with_odds(first, first.turn_odds + prior)

    scores = np.full(4, -np.inf)
    for turn, evidence in tried.items():
        # Every view votes on the turn, and a turn must also give a confident reading.
        votes = sum(view.turn_odds[(turn - made) % 4] for made, view in tried.items())
        sureness = np.log(
            Classification.of(evidence).hole_chances.prod() + (1e-6 if turn else 0.01)
        )
        scores[turn] = votes + sureness + prior[turn]
    best = max(fitting, key=scores.__getitem__)
    if 0 not in fitting:
        if (first.disc_odds > 0).sum() > 2 and scores[0] > scores[best] + 1.5 * _UPRIGHT_PRIOR:
            return None
        scores[0] = -np.inf
    if best % 2 and (tried[best].disc_odds > 0).all():  # a full board has no top
        scores[(best + 2) % 4] = scores[best]
    return best, _with_odds(tried[best], np.roll(scores, -best))


def _with_odds(evidence: Evidence, odds: Array) -> Evidence:
    return replace(evidence, turn_odds=odds - np.logaddexp.reduce(odds))
