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
    from fourseer.assistant.setup import Setup
    from fourseer.hardware.base import Source
    from fourseer.mcts.advisors import AdvisorSpec

Record = Annotated[
    Path | None,
    typer.Option("--record", metavar="DIR", help="Keep the frames, for replay or calibrate."),
]
Resolution = Annotated[
    str | None,
    typer.Option(
        "--resolution", metavar="WxH", help="The size to ask a camera for.  [default: 1280x720]"
    ),
]


@with_groups
def live(
    board: BoardOptions,
    advice: AdviceOptions,
    match: MatchOptions,
    outlets: OutletOptions,
    source: Annotated[
        str | None,
        typer.Argument(
            help="A camera's number or name, pi, phone, or a stream's URL.  [default: any camera]"
        ),
    ] = None,
    record: Record = None,
    resolution: Resolution = None,
    as_json: Json = False,
) -> None:
    """Follow a game through a camera, and show the best column, play or coach."""
    spec, setup = advice.advisor_spec(), match.applied(setup_from(board, advice), advice)
    camera, outlets = camera_named(source, outlets, resolution)
    follow_live(camera, setup, spec, outlets, record, as_json)


def camera_named(
    source: str | None, outlets: OutletOptions, resolution: str | None = None
) -> tuple["Source", OutletOptions]:
    """With the outlets that it needs."""
    from fourseer.hardware.phone import PhoneCamera
    from fourseer.hardware.sources import open_live

    camera = open_live(source, note, resolution)
    return camera, replace(outlets, lan=True) if isinstance(camera, PhoneCamera) else outlets


def follow_live(
    source: "Source",
    setup: "Setup",
    spec: "AdvisorSpec | None",
    outlets: OutletOptions,
    record: Path | None,
    as_json: bool,
) -> None:
    with source, suppress(KeyboardInterrupt):  # the usual way to end, without a window
        from fourseer.cli.watching import live_options, watch

        options = live_options(source, outlets, setup, as_json)
        watch(source, setup, spec, replace(options, saves_games=True, record=record), as_json)
