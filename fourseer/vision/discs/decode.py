"""From the odds for each hole to one board, with the chance that it is right."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.evidence import Evidence, gather_evidence, with_second_look
from fourseer.vision.discs.flat import Flat, is_colourless
from fourseer.vision.discs.gravity import landing_holes, settled_odds, sigmoid, top_discs
from fourseer.vision.geometry import Array, LogOdds, Shares, Sides

CONFIDENCE = Path(__file__).with_name("confidence.json")  # the weights for `chances`
_EQUAL_COUNTS = 1.5  # the log odds by which equal numbers of discs tip a doubtful hole
_SEEN = -2.0  # the log odds of being hidden, under which a hole is seen
_WITHOUT_COLOUR = 0.45  # the share of its odds that the network is trusted with in a grey picture
_MAX_ODDS = 12.0


@dataclass(frozen=True, eq=False)
class Decoded:
    """The likeliest contents of each hole. Margins are log odds that the hole is read rightly."""

    sides: Sides
    disc_margins: LogOdds
    colour_margins: LogOdds
    support: LogOdds  # the hole's own odds for what gravity put there: negative if it floats


@dataclass(frozen=True, eq=False)
class Classification:
    """A board's likeliest contents, before its colours are named, and how sure they are."""

    evidence: Evidence
    decoded: Decoded
    hole_chances: Shares
    board_chance: float  # that the grid is in the right place, and the right way up

    @classmethod
    def of(cls, evidence: Evidence, fit: float = 1.0) -> "Classification":
        decoded = decode(evidence)
        holes, board = chances(*confidence_inputs(evidence, decoded, fit))
        return cls(evidence, decoded, holes, float(board))

    @property
    def confidence(self) -> float:
        return float(self.hole_chances.prod()) * self.board_chance


def classify(flat: Flat, adapter: Adapter | None = None) -> Classification:
    """Read an upright board as well as can be: always with a second look."""
    return Classification.of(with_second_look(gather_evidence(flat, adapter), adapter))


def decode(evidence: Evidence) -> Decoded:
    """Gravity picks the height of each column, and each disc goes to its likelier group."""
    odds = settled_odds(evidence.disc_odds)
    colours = np.where(evidence.side_odds >= 0, 1, -1)
    sides = colours * (odds > 0)
    margins = np.abs(np.stack([odds, evidence.side_odds]))
    # Most boards are games, so of two readings that fit about as well, take the one that can be.
    # But only where the hole is seen: the rules alone must not settle a hidden or bleached one.
    tips = _EQUAL_COUNTS * (evidence.hidden_odds < _SEEN)
    by_turns, changed = _favouring_equal_counts(sides, colours, margins, tips)
    if by_turns.min() < 0:
        kind, row, column = np.unravel_index(by_turns.argmin(), by_turns.shape)
        sides[row, column] = changed[kind, row, column]
        margins[kind, row, column] *= -1
        by_turns = _favouring_equal_counts(sides, colours, margins, tips)[0]
    support = np.where(sides != 0, evidence.disc_odds, -evidence.disc_odds)
    return Decoded(sides, by_turns[0], np.where(sides != 0, by_turns[1], _MAX_ODDS), support)


def _favouring_equal_counts(
    sides: Sides, colours: Sides, margins: LogOdds, tips: LogOdds
) -> tuple[LogOdds, Sides]:
    """Adjust the margins in favour of boards with equal numbers of discs, give or take one.

    Both arrays hold two planes, for adding or removing a disc and for recolouring it. The first has
    the margins against that change, the second what the change would put in the hole.
    """
    filled, lead = sides != 0, sides.sum()
    changed = np.stack([np.where(filled, 0, colours), -sides])
    possible = np.stack([top_discs(filled) | landing_holes(filled), filled])
    loss = int(abs(lead) <= 1) - (np.abs(lead + changed - sides) <= 1).astype(int)
    return margins + tips * loss * possible, changed


def confidence_inputs(evidence: Evidence, decoded: Decoded, fit: float) -> tuple[LogOdds, LogOdds]:
    """The log odds that the confidence is made from: four for each hole, three for the board."""
    filled = decoded.sides != 0
    matters = filled | landing_holes(filled)
    visible = np.where(matters, -evidence.hidden_odds, _MAX_ODDS)
    holes = np.stack([decoded.disc_margins, decoded.colour_margins, decoded.support, visible])
    if is_colourless(evidence.flat):
        holes[0] *= _WITHOUT_COLOUR
    board = [
        -evidence.misplaced_odds,
        upright_odds(evidence) if filled.any() else _MAX_ODDS,
        10 * fit,
    ]
    return holes.clip(-_MAX_ODDS, _MAX_ODDS), np.clip(board, -_MAX_ODDS, _MAX_ODDS)


def upright_odds(evidence: Evidence) -> float:
    """The log odds that the board is upright, against the other turns that keep its shape."""
    rows, columns = evidence.disc_odds.shape
    others = evidence.turn_odds[1:] if rows == columns else evidence.turn_odds[2:3]
    return float(evidence.turn_odds[0] - np.logaddexp.reduce(others))


def chances(holes: LogOdds, board: LogOdds, weights: Array | None = None) -> tuple[Shares, Shares]:
    """From `confidence_inputs`, the chance that each hole is right, and that all else is.

    Each doubt has a fitted slope and offset in `weights`, and any one of them can spoil a reading.
    The arguments may have more axes in front, for many boards.
    """
    slopes, offsets = _shipped_weights() if weights is None else weights
    kinds = holes.shape[-3]
    each = sigmoid(holes * slopes[:kinds, None, None] + offsets[:kinds, None, None])
    return each.prod(axis=-3), sigmoid(board * slopes[kinds:] + offsets[kinds:]).prod(axis=-1)


@cache
def _shipped_weights() -> Array:
    return np.array(json.loads(CONFIDENCE.read_bytes()))
