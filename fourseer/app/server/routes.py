"""Every route that the server has."""

import asyncio
from importlib import resources
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from fourseer.app.page_settings import remember, settings_path
from fourseer.app.server import recordings
from fourseer.app.server.calibrating import Calibrator
from fourseer.app.server.explore import ExploreRoutes
from fourseer.app.server.feed import Feed
from fourseer.app.server.games import PastGames
from fourseer.app.server.guards import add_headers, guard, read_body
from fourseer.app.server.jobs import Jobs
from fourseer.app.server.lessons import Lessons
from fourseer.app.server.phone import PhoneRoutes
from fourseer.app.server.practice import PagePractice
from fourseer.app.server.screen import WebScreen
from fourseer.app.server.site import Site
from fourseer.app.server.streams import Streams
from fourseer.core.errors import FourseerError
from fourseer.session.setup import Choose
from fourseer.web import actions
from fourseer.web.state import state_report

_NOT_KEPT = "That is in force, but cannot be saved. Choose it again after a restart."
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def application(site: Site, screen: WebScreen, jobs: Jobs, token: str | None) -> web.Application:
    """Call it on the server's thread."""

    lessons = Lessons(site, screen, jobs)
    calibrator = Calibrator(site, screen, jobs, lessons.teacher)

    def state() -> dict[str, Any]:
        teaching = {**lessons.state(), "calibration": calibrator.state}
        return {**state_report(site.run, *screen.shown), **teaching}

    async def get_state(request: web.Request) -> web.Response:
        return web.json_response(text=await feed.state_json())

    async def control(request: web.Request) -> web.Response:
        body = await read_body(request, actions.MAX_BYTES)
        screen.ask(command := actions.command_from(body, site.run, *screen.shown))
        if isinstance(command, Choose):
            await asyncio.shield(keep(command))  # even if the page is closed meanwhile
        return web.json_response({}, status=202)

    async def keep(setting: Choose) -> None:
        try:
            async with keeping:
                await asyncio.to_thread(remember, setting, settings_path())
        except FourseerError:
            screen.forward([{"event": "notice", "message": _NOT_KEPT}])

    feed, keeping = Feed(screen, state), asyncio.Lock()
    streams, phone = Streams(feed), PhoneRoutes(site.source, screen)
    recorded = recordings.RecordingRoutes(site.games.folder.parent, screen)
    games, practice = PastGames(site, jobs), PagePractice(site, screen, jobs)
    app = web.Application(middlewares=[guard(token, screen.visited.set)])
    app.on_response_prepare.append(add_headers)
    ExploreRoutes(site, screen, jobs, lessons.teacher).add_to(app)
    app.cleanup_ctx.append(feed.running)
    app.add_routes(
        [
            *_files(),
            web.get("/video", streams.video, allow_head=False),
            web.get("/games/{name:game-[A-Za-z0-9-]{1,80}}", games.review),
            web.get("/api/events", streams.events, allow_head=False),
            web.get("/api/socket", streams.socket, allow_head=False),
            web.get("/api/state", get_state),
            web.get("/api/games", games.listing),
            web.delete("/api/games/{name:game-[A-Za-z0-9-]{1,80}}", games.delete),
            web.get("/api/practice", practice.show),
            web.post("/api/practice", practice.act),
            web.post("/api/control", control),
            web.post("/api/camera", phone.frame),
            web.delete("/api/camera", phone.stop),
            web.get("/api/recordings", recorded.listing),
            web.get(recordings.ROUTE, recorded.download, allow_head=False),
            web.delete(recordings.ROUTE, recorded.delete),
            web.post("/api/calibrate", calibrator.start),
            web.get("/api/calibration", calibrator.result),
            web.post("/api/lesson", lessons.lesson),
            web.get("/api/profiles", lessons.profiles),
            web.post("/api/profiles", lessons.profiles),
        ]
    )
    return app


def _files() -> list[web.RouteDef]:
    """Read once, so that no request ever names a path on the disk."""

    def sending(content: bytes, kind: str) -> Handler:
        async def send(request: web.Request) -> web.Response:
            return web.Response(body=content, content_type=kind, charset="utf-8")

        return send

    return [
        web.get(
            "/" if file.name == "index.html" else f"/static/{file.name}",
            sending(file.read_bytes(), kind),
        )
        for file in (resources.files("fourseer.web") / "static").iterdir()
        if (kind := _TYPES.get(file.name.rpartition(".")[2]))
    ]
