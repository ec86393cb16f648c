"""What the user has said about the board and the camera."""

from dataclasses import dataclass, field

from fourseer.game.board import STANDARD, Rules
from fourseer.vision.geometry import Orientation
from fourseer.vision.problems import Problem, UnknownColour
from fourseer.vision.profile import Profile
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Colours, player_called


@dataclass(frozen=True)
class BoardSetup:
    """The board's options.

    `first` is a colour's name, or X or O: who started, where the board cannot tell. With no
    `profile`, one of those `remembered` is used if it fits. With `any_size`, the rules' size
    is only the one that is expected.
    """

    rules: Rules = STANDARD
    profile: Profile | None = None
    corners: tuple[tuple[float, float], ...] | None = None
    orientation: Orientation = field(default_factory=Orientation)
    first: str | None = None
    remembered: tuple[Profile, ...] = field(default=(), kw_only=True)
    any_size: bool = field(default=False, kw_only=True)

    def reader(self) -> Reader:
        view = self.corners, self.orientation
        return Reader(self.rules, self.profile, *view, self.remembered, self.any_size)

    def colour_problems(self, colours: Colours) -> list[Problem]:
        """One for each option that names a colour which this set does not have."""
        return colour_problem("first", self.first, colours)


def colour_problem(option: str, name: str | None, colours: Colours) -> list[Problem]:
    if name is None or player_called(name, colours):
        return []
    return [UnknownColour(option, name, (colours.x.name, colours.o.name))]
