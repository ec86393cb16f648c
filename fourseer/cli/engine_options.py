"""The options that steer the engine. Their values go into `mcts.settings.Settings` as they are."""

from typing import Annotated

import typer

from fourseer.mcts import settings

Engine = Annotated[
    settings.Engine,
    typer.Option("--engine", case_sensitive=False, help="Tree search, exact solver, or both."),
]
Time = Annotated[
    float | None,
    typer.Option(
        "--time",
        metavar="SECONDS",
        help="The longest to think about a position.  [default: 2, or no limit with --playouts]",
    ),
]
Playouts = Annotated[
    int | None,
    typer.Option("--playouts", metavar="N", help="Think for N playouts; repeatable with --seed."),
]
Threads = Annotated[int, typer.Option("--threads", metavar="N", help="Threads to think on.")]
Seed = Annotated[int | None, typer.Option("--seed", metavar="N", help="Fix the random choices.")]
Exploration = Annotated[
    float,
    typer.Option("--exploration", metavar="C", help="The c of UCB1; the textbook's is 1.414."),
]
Prior = Annotated[
    bool, typer.Option("--prior/--no-prior", help="Whether a small network guides MCTS.")
]
Level = Annotated[
    settings.Level, typer.Option("--level", case_sensitive=False, help="How well to play.")
]
