"""`fourseer tournament`: a round robin, with Elo ratings."""

from contextlib import closing
from typing import Annotated

import typer

from fourseer.cli import lab_options, options
from fourseer.cli.output import note, note_if_nobody_wins, print_json, say, with_progress

Agents = Annotated[list[str], typer.Argument(metavar="AGENT...", help=lab_options.AGENTS)]
Games = Annotated[
    int, typer.Option("--games", metavar="N", min=2, help="Games for each pair; an even number.")
]


def tournament(
    agents: Agents,
    games: Games = 10,
    opening: lab_options.Opening = 4,
    time: lab_options.Time = lab_options.SECONDS_A_MOVE,
    seed: lab_options.Seed = 0,
    out: lab_options.Out = None,
    json: options.Json = False,
    size: options.Size = None,
    connect: options.Connect = 4,
    jobs: lab_options.Jobs = None,
    scheduler: lab_options.Scheduler = None,
) -> None:
    """Rate agents in a round robin. The same command resumes it."""
    from fourseer.lab.tournament.plan import Plan

    rules = options.rules_from(size, connect)
    note_if_nobody_wins(rules)
    plan = Plan(tuple(name.strip() for name in agents), games, time, opening, seed, rules)

    from fourseer.lab.parallel import workers
    from fourseer.lab.tournament.run import Tournament
    from fourseer.lab.tournament.standings import cross_table, standings_of, write_tables

    event = Tournament(plan, out)
    played, total = len(event.games), len(event.fixtures)
    note(
        f"{played} of {total} games are already played in {event.folder}."
        if played
        else f"Playing {total} games, saved in {event.folder} as they finish."
    )
    with workers(jobs, scheduler) as pool, closing(event.run(pool)) as results:
        for _ in with_progress(results, "Playing", total - played):
            pass
    standings = standings_of(plan.agents, event.games)
    if json:
        for rank, one in enumerate(standings, 1):
            print_json({"rank": rank, **one.fields(), "against": one.against})
    else:
        say(f"{cross_table(standings)}\nEach cell is the row's points from {games} games.")
    for one in standings:
        if one.lapses:
            counts = ", ".join(f"{count} {fault}" for fault, count in one.faults().items() if count)
            note(f"Random moves for {one.agent}: {counts}. The first: {one.lapses[0].message}")

    from fourseer.lab.plots import plot_ratings

    write_tables(event.folder, plan, standings, event.games)
    plot_ratings(event.folder / "elo.png", standings)
    note(f"Wrote standings.csv, games.csv and elo.png in {event.folder}")
