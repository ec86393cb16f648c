"""Calibration from the page. It can take minutes on a Pi, so its news goes out as events."""

import logging
import time
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
from aiohttp import web

from fourseer.assistant.web.guards import Refusal
from fourseer.assistant.web.jobs import Jobs, picture_url
from fourseer.assistant.web.screen import WebScreen
from fourseer.assistant.web.site import Site
from fourseer.core.errors import FourseerError
from fourseer.core.frame import Frame

WATCH_SECONDS = 10.0
_PICTURES = 24


class Calibrator:
    def __init__(self, site: Site, screen: WebScreen, jobs: Jobs) -> None:
        self._site, self._screen, self._jobs = site, screen, jobs
        self._busy = False

    async def start(self, request: web.Request) -> web.Response:
        if not self._site.source.is_live:
            raise Refusal(
                409, "That works only with a camera. For a file, use `fourseer calibrate`."
            )
        if self._busy:
            raise Refusal(409, "Calibration is running already. Wait for it to finish.")
        self._busy = True
        try:
            self._jobs.submit(self._run)
        except Refusal:
            self._busy = False
            raise
        return web.json_response({}, status=202)

    def _run(self) -> None:
        good, message, picture = False, "Calibration failed. See Fourseer's log.", None
        try:
            good, message, picture = self._calibrate()
        except (FourseerError, Refusal) as error:
            message = str(error)
        except Exception:  # nobody awaits this job, so it would vanish
            logging.getLogger(__name__).exception("Calibration failed")
        self._busy = False
        self._tell(message, done=True, good=good, picture=picture)

    def _calibrate(self) -> tuple[bool, str, str]:
        from fourseer.calibration.calibrate import calibrate  # slow
        from fourseer.calibration.profile_file import save_profile
        from fourseer.calibration.views import Hints, spread_of

        setup = self._site.setup
        corners = None if setup.corners is None else np.array(setup.corners)
        self._tell("Watching the board. Show discs of both colours, and keep hands away")
        hints = Hints(**asdict(setup.orientation), corners=corners)
        result = calibrate(spread_of(self._frames()), setup.rules, self._tell, hints)
        outcome = "Nothing has changed."
        if result.good:
            path = self._site.games.folder.with_name("profile.json")
            save_profile(path, result.profile)
            self._screen.ask(result.profile)
            outcome = f"It is in use now. Next time, add --profile {path}"
        return result.good, f"{result.verdict} {outcome}", picture_url(result.sheet)

    def _frames(self) -> Iterator[Frame]:
        last = None
        for _ in range(_PICTURES):
            self._jobs.checkpoint()
            view, _controls = self._screen.shown
            if view and view.captured and view.captured is not last and not view.fault:
                yield (last := view.captured)
            time.sleep(WATCH_SECONDS / _PICTURES)

    def _tell(self, message: str, done: bool = False, **fields: object) -> None:
        self._jobs.checkpoint()
        self._screen.forward([{"event": "calibration", "done": done, "message": message, **fields}])
