"""From frames of one set and camera to a profile, with a verdict on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fourseer.calibration.guessing import examples_of, has_both_colours
from fourseer.calibration.labels import UNSEEN
from fourseer.calibration.sheet import sheet_of, tile
from fourseer.calibration.teaching import ONE_COLOUR
from fourseer.calibration.views import Hints, Shot, Viewing, view_all
from fourseer.core.errors import FourseerError, InputError
from fourseer.core.frame import Frame, Image
from fourseer.game.board import EMPTY, STANDARD, Player, Rules
from fourseer.vision.colours import name_colours
from fourseer.vision.discs.evidence import weigh
from fourseer.vision.discs.examples import UNKNOWN, Example
from fourseer.vision.discs.flat import flatten
from fourseer.vision.geometry import Array
from fourseer.vision.grid import Search
from fourseer.vision.profile import Profile
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Colours, Reading, Status

_GOOD = 0.8  # of the pictures read surely; a recording has hands in it


@dataclass(frozen=True, eq=False)
class Calibration:
    profile: Profile
    good: bool
    verdict: str
    sheet: Image
    pictures: int
    found: int  # pictures with a clear grid
    sure: int


def calibrate(
    shots: list[Shot],
    rules: Rules = STANDARD,
    report: Callable[[str], None] = lambda stage: None,
    hints: Hints | None = None,
) -> Calibration:
    """`shots` come from `views.spread_of`. `report` is told of each stage as it begins."""
    hints = hints or Hints()
    if not shots:
        raise FourseerError("There are no pictures to calibrate from. Record some first.")
    report(f"Finding the grid in {_counted(len(shots))}")
    viewing = view_all(shots, rules, hints)
    marks = _marks(viewing, rules, hints)

    report("Sorting the holes into discs and background")
    letters = sorted(set(marks.flat) - {EMPTY, UNSEEN})
    labels = np.select(
        [marks == mark for mark in (EMPTY, *letters)], range(len(letters) + 1), UNKNOWN
    )
    given = [
        Example(
            flatten(view.image, view.grid), known.astype(np.int8), bool((known != UNKNOWN).any())
        )
        for view, known in zip(viewing.views, labels, strict=True)
    ]
    examples = examples_of(given)
    if not has_both_colours(examples):
        raise FourseerError(ONE_COLOUR)

    report("Learning this set")
    colours, examples = _named(examples)
    profile = Profile(rules, viewing.orientation, viewing.bend, viewing.corners, colours, examples)
    return _judged(replace(profile, fitted=profile.adapter), viewing, hints)


def _named(examples: tuple[Example, ...]) -> tuple[Colours, tuple[Example, ...]]:
    """The set's colours, and the examples with X for the one that is red or else darker."""
    paints = np.array([weigh(one.flat).paints for one in examples])
    labels = np.array([one.labels for one in examples])
    typical = [np.median(paints[labels == mark], axis=0) for mark in (1, 2)]
    colours, first = name_colours(typical, examples[len(examples) // 2].flat)
    return colours, examples if first is Player.X else tuple(one.relettered() for one in examples)


def _marks(viewing: Viewing, rules: Rules, hints: Hints) -> Array:
    marks = np.full((len(viewing.views), rules.rows, rules.columns), UNSEEN)
    for board, view in zip(marks, viewing.views, strict=True):
        label = hints.labels.get(view.index)
        if label and label.marks is not None:
            if label.marks.shape != board.shape:
                rows, columns = label.marks.shape
                raise InputError(
                    f"The label of {label.path} has {columns} columns and {rows} rows. "
                    f"Mend it, or use --size {columns}x{rows}."
                )
            board[:] = label.marks
    if len(letters := sorted(set(marks.flat) - {".", UNSEEN})) > 2:
        raise InputError(
            f"The labels use the colours {', '.join(letters)}. Calibrate one set at a time, "
            "with the same two letters throughout."
        )
    return marks


def _judged(profile: Profile, viewing: Viewing, hints: Hints) -> Calibration:
    reader = Reader(profile.rules, profile)
    tiles, readings, against = {}, [], 0
    for view in viewing.views:
        reading = reader.read(Frame(view.image), Search(view.grid))
        caption = f"{hints.name_of(view.index)}: {reading.status}, {reading.confidence:.0%}"
        label = hints.labels.get(view.index)
        if label and label.marks is not None and reading.board:
            differs = bool(label.wrong_cells(reading.board, reading.colours).any())
            against, caption = against + differs, caption + ", not as labelled" * differs
        tiles[view.index] = tile(view.image, reading, caption, reading.doubtful)
        readings.append(reading)
    for shot in viewing.missed:
        tiles[shot.index] = tile(
            shot.image, None, f"{hints.name_of(shot.index)}: no clear grid", ()
        )
    sure = sum(reading.status is Status.OK and not reading.warnings for reading in readings)
    good = sure - against >= _GOOD * len(readings) and 2 * len(readings) >= len(tiles)
    verdict = _verdict(profile, readings, len(tiles), sure, against, good)
    sheet = sheet_of([tiles[index] for index in sorted(tiles)])
    return Calibration(profile, good, verdict, sheet, len(tiles), len(readings), sure)


def _verdict(
    profile: Profile, readings: list[Reading], pictures: int, sure: int, against: int, good: bool
) -> str:
    colours = profile.colours
    sentences = [
        f"{'Good' if good else 'Poor'}: the grid was clear in {len(readings)} of "
        f"{_counted(pictures)}, and {sure} read surely.",
        f"X is {colours.x.name} and O is {colours.o.name}.",
    ]
    if profile.orientation.rotate:
        sentences.append(
            f"Pictures will be turned clockwise by {profile.orientation.rotate} degrees."
        )
    if against:
        sentences.append(f"The reading differs from the label in {_counted(against)}.")
    if not good:
        sentences.append(
            "Record one set again in steadier light, with the whole board in view and no hands."
        )
    elif len({reading.board for reading in readings}) < 3:
        sentences.append("More positions would make the profile safer.")
    return " ".join(sentences)


def _counted(pictures: int) -> str:
    return f"{pictures} picture{'s' * (pictures != 1)}"
