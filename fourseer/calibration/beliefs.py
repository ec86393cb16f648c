"""What calibration believes stands in each hole, from guesses and from labels."""

from dataclasses import dataclass, replace

import numpy as np

from fourseer.calibration.guessing import guess_colours, guess_discs, settled
from fourseer.calibration.labels import UNSEEN
from fourseer.core.errors import FourseerError
from fourseer.game.board import EMPTY, Player
from fourseer.vision.colours import name_colours
from fourseer.vision.discs.appearance import describe
from fourseer.vision.discs.decode import Decoded
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.samples import RINGS, Samples
from fourseer.vision.geometry import Array
from fourseer.vision.interpret import SURE, look_at
from fourseer.vision.reading import Colours


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Boards by rows by columns: `contents` are 0 empty, 1 X and 2 O, where they are `clear`."""

    contents: Array
    clear: Array
    labelled: Array  # and so beyond dispute

    @property
    def has_both_colours(self) -> bool:
        return bool(np.isin((1, 2), self.contents * self.clear).all())


def first_beliefs(samples: Samples, model: Model, marks: Array) -> tuple[Beliefs, Colours]:
    """`marks` are the labels' letters, with `?` wherever there is no label."""
    appearance = describe(samples)
    verdicts = model.judge(appearance)
    labelled, discs = marks != UNSEEN, (marks != UNSEEN) & (marks != EMPTY)
    odds = verdicts[..., 0]
    if not is_familiar(samples, model):
        odds = guess_discs(appearance, odds)
    filled, clear = settled(np.where(labelled, np.where(discs, 20, -20), odds))
    # If a hand seems to be in every picture, it is the discs that are odd.
    covered = verdicts[..., 1] > 0
    clear &= labelled | ~covered | (covered.any(axis=(1, 2)).mean() > 0.6)

    letters = np.unique(marks[discs])
    if len(letters) == 2:
        contents = np.where(discs, 1 + (marks == letters[1]), 0).astype(np.uint8)
        beliefs = Beliefs(contents, labelled | (clear & ~filled), labelled)
    else:
        contents = guess_colours(appearance, filled & clear)
        beliefs = Beliefs(contents, clear & (filled == (contents > 0)), labelled & ~discs)
    if not beliefs.has_both_colours:
        raise FourseerError(
            "The pictures do not show discs of two colours. Drop a few of each into columns of "
            "different heights, and record again."
        )
    colours, first = _named(samples, beliefs)
    if first is Player.O:
        beliefs = replace(beliefs, contents=np.array([0, 2, 1], np.uint8)[beliefs.contents])
    return beliefs, colours


def revised(beliefs: Beliefs, samples: Samples, model: Model) -> Beliefs:
    """What a tuned model makes of the pictures. It never overrules a label."""
    decoded = _decoded(samples, model)
    contents = np.array([board.sides for board in decoded]).astype(int) % 3
    clear = np.array([(board.certainty > 0.95) & (board.hidden < 0.3) for board in decoded])
    kept = beliefs.labelled
    result = Beliefs(
        np.where(kept, beliefs.contents, contents).astype(np.uint8), clear | kept, kept
    )
    return result if result.has_both_colours else beliefs


def is_familiar(samples: Samples, model: Model, beliefs: Beliefs | None = None) -> bool:
    """Whether the shipped model is sure of most pictures, sees both colours, and is believed."""
    boards = _decoded(samples, model)
    sides = np.array([board.sides for board in boards])
    sure = np.array([board.certainty.prod() >= SURE for board in boards])
    clear_of_hands = np.array([board.hidden.max() < 0.5 for board in boards])
    if beliefs:
        sure &= ~(beliefs.clear & ((sides != 0) != (beliefs.contents > 0))).any(axis=(1, 2))
    shows_both = (np.ptp(sides, axis=(1, 2)) == 2)[sure].any()
    return bool(shows_both and sure.sum() >= 0.7 * clear_of_hands.sum())


def _decoded(samples: Samples, model: Model) -> list[Decoded]:
    return [look_at(samples[i : i + 1], model).decoded for i in range(len(samples))]


def _named(samples: Samples, beliefs: Beliefs) -> tuple[Colours, Player]:
    tints = samples.holes[:, :, :, 1:4].mean(axis=(3, 4))
    contents = beliefs.contents * beliefs.clear
    white = np.median(
        np.maximum(tints.max(axis=(1, 2, 3)), 0.8 * samples.surround.max(axis=(1, 2)))
    )
    frame = samples.holes[:, :, :, RINGS].mean(axis=(0, 1, 2, 3))
    return name_colours(
        [np.median(tints[contents == mark], axis=0) for mark in (1, 2)], white, frame
    )
