"""Past games and their reviews."""

import asyncio
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from aiohttp import web

from fourseer.assistant.review import Game, review_game
from fourseer.assistant.review_page import review_page
from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.web.guards import Refusal
from fourseer.assistant.web.jobs import Jobs
from fourseer.game.notation import format_moves
from fourseer.game.position import Position
from fourseer.game.record import GameRecord, load_record
from fourseer.mcts.advice import Advice
from fourseer.mcts.settings import Settings

_MOST_LISTED = 24


class PastGames:
    def __init__(self, games: SavedGames, jobs: Jobs) -> None:
        self._games, self._jobs = games, jobs
        self._reviewed = lru_cache(maxsize=_MOST_LISTED)(self._review)

    async def listing(self, request: web.Request) -> web.Response:
        def latest() -> list[dict[str, Any]]:
            played = ((path, record) for path, record in self._games.newest_first() if record.line)
            return [_game_report(*game) for game in islice(played, _MOST_LISTED)]

        return web.json_response({"games": await asyncio.to_thread(latest)})

    async def review(self, request: web.Request) -> web.Response:
        path = self._games.folder / f"{request.match_info['name']}.json"
        if not path.is_file():
            raise Refusal(404, "There is no such game. Choose one from the page.")
        page = await self._jobs.run(lambda: self._reviewed(path, path.stat().st_mtime_ns))
        return web.Response(text=page, content_type="text/html")

    def _review(self, path: Path, version: int) -> str:
        """`version` tells the cache when a game in progress has moved on."""
        from fourseer.mcts.advisor import Advisor  # slow

        def advise(position: Position) -> Advice:
            self._jobs.checkpoint()
            return advisor.advise(position)

        game, advisor = Game.from_record(load_record(path)), Advisor(Settings())
        if not game.turns:
            raise Refusal(409, "This game cannot be reviewed: the order of its moves was not seen.")
        return review_page(review_game(game, advise))


def _game_report(path: Path, record: GameRecord) -> dict[str, Any]:
    game = Game.from_record(record)
    return {
        "started": record.started.isoformat(),
        "board": list(game.end.board.rows),
        "colours": {str(player): name for player, name in record.names.items()},
        "moves": None if record.moves is None else format_moves(record.moves, record.rules),
        "over": game.end.is_over,
        "winner": game.end.winner,
        "review": f"/games/{path.stem}" if game.turns else None,
    }
