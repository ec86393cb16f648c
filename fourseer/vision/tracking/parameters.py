"""The filter's weights and costs. `python -m training.tracker` fits them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("parameters.json")


@dataclass(frozen=True)
class Parameters:
    # The likelihood of a frame, in log odds.
    max_odds: float  # the most that the network can say of a hole
    settled_bias: float  # in favour of what is settled in a hole
    disc_bias: float  # more for a disc whose hole looks neither as it did nor as when empty
    unchanged_bias: float  # more for a hole that looks as it did
    clear_read_bias: float  # more again if it has been read clearly
    seen_arriving_bias: float  # more again for a disc that was seen to arrive
    colour_share: float  # of those, how much also speaks for the disc's colour
    lone_change_bonus: float  # for a disc, if little but a hole where one can land has changed
    lookalike_bonus: float  # more if it now looks like a disc that has been played
    backdrop_penalty: float  # against a disc, if what is behind the board has changed too
    out_of_turn_penalty: float  # against a board, for each disc by which its counts fit no game
    clear_odds: float  # from which a frame counts in full against a board
    # The distance between a hole and its template from which it has changed.
    change_distance: float
    noise_factor: float  # plus so many times the median distance of all holes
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
