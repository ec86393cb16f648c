"""What the server knows of the run that it serves."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from fourseer.coach.practice import Practice
from fourseer.game.board import Rules
from fourseer.hardware.base import Item, Source
from fourseer.session.saved_games import SavedGames
from fourseer.session.setup import Setup
from fourseer.session.view import View
from fourseer.vision.problems import Audience, Medium
from fourseer.web.explore.starts import Opening


class NoCamera(Source):
    """For a page that only has puzzles, past games and the analysis board."""

    name = "No camera"

    def watch(self) -> Iterator[Item]:
        return iter(())


@dataclass(frozen=True)
class Site:
    source: Source
    setup: Setup
    games: SavedGames
    practice: Practice | None = None  # already open on the page
    puzzles_on_board: bool = False
    opening: Opening = field(default_factory=Opening)  # what the analysis board shows at first

    @property
    def audience(self) -> Audience:
        return page_audience(self.source, self.setup)

    def rules_in(self, view: View | None) -> Rules:
        """Those of the board on show, whose size may have been found and not given."""
        return view.board.rules if view and view.board else self.setup.rules


def page_audience(source: Source, setup: Setup) -> Audience:
    return Audience(Medium.PAGE, setup.far_seat, can_calibrate=source.is_live)


@dataclass(frozen=True)
class PageOptions:
    """With no `port`, the usual one or the next that is free. The address given ends in `path`."""

    lan: bool = False
    port: int | None = None
    path: str = "/"
