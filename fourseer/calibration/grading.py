"""Grades a profile.

A profile is sure of whatever it has learned, mistakes included. So a good grade also needs a board
that a person has checked, or several different positions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from fourseer.calibration.head_on import HeadOn, Tile, changed_holes
from fourseer.calibration.lesson import Question
from fourseer.calibration.locating import Hints, LocatedBoard, LocatedBoards
from fourseer.core.frame import Frame
from fourseer.game.board import Board
from fourseer.game.naming import counted
from fourseer.vision.discs.examples import UNKNOWN, Labels, labels_of
from fourseer.vision.discs.flat import Flat, flatten
from fourseer.vision.geometry import Array
from fourseer.vision.grid import GridSearch
from fourseer.vision.profile import Profile
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Reading, Status, sides_of

_SURE_SHARE = 0.8  # of the pictures; a recording has hands in it
_POSITIONS = 3  # different ones, which make a good grade without a checked board
_PLAIN = 0.99  # the confidence from which the network needs no profile


class ProfileGrade(StrEnum):
    GOOD = "Good"
    UNCHECKED = "Unchecked"
    POOR = "Poor"


@dataclass(frozen=True, eq=False)
class Calibration:
    """A new profile, its grade, and the counts and pictures behind that."""

    profile: Profile
    grade: ProfileGrade
    verdict: str
    tiles: list[Tile]  # the least certain first
    pictures: int
    found: int  # pictures with a clear grid
    sure: int
    plain: bool  # unchecked, but beyond doubt read the same without the profile
    located: LocatedBoards

    @property
    def good(self) -> bool:
        return self.grade is ProfileGrade.GOOD

    def head_on(self) -> list[HeadOn]:
        return [HeadOn.of(view.image, view.grid) for view in self.located.views]

    def may_replace(self, other: Profile | None) -> bool:
        """Whether this profile should be used in place of `other`, or of none."""
        if other is None:
            return self.good or self.plain
        return self.good and _answers_missed(self.profile, other) <= _answers_missed(other, other)

    def falls_short_of(self, other: Profile) -> bool:
        """Whether `other` is the better founded. It never is if this profile is good.

        Otherwise it is if this one is poor, or if it has more pictures or any taught board.
        """
        if self.good:
            return False
        knows_more = len(other.examples) > self.found or any(one.taught for one in other.examples)
        return knows_more or self.grade is ProfileGrade.POOR


def grade_profile(profile: Profile, located: LocatedBoards, hints: Hints) -> Calibration:
    reader, views = Reader(profile.rules, profile), located.views
    readings = [reader.read(Frame(view.image), GridSearch(view.grid)) for view in views]
    matches = [_matches(*pair, profile, hints) for pair in zip(views, readings, strict=True)]
    sure = [one for one in readings if one.status is Status.OK and not one.setup_problems]
    against, pictures = matches.count(False), len(views) + len(located.missed)
    if len(sure) - against < _SURE_SHARE * len(views) or 2 * len(views) < pictures:
        grade = ProfileGrade.POOR
    else:
        grade = (
            ProfileGrade.GOOD
            if any(matches) or _positions(sure) >= _POSITIONS
            else ProfileGrade.UNCHECKED
        )
    plain = grade is ProfileGrade.UNCHECKED and _is_plain(profile, views, readings)
    verdict = (
        f"{grade}: the grid was clear in {len(views)} of {counted(pictures, 'picture')}, "
        f"and {len(sure)} read surely. {_remarks(profile, grade, against, _positions(sure))}"
    )
    tiles = _tiles(located, readings, matches, hints)
    return Calibration(
        profile, grade, verdict, tiles, pictures, len(views), len(sure), plain, located
    )


def _matches(view: LocatedBoard, reading: Reading, profile: Profile, hints: Hints) -> bool | None:
    """Whether the board was read as a person labelled or taught it; None if nobody did."""
    if reading.board is None:
        return None
    label = hints.labels.get(view.index)
    if (
        label
        and label.marks is not None
        and label.wrong_cells(reading.board, reading.colours).any()
    ):
        return False
    flat = flatten(view.image, view.grid)
    for one in profile.examples:
        if one.taught and np.array_equal(one.flat, flat):
            known = one.labels != UNKNOWN
            if (one.labels != labels_of(reading.board))[known].any():
                return False
            return True if known.mean() > 0.75 else None  # a few labelled holes prove little
    return None


def _positions(readings: Sequence[Reading]) -> int:
    """How many different positions the readings show.

    Two count as different if two holes differ both in contents and in looks, so a reading that
    flickers is one position.
    """
    kept: list[tuple[Array, Flat]] = []
    for reading in readings:
        if reading.board and reading.evidence:
            sides, flat = sides_of(reading.board), reading.evidence.flat
            if all(((sides != s) & changed_holes(flat, f)).sum() >= 2 for s, f in kept):
                kept.append((sides, flat))
    return len(kept)


def _is_plain(profile: Profile, views: Sequence[LocatedBoard], readings: Sequence[Reading]) -> bool:
    """Whether nearly all boards are read the same, beyond doubt, without the profile."""
    reader, agreed = Reader(profile.rules), 0
    for view, reading in zip(views, readings, strict=True):
        alone = reader.read(Frame(view.image), GridSearch(view.grid))
        agreed += alone.board == reading.board and alone.confidence >= _PLAIN
    return agreed >= _SURE_SHARE * len(views)


def _answers_missed(profile: Profile, teacher: Profile) -> int:
    """How many of the boards that `teacher` was taught `profile` misreads, by either lettering."""

    def misses(board: Board, labels: Labels) -> bool:
        known = labels != UNKNOWN
        return all((labels != labels_of(one))[known].any() for one in (board, board.relettered()))

    taught = (one for one in teacher.examples if one.taught)
    return sum(misses(Question.about(HeadOn(t.flat), profile).board, t.labels) for t in taught)


def _remarks(profile: Profile, grade: ProfileGrade, against: int, positions: int) -> str:
    sentences = [f"X is {profile.colours.x.name} and O is {profile.colours.o.name}."]
    if profile.orientation.rotate:
        sentences.append(
            f"Pictures will be turned clockwise by {profile.orientation.rotate} degrees."
        )
    if against:
        sentences.append(f"The reading differs from the label in {counted(against, 'picture')}.")
    if grade is ProfileGrade.POOR:
        sentences.append(
            "Teach it a board, or record one set again in steadier light, with the whole board "
            "in view and no hands."
        )
    elif grade is ProfileGrade.UNCHECKED:
        sentences.append(
            "A mistake would not show in so few positions: confirm a board, or show "
            f"{_POSITIONS} different ones."
        )
    elif positions < _POSITIONS:
        sentences.append("More positions would make the profile safer.")
    return " ".join(sentences)


def _tiles(
    located: LocatedBoards,
    readings: Sequence[Reading],
    matches: Sequence[bool | None],
    hints: Hints,
) -> list[Tile]:
    tiles = []
    results = zip(located.views, readings, matches, strict=True)
    for view, reading, match in sorted(results, key=lambda r: (r[2] is not False, r[1].confidence)):
        note = {None: "", True: ", as labelled", False: ", not as labelled"}[match]
        caption = f"{hints.name_of(view.index)}: {reading.status}, {reading.confidence:.0%}{note}"
        tiles.append(Tile.of(view.image, reading, caption, reading.doubtful))
    for shot in located.missed:
        tiles.append(Tile.of(shot.image, None, f"{hints.name_of(shot.index)}: no clear grid"))
    return tiles
