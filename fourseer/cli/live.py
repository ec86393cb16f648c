"""`fourseer live`"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.options import Json
from fourseer.cli.output import note

if TYPE_CHECKING:
    from fourseer.assistant.setup import Setup
    from fourseer.hardware.base import Source
    from fourseer.mcts.settings import Settings

Record = Annotated[
    Path | None,
    typer.Option("--record", metavar="DIR", help="Keep the frames, for replay or calibrate."),
]


@with_groups
def live(
    board: BoardOptions,
    advice: AdviceOptions,
    source: Annotated[
        str | None,
        typer.Argument(help="A camera's number, pi, or a stream's URL.  [default: any camera]"),
    ] = None,
    record: Record = None,
    as_json: Json = False,
) -> None:
    """Follow a game through a camera, and show the best column."""
    settings, setup = advice.engine_settings(), setup_from(board, advice)
    from fourseer.hardware.sources import open_first_camera, open_source

    camera = open_first_camera(note) if source is None else open_source(source)
    follow_live(camera, setup, settings, record, as_json)


def follow_live(
    source: "Source",
    setup: "Setup",
    settings: "Settings | None",
    record: Path | None,
    as_json: bool,
) -> None:
    with source, suppress(KeyboardInterrupt):  # the usual way to end, without a window
        from fourseer.assistant.saved_games import SavedGames
        from fourseer.cli.watching import watch
        from fourseer.hardware.window import display_problem

        problem = None if as_json else display_problem()
        if problem:
            note(f"{problem}, so the advice is printed here. Press Ctrl-C to stop.")
        watch(
            source,
            setup,
            settings,
            as_json=as_json,
            window=not (as_json or problem),
            patient=not source.is_live,
            saved_games=SavedGames(),
            record=record,
        )
