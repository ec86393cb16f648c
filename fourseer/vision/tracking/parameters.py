"""Every number that the filter weighs with. `python -m training.tracker` fits them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("parameters.json")


@dataclass(frozen=True)
class Parameters:
    # The likelihood of a frame, in log odds.
    surest: float  # the most that the network can say of a hole
    loyalty: float  # for what is settled in a hole
    keep_disc: float  # more for a disc, while its hole does not look as it did when empty
    hold: float  # more for a hole that looks as it did, and was read clearly then
    witnessed: float  # more again for a disc that was seen to arrive
    colour_share: float  # of those, how much also speaks for the disc's colour
    lone_change: float  # for a disc, if a hole where one can land has changed and little else has
    out_of_turn: float  # against a board whose counts no game gives
    clear: float  # from which a frame counts in full against a board
    # The distance between two looks of a hole from which it has changed.
    change: float
    # The cost of each kind of change, in seconds of clear view.
    move: float
    odd_move: float  # out of turn
    moves: float  # several at once, or a first board
    take_back: float
    new_board: float  # emptied or turned round
    other: float
    covered: float  # more for each hidden hole where a disc could have landed
    margin: float  # by which a board must lead all others to be announced


@cache
def load_parameters(path: Path = SHIPPED) -> Parameters:
    return Parameters(**json.loads(path.read_text(encoding="utf-8")))
