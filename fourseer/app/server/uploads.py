"""Photos that come from the page."""

from typing import Any

from aiohttp import web

from fourseer.app.overlay import Overlay
from fourseer.app.server.guards import read_body
from fourseer.app.server.jobs import Jobs, picture_url
from fourseer.app.server.screen import WebScreen
from fourseer.app.server.site import Site
from fourseer.app.teaching.teacher import Teacher
from fourseer.core.frame import Image
from fourseer.hardware.images import decode_image
from fourseer.session.captions import caption_of
from fourseer.session.photos import PhotoReader, photo_report
from fourseer.session.setup import Profiles, Setup
from fourseer.web.state import status_report

MAX_PHOTO_BYTES, MAX_PHOTO_PIXELS = 25_000_000, 64_000_000


def decode_photo(content: bytes) -> Image:
    return decode_image(content, "The photo", MAX_PHOTO_PIXELS)


def photo_setup(given: Setup, profiles: Profiles) -> Setup:
    """The profiles in force, but not the fixed camera's corners, turn and mirroring."""
    return Setup(
        given.rules,
        profiles.given,
        first=given.first,
        far_seat=given.far_seat,
        remembered=profiles.remembered,
        any_size=given.any_size and not profiles.given,
    )


class Uploads:
    def __init__(self, site: Site, screen: WebScreen, jobs: Jobs, teacher: Teacher) -> None:
        self._site, self._screen, self._jobs, self._teacher = site, screen, jobs, teacher

    async def photo(self, request: web.Request) -> web.Response:
        content = await read_body(request, MAX_PHOTO_BYTES)
        return web.json_response(await self._jobs.run(lambda: self._read(content)))

    def _read(self, content: bytes) -> dict[str, Any]:
        image, setup = decode_photo(content), photo_setup(self._site.setup, self._teacher.profiles)
        coaching = self._screen.shown[1].coaching
        result = PhotoReader(setup, coaching.spec if coaching else None).read(image)
        return {
            **photo_report("photo", result),
            "caption": status_report(caption_of(result.view)),
            "picture": picture_url(Overlay(panels=False).draw(result.view)),
        }
