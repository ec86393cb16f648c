"""The folder of saved games, which several running copies of Fourseer may share."""

import math
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import data_folder, file_version, read_document
from fourseer.game.board import Board
from fourseer.game.record import MAX_BYTES, VERSION, GameRecord, load_record, save_record


@dataclass(eq=False)
class GameFile:
    """Where a game is kept, if anywhere yet, and that file's `order` and `writer` when opened."""

    path: Path | None = None
    opened_as: tuple[int, str] | None = None
    line: tuple[Board, ...] | None = None  # as last saved


class GameFolder:
    """The games under `folder`: by default $FOURSEER_DATA, or else the user's data folder."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or data_folder()).expanduser() / "games"
        self._writer = secrets.token_hex(4)
        self._orders: dict[Path, tuple[tuple[int, int, int], float]] = {}

    def newest_first(
        self, skipped: Callable[[InputError], None] = lambda _: None
    ) -> Iterator[tuple[Path, GameRecord]]:
        """The saved games that can be opened, by when they were last played."""
        for path in self.paths():
            try:
                yield path, load_record(path)
            except InputError as error:
                skipped(error)

    def paths(self) -> list[Path]:
        """The latest first."""
        return [path for *_, path in sorted(self._ranks(), reverse=True)]

    def named(self, name: str) -> Path | None:
        """The file of the game that is listed under `name`."""
        wanted = name.strip().removesuffix(".json")
        return next((path for path in self.folder.glob("game-*.json") if path.stem == wanted), None)

    def delete(self, name: str) -> None:
        if (path := self.named(name)) is None:
            raise InputError(f"There is no saved game {name!r:.90}. `fourseer games` lists them.")
        _remove(path)

    def write(self, file: GameFile, record: GameRecord | None) -> None:
        """Save `record` as the latest game, or with None remove the file.

        A file that another run has saved since is left to it, and this game moves to a new one.
        """
        path = file.path if self._owns(file) else None
        if record is None:
            if path:
                _remove(path)
            file.line = None
            return
        if path is None and file.line == record.line and self._was_deleted(file):
            return  # putting its discs away must not bring it back
        name = f"game-{record.started:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.json"
        path = path or self.folder / name
        latest = max((order for order, *_ in self._ranks() if order < math.inf), default=0)
        save_record(path, replace(record, order=int(latest) + 1, writer=self._writer))
        file.path, file.line = path, record.line

    def _was_deleted(self, file: GameFile) -> bool:
        try:
            return file.path not in set(self.folder.iterdir())
        except OSError:  # the folder is only out of reach
            return False

    def _owns(self, file: GameFile) -> bool:
        stamp = _stamp(file.path) if file.path else None
        return stamp is not None and (stamp == file.opened_as or stamp[1] == self._writer)

    def _ranks(self) -> Iterator[tuple[float, int, Path]]:
        """A sort key for each file: its `order`, then its date. Damaged files rank highest."""
        for path in self.folder.glob("game-*.json"):
            if (version := file_version(path)) is None:
                continue
            # Every save asks, so only the files that have changed are read.
            if path not in self._orders or self._orders[path][0] != version:
                stamp = _stamp(path)
                self._orders[path] = version, stamp[0] if stamp else math.inf
            yield self._orders[path][1], version[0], path


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FourseerError(
            f"Cannot remove {path}: {error.strerror}. Check the folder's permissions."
        ) from error


def _stamp(path: Path) -> tuple[int, str] | None:
    try:
        document = read_document(path, "game", VERSION, MAX_BYTES)
    except InputError:
        return None
    order, writer = document.get("order", 0), document.get("writer", "")
    return (order, writer) if type(order) is int and type(writer) is str else None
