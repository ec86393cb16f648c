"""Puts a person's answers into a profile, where they outweigh every guess."""

from dataclasses import replace

import numpy as np

from fourseer.calibration.guessing import checked_by_answers, has_both_colours
from fourseer.core.errors import FourseerError, InputError
from fourseer.game.board import Board, Rules
from fourseer.vision.colours import SWATCHES, colours_called, is_x
from fourseer.vision.discs.examples import Example, labels_of
from fourseer.vision.discs.flat import Flat
from fourseer.vision.geometry import Orientation
from fourseer.vision.profile import Profile, thinned
from fourseer.vision.reading import Colours

ONE_COLOUR = (
    "The pictures do not show discs of two colours. Drop a few of each into columns of "
    "different heights, and record again."
)


def teach(profile: Profile, flat: Flat, board: Board) -> Profile:
    """The profile once it knows that `flat` shows `board`. Its guesses are checked again."""
    others = [one for one in profile.examples if not np.array_equal(one.flat, flat)]
    examples = thinned([*others, Example(flat, labels_of(board), taught=True)])
    if not has_both_colours(examples):
        raise FourseerError(ONE_COLOUR)
    return replace(profile, examples=checked_by_answers(examples), fitted=None)


def first_lesson(flat: Flat, board: Board, colours: Colours) -> Profile:
    """A profile from one board that a person has put right."""
    example = Example(flat, labels_of(board), taught=True)
    if not has_both_colours([example]):
        raise FourseerError("A first lesson needs discs of both colours. Play on, and try again.")
    rules = Rules(board.rules.columns, board.rules.rows)
    return Profile(rules, Orientation(), None, None, colours, (example,))


def with_names(profile: Profile, x: str, o: str) -> Profile:
    """The profile with new names for what are now X and O.

    X stays red or else the darker colour, so the letters may change places.
    """
    if x == o or not {x, o} <= SWATCHES.keys():
        raise InputError(f"Name two different colours, from {', '.join(SWATCHES)}.")
    if is_x(x, o):
        return replace(profile, colours=colours_called(x, o), fitted=profile.adapter)
    examples = tuple(one.relettered() for one in profile.examples)
    return replace(profile, colours=colours_called(o, x), examples=examples, fitted=None)
