"""What the server knows of the run that it serves."""

from collections.abc import Iterator
from dataclasses import dataclass

from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.setup import Setup
from fourseer.coach.practice import Practice
from fourseer.hardware.base import Item, Source


class NoCamera(Source):
    """For a page that only has puzzles and past games."""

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
