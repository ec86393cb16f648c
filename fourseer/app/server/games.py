"""Past games and their reviews."""

import asyncio
import json
from functools import lru_cache
from pathlib import Path

from aiohttp import web

from fourseer.app.server.jobs import Jobs
from fourseer.app.server.site import Site
from fourseer.coach.past_games import past_games
from fourseer.coach.review import Game, review_game
from fourseer.coach.review_page import review_page
from fourseer.game.position import Position
from fourseer.game.record import load_record
from fourseer.mcts.advice import Advice
from fourseer.mcts.settings import Settings
from fourseer.web.games import games_report
from fourseer.web.site import Refusal

_REVIEWS_KEPT = 24


class PastGames:
    def __init__(self, site: Site, jobs: Jobs) -> None:
        self._games, self._far_seat, self._jobs = site.games, site.setup.far_seat, jobs
        self._reviewed = lru_cache(maxsize=_REVIEWS_KEPT)(self._review)

    async def listing(self, request: web.Request) -> web.Response:
        report = await asyncio.to_thread(lambda: json.dumps(games_report(past_games(self._games))))
        return web.json_response(text=report)

    async def delete(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(self._games.delete, self._path(request).stem)
        return web.Response(status=204)

    async def review(self, request: web.Request) -> web.Response:
        path = self._path(request)
        page = await self._jobs.run(lambda: self._reviewed(path, path.stat().st_mtime_ns))
        return web.Response(text=page, content_type="text/html")

    def _path(self, request: web.Request) -> Path:
        path = self._games.folder / f"{request.match_info['name']}.json"
        if not path.is_file():
            raise Refusal(404, "There is no such game. Choose one from the page.")
        return path

    def _review(self, path: Path, version: int) -> str:
        """`version` tells the cache when a game in progress has moved on."""
        from fourseer.mcts.advisor import Advisor  # slow

        def advise(position: Position) -> Advice:
            self._jobs.checkpoint()
            return advisor.advise(position)

        game, advisor = Game.from_record(load_record(path)), Advisor(Settings())
        if not game.turns:
            raise Refusal(409, "This game cannot be reviewed: the order of its moves was not seen.")
        return review_page(review_game(game, advise, self._far_seat))
