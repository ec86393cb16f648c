"""The video and the events. Each is made once for all viewers, and none of them is waited for."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aiohttp import web

from fourseer.assistant.overlay import Overlay
from fourseer.assistant.web.guards import Refusal
from fourseer.assistant.web.screen import WebScreen
from fourseer.hardware.images import encode_jpeg

MAX_VIEWERS = 16  # of each stream
STALLED_AFTER = 20.0  # seconds
_VIDEO_SECONDS = 1 / 15
_STATE_SECONDS = 1 / 6  # and at once after an event
_QUIET_SECONDS = 2.0
_MOST_UNSENT_EVENTS = 1000
_VIDEO_SIDE = 960


class _Viewer:
    def __init__(self) -> None:
        self.unsent: deque[bytes] = deque()  # every one of these must arrive
        self.newest = b""  # and of these only the last
        self.news = asyncio.Event()


class _Stream(ABC):
    """Calls `_refresh` every `period` seconds while anyone is watching."""

    content_type: str
    opening: bytes
    period: float

    def __init__(self) -> None:
        self._viewers: set[_Viewer] = set()
        self._newest = b""
        self._ticking: asyncio.Task[None] | None = None

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if len(self._viewers) >= MAX_VIEWERS:
            raise Refusal(503, f"There are {MAX_VIEWERS} viewers already. Close one of them.")
        response, viewer = (
            web.StreamResponse(headers={"Content-Type": self.content_type}),
            _Viewer(),
        )
        self._refresh()
        viewer.unsent.append(self.opening + self._newest)
        viewer.news.set()
        self._viewers.add(viewer)
        if self._ticking is None or self._ticking.done():
            self._ticking = asyncio.create_task(self._tick())
        try:
            await response.prepare(request)
            with suppress(OSError):
                await self._feed(viewer, response)
        finally:
            self._viewers.discard(viewer)
            if request.transport:
                request.transport.abort()  # closing would wait for a stalled viewer
        return response

    async def _feed(self, viewer: _Viewer, response: web.StreamResponse) -> None:
        while len(viewer.unsent) < _MOST_UNSENT_EVENTS:
            await viewer.news.wait()
            viewer.news.clear()
            content, viewer.newest = b"".join((*viewer.unsent, viewer.newest)), b""
            viewer.unsent.clear()
            async with asyncio.timeout(STALLED_AFTER):
                await response.write(content)

    async def _tick(self) -> None:
        clock = asyncio.get_running_loop().time
        sent_at = clock()
        while self._viewers:
            started = clock()
            if self._refresh():
                sent_at = started
            elif started - sent_at > _QUIET_SECONDS:  # silence would look like a dead connection
                sent_at = started
                self._offer(self._newest)
            await asyncio.sleep(max(started + self.period - clock(), self.period / 4))

    def _offer(self, content: bytes) -> None:
        self._newest = content
        for viewer in self._viewers:
            viewer.newest = content
            viewer.news.set()

    @abstractmethod
    def _refresh(self) -> bool:
        """Offer what is new, and say whether anything was."""


class VideoStream(_Stream):
    """Motion JPEG. A boundary follows each picture, as browsers wait for one before drawing."""

    content_type = "multipart/x-mixed-replace; boundary=frame"
    opening = b"--frame\r\n"
    period = _VIDEO_SECONDS

    def __init__(self, screen: WebScreen) -> None:
        super().__init__()
        self._screen, self._overlay = screen, Overlay(panels=False)
        self._drawn: object = None

    def _refresh(self) -> bool:
        view, _ = self._screen.shown
        if view is None or view.content == self._drawn:
            return False
        self._drawn, jpeg = view.content, encode_jpeg(self._overlay.draw(view), _VIDEO_SIDE)
        head = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
        self._offer(b"".join((head, jpeg, b"\r\n", self.opening)))
        return True


class EventStream(_Stream):
    """Server-sent events: those of --json, notices, and the state whenever it changes."""

    content_type = "text/event-stream"
    opening = b"retry: 1000\n\n"
    period = _STATE_SECONDS

    def __init__(self, state: Callable[[], dict[str, Any]]) -> None:
        super().__init__()
        self._state = state

    def publish(self, reports: list[dict[str, Any]]) -> None:
        if self._viewers:
            messages = [_message(report) for report in reports]
            for viewer in self._viewers:
                viewer.unsent.extend(messages)
                viewer.news.set()
            self._refresh()

    def _refresh(self) -> bool:
        message = _message(self._state())
        if changed := message != self._newest:
            self._offer(message)
        return changed


def _message(fields: dict[str, Any]) -> bytes:
    return f"data: {json.dumps(fields, allow_nan=False)}\n\n".encode()
