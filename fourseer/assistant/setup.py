"""What the user has said about the board, the camera and the players."""

from dataclasses import dataclass, field

from fourseer.game.board import STANDARD, Player, Rules
from fourseer.vision.orientation import Orientation
from fourseer.vision.profile import Profile
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Colours
from fourseer.vision.tracking.letters import player_called


@dataclass(frozen=True)
class Setup:
    """`first` and `side` are colours' names, or X or O. Only `side` is advised, if it is given."""

    rules: Rules = STANDARD
    profile: Profile | None = None
    corners: tuple[tuple[float, float], ...] | None = None
    orientation: Orientation = field(default_factory=Orientation)
    first: str | None = None
    side: str | None = None
    far_seat: bool = False

    def reader(self) -> Reader:
        return Reader(self.rules, self.profile, self.corners, self.orientation)

    def unknown_colours(self, colours: Colours) -> list[str]:
        """A warning for each option that names a colour which this set does not have."""
        x, o = (colours.names[player] for player in Player)
        return [
            f"{option} {name} names neither colour on this board: use {x} or {o}"
            for option, name in (("--first", self.first), ("--for", self.side))
            if name is not None and player_called(name, colours) is None
        ]
