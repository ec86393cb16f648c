"""Teaching from the page, and its list of profiles. All viewers share one lesson."""

import json
import secrets
from typing import Any

from aiohttp import web

from fourseer.app.server.guards import Refusal, read_body
from fourseer.app.server.jobs import Jobs, picture_url
from fourseer.app.server.screen import WebScreen
from fourseer.app.server.site import Site
from fourseer.app.teaching.teacher import Teacher
from fourseer.calibration.lesson import Question
from fourseer.calibration.remembered import listing
from fourseer.game.board import Board
from fourseer.game.naming import cell_json
from fourseer.vision.colours import SWATCHES
from fourseer.vision.events import colours_json

MAX_BYTES = 4_000


class Lessons:
    """Whatever touches the `teacher` is a job, so that one thing happens at a time."""

    def __init__(self, site: Site, screen: WebScreen, jobs: Jobs) -> None:
        data = site.games.folder.parent
        self.teacher = Teacher(site.setup, data, screen.ask, copy=data / "profile.json")
        self._site, self._screen, self._jobs = site, screen, jobs
        self._asked: tuple[Question | None, str] = None, ""

    def state(self) -> dict[str, Any]:
        view, given = self._screen.shown[0], self._site.setup.profile
        return {
            "profile": view.profile if view else given and given.name,
            "correction_to_keep": self._site.source.is_live and self.teacher.has_correction(view),
        }

    async def lesson(self, request: web.Request) -> web.Response:
        fields = await self._fields(request)
        return web.json_response(await self._jobs.run(lambda: self._step(fields)))

    async def profiles(self, request: web.Request) -> web.Response:
        fields = await self._fields(request) if request.method == "POST" else {"action": "list"}
        return web.json_response(await self._jobs.run(lambda: self._manage(fields)))

    async def _fields(self, request: web.Request) -> object:
        body = await read_body(request, MAX_BYTES)
        if not self._site.source.is_live:
            raise Refusal(
                409, "That works only with a camera. For a file, use `fourseer calibrate --teach`."
            )
        try:
            return json.loads(body)
        except (ValueError, RecursionError) as error:
            raise Refusal(400, 'That is not JSON. Send an object with an "action".') from error

    def _step(self, fields: object) -> dict[str, Any]:
        teacher, view, message = self.teacher, self._screen.shown[0], None
        match fields:
            case {"action": "begin"}:
                teacher.begin(view)
            case {"action": "resume"}:
                pass
            case {"action": "keep_correction"}:
                message = teacher.keep_correction(view)
            case {"action": "skip", "question": str(asked)}:
                self._check_is_current(asked)
                assert teacher.lesson is not None
                teacher.lesson.skip()
            case {
                "action": "answer",
                "question": str(asked),
                "board": list(rows),
                "colours": {"X": str(x), "O": str(o)},
            } if all(isinstance(row, str) for row in rows):
                self._check_is_current(asked)
                message = teacher.answer(Board(tuple(rows)), (x, o))
            case _:
                raise Refusal(
                    400,
                    "Give an action: begin, resume or keep_correction; skip, with the question's "
                    "id; or answer, with that, a board and its colours.",
                )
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

    def _manage(self, fields: object) -> dict[str, Any]:
        match fields:
            case {"action": "list"}:
                message = None
            case {"action": "remove", "name": str(name)}:
                message = self.teacher.remove(name)
            case {"action": "restore", "name": str(name)}:
                message = self.teacher.restore(name)
            case _:
                raise Refusal(400, "Give an action, remove or restore, and the profile's name.")
        self._screen.forward([])  # a correction may be worth keeping again
        entries = listing(self.teacher.folder)
        return {"message": message, "profiles": [entry.to_json() for entry in entries]}
