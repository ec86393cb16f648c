"""Puzzles on the page itself. All viewers share the one that is open."""

import asyncio
from typing import Any

from aiohttp import web

from fourseer.app.server.guards import read_body
from fourseer.app.server.jobs import Jobs
from fourseer.app.server.screen import WebScreen
from fourseer.app.server.site import Site
from fourseer.coach.deck import Deck
from fourseer.coach.practice import Practice
from fourseer.coach.wording import Wording
from fourseer.game.record import checked_name
from fourseer.vision.reading import RED_AND_YELLOW
from fourseer.web import requests
from fourseer.web.site import Refusal

_MAX_BYTES = 1_000
_MISTAKES_IN_HAND = 3


class PagePractice:
    def __init__(self, site: Site, screen: WebScreen, jobs: Jobs) -> None:
        self._screen = screen
        self._site, self._jobs, self._practice = site, jobs, site.practice
        self._turn = asyncio.Lock()

    async def show(self, request: web.Request) -> web.Response:
        return web.json_response({"puzzle": self._report()})

    async def act(self, request: web.Request) -> web.Response:
        asked = requests.practice_request(await read_body(request, _MAX_BYTES))
        if self._turn.locked():
            raise Refusal(503, "The last request is still being worked on. Try again soon.")
        async with self._turn:
            await self._act(asked, self._practice)
        return await self.show(request)

    async def _act(self, asked: requests.PracticeRequest, practice: Practice | None) -> None:
        if isinstance(asked, requests.Start):
            person, site = checked_name(asked.name) if asked.name else None, self._site
            deck = Deck(site.games, site.setup.rules, person, asked.grade, warn=self._warn)
            await self._collect(deck)
            self._practice = await asyncio.to_thread(Practice, deck)
            return
        if practice is None:
            raise Refusal(409, "No puzzle is open. Start practising first.")
        match asked:
            case requests.Next():
                await self._collect(practice.deck)
                await asyncio.to_thread(practice.next_puzzle)
            case requests.Hint():
                practice.exercise.ask_for_hint()
            case requests.Play(column):
                if column - 1 not in practice.exercise.board.open_columns():
                    raise Refusal(400, f"Column {column} is full or does not exist. Try another.")
                await asyncio.to_thread(practice.play, column - 1)

    def _warn(self, message: str) -> None:
        self._screen.forward([{"event": "notice", "message": message}])

    async def _collect(self, deck: Deck) -> None:
        await self._jobs.run(lambda: deck.collect(_MISTAKES_IN_HAND, self._jobs.checkpoint))

    def _report(self) -> dict[str, Any] | None:
        if self._practice is None:
            return None
        exercise = self._practice.exercise
        remark = exercise.remark(Wording(RED_AND_YELLOW.names, exercise.board.rules.columns))
        return {
            **remark.to_json(),
            "board": exercise.board.rows,
            "player": remark.player,
            "say": remark.say,
            "can_hint": exercise.can_hint,
            "solved": self._practice.solved,
            "name": self._practice.deck.person,
            "grade": self._practice.deck.grade,
        }
