"""One tournament game. An agent that is late, crashes or answers illegally moves at random."""

from contextlib import ExitStack
from dataclasses import dataclass
from random import Random

from fourseer.game.position import Position
from fourseer.lab.match import Fixture, points_for_x, positions_of
from fourseer.lab.tournament.bench import borrowed_seat
from fourseer.lab.tournament.cores import claimed_core
from fourseer.lab.tournament.plan import Plan
from fourseer.lab.tournament.seat import Fault, FaultError, Seat


@dataclass(frozen=True)
class Lapse:
    """`move` counts the game's moves from 1, so X makes the odd ones."""

    move: int
    fault: Fault
    message: str


@dataclass(frozen=True)
class Game:
    """`players` are the numbers of X's agent and O's, and `points` are X's."""

    players: tuple[int, int]
    moves: tuple[int, ...]
    points: float
    lapses: tuple[Lapse, ...] = ()

    def culprit(self, lapse: Lapse) -> int:
        return self.players[1 - lapse.move % 2]


class _Refereed:
    def __init__(self, seat: Seat, generator: Random, lapses: list[Lapse]) -> None:
        self._seat, self._generator, self._lapses = seat, generator, lapses

    def choose(self, position: Position, seconds: float) -> int:
        try:
            return self._seat.choose(position, seconds)
        except FaultError as error:
            self._lapses.append(Lapse(position.board.count() + 1, error.fault, str(error)))
            return self._generator.choice(position.legal_columns())


def check_entry(plan: Plan, run: str, name: str) -> None:
    """Raise if the agent cannot even start. This also compiles what it needs."""
    with borrowed_seat(run, name, plan.folder) as seat:
        seat.assign(plan.rules, plan.seed, None)
        seat.prepare()


def referee(plan: Plan, run: str, fixture: Fixture) -> Game:
    plan.settings()  # raises on a worker that lacks an agent's file, which is no fault of the agent
    lapses: list[Lapse] = []
    generator, agents = Random(f"{fixture.seed} referee"), []
    with ExitStack() as stack:
        core = stack.enter_context(claimed_core())
        for side, player in enumerate(fixture.players):
            seat = stack.enter_context(borrowed_seat(run, plan.agents[player], plan.folder))
            seat.assign(plan.rules, fixture.seed + side, core)
            agents.append(_Refereed(seat, generator, lapses))
        *_, end = positions_of(fixture.start(plan.rules), agents, plan.seconds)
    return Game(fixture.players, end.moves or (), points_for_x(end), tuple(lapses))
