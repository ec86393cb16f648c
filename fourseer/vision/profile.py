"""What calibration and teaching know about one set and camera."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fourseer.game.board import Rules
from fourseer.vision.discs.adapter import Adapter, fit_adapter
from fourseer.vision.discs.examples import Example
from fourseer.vision.discs.flat import Flat
from fourseer.vision.discs.likeness import SceneDistance, SceneSignature
from fourseer.vision.geometry import Orientation, Points
from fourseer.vision.problems import Problem, ProfileMisfit
from fourseer.vision.reading import Colours

MOST_EXAMPLES = 80
_RECHECK = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class Profile:
    """One set and camera, as learned from labelled pictures.

    The `examples` are those pictures. The adapter is fitted to them when first needed, unless it
    comes `fitted`. `bend` is the lens's. `corners` place a grid that the search cannot find, as
    shares of the picture's width and height.
    """

    rules: Rules
    orientation: Orientation
    bend: float | None
    corners: Points | None
    colours: Colours
    examples: tuple[Example, ...]
    name: str = "profile"
    fitted: Adapter | None = field(default=None, repr=False)

    @cached_property
    def adapter(self) -> Adapter:
        return self.fitted or fit_adapter(self.examples)

    def likeness(self, flat: Flat) -> SceneDistance:
        """How far the board in `flat` is from this profile's examples."""
        return self._signature.distance_to(flat, self.adapter)

    @cached_property
    def _signature(self) -> SceneSignature:
        return SceneSignature(self.examples)


def thinned(examples: Sequence[Example]) -> list[Example]:
    """At most MOST_EXAMPLES, in order. Guessed ones are dropped before taught, oldest first."""
    ranks = sorted(range(len(examples)), key=lambda index: (examples[index].taught, index))
    return [examples[index] for index in sorted(ranks[-MOST_EXAMPLES:])]


class ProfileChoice:
    """Decides which profile a board is read with.

    A `given` profile is used unless the board is plainly of another set. Otherwise the closest of
    those `remembered` is used if it is close enough, and the first of them if two are as close.
    """

    def __init__(self, given: Profile | None, remembered: Sequence[Profile], rules: Rules) -> None:
        self.given = given
        size = rules.columns, rules.rows
        self._remembered = [
            one for one in remembered if (one.rules.columns, one.rules.rows) == size
        ]
        self._choice: tuple[Profile | None, tuple[Problem, ...]] = given, ()
        self._chosen_at: float | None = None

    def for_board(
        self, flat: Flat, time: float | None
    ) -> tuple[Profile | None, tuple[Problem, ...]]:
        """The profile for this board, and a problem if the given one is being ignored.

        Each still is judged alone. A video is judged every few seconds, and keeps the profile in
        use for as long as that is of the same set.
        """
        fresh = (
            None not in (time, self._chosen_at)
            and abs((time or 0) - (self._chosen_at or 0)) < _RECHECK
        )
        if fresh or not (self.given or self._remembered):
            return self._choice
        in_use = self._choice[0] if time is not None and self._chosen_at is not None else None
        self._chosen_at = time
        if held := self.given or in_use:
            likeness = held.likeness(flat)
            if not likeness.misfit or (in_use and likeness.covered):
                self._choice = held, ()
                return self._choice
            if self.given:
                self._choice = None, (ProfileMisfit(likeness.misfit),)
                return self._choice
        distances = [profile.likeness(flat).worst for profile in self._remembered]
        fits = min(distances) < 1
        self._choice = self._remembered[int(np.argmin(distances))] if fits else None, ()
        return self._choice
