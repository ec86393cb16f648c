"""Frames in, readings out."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from fourseer.core.frame import Frame
from fourseer.game.board import STANDARD, Rules
from fourseer.vision.discs.model import load_model
from fourseer.vision.discs.samples import Sampler, Samples
from fourseer.vision.doubts import UPSIDE_DOWN
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid import Search
from fourseer.vision.grid.keeper import GridKeeper
from fourseer.vision.interpret import Impression, interpret, is_upside_down, look_at
from fourseer.vision.locator import locate
from fourseer.vision.orientation import Orientation
from fourseer.vision.palette import Palette
from fourseer.vision.profile import Profile
from fourseer.vision.reading import Reading, Status
from fourseer.vision.way_up import CheckedTurn

_REREAD_AFTER = 0.25  # seconds, even if no hole seems to have changed
_CHECK_WAY_UP_EVERY = 8  # classified frames of a video
_CERTAIN = 0.95
_COVERED = 3  # holes: with more hidden, a frame says nothing about which set this is


@dataclass(frozen=True, eq=False)
class _Memory:
    """The last frame whose discs were classified."""

    reading: Reading
    time: float
    shades: Array

    def holds_for(self, time: float, shades: Array, grid: Grid) -> bool:
        # A grid that moves never lands on quite the same spots.
        noise = (1.5 + 0.03 * self.shades) * (1 if grid is self.reading.grid else 2.5)
        fresh = 0 <= time - self.time < _REREAD_AFTER
        return fresh and bool((np.abs(shades - self.shades) < noise).all())


class Reader:
    """Reads frames that have been through `upright`.

    `corners` are the centres of the four corner holes, in pixels and in any order.
    """

    def __init__(
        self,
        rules: Rules = STANDARD,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
        orientation: Orientation | None = None,
    ) -> None:
        self._orientation = orientation or (profile.orientation if profile else Orientation())
        self._turn: CheckedTurn | None = None
        if (
            profile
            and profile.corners is None
            and corners is None
            and 0 != profile.orientation.rotate == self._orientation.rotate
        ):
            self._turn = CheckedTurn(self._orientation, rules, profile.model)
        self._rules, self._profile, self._corners = rules, profile, corners
        self._keeper = GridKeeper(self.search)
        self._sampler: Sampler | None = None
        self._memory: _Memory | None = None
        self._palette: Palette | None = None
        self._misfit: str | None = None
        self._classified, self._upside_down = count(), False

    def upright(self, frame: Frame) -> Frame:
        if self._turn:
            self._turn.check(frame)
            self._orientation = self._turn.orientation
        return replace(frame, image=self._orientation.apply(frame.image))

    def search(self, frame: Frame) -> Search:
        return locate(frame.image, self._rules, self._profile, self._corners)

    def read(self, frame: Frame, search: Search | None = None) -> Reading:
        """Find the board, unless that is done, and read it with no regard to other frames."""
        search = search or self.search(frame)
        if search.grid is None:
            return _no_board(frame, search)
        self._palette = self._misfit = None
        samples = Sampler(search.grid).take(frame.image)
        return _stamped(self._classify(samples, search.grid, once=False), frame)

    def follow(self, frame: Frame) -> Reading:
        """Read the next frame of a sequence, with the grid and colours of the frames before."""
        doubted = self._memory is not None and self._memory.reading.status is not Status.OK
        search = self._keeper.grid_in(frame, doubted)
        if (grid := search.grid) is None:
            self._memory = None
            return _no_board(frame, search)
        if self._sampler is None or self._sampler.grid is not grid:
            self._sampler = Sampler(grid)
        samples = self._sampler.take(frame.image)
        if frame.time is None:
            return _stamped(self._classify(samples, grid, once=False), frame)
        shades = samples.shades()
        if not (self._memory and self._memory.holds_for(frame.time, shades, grid)):
            self._memory = _Memory(self._classify(samples, grid, once=True), frame.time, shades)
        return replace(self._memory.reading, frame=frame.index, time=frame.time, grid=grid)

    def _classify(self, samples: Samples, grid: Grid, once: bool) -> Reading:
        profile = self._profile
        model = profile.model if profile else load_model()
        impression = look_at(samples, model, once)
        if profile and impression.decoded.hidden.sum() < _COVERED:
            self._misfit = _misfit(profile, impression)
        warnings = self._turn.warnings if self._turn else ()
        if self._misfit:
            profile, model = None, load_model()
            impression = look_at(samples, model, once)
            warnings += (
                f"the profile does not fit this scene and is ignored, as {self._misfit}: "
                "calibrate again, or leave out --profile",
            )

        known = profile.colours if profile else self._palette
        reading, palette = interpret(impression, grid, self._rules.connect, known)
        if palette and reading.status is Status.OK:
            self._palette = palette
        if not once or next(self._classified) % _CHECK_WAY_UP_EVERY == 0 or self._upside_down:
            self._upside_down = is_upside_down(impression, model)
        if self._upside_down:
            reading = replace(
                reading, status=Status.UNSURE, confidence=0.0, problems=(UPSIDE_DOWN,)
            )
        return replace(reading, warnings=warnings)


def _misfit(profile: Profile, impression: Impression) -> str | None:
    appearance, sides = impression.appearance, impression.clear_sides
    if reason := profile.misfit(appearance, sides):
        return reason
    if profile.finds_strange(appearance, sides):
        shipped = look_at(impression.samples, load_model(), once=True).decoded
        disagrees = ((shipped.sides == 0) != (impression.decoded.sides == 0)).any()
        if disagrees and shipped.certainty.prod() > _CERTAIN:
            return "the discs have another shape"
    return None


def _stamped(reading: Reading, frame: Frame) -> Reading:
    return replace(reading, frame=frame.index, time=frame.time)


def _no_board(frame: Frame, search: Search) -> Reading:
    problems = (search.problem,) if search.problem else ()
    return Reading(Status.NO_BOARD, frame.index, frame.time, problems=problems)
