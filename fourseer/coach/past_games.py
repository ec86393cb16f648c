"""The saved games at a glance: who played, how each ended, and what each player overlooked."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from fourseer.coach.game_folder import GameFolder
from fourseer.coach.remarks import Remark
from fourseer.coach.review import Game
from fourseer.coach.slips import WHAT_A_SLIP_IS, Tag, costly_slip
from fourseer.coach.wording import sentences
from fourseer.core.errors import InputError
from fourseer.core.files import file_version
from fourseer.game.board import Names, Player
from fourseer.game.naming import counted
from fourseer.game.notation import format_moves
from fourseer.game.position import Position
from fourseer.game.record import Seating, load_record
from fourseer.mcts.reasons import capitalised

MOST_LISTED = 5_000
_TREND = 5  # games


@dataclass(frozen=True)
class PastGame:
    """`seen` counts each player's moves of known order, and `slips` the mistakes among them."""

    path: Path
    started: datetime
    colours: Names
    seating: Seating
    end: Position
    result: str
    seen: Mapping[Player, int]
    slips: Mapping[Player, Counter[Tag]]

    def called(self, player: Player) -> str:
        if player is self.seating.opponent:
            return "Fourseer"
        unnamed = "You" if self.seating.opponent else capitalised(self.colours[player])
        return self.seating.people.get(player, unnamed)

    def introduced(self, player: Player) -> str:
        """As in "Ann (red)"."""
        name, colour = self.called(player), self.colours[player]
        return name if name.casefold() == colour.casefold() else f"{name} ({colour})"

    @property
    def people(self) -> list[Player]:
        return [player for player in Player if player is not self.seating.opponent]

    def played_by(self, name: str) -> list[Player]:
        return [one for one in self.people if self.called(one).casefold() == name.casefold()]

    def to_json(self) -> dict[str, Any]:
        end = self.end
        return {
            "name": self.path.stem,
            "started": self.started.isoformat(),
            "board": list(end.board.rows),
            "colours": {str(player): name for player, name in self.colours.items()},
            "moves": None if end.moves is None else format_moves(end.moves, end.board.rules),
            "over": end.is_over,
            "winner": end.winner,
            "result": self.result,
            "players": {str(player): self.called(player) for player in Player},
            "opponent": self.seating.opponent,
            "level": self.seating.level,
            "seen": {str(player): self.seen[player] for player in Player},
            "mistakes": {str(player): dict(self.slips[player]) for player in Player},
        }


def past_games(
    folder: GameFolder, skipped: Callable[[InputError], None] = lambda _: None
) -> list[PastGame]:
    """The saved games, latest first. A board that was never a legal game is left out."""
    games = []
    for path in folder.paths()[:MOST_LISTED]:
        if (version := file_version(path)) is None:  # deleted meanwhile
            continue
        try:
            games.append(_summary(path, version))
        except InputError as error:
            skipped(error)
    return [game for game in games if game]


def mistakes_over_time(games: list[PastGame]) -> dict[str, list[tuple[PastGame, int]]]:
    """For each person, their games with moves to judge, oldest first, and the mistakes in each."""
    spellings: dict[str, str] = {}
    series: dict[str, list[tuple[PastGame, int]]] = {}
    for game in games:
        for player in filter(game.seen.get, game.people):
            name = spellings.setdefault(game.called(player).casefold(), game.called(player))
            series.setdefault(name, []).insert(0, (game, game.slips[player].total()))
    return series


@lru_cache(maxsize=MOST_LISTED)
def _summary(path: Path, version: object) -> PastGame | None:
    """`version` changes with the file, so that the cache does not give a stale summary."""
    record = load_record(path)
    if not record.line:
        return None
    game = Game.from_record(record)
    seen, slips = dict.fromkeys(Player, 0), {player: Counter[Tag]() for player in Player}
    for position, column in game.turns:
        assert position.to_move
        seen[position.to_move] += 1
        if slip := costly_slip(position, column):
            slips[slip.player][slip.tag] += 1
    seating = record.seating
    return PastGame(
        path, record.started, record.names, seating, game.end, game.result(), seen, slips
    )


class GameBrowser:
    """Shows the saved games one at a time, from the latest. `games` is latest first, not empty."""

    def __init__(self, games: list[PastGame]) -> None:
        self._games, self._series = games, mistakes_over_time(games)
        self._show(0)

    def step(self, games: int) -> None:
        """Move that many games later, or earlier if it is negative."""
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
