"""Where the loop and the server meet. The loop only leaves references here, so it never waits."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fourseer.assistant.screens import Command, Controls
from fourseer.assistant.view import View
from fourseer.assistant.web.guards import Refusal
from fourseer.vision.events import Event

_MOST_COMMANDS = 64


class WebScreen:
    def __init__(self) -> None:
        self.shown: tuple[View | None, Controls] = (None, Controls())
        self.visited = threading.Event()
        self.forward: Callable[[list[dict[str, Any]]], object] = lambda reports: None
        self._reports: list[dict[str, Any]] = []
        self._commands: queue.Queue[Command] = queue.Queue(_MOST_COMMANDS)

    def announce(self, event: Event) -> None:
        self._reports.append(event.to_json())

    def notify(self, message: str) -> None:
        self._reports.append({"event": "notice", "message": message})

    def show(self, view: View, controls: Controls) -> None:
        self.shown = (view, controls)
        # Only now, so that the state is never older than an event that someone has heard.
        if self._reports:
            reports, self._reports = self._reports, []
            self.forward(reports)

    def commands(self, seconds: float) -> list[Command]:
        # One at a time, so that each is followed by a view.
        with suppress(queue.Empty):
            return [self._commands.get(seconds > 0, seconds)]
        return []

    def ask(self, command: Command) -> None:
        """From the server's threads."""
        try:
            self._commands.put_nowait(command)
        except queue.Full as error:
            raise Refusal(503, "Too many commands are waiting. Try again soon.") from error
