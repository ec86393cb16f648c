"""One picture in, one reading out."""

from collections.abc import Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from fourseer.core.frame import Frame
from fourseer.game.board import STANDARD, Cell, Player, Rules
from fourseer.vision import doubts
from fourseer.vision.colours import group_paints, name_colours
from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.decode import Verdict
from fourseer.vision.discs.evidence import Evidence, weigh
from fourseer.vision.discs.flat import flatten
from fourseer.vision.discs.way_up import way_up
from fourseer.vision.geometry import Grid
from fourseer.vision.grid import Search
from fourseer.vision.locator import locate
from fourseer.vision.orientation import Orientation
from fourseer.vision.problems import Problem, ProfileTurnIgnored, WrongSize
from fourseer.vision.profile import Profile, ProfileChoice
from fourseer.vision.reading import RED_AND_YELLOW, Reading, Status, board_of

SURE = 0.85  # the confidence from which a reading is OK
_BEYOND_DOUBT = 0.99  # from which a second look would add nothing


class Reader:
    """Reads frames that have been through `upright`.

    `corners` are the centres of the four corner holes, in pixels and in any order. With no
    `profile`, one of those `remembered` is used wherever it fits the scene.
    """

    def __init__(
        self,
        rules: Rules = STANDARD,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
        orientation: Orientation | None = None,
        remembered: Sequence[Profile] = (),
    ) -> None:
        self._orientation = orientation or (profile.orientation if profile else Orientation())
        self._rules, self._corners = rules, corners
        self._choice = ProfileChoice(profile, remembered, rules)

    def upright(self, frame: Frame) -> Frame:
        return replace(frame, image=self._orientation.apply(frame.image))

    def search(self, frame: Frame) -> Search:
        return locate(frame.image, self._rules, self._choice.given, self._corners)

    def read(
        self, frame: Frame, search: Search | None = None, turned: int | None = None
    ) -> Reading:
        """Find the board, unless that is done, and read it.

        A video, whose board is known to be `turned` by so many degrees, gets one look a frame.
        """
        search = search or self.search(frame)
        if (grid := search.grid) is None:
            return no_board(frame, search.problem)
        sideways = (grid.columns, grid.rows) != (self._rules.columns, self._rules.rows)
        if turned is not None and grid.columns != grid.rows and sideways != bool(turned % 180):
            turned = None
        flat = flatten(frame.image, grid.turned((turned or 0) // 90))
        profile, warnings = self._choice.for_board(flat, frame.time)
        adapter = profile.adapter if profile else None
        if turned is not None:
            verdict = Verdict.of(weigh(flat, adapter), grid.fit)
        elif upright := way_up(flat, self._rules, adapter):
            turned, verdict = 90 * upright[0], _considered(upright[1], grid.fit, adapter)
        else:
            size = grid.columns, grid.rows
            return no_board(frame, WrongSize(size, (grid.rows, grid.columns), is_whole=True))
        given = self._choice.given
        if turned and given and 0 != given.orientation.rotate == self._orientation.rotate:
            warnings = (ProfileTurnIgnored(given.orientation.rotate), *warnings)
        return replace(
            self._reading_of(verdict, grid.turned(turned // 90), profile),
            frame=frame.index,
            time=frame.time,
            setup_problems=warnings,
            warnings=tuple(one.words() for one in warnings),
            turned=turned,
            other_boards=len(search.others),
        )

    def _reading_of(self, verdict: Verdict, grid: Grid, profile: Profile | None) -> Reading:
        evidence, sides = verdict.evidence, verdict.decoded.sides
        colours = profile.colours if profile else RED_AND_YELLOW
        if not profile and (paints := group_paints(evidence, sides)):
            colours, first = name_colours(paints, evidence.flat)
            sides = sides * (1 if (first is Player.X) == (sides.max() > 0) else -1)
        reading = Reading(
            Status.OK,
            board=board_of(sides, self._rules.connect),
            colours=colours,
            confidence=verdict.confidence,
            grid=grid,
            evidence=evidence,
            profile=profile.name if profile else None,
        )
        if reading.confidence >= SURE:
            return reading
        cells: tuple[Cell, ...] = ()
        problems: list[Problem] = []
        if verdict.hole_chances.prod() < SURE**0.5:
            cells = doubts.doubtful_cells(verdict.hole_chances)
            problems.append(doubts.about_cells(cells, evidence, verdict.decoded, grid))
        if verdict.board_chance < SURE**0.5:
            problems.append(doubts.about_board(evidence))
        return replace(
            reading,
            status=Status.UNSURE,
            doubtful=cells,
            doubts=tuple(problems),
            problems=tuple(one.words() for one in problems),
        )


def _considered(evidence: Evidence, fit: float, adapter: Adapter | None) -> Verdict:
    """A board that leaves any doubt gets a second look."""
    verdict = Verdict.of(evidence, fit)
    if verdict.confidence >= _BEYOND_DOUBT:
        return verdict
    second = weigh(evidence.flat, adapter, twice=True)
    return Verdict.of(replace(second, turn_odds=evidence.turn_odds), fit)


def no_board(frame: Frame, problem: Problem | None) -> Reading:
    return Reading(
        Status.NO_BOARD,
        frame.index,
        frame.time,
        doubts=(problem,) if problem else (),
        problems=(problem.words(),) if problem else (),
    )
