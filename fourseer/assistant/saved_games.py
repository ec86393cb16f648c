"""Every game is saved as it goes, one file a game."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from fourseer.core.errors import FourseerError, InputError
from fourseer.game.record import MAX_SIGHTINGS, GameRecord, Sighting, load_record, save_record
from fourseer.vision.events import Event, Settled, Warned

if TYPE_CHECKING:
    from fourseer.vision.tracking import Tracker


class SavedGames:
    """The games under `folder`: by default $FOURSEER_DATA, or else the user's data folder."""

    def __init__(self, folder: Path | None = None) -> None:
        data = folder or os.environ.get("FOURSEER_DATA") or user_data_path("fourseer", False)
        self.folder = Path(data).expanduser() / "games"
        self._game: tuple[Path, GameRecord] | None = None
        self._unsaved: dict[Path, GameRecord] = {}

    def newest_first(
        self, skipped: Callable[[InputError], None] = lambda _: None
    ) -> Iterator[tuple[Path, GameRecord]]:
        """The saved games that can be opened, by when they were last played."""
        for path in sorted(self.folder.glob("game-*.json"), key=_age, reverse=True):
            try:
                yield path, load_record(path)
            except InputError as error:
                skipped(error)

    def resume(self, tracker: "Tracker") -> None:
        """Offer `tracker` the latest game, which it takes up if the board still matches."""
        self._game = next(self.newest_first(), None)
        if self._game:
            tracker.resume(self._game[1])

    def keep(self, events: Iterable[Event]) -> list[Event]:
        """Save the positions among `events`, before they are announced.

        A failure does not stop play: it is returned as a warning, once, and each later position
        tries again to save all that is outstanding.
        """
        positions = [event for event in events if isinstance(event, Settled)]
        if not positions:
            return []
        was_failing = bool(self._unsaved)
        for settled in positions:
            self._add(settled)
        try:
            for path in list(self._unsaved):
                save_record(path, self._unsaved[path])
                del self._unsaved[path]
        except FourseerError as error:
            cause = getattr(error.__cause__, "strerror", None) or error.__cause__
            message = (
                f"The game is not being saved in {self.folder}: {cause}. "
                "Free some space, or set FOURSEER_DATA to a writable folder."
            )
            return [] if was_failing else [Warned(settled.frame, settled.time, message)]
        return []

    def _add(self, settled: Settled) -> None:
        if settled.new_game or (self._game and len(self._game[1].seen) >= MAX_SIGHTINGS):
            self._game = None
        if self._game is None and not settled.board.count():
            return
        path, record = self._game or self._new_game(settled)
        # Taking discs out leaves the line alone, or clearing the board would undo the saved game.
        if not record.seen or (settled.position and settled.board.count() >= record.board.count()):
            record = replace(
                record,
                names=settled.colours.names,
                first=settled.first,
                turn_assumed=settled.turn_assumed,
                moves=settled.position.moves if settled.position else None,
                line=settled.line if settled.position else (),
            )
        sighting = Sighting(settled.frame, settled.time, settled.board)
        self._unsaved[path] = replace(record, seen=(*record.seen, sighting))
        self._game = (path, self._unsaved[path])

    def _new_game(self, settled: Settled) -> tuple[Path, GameRecord]:
        started = datetime.now().astimezone()
        path = self.folder / f"game-{started:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.json"
        return path, GameRecord(started, settled.colours.names, settled.first, True, None, (), ())


def _age(path: Path) -> tuple[int, str]:
    try:
        return path.stat().st_mtime_ns, path.name
    except OSError:
        return 0, path.name
