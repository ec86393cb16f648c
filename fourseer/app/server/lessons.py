"""Teaching from the page, and its list of profiles. All viewers share one lesson."""

import secrets
from typing import Any

from aiohttp import web

from fourseer.app.server.guards import read_body
from fourseer.app.server.jobs import Jobs, picture_url
from fourseer.app.server.screen import WebScreen
from fourseer.app.server.site import Site
from fourseer.app.teaching.teacher import Teacher
from fourseer.calibration.lesson import Question
from fourseer.calibration.remembered import listing
from fourseer.game.board import Board
from fourseer.game.naming import cell_json
from fourseer.session.events import colours_json
from fourseer.vision.colours import SWATCHES
from fourseer.web import requests
from fourseer.web.site import Refusal

MAX_BYTES = 4_000


class Lessons:
    """Whatever touches the `teacher` is a job, so that one thing happens at a time."""

    def __init__(self, site: Site, screen: WebScreen, jobs: Jobs) -> None:
        self.teacher = Teacher(site.setup, site.games.folder.parent, screen.ask)
        self._site, self._screen, self._jobs = site, screen, jobs
        self._asked: tuple[Question | None, str] = None, ""

    def state(self) -> dict[str, Any]:
        view, given = self._screen.shown[0], self._site.setup.profile
        return {
            "profile": view.profile if view else given and given.name,
            "correction_to_keep": self._site.source.is_live and self.teacher.has_correction(view),
        }

    async def lesson(self, request: web.Request) -> web.Response:
        asked = requests.lesson_request(await self._body(request))
        return web.json_response(await self._jobs.run(lambda: self._step(asked)))

    async def profiles(self, request: web.Request) -> web.Response:
        is_post = request.method == "POST"
        asked = requests.profile_request(await self._body(request)) if is_post else requests.List()
        return web.json_response(await self._jobs.run(lambda: self._manage(asked)))

    async def _body(self, request: web.Request) -> bytes:
        body = await read_body(request, MAX_BYTES)
        if not self._site.source.is_live:
            raise Refusal(
                409, "That works only with a camera. For a file, use `fourseer calibrate --teach`."
            )
        return body

    def _step(self, asked: requests.LessonRequest) -> dict[str, Any]:
        teacher, view, message = self.teacher, self._screen.shown[0], None
        match asked:
            case requests.Begin():
                teacher.begin(view)
            case requests.KeepCorrection():
                message = teacher.keep_correction(view)
            case requests.Skip(question):
                self._check_is_current(question)
                assert teacher.lesson is not None
                teacher.lesson.skip()
            case requests.Answer(question, rows, colours):
                self._check_is_current(question)
                message = teacher.answer(Board(rows), (colours.x, colours.o))
        self._screen.forward([])  # there may be no correction left to keep
        return {"message": message, "question": self._question_report()}

    def _current(self) -> tuple[Question | None, str]:
        lesson = self.teacher.lesson
        question = lesson.questions[0] if lesson and lesson.questions else None
        if question is not self._asked[0]:
            self._asked = question, secrets.token_hex(8)  # so that none outlives a restart
        return self._asked

    def _check_is_current(self, asked: str) -> None:
        question, current = self._current()
        if question is None or asked != current:
            raise Refusal(409, "That picture is no longer being asked about. Press Teach again.")

    def _question_report(self) -> dict[str, Any] | None:
        (question, identity), lesson = self._current(), self.teacher.lesson
        if question is None or lesson is None:
            return None
        return {
            "id": identity,
            "picture": picture_url(question.seen.picture),
            "board": list(question.board.rows),
            "colours": colours_json(question.colours),
            "confidence": round(float(question.confidence), 4),
            "doubtful": [cell_json(cell) for cell in question.doubtful],
            "left": len(lesson.questions),
            "swatches": {name: f"#{bytes(bgr[::-1]).hex()}" for name, bgr in SWATCHES.items()},
        }

    def _manage(self, asked: requests.ProfileRequest) -> dict[str, Any]:
        message = None
        if isinstance(asked, requests.Remove):
            message = self.teacher.remove(asked.name)
        elif isinstance(asked, requests.Restore):
            message = self.teacher.restore(asked.name)
        self._screen.forward([])  # a correction may be worth keeping again
        entries = listing(self.teacher.folder)
        return {"message": message, "profiles": [entry.to_json() for entry in entries]}
