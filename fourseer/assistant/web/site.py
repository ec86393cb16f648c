"""What the server knows of the run that it serves."""

from dataclasses import dataclass

from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.setup import Setup
from fourseer.hardware.base import Source


@dataclass(frozen=True)
class Site:
    source: Source
    setup: Setup
    games: SavedGames
