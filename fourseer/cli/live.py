"""`fourseer live`"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.match_options import MatchOptions
from fourseer.cli.options import Json
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note

if TYPE_CHECKING:
    from fourseer.assistant.agents import AdvisorSpec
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
    match: MatchOptions,
    outputs: OutletOptions,
    source: Annotated[
        str | None,
        typer.Argument(
            help="A camera's number, pi, phone, or a stream's URL.  [default: any camera]"
        ),
    ] = None,
    record: Record = None,
    as_json: Json = False,
) -> None:
    """Follow a game through a camera, and show the best column, play or coach."""
    spec, setup = advice.advisor_spec(), match.applied(setup_from(board, advice), advice)
    camera, outputs = camera_named(source, outputs)
    follow_live(camera, setup, spec, outputs, record, as_json)


def camera_named(source: str | None, outputs: OutletOptions) -> tuple["Source", OutletOptions]:
    """With the outputs that it needs."""
    from fourseer.hardware.phone import PhoneCamera
    from fourseer.hardware.sources import open_first_camera, open_source

    if source is None:
        return open_first_camera(note), outputs
    if source.strip().lower() == "phone":
        return PhoneCamera(), replace(outputs, lan=True)
    return open_source(source), outputs


def follow_live(
    source: "Source",
    setup: "Setup",
    spec: "AdvisorSpec | None",
    outputs: OutletOptions,
    record: Path | None,
    as_json: bool,
) -> None:
    with source, suppress(KeyboardInterrupt):  # the usual way to end, without a window
        from fourseer.assistant.saved_games import SavedGames
        from fourseer.cli.watching import live_showing, watch

        showing = replace(live_showing(outputs, as_json), saved_games=SavedGames(), record=record)
        watch(source, setup, spec, showing, patient=not source.is_live)
