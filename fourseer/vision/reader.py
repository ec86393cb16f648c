"""Reads one picture: finds the grid, flattens the board, and says what each hole holds."""

from collections.abc import Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from fourseer.core.frame import Frame, Image
from fourseer.game.board import STANDARD, Cell, Rules
from fourseer.vision.colours import name_groups
from fourseer.vision.discs import doubts
from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.decode import Classification
from fourseer.vision.discs.evidence import Evidence, gather_evidence, with_second_look
from fourseer.vision.discs.flat import flatten
from fourseer.vision.discs.way_up import way_up
from fourseer.vision.geometry import Grid, Orientation
from fourseer.vision.grid import GridSearch, find_grid, grid_from_corners
from fourseer.vision.grid.extent import CLEAR_FIT
from fourseer.vision.problems import Problem, ProfileTurnIgnored, WrongSize
from fourseer.vision.profile import Profile, ProfileChoice
from fourseer.vision.reading import RED_AND_YELLOW, Reading, Status, board_of

SURE = 0.85  # the confidence from which a reading is OK
_BEYOND_DOUBT = 0.99  # from which a second look would add nothing


class Reader:
    """Reads frames that have been through `upright`.

    `corners` are the centres of the four corner holes, in pixels and in any order. With no
    `profile`, one of those `remembered` is used wherever it fits the scene. With `any_size`, a
    whole board of another size than the rules' is read at the size that it has.
    """

    def __init__(
        self,
        rules: Rules = STANDARD,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
        orientation: Orientation | None = None,
        remembered: Sequence[Profile] = (),
        any_size: bool = False,
    ) -> None:
        self._orientation = orientation or (profile.orientation if profile else Orientation())
        self._rules, self._corners, self._any_size = rules, corners, any_size
        self._choice = ProfileChoice(profile, remembered)

    def upright(self, frame: Frame) -> Frame:
        return replace(frame, image=self._orientation.apply(frame.image))

    def search(self, frame: Frame) -> GridSearch:
        search = _locate(frame.image, self._rules, self._choice.given, self._corners)
        other = search.problem
        if self._any_size and isinstance(other, WrongSize):
            return find_grid(frame.image, *other.found)
        return search

    def read(
        self, frame: Frame, search: GridSearch | None = None, turned: int | None = None
    ) -> Reading:
        """Read the board, searching for its grid first unless a `search` is given.

        For video, pass the degrees by which the board is known to be `turned`. That skips the work
        of finding the way up, and the second look that a doubtful photo gets.
        """
        search = search or self.search(frame)
        if (grid := search.grid) is None:
            return no_board(frame, search.problem)
        size = grid.columns, grid.rows
        wanted = self._rules.columns, self._rules.rows
        if wanted not in (size, size[::-1]):
            wanted = max(size), min(size)  # most boards are wider than they are high
        if turned is not None and size[:: -1 if turned % 180 else 1] != wanted:
            turned = None
        flat = flatten(frame.image, grid.turned((turned or 0) // 90), search.pyramid)
        profile, warnings = self._choice.for_board(flat, frame.time)
        adapter = profile.adapter if profile else None
        if turned is not None:
            classified = Classification.of(gather_evidence(flat, adapter), grid.fit)
        elif upright := way_up(flat, wanted, adapter) or (
            self._any_size and way_up(flat, size, adapter)
        ):
            turned, classified = 90 * upright[0], _classify_photo(upright[1], grid.fit, adapter)
        else:
            return no_board(frame, WrongSize(size, wanted, is_whole=True))
        given = self._choice.given
        if turned and given and 0 != given.orientation.rotate == self._orientation.rotate:
            warnings = (ProfileTurnIgnored(given.orientation.rotate), *warnings)
        return replace(
            self._reading_of(classified, grid.turned(turned // 90), profile),
            frame=frame.index,
            time=frame.time,
            setup_problems=warnings,
            turned=turned,
            other_boards=len(search.others),
        )

    def _reading_of(
        self, classified: Classification, grid: Grid, profile: Profile | None
    ) -> Reading:
        evidence, sides = classified.evidence, classified.decoded.sides
        colours = profile.colours if profile else RED_AND_YELLOW
        if not profile and sides.any():
            colours, factor = name_groups(evidence, sides)
            sides = sides * factor
        reading = Reading(
            Status.OK,
            board=board_of(sides, self._rules.connect),
            colours=colours,
            confidence=classified.confidence,
            grid=grid,
            evidence=evidence,
            profile=profile.name if profile else None,
        )
        if reading.confidence >= SURE:
            return reading
        cells: tuple[Cell, ...] = ()
        problems: list[Problem] = []
        if classified.hole_chances.prod() < SURE**0.5:
            cells = doubts.doubtful_cells(classified.hole_chances)
            problems.append(doubts.about_cells(cells, evidence, classified.decoded, grid))
        if classified.board_chance < SURE**0.5:
            problems.append(doubts.about_board(evidence))
        return replace(reading, status=Status.UNSURE, doubtful=cells, doubts=tuple(problems))


def _classify_photo(evidence: Evidence, fit: float, adapter: Adapter | None) -> Classification:
    """Decode the evidence, after a second look if the first leaves any doubt."""
    classified = Classification.of(evidence, fit)
    if classified.confidence >= _BEYOND_DOUBT:
        return classified
    return Classification.of(with_second_look(evidence, adapter), fit)


def no_board(frame: Frame, problem: Problem | None) -> Reading:
    return Reading(Status.NO_BOARD, frame.index, frame.time, doubts=(problem,) if problem else ())


def _locate(
    image: Image, rules: Rules, profile: Profile | None, corners: ArrayLike | None
) -> GridSearch:
    """Find the grid from the given `corners`, or else by a profile's corners, or else by search.

    The search runs only while there is no clear grid, first with the lens's bend estimated and then
    with the profile's. The best fit wins.
    """
    size = rules.columns, rules.rows
    bend = profile.bend if profile else None
    if corners is not None:
        return GridSearch(grid_from_corners(image, corners, *size, bend))
    best = GridSearch(None)
    if profile and profile.corners is not None:
        best = GridSearch(
            grid_from_corners(image, profile.corners * image.shape[1::-1], *size, bend)
        )
    for lens in (None, bend) if bend else (None,):
        if _fit(best) >= CLEAR_FIT:
            break
        best = max(find_grid(image, *size, lens), best, key=_fit)
    return best


def _fit(search: GridSearch) -> float:
    return search.grid.fit if search.grid else 0
