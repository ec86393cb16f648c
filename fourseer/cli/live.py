"""`fourseer live`"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.options import Json
from fourseer.cli.output import note
from fourseer.cli.outputs import OutputOptions

if TYPE_CHECKING:
    from fourseer.assistant.agents import Counsel
    from fourseer.assistant.setup import Setup
    from fourseer.hardware.base import Source

Record = Annotated[
    Path | None,
    typer.Option("--record", metavar="DIR", help="Keep the frames, for replay or calibrate."),
]


@with_groups
def live(
    board: BoardOptions,
    advice: AdviceOptions,
    outputs: OutputOptions,
    source: Annotated[
        str | None,
        typer.Argument(
            help="A camera's number, pi, phone, or a stream's URL.  [default: any camera]"
        ),
    ] = None,
    record: Record = None,
    as_json: Json = False,
) -> None:
    """Follow a game through a camera, and show the best column."""
    counsel, setup = advice.counsel(), setup_from(board, advice)
    from fourseer.hardware.phone import PhoneCamera
    from fourseer.hardware.sources import open_first_camera, open_source

    camera: Source
    if source is None:
        camera = open_first_camera(note)
    elif source.strip().lower() == "phone":
        camera, outputs = PhoneCamera(), replace(outputs, lan=True)
    else:
        camera = open_source(source)
    follow_live(camera, setup, counsel, outputs, record, as_json)


def follow_live(
    source: "Source",
    setup: "Setup",
    counsel: "Counsel | None",
    outputs: OutputOptions,
    record: Path | None,
    as_json: bool,
) -> None:
    with source, suppress(KeyboardInterrupt):  # the usual way to end, without a window
        from fourseer.assistant.saved_games import SavedGames
        from fourseer.cli.watching import Showing, watch
        from fourseer.hardware.window import display_problem

        window = not (as_json or outputs.wants_page)
        if window and (problem := display_problem()):
            note(f"{problem}, so the advice is printed here and on a page. Press Ctrl-C to stop.")
            window, outputs = False, replace(outputs, web=True)
        showing = Showing(outputs, as_json, window, saved_games=SavedGames(), record=record)
        watch(source, setup, counsel, showing, patient=not source.is_live)
