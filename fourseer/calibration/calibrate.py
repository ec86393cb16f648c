"""From frames of one set and camera to a profile, with a verdict on it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fourseer.calibration.beliefs import first_beliefs, revised
from fourseer.calibration.labels import UNSEEN
from fourseer.calibration.sheet import sheet_of, tile
from fourseer.calibration.tuning import Tutor
from fourseer.calibration.views import Hints, Shot, Viewing, view_all
from fourseer.core.errors import FourseerError, InputError
from fourseer.core.frame import Frame, Image
from fourseer.game.board import STANDARD, Rules
from fourseer.vision.discs.model import load_model
from fourseer.vision.geometry import Array
from fourseer.vision.grid import Search
from fourseer.vision.profile import Profile
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Reading, Status

SCENES = 160  # rendered for each round
_ROUNDS = 2
_EXAMPLES = 16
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
    scenes: int = SCENES,
) -> Calibration:
    """`shots` come from `views.spread_of`. `report` is told of each stage as it begins."""
    hints = hints or Hints()
    if not shots:
        raise FourseerError("There are no pictures to calibrate from. Record some first.")
    report(f"Finding the grid in {_counted(len(shots))}")
    viewing = view_all(shots, rules, hints)
    samples, marks, model = viewing.samples, _marks(viewing, rules, hints), load_model()

    report("Sorting the holes into discs and background")
    beliefs, colours = first_beliefs(samples, model, marks)
    tutor = Tutor(viewing.views, samples, rules, scenes)
    for number in range(1, _ROUNDS + 1):
        report(f"Learning this set, round {number} of {_ROUNDS}")
        model = tutor.teach(load_model(), beliefs)
        beliefs = revised(beliefs, samples, model)

    contents = beliefs.contents * beliefs.clear
    fullest = [(contents == mark).sum(axis=(1, 2)).argmax() for mark in (1, 2)]
    kept = np.union1d(fullest, np.linspace(0, len(samples) - 1, _EXAMPLES).astype(int))
    profile = Profile(
        rules,
        viewing.orientation,
        viewing.bend,
        viewing.corners,
        colours,
        model,
        samples[kept],
        contents[kept],
    )
    return _judged(profile, viewing, hints)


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
