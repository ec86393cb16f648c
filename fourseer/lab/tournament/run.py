"""A tournament's games, saved as they finish."""

import secrets
import time
from collections.abc import Generator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from fourseer.game.notation import format_moves, parse_moves
from fourseer.lab.checkpoint import SavedProgress
from fourseer.lab.match import points_for_x
from fourseer.lab.parallel import Workers
from fourseer.lab.tournament.entrants import Foul, dismiss_idle
from fourseer.lab.tournament.plan import Plan
from fourseer.lab.tournament.referee import Lapse, PlayedGame, check_entry, referee

# Saving may take up this share of the time.
_SAVING_SHARE = 0.02


class Tournament:
    def __init__(self, plan: Plan, folder: Path | None = None) -> None:
        self.plan, self.fixtures = plan, plan.fixtures()
        self._checkpoint = SavedProgress("tournament", plan.settings(), folder)
        self.folder = self._checkpoint.folder
        self.games = self._checkpoint.load(self._read) or []

    def run(self, workers: Workers) -> Generator[PlayedGame, None, None]:
        """Play the remaining games, and yield each as it finishes."""
        run, left = secrets.token_hex(8), self.fixtures[len(self.games) :]
        if not left:
            return
        try:
            for name in reversed(self.plan.agents):  # those kept waiting are then the first to play
                check_entry(self.plan, run, name)
            due = self._save()
            try:
                for game in workers.map(partial(referee, self.plan, run), left):
                    self.games.append(game)
                    if time.monotonic() >= due:
                        due = self._save()
                    yield game
            finally:
                self._save()
        finally:
            dismiss_idle()

    def _save(self) -> float:
        """Returns when to save next, on `time.monotonic`."""
        start = time.monotonic()
        games = [
            {
                "players": game.players,
                "moves": format_moves(game.moves, self.plan.rules),
                "lapses": [asdict(lapse) for lapse in game.lapses],
            }
            for game in self.games
        ]
        self._checkpoint.save({"games": games})
        return start + (time.monotonic() - start) / _SAVING_SHARE

    def _read(self, fields: dict[str, Any]) -> list[PlayedGame]:
        games = []
        for number, entry in enumerate(fields["games"]):
            players = self.fixtures[number].players
            end = parse_moves(str(entry["moves"]), self.plan.rules)
            if tuple(entry["players"]) != players or not end.is_over:
                raise ValueError("a game is out of place or unfinished")
            lapses = tuple(
                Lapse(int(lapse["move"]), Foul(lapse["fault"]), str(lapse["message"]))
                for lapse in entry["lapses"]
            )
            games.append(PlayedGame(players, end.moves or (), points_for_x(end), lapses))
        return games
