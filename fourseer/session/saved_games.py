"""Every game is saved as it goes, one file a game."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fourseer.coach.game_folder import GameFile, GameFolder
from fourseer.core.errors import FourseerError
from fourseer.game.board import Board
from fourseer.game.order import holds
from fourseer.game.record import MAX_SIGHTINGS, GameRecord, Seating
from fourseer.vision.events import Event, Settled
from fourseer.vision.problems import TERMINAL, Audience

if TYPE_CHECKING:
    from fourseer.vision.tracking import Tracker

_MOST_OFFERED = 50  # games that a restart looks through
_OPENING = 2  # discs that are more likely a rematch than what is left of the last game
_MOST_UNDONE = 100


class SaveProblem(NamedTuple):
    folder: Path
    cause: str

    def words(self, audience: Audience = TERMINAL) -> str:
        return audience.choose(
            terminal=f"The game is not being saved in {self.folder}: {self.cause}. "
            "Free some space, or set FOURSEER_DATA to a writable folder.",
            page=f"The game is not being saved: {self.cause}. Make room on the computer's disk, "
            "by deleting a recording, say.",
        )


class _Game(NamedTuple):
    file: GameFile
    record: GameRecord
    resumed: GameRecord | None = None  # as an earlier run left it


class SavedGames(GameFolder):
    """`problem` says why something is not saved yet. That does not stop play."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder)
        self.problem: SaveProblem | None = None
        self._offered: list[tuple[Path, GameRecord]] = []
        self._game: _Game | None = None
        self._uncorrected: _Game | None = None  # as of the last board that the camera saw
        self._unsaved: dict[GameFile, GameRecord | None] = {}
        self._set_aside: deque[tuple[_Game | None, _Game | None]] = deque(maxlen=_MOST_UNDONE)

    def resume(self, tracker: "Tracker") -> None:
        """Offer `tracker` the latest games, of which it takes up one that the board continues."""
        self._offered = list(islice(self.newest_first(), _MOST_OFFERED))
        if self._offered:  # or a recording's own game stands
            tracker.resume([record for _, record in self._offered])

    def set_aside(self) -> None:
        """Remember the current game before New game, so that Undo can restore it."""
        self._set_aside.append((self._game, self._uncorrected))

    def keep(self, events: Iterable[Event], seating: Seating | None = None) -> None:
        """Save the positions among `events`, before they are announced."""
        positions = [event for event in events if isinstance(event, Settled)]
        for settled in positions:
            self._add(settled, seating or Seating())
        if positions:
            self.flush()

    def flush(self) -> None:
        """Try to save all that is outstanding."""
        self.problem = None
        for file, record in list(self._unsaved.items()):
            try:
                self.write(file, record)
            except FourseerError as error:
                cause = getattr(error.__cause__, "strerror", None) or error.__cause__
                self.problem = SaveProblem(self.folder, str(cause))
                return
            del self._unsaved[file]

    def _restore_set_aside(self) -> None:
        """Save the earlier game as it was, and delete the one begun since."""
        since, (self._game, self._uncorrected) = self._game, self._set_aside.pop()
        if since:
            self._unsaved[since.file] = None
        if self._game:
            self._unsaved[self._game.file] = self._game.record

    def _add(self, settled: Settled, seating: Seating) -> None:
        if settled.by_hand and settled.resumed and self._set_aside:
            self._restore_set_aside()
            return
        for path, record in self._offered:
            if record is settled.resumed:
                file = GameFile(path, (record.order, record.writer), record.line)
                self._game = _Game(file, record.lettered_as(settled.colours.names), record)
        self._offered = []
        # Each correction starts again from what the camera saw, so one undone leaves no trace.
        base = self._uncorrected if settled.by_hand else self._game
        before, self._game = self._game, _extended(base, settled, seating)
        if settled.by_hand and before and not (self._game and self._game.file is before.file):
            self._unsaved[before.file] = base.record if base and base.file is before.file else None
        if self._game and self._game != before:
            self._unsaved.pop(self._game.file, None)  # so that it is saved last
            self._unsaved[self._game.file] = self._game.record
        if not settled.by_hand:
            self._uncorrected = self._game


def _extended(game: _Game | None, settled: Settled, seating: Seating) -> _Game | None:
    """`game` with one more board, or a new game. None while there are no discs to save."""
    now = replace(settled.record(), seating=seating)
    if game is None or not _is_same_game(game.record, settled):
        return _Game(GameFile(), now) if settled.board.count() else None
    old = game.record
    seen = old.seen if old.board == settled.board else (*old.seen, *now.seen)
    if len(seen) > MAX_SIGHTINGS:
        if not old.is_finished:
            return _Game(GameFile(), now)
        seen = (*seen[: MAX_SIGHTINGS - 1], seen[-1])
    kept = replace(now, started=old.started) if _replaces_line(old, settled) else old
    if kept is old or seating == Seating():  # it is only being put away, or nobody is seated
        seating = old.seating
    elif game.resumed:
        seating = _merged_seating(seating, game.resumed.lettered_as(settled.colours.names).seating)
    record = replace(kept, seen=seen, corrections=now.corrections, seating=seating)
    return game._replace(record=record)


def _merged_seating(given: Seating, saved: Seating) -> Seating:
    """Each colour keeps its saved player, unless this run has given it another."""
    engine = given if given.opponent or saved.opponent in given.people else saved
    people = {**saved.people, **given.people}
    named = {player: name for player, name in people.items() if player is not engine.opponent}
    return replace(engine, people=named)


def _is_same_game(record: GameRecord, settled: Settled) -> bool:
    if not record.is_finished:
        return not settled.new_game
    ending = record.line[-1]
    if settled.new_game:
        board = settled.board
        being_cleared = board.count() > _OPENING and _within(board, ending)
        return being_cleared or board == record.board or _within(ending, board)
    # A different ending is saved as a new game.
    return (
        not settled.line
        or _within(settled.line[-1], ending)
        or _corrects_last_board(record, settled)
    )


def _replaces_line(record: GameRecord, settled: Settled) -> bool:
    """False if discs were only taken out: clearing the board must not shorten the saved game."""
    if not settled.line or not record.line:
        return bool(settled.line)
    if record.is_finished:
        return _corrects_last_board(record, settled)
    end, now = record.line[-1], settled.line[-1]
    return now == end or not holds(end, now) or _corrects_last_board(record, settled)


def _corrects_last_board(record: GameRecord, settled: Settled) -> bool:
    """Whether the user has corrected the very board that the saved game ends on."""
    changed = (settled.board, settled.first) != (record.board, record.first)
    standing = holds(record.board, record.line[-1])
    return settled.by_hand and settled.position is not None and changed and standing


def _within(part: Board, board: Board) -> bool:
    return holds(board, part) or holds(board.mirrored(), part)
