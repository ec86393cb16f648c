"""The saved games, as the page lists them."""

from typing import Any

from fourseer.coach.past_games import PastGame, mistakes_over_time

MOST_LISTED = 5_000


def games_report(games: list[PastGame]) -> dict[str, Any]:
    games = games[:MOST_LISTED]
    players = [
        {"name": name, "games": [{"name": game.name, "mistakes": n} for game, n in series]}
        for name, series in mistakes_over_time(games).items()
    ]
    return {"games": list(map(_game_report, games)), "players": players}


def _game_report(game: PastGame) -> dict[str, Any]:
    review = f"/games/{game.name}" if any(game.summary.seen.values()) else None
    return {**game.to_json(), "review": review}
