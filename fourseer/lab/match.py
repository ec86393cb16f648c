"""Games between two agents, in pairs that share an opening and swap who starts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from fourseer.game.agent import Agent
from fourseer.game.board import Player, Rules
from fourseer.game.position import Position
from fourseer.lab.agents.factory import make_agent
from fourseer.lab.agents.names import AgentName

MAX_GAMES = 100_000

_TRIES = 30


@dataclass(frozen=True)
class Fixture:
    """A game to be played. `players` are the agents' numbers: X, who starts, then O."""

    players: tuple[int, int]
    opening: tuple[int, ...]
    seed: int

    def start(self, rules: Rules) -> Position:
        position = Position.start(rules)
        for column in self.opening:
            position = position.play(column)
        return position


def openings_for(rules: Rules, games: int, length: int, seed: int) -> list[tuple[int, ...]]:
    """One for each pair of games, of `length` random moves, as varied as that allows.

    An opening stops short rather than leave a win in one.
    """
    generator = Random(f"{seed} openings")
    openings: list[tuple[int, ...]] = []
    seen: set[object] = set()
    for _ in range((games + 1) // 2):
        for _ in range(_TRIES):
            position = _random_opening(rules, length, generator)
            if position.board not in seen:
                break
        else:
            seen.clear()
        seen.add(position.board)
        openings.append(position.moves or ())
    return openings


def fixtures_between(
    pair: tuple[int, int], games: int, openings: Sequence[tuple[int, ...]], seed: int
) -> list[Fixture]:
    generator = Random(f"{seed} {pair}")
    orders = (pair, (pair[1], pair[0]))
    return [
        Fixture(orders[game % 2], openings[game // 2], generator.getrandbits(48))
        for game in range(games)
    ]


def positions_of(start: Position, agents: Sequence[Agent], seconds: float) -> Iterator[Position]:
    """Each position of a game between X's agent and O's, from `start` to the end."""
    position = start
    yield position
    while not position.is_over:
        position = position.play(agents[position.to_move is Player.O].choose(position, seconds))
        yield position


def play_game(
    names: Sequence[AgentName],
    rules: Rules,
    seconds: float,
    fixture: Fixture,
    watch: Callable[[Position], None] | None = None,
) -> Position:
    """The final position. Both agents run in this process, and nobody holds them to the time."""
    agents = [
        make_agent(names[player], rules, fixture.seed + seat)
        for seat, player in enumerate(fixture.players)
    ]
    for position in positions_of(fixture.start(rules), agents, seconds):
        if watch:
            watch(position)
    return position


def points_for_x(end: Position) -> float:
    return {Player.X: 1.0, Player.O: 0.0, None: 0.5}[end.winner]


def _random_opening(rules: Rules, length: int, generator: Random) -> Position:
    position = Position.start(rules)
    for _ in range(length):
        columns = position.legal_columns()
        following = (_quiet_move(position, c) for c in generator.sample(columns, len(columns)))
        quiet = next(filter(None, following), None)
        if quiet is None:
            break
        position = quiet
    return position


@lru_cache(maxsize=4096)  # a long match draws the same short openings again and again
def _quiet_move(position: Position, column: int) -> Position | None:
    following = position.play(column)
    return following if _is_quiet(following) else None


def _is_quiet(position: Position) -> bool:
    if position.board.count() < min(2 * position.board.connect - 2, len(position.board.rows[0])):
        return True  # too few discs to matter, and much the commonest case
    columns = position.legal_columns()
    return bool(columns) and not any(position.play(column).winner for column in columns)
