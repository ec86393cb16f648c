"""Every route that the server has."""

import asyncio
from importlib import resources
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from fourseer.assistant.web.actions import command_from
from fourseer.assistant.web.calibrating import Calibrator
from fourseer.assistant.web.explore import ExploreRoutes
from fourseer.assistant.web.games import PastGames
from fourseer.assistant.web.guards import add_headers, guard, read_json
from fourseer.assistant.web.jobs import Jobs
from fourseer.assistant.web.lessons import Lessons
from fourseer.assistant.web.practice import PagePractice
from fourseer.assistant.web.screen import WebScreen
from fourseer.assistant.web.site import Site
from fourseer.assistant.web.state import state_report
from fourseer.assistant.web.streams import EventStream, VideoStream
from fourseer.assistant.web.uploads import Uploads

_MAX_CONTROL_BYTES = 1_000
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def application(site: Site, screen: WebScreen, jobs: Jobs, token: str | None) -> web.Application:
    """Call it on the server's thread."""

    lessons = Lessons(site, screen, jobs)
    calibrator = Calibrator(site, screen, jobs, lessons.teacher)

    def state() -> dict[str, Any]:
        teaching = {**lessons.state(), "calibration": calibrator.state}
        return {**state_report(site, *screen.shown), **teaching}

    async def get_state(request: web.Request) -> web.Response:
        return web.json_response(state())

    async def control(request: web.Request) -> web.Response:
        fields = await read_json(request, _MAX_CONTROL_BYTES, '{"action": "flip_turn"}')
        screen.ask(command_from(fields, site, screen.shown[1]))
        return web.json_response({}, status=202)

    loop, events = asyncio.get_running_loop(), EventStream(state)
    screen.forward = lambda reports: loop.call_soon_threadsafe(events.publish, reports)
    games, uploads = PastGames(site, jobs), Uploads(site, screen, jobs, lessons.teacher)
    practice = PagePractice(site, jobs)
    app = web.Application(middlewares=[guard(token, screen.visited.set)])
    app.on_response_prepare.append(add_headers)
    ExploreRoutes(site, screen, jobs, lessons.teacher).add_to(app)
    app.add_routes(
        [
            *_files(),
            web.get("/video", VideoStream(screen).serve, allow_head=False),
            web.get("/games/{name:game-[A-Za-z0-9-]{1,80}}", games.review),
            web.get("/api/events", events.serve, allow_head=False),
            web.get("/api/state", get_state),
            web.get("/api/games", games.listing),
            web.delete("/api/games/{name:game-[A-Za-z0-9-]{1,80}}", games.delete),
            web.get("/api/practice", practice.show),
            web.post("/api/practice", practice.act),
            web.post("/api/control", control),
            web.post("/api/photo", uploads.photo),
            web.post("/api/camera", uploads.frame),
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
        for file in (resources.files("fourseer.assistant.web") / "static").iterdir()
        if (kind := _TYPES.get(file.name.rpartition(".")[2]))
    ]
