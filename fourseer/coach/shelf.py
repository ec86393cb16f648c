"""The saved games, one at a time, for a window and a voice."""

from fourseer.coach.past_games import PastGame, mistakes_over_time
from fourseer.coach.remarks import Remark
from fourseer.coach.slips import WHAT_A_SLIP_IS
from fourseer.coach.wording import counted, sentences
from fourseer.game.board import Player

_TREND = 5  # games


class Shelf:
    """`games` has at least one, the latest first. It opens at the latest."""

    def __init__(self, games: list[PastGame]) -> None:
        self._games, self._series = games, mistakes_over_time(games)
        self._show(0)

    def step(self, games: int) -> None:
        """Forwards in time."""
        self._show(min(max(self._index - games, 0), len(self._games) - 1))

    def _show(self, index: int) -> None:
        game, count = self._games[index], len(self._games)
        level = f", level {game.seating.level}" if game.seating.level else ""
        detail = sentences(
            " against ".join(map(game.introduced, Player)) + level,
            *(self._slips(game, player) for player in game.people if game.seen[player]),
        )
        place = f"Game {count - index} of {count}, {game.started:%Y-%m-%d %H:%M}"
        self._index, self.game = index, game
        self.remark = Remark(
            "games",
            game.result,
            sentences(detail, place, WHAT_A_SLIP_IS),
            game.end.winner,
            say=sentences(game.result, detail),
            board=game.end.board,
            names=game.colours,
        )

    def _slips(self, game: PastGame, player: Player) -> str:
        name = game.called(player)
        series = next(s for who, s in self._series.items() if who.casefold() == name.casefold())
        place = next(index for index, (one, _) in enumerate(series) if one is game)
        earlier = ", ".join(str(count) for _, count in series[:place][-_TREND:])
        words = f"{name} made {counted(game.slips[player].total(), 'slip')}"
        return f"{words}, after {earlier} in earlier games" if earlier else words
