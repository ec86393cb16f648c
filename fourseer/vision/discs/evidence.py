"""The seam behind which the network sits: a flattened board goes in, and evidence comes out."""

from dataclasses import dataclass

import cv2
import numpy as np

from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.flat import Flat
from fourseer.vision.discs.gravity import likeliest_fill, sigmoid
from fourseer.vision.discs.groups import side_odds
from fourseer.vision.discs.network import (
    ALIKE,
    DISC,
    HIDDEN,
    LOOK,
    MISPLACED,
    PAINT,
    TURNS,
    Network,
    load_network,
)
from fourseer.vision.geometry import Array


@dataclass(frozen=True, eq=False)
class Evidence:
    """What each hole looks like. Odds are natural logarithms, and arrays rows by columns.

    The two colours are anonymous groups, unless the evidence is `lettered`: then the first is X.
    """

    flat: Flat
    disc_odds: Array
    side_odds: Array  # that a disc there is of the first group
    hidden_odds: Array  # that something covers the hole, or glare whitens it
    paints: Array  # by 3: the colour that a disc there would have in white light, BGR from 0 to 1
    turn_odds: Array  # for 0 to 3 clockwise quarter turns: the log chance that they set it upright
    misplaced_odds: float  # that the grid is off by a whole cell
    lettered: bool = False


def weigh(
    flat: Flat, adapter: Adapter | None = None, twice: bool = False, network: Network | None = None
) -> Evidence:
    """If `twice`, the board is also judged mirrored and sharpened, and the verdicts averaged."""
    network = network or load_network()
    views = [_judged(flat, adapter, network)]
    if twice:
        mirrored = cv2.flip(flat, 1)
        sharpened = cv2.addWeighted(mirrored, 1.7, cv2.blur(mirrored, (3, 3)), -0.7, 0)
        holes, board = _judged(mirrored if adapter else sharpened, adapter, network)
        views.append((holes[:, ::-1], board[[0, 3, 2, 1, MISPLACED]]))
    holes, board = (np.mean(parts, axis=0) for parts in zip(*views, strict=True))
    disc_odds, hidden_odds = holes[..., DISC], holes[..., HIDDEN]
    looks = np.dstack([view[..., LOOK] for view, _ in views]) / np.sqrt(len(views))
    weights = likeliest_fill(disc_odds) * sigmoid(disc_odds) * sigmoid(-hidden_odds)
    sides = side_odds(looks, weights, ALIKE)
    if adapter:
        sides = adapter.x_odds(holes[..., -1], sides, weights)
    turns = board[TURNS]
    return Evidence(
        flat,
        disc_odds,
        sides,
        hidden_odds,
        holes[..., PAINT].clip(0, 1),
        turns - np.logaddexp.reduce(turns),
        float(board[MISPLACED]),
        lettered=adapter is not None,
    )


def _judged(flat: Flat, adapter: Adapter | None, network: Network) -> tuple[Array, Array]:
    """The outputs for each hole, to which an adapter adds the odds of X, and for the board."""
    outputs = network(flat)
    return adapter.judge(flat, outputs) if adapter else (outputs.holes, outputs.board)
