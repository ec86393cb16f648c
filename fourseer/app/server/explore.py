"""The analysis board's routes. The address holds all its state, except the latest photos."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from importlib import resources
from typing import Any

from aiohttp import web

from fourseer.app.engines import at_level, photo_advisor
from fourseer.app.overlay import Overlay
from fourseer.app.server.analyst import AdviceRequest, Analyst, BusyError
from fourseer.app.server.guards import read_body
from fourseer.app.server.jobs import Jobs, picture_url
from fourseer.app.server.screen import WebScreen
from fourseer.app.server.site import NoCamera, Site
from fourseer.app.teaching.teacher import Teacher
from fourseer.core.files import decode_text
from fourseer.game.board import Board, Rules
from fourseer.game.notation import MAX_TEXT, ColumnZeroError
from fourseer.game.record import load_record
from fourseer.hardware.images import decode_image
from fourseer.session.captions import caption_of
from fourseer.session.guides.advice import PREPARING
from fourseer.session.photos import photo_report
from fourseer.web.explore import starts
from fourseer.web.explore.address import POSITION_FIELDS, exploration_from, query_of
from fourseer.web.explore.exploration import Exploration
from fourseer.web.explore.report import caption_for, exploration_report, snapshot_report
from fourseer.web.explore.starts import Start
from fourseer.web.photos import photo_setup, read_photo
from fourseer.web.site import Refusal
from fourseer.web.state import discs_report, status_report

MAX_PHOTOS, MAX_PHOTO_BYTES, MAX_PHOTO_PIXELS = 16, 25_000_000, 64_000_000
MAX_QUERY = 7_000
MAX_REQUESTS = 32  # under way at once
MAX_ATTEMPT = 99


class ExploreRoutes:
    def __init__(self, site: Site, screen: WebScreen, jobs: Jobs, teacher: Teacher) -> None:
        self._site, self._screen, self._jobs, self._teacher = site, screen, jobs, teacher
        self._analyst = Analyst(site.opening.settings)
        self._requests = asyncio.Semaphore(MAX_REQUESTS)
        self._photos: dict[str, Start] = {}  # the latest last
        self._keeping = threading.Lock()
        self._html = (resources.files("fourseer.web") / "static" / "explore.html").read_bytes()

    def add_to(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.get("/explore", self._page),
                web.get("/api/explore", self._show),
                web.post("/api/explore/text", self._text),
                web.post("/api/photo", self._photo),
                web.get("/api/explore/photos/{name}", self._snapshot),
            ]
        )
        app.on_cleanup.append(lambda _: asyncio.to_thread(self._analyst.close))

    async def _page(self, request: web.Request) -> web.Response:
        return web.Response(body=self._html, content_type="text/html", charset="utf-8")

    async def _show(self, request: web.Request) -> web.Response:
        if len(request.query_string) > MAX_QUERY:
            raise Refusal(414, f"The address is over {MAX_QUERY:,} characters. Shorten it.")
        return await self._answer(lambda: self._report(request.query))

    async def _text(self, request: web.Request) -> web.Response:
        content = await read_body(request, MAX_TEXT)

        def read() -> dict[str, Any]:
            if not (text := decode_text(content)).strip():
                raise Refusal(400, "The text is empty. Give moves, such as 4453, or a board.")
            notes: list[str] = []
            rules = self._rules(request.query)
            try:
                start = starts.from_text(text, rules, notes.append)
            except ColumnZeroError:  # the page has no option for it
                notes = ["The moves hold a 0, so their columns are counted from 0."]
                start = starts.from_text(text, rules, notes.append, zero_based=True)
            return {"address": query_of(start.exploration), "notes": notes}

        return await self._answer(read)

    async def _photo(self, request: web.Request) -> web.Response:
        rules, is_brief = self._rules(request.query), "brief" in request.query
        content = await read_body(request, MAX_PHOTO_BYTES)
        return web.json_response(await self._jobs.run(lambda: self._read(content, rules, is_brief)))

    async def _snapshot(self, request: web.Request) -> web.Response:
        snapshot = self._kept_photo(request.match_info["name"]).snapshot
        assert snapshot is not None
        return web.Response(body=snapshot.jpeg, content_type="image/jpeg")

    async def _answer(self, work: Callable[[], dict[str, Any]]) -> web.Response:
        if self._requests.locked():
            raise Refusal(503, "Fourseer is busy with other viewers. Try again soon.")
        async with self._requests:
            return web.json_response(await asyncio.to_thread(work))

    def _report(self, query: Mapping[str, str]) -> dict[str, Any]:
        exploration = self._exploration(query)
        position, attempt = exploration.position, query.get("attempt", "0")
        if attempt not in map(str, range(MAX_ATTEMPT + 1)):
            raise Refusal(400, f"Give an `attempt` from 0 to {MAX_ATTEMPT}.")
        question = (
            AdviceRequest(position, int(attempt)) if position and not position.is_over else None
        )
        try:
            advice = self._analyst.ask(query.get("viewer", "")[:40], question)
        except BusyError as error:
            raise Refusal(503, str(error)) from error
        activity = PREPARING if self._analyst.is_compiling else "Thinking"
        return {
            **exploration_report(exploration, advice),
            "thinking": question is not None and not (advice and advice.final),
            "status": status_report(caption_for(exploration, advice, activity)),
            "discs": discs_report(exploration.colours),
            "photo": self._photo_report(exploration),
            "live": not isinstance(self._site.source, NoCamera),
        }

    def _exploration(self, query: Mapping[str, str]) -> Exploration:
        site = self._site
        if any(field in query for field in POSITION_FIELDS):
            return exploration_from(query)
        if "photo" in query:
            return self._kept_photo(query["photo"]).exploration
        if "game" in query:
            if not (path := site.games.named(query["game"])):
                raise Refusal(404, "There is no such game. It may have been deleted.")
            return starts.from_record(load_record(path), site.setup).exploration
        if query.get("from") == "live":
            return self._kept(starts.from_live(self._screen.shown[0], site.setup))
        return self._kept(site.opening.start or Start(Exploration(Board.empty(site.setup.rules))))

    def _rules(self, query: Mapping[str, str]) -> Rules:
        """Those of the board that the page has on show."""
        given = {name: query[name] for name in ("size", "connect") if name in query}
        return exploration_from(given).start.rules if given else self._site.setup.rules

    def _read(self, content: bytes, on_show: Rules, is_brief: bool) -> dict[str, Any]:
        image = decode_image(content, "The photo", MAX_PHOTO_PIXELS)
        setup, spec = photo_setup(self._site.setup, self._teacher.profiles), self._site.spec
        coaching, advise = self._screen.shown[1].coaching, None
        if spec and coaching and not is_brief:
            advise = photo_advisor(at_level(spec, coaching.preferences.level))
        result = read_photo(image, setup, on_show, advise)
        start = starts.as_read(result.view, setup)
        kept = self._kept(start) if start else None
        return {
            **photo_report("photo", result),
            "caption": status_report(caption_of(result.view)),
            "picture": None if is_brief else picture_url(Overlay(panels=False).draw(result.view)),
            "photo": kept and kept.photo,
            "address": kept and query_of(kept),
        }

    def _kept(self, start: Start) -> Exploration:
        if name := start.exploration.photo:
            with self._keeping:
                self._photos[name] = start
                if len(self._photos) > MAX_PHOTOS:
                    del self._photos[next(iter(self._photos))]
        return start.exploration

    def _kept_photo(self, name: str) -> Start:
        if (start := self._photos.get(name)) is None:
            raise Refusal(404, "That photo is no longer kept. Open it again.")
        return start

    def _photo_report(self, exploration: Exploration) -> dict[str, Any] | None:
        start = self._photos.get(exploration.photo or "")
        if not (start and start.snapshot and exploration.photo):
            return None
        fits = start.exploration.start.rules == exploration.start.rules
        return snapshot_report(exploration.photo, start.snapshot) if fits else None
