"""What the server knows of the run that it serves."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fourseer.app.saved_games import SavedGames
from fourseer.app.simulator import SimulatedBoard
from fourseer.coach.practice import Practice
from fourseer.hardware.base import Item, Source
from fourseer.hardware.phone import PhoneCamera
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.session.setup import Setup
from fourseer.web.explore.starts import Opening
from fourseer.web.site import Run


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
    spec: AdvisorSpec | None = None

    @property
    def run(self) -> Run:
        return run_of(self.source, self.setup, self.puzzles_on_board)


def run_of(source: Source, setup: Setup, puzzles_on_board: bool = False) -> Run:
    run = Run("camera" if source.is_live else "file", source.name, setup, puzzles_on_board)
    if isinstance(source, NoCamera | PhoneCamera):
        return replace(run, kind="phone" if source.is_live else "none")
    return replace(run, kind="sim") if isinstance(source, SimulatedBoard) else run


@dataclass(frozen=True)
class PageOptions:
    """With no `port`, the usual one or the next that is free. The address given ends in `path`."""

    lan: bool = False
    port: int | None = None
    path: str = "/"
