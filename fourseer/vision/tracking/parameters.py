"""The filter's weights and costs. `python -m training.tracker` fits them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("parameters.json")


@dataclass(frozen=True)
class Parameters:
    # The likelihood of a frame, in log odds.
    surest: float  # the most that the network can say of a hole
    loyalty: float  # in favour of what is settled in a hole
    keep_disc: float  # more for a disc, while its hole looks neither as it did nor as when empty
    unchanged: float  # more for a hole that looks as it did
    hold: float  # more again if it has been read clearly
    witnessed: float  # more again for a disc that was seen to arrive
    colour_share: float  # of those, how much also speaks for the disc's colour
    lone_change: float  # for a disc, if a hole where one can land has changed and little else has
    twin: float  # more if it now looks like a disc that has been played
    backdrop: float  # against a disc, if the hole has changed along with what is behind the board
    out_of_turn: float  # against a board, for each disc by which its counts fit no game
    clear: float  # from which a frame counts in full against a board
    # The distance between a hole and its template from which it has changed.
    change: float
    noise: float  # plus so many times the median distance of all holes
    # The cost of each kind of change, in seconds of clear view.
    move: float
    odd_move: float  # out of turn
    moves: float  # several at once, or a first board
    take_back: float
    new_board: float  # emptied or turned round
    other: float
    contradiction: float  # a disc changes colour, or goes and leaves a strange hole, as under glare
    covered: float  # more for each hidden hole where a disc could have landed
    margin: float  # by which a board must lead all others to be announced


@cache
def load_parameters(path: Path = SHIPPED) -> Parameters:
    return Parameters(**json.loads(path.read_text(encoding="utf-8")))
