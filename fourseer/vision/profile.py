"""What calibration and teaching know about one set and camera."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fourseer.game.board import Rules
from fourseer.vision.discs.adapter import Adapter, fit_adapter
from fourseer.vision.discs.examples import Example
from fourseer.vision.discs.flat import Flat
from fourseer.vision.discs.likeness import Likeness, SetLooks
from fourseer.vision.geometry import Array
from fourseer.vision.orientation import Orientation
from fourseer.vision.problems import Problem, ProfileMisfit
from fourseer.vision.reading import Colours

MOST_EXAMPLES = 80
_RECHECK = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class Profile:
    """`corners` are shares of the picture's width and height, for a grid that is not found.

    The `examples` are what counts: the adapter is fitted to them, unless it comes `fitted`.
    `name` is what people know the profile by.
    """

    rules: Rules
    orientation: Orientation
    bend: float | None
    corners: Array | None
    colours: Colours
    examples: tuple[Example, ...]
    name: str = "profile"
    fitted: Adapter | None = field(default=None, repr=False)

    @cached_property
    def adapter(self) -> Adapter:
        return self.fitted or fit_adapter(self.examples)

    def likeness(self, flat: Flat) -> Likeness:
        return self._looks.compare(flat, self.adapter)

    @cached_property
    def _looks(self) -> SetLooks:
        return SetLooks(self.examples)


def thinned(examples: Sequence[Example]) -> list[Example]:
    """At most MOST_EXAMPLES, in order. Guesses go before answers, and the older first."""
    ranks = sorted(range(len(examples)), key=lambda index: (examples[index].taught, index))
    return [examples[index] for index in sorted(ranks[-MOST_EXAMPLES:])]


class ProfileChoice:
    """The profile to read with: the one `given` unless it is plainly another set's, or else one of
    those `remembered` that is plainly this scene's.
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
        """With any warning. Each still is judged alone; a video keeps its choice for a while."""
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
        strangeness = [profile.likeness(flat).strangeness for profile in self._remembered]
        fits = min(strangeness) < 1
        self._choice = self._remembered[int(np.argmin(strangeness))] if fits else None, ()
        return self._choice
