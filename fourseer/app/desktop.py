"""The overlaid video in a window, with its keys and clicks."""

import time

import numpy as np

from fourseer.app.overlay import Overlay
from fourseer.app.overlay.bar import Keys
from fourseer.app.teaching.keys import TeachingKeys
from fourseer.hardware.base import CellCorrection, Confirm, NewGame, TurnFlip, Undo
from fourseer.hardware.window import Click, Window
from fourseer.session.commands import Command, Controls, Drop, Explain, Request, StepReview
from fourseer.session.view import View

_NOTICE_SECONDS = 5.0
_DIAGNOSE_KEY = "d"
_COMMON_KEYS: dict[str, Command] = {
    "f": TurnFlip(),
    "u": Undo(),
    "enter": Confirm(),
    "a": Request.RETRY,
    "q": Request.QUIT,
    "escape": Request.QUIT,
}
_LIVE_KEYS = {**_COMMON_KEYS, "c": Request.NEXT_CAMERA, "s": Request.SAVE_CLIP}
_FILE_KEYS = {**_COMMON_KEYS, "space": Request.PAUSE, "n": Request.STEP, "right": Request.STEP}
_SIMULATOR_KEYS = {**_COMMON_KEYS, "n": NewGame()}
_SIMULATOR_HINTS = (("1-9", "drop"), ("U", "take back"), ("N", "empty"))
_LIVE_HINTS = (("C", "camera"), ("S", "clip"), ("T", "teach"))
_FILE_HINTS = (("Space", "pause"), ("N", "step"))
COACH_HINTS: Keys = (
    ("H", "hint"),
    ("L", "level"),
    ("K", "coach"),
    ("R", "review"),
    ("G", "games"),
    ("B", "best line"),
    ("1-9", "why"),
)
PUZZLE_HINTS: Keys = (("H", "hint"), ("P", "next puzzle"))
_COACH_KEYS: dict[str, Command] = {
    "h": Request.HINT,
    "l": Request.NEXT_LEVEL,
    "k": Request.NEXT_COACH,
    "r": Request.REVIEW,
    "g": Request.GAMES,
    "b": Explain(None),
    "p": Request.NEXT_PUZZLE,
}
_IN_A_REVIEW: dict[str, Command] = {"left": StepReview(-1), "right": StepReview(1)}


def _coach_command(key: str, view: View | None) -> Command | None:
    if view and view.diagram and key in _IN_A_REVIEW:
        return _IN_A_REVIEW[key]
    if view and view.board and key.isdigit():
        number, columns = int(key) or 10, view.board.rules.columns
        column = columns - number if view.far_seat else number - 1
        return Explain(column) if number <= columns else None
    return _COACH_KEYS.get(key)


def _as_drop(command: Command) -> Command:
    """On the simulated board, a column's number and a click both play there."""
    if isinstance(command, Explain | CellCorrection) and command.column is not None:
        return Drop(command.column)
    return command


class DesktopScreen:
    def __init__(
        self, window: Window, is_live: bool, more_keys: Keys = (), is_simulated: bool = False
    ) -> None:
        self._window, self._is_simulated = window, is_simulated
        self._keys = _LIVE_KEYS if is_live else _FILE_KEYS
        hints: Keys = (
            *more_keys,
            ("F", "flip turn"),
            *(_LIVE_HINTS if is_live else _FILE_HINTS),
            ("D", "details"),
            ("Click", "fix a hole"),
            ("Enter", "confirm"),
            ("U", "undo"),
        )
        if is_simulated:
            self._keys = _SIMULATOR_KEYS
            hints = (*_SIMULATOR_HINTS, *(hint for hint in more_keys if hint[0] != "1-9"))
        self._overlay = Overlay(keys=(*hints, ("Q", "quit")))
        self.teaching: TeachingKeys | None = None
        self._view: View | None = None
        self._drawn: tuple[object, ...] = ()
        self._diagnostic = False
        self._notice, self._notice_until = "", 0.0

    def show(self, view: View, controls: Controls) -> None:
        if self.teaching and self.teaching.show(view, self._window):
            self._drawn = ()
            return
        notice = self._notice if time.monotonic() < self._notice_until else ""
        if (robot := controls.robot) and robot.problem:
            notice = robot.problem + " Press A to retry." * (robot.state == "stopped")
        notice = notice or controls.save_problem or ""
        if controls.paused and not notice and view.reading:
            notice = f"Paused at frame {view.reading.frame}"
        self._view, drawn = view, (*view.content, notice, self._diagnostic and view.reading)
        if drawn != self._drawn:
            self._drawn = drawn
            self._window.show(self._overlay.draw(view, notice, self._diagnostic))

    def notify(self, message: str) -> None:
        self._notice, self._notice_until = message, time.monotonic() + _NOTICE_SECONDS

    def commands(self, seconds: float) -> list[Command]:
        commands: list[Command] = self.teaching.commands() if self.teaching else []
        for done in self._window.poll(seconds):
            if self.teaching and self.teaching.takes(done):
                continue
            if isinstance(done, Click):
                commands += self._correction_at(done)
            elif done == _DIAGNOSE_KEY:
                self._diagnostic = not self._diagnostic
            elif command := _coach_command(done, self._view):
                commands.append(command)
            elif done in self._keys:
                commands.append(self._keys[done])
        if self._is_simulated:
            commands = list(map(_as_drop, commands))
        return [Request.QUIT] if self._window.closed else commands

    def _correction_at(self, click: Click) -> list[CellCorrection]:
        view = self._view
        if view is None or view.fault or view.diagram or not (view.reading and view.reading.grid):
            return []
        grid = view.reading.grid
        column, row = np.round(grid.locate(self._overlay.source_of(click.x, click.y)))
        on_board = 0 <= row < grid.rows and 0 <= column < grid.columns
        return [CellCorrection(int(row), int(column))] if on_board else []
