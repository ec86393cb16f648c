"""`fourseer play`: games between two agents."""

import random
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

import typer

from fourseer.cli.options import JsonOption
from fourseer.cli.options.board import ConnectOption, SizeOption, rules_from, winnable
from fourseer.cli.options.engine import SeedOption
from fourseer.cli.options.lab import (
    AGENTS,
    SECONDS_A_MOVE,
    JobsOption,
    MoveTimeOption,
    OpeningOption,
    SchedulerOption,
)
from fourseer.cli.output import (
    note,
    print_json,
    say,
    show_board,
    with_progress,
)
from fourseer.core.errors import UsageError
from fourseer.game.board import Player, Rules
from fourseer.game.notation import format_moves
from fourseer.game.position import Position
from fourseer.lab.agents.factory import make_agent
from fourseer.lab.agents.names import AgentName, parse_agent
from fourseer.lab.match import (
    MAX_GAMES,
    Fixture,
    fixtures_between,
    openings_for,
    play_game,
    points_for_x,
)
from fourseer.lab.results import Results

First = Annotated[str, typer.Argument(metavar="A", help=f"human, {AGENTS}")]
Second = Annotated[str, typer.Argument(metavar="B", help="The opponent, named in the same way.")]
Games = Annotated[
    int, typer.Option("--games", metavar="N", min=1, max=MAX_GAMES, help="A and B start in turn.")
]
Show = Annotated[bool, typer.Option("--show", help="Show the board after every move.")]


def play(
    a: First,
    b: Second,
    games: Games = 1,
    show: Show = False,
    opening: OpeningOption = 0,
    time: MoveTimeOption = SECONDS_A_MOVE,
    seed: SeedOption = None,
    as_json: JsonOption = False,
    size: SizeOption = None,
    connect: ConnectOption = 4,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Play games between two agents, or against one."""
    names, rules = (parse_agent(a), parse_agent(b)), winnable(rules_from(size, connect))
    show = show or any(name.kind == "human" for name in names)
    if show and scheduler is not None:
        raise UsageError("Games on a cluster cannot be watched. Leave out --scheduler.")
    seed = random.SystemRandom().randrange(10**9) if seed is None else seed
    for name in names:  # a bad file stops us here, and the workers need not compile
        make_agent(name, rules, seed)
    fixtures = fixtures_between((0, 1), games, openings_for(rules, games, opening, seed), seed)

    from fourseer.lab.parallel import workers

    tally, distinct = Results(), set()
    ends: Iterator[Position]
    with workers(jobs, scheduler) as pool:
        if show:
            ends = map(partial(_watched_game, names, rules, time, as_json), fixtures)
        else:
            results = pool.map(partial(play_game, names, rules, time), fixtures)
            ends = with_progress(results, "Playing", games)
        for number, (fixture, end) in enumerate(zip(fixtures, ends, strict=True), 1):
            points = points_for_x(end)
            tally = tally.after(1 - points if fixture.players[0] else points)
            distinct.add((fixture.players, end.moves))
            _report(number, [names[player].text for player in fixture.players], end, as_json)
    if as_json:
        totals = {**tally._asdict(), "score": tally.share, "seed": seed}
        print_json({"event": "result", "a": names[0].text, "b": names[1].text, **totals})
    else:
        say(f"{names[0].text} against {names[1].text}: {tally}. Seed {seed}.")
    if 2 * len(distinct) <= games:
        note(f"Only {len(distinct)} of the games differed. Raise --opening to vary them.")


def _watched_game(
    names: Sequence[AgentName], rules: Rules, seconds: float, as_json: bool, fixture: Fixture
) -> Position:
    tell, stream = (note, sys.stderr) if as_json else (say, sys.stdout)
    x, o = (names[player].text for player in fixture.players)
    tell(f"\nX is {x} and O is {o}.")

    def watch(position: Position) -> None:
        if position.moves and len(position.moves) > len(fixture.opening):
            mover = f"X ({x})" if len(position.moves) % 2 else f"O ({o})"
            tell(f"\n{mover} plays column {position.moves[-1] + 1}.")
        show_board(position, stream)

    return play_game(names, rules, seconds, fixture, watch)


def _report(number: int, players: Sequence[str], end: Position, as_json: bool) -> None:
    x, o = players
    moves = format_moves(end.moves or (), end.board.rules)
    if as_json:
        fields = {"game": number, "x": x, "o": o, "winner": end.winner, "moves": moves}
        print_json({"event": "game", **fields})
    else:
        result = {Player.X: f"{x} won as X", Player.O: f"{o} won as O", None: "a draw"}[end.winner]
        say(f"Game {number}: {result}. Moves: {moves}")
