"""Puzzles on the page itself. All viewers share the one that is open."""

import asyncio
from typing import Any

from aiohttp import web

from fourseer.app.server.guards import Refusal, read_json
from fourseer.app.server.jobs import Jobs
from fourseer.app.server.site import Site
from fourseer.coach.deck import Deck
from fourseer.coach.practice import Practice
from fourseer.coach.puzzles import GRADES
from fourseer.coach.wording import Wording
from fourseer.game.record import checked_name
from fourseer.vision.reading import RED_AND_YELLOW

_MAX_BYTES = 1_000
_MISTAKES_IN_HAND = 3


class PagePractice:
    def __init__(self, site: Site, jobs: Jobs) -> None:
        self._site, self._jobs, self._practice = site, jobs, site.practice
        self._turn = asyncio.Lock()

    async def show(self, request: web.Request) -> web.Response:
        return web.json_response({"puzzle": self._report()})

    async def act(self, request: web.Request) -> web.Response:
        fields = await read_json(request, _MAX_BYTES, '{"action": "start"}')
        if self._turn.locked():
            raise Refusal(503, "The last request is still being worked on. Try again soon.")
        async with self._turn:
            await self._act(fields, self._practice)
        return await self.show(request)

    async def _act(self, fields: object, practice: Practice | None) -> None:
        match fields:
            case {"action": "start", **rest}:
                deck = self._deck(rest.get("name"), rest.get("grade"))
                await self._collect(deck)
                self._practice = await asyncio.to_thread(Practice, deck)
            case {"action": "next" | "hint" | "play"} if practice is None:
                raise Refusal(409, "No puzzle is open. Start practising first.")
            case {"action": "next"} if practice:
                await self._collect(practice.deck)
                await asyncio.to_thread(practice.next_puzzle)
            case {"action": "hint"} if practice:
                practice.exercise.ask_for_hint()
            case {"action": "play", "column": int(column)} if practice and type(column) is int:
                if column - 1 not in practice.exercise.board.open_columns():
                    raise Refusal(400, f"Column {column} is full or does not exist. Try another.")
                await asyncio.to_thread(practice.play, column - 1)
            case _:
                raise Refusal(400, "Give an action: start, next, hint, or play with a column.")

    def _deck(self, name: object, grade: object) -> Deck:
        if grade is not None and not (type(grade) is int and grade in GRADES):
            raise Refusal(400, f"Give a grade of {GRADES[0]} to {GRADES[-1]}, or null.")
        person = None if name in (None, "") else checked_name(name)
        return Deck(self._site.games, self._site.setup.rules, person, grade)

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
