"""What the user has said about the board, the camera and the players."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fourseer.coach.match import CoachMode
from fourseer.game.record import GameRecord
from fourseer.vision.problems import Problem
from fourseer.vision.profile import Profile
from fourseer.vision.reading import Colours
from fourseer.vision.setup import BoardSetup, colour_problem


@dataclass(frozen=True)
class Profiles:
    """The profile to read with or, with none `given`, those to pick from."""

    given: Profile | None = None
    remembered: tuple[Profile, ...] = ()

    @classmethod
    def of(cls, setup: BoardSetup) -> "Profiles":
        return cls(setup.profile, setup.remembered)

    @property
    def candidates(self) -> tuple[Profile, ...]:
        return (self.given,) if self.given else self.remembered

    def called(self, name: str | None) -> Profile | None:
        return next((one for one in self.candidates if one.name == name), None)


@dataclass(frozen=True)
class Setup(BoardSetup):
    """`side` is a colour's name, or X or O. Only that side is advised, if it is given.

    `play` is the colour that Fourseer plays. `people` holds names by colour; "" is its rival.
    `stated` holds "level" and "coach" if an option gave them, even at the default value.
    A recording adds the `game` that it starts in, and `later_profiles` by their first frames.
    """

    side: str | None = None
    far_seat: bool = False
    play: str | None = None
    coach_mode: CoachMode = CoachMode.OFF
    people: Mapping[str, str] = field(default_factory=dict)
    hide_hints: bool = False
    stated: frozenset[str] = frozenset()
    game: GameRecord | None = None
    later_profiles: Mapping[int, Profiles] = field(default_factory=dict)

    def colour_problems(self, colours: Colours) -> list[Problem]:
        named = [("for", self.side), ("play", self.play)]
        named += [("name", colour) for colour in self.people if colour]
        unknown = (problem for option in named for problem in colour_problem(*option, colours))
        return [*super().colour_problems(colours), *unknown]
