"""`fourseer live`"""

from typing import Annotated

import typer

from fourseer.cli.options import with_groups
from fourseer.cli.options.board import BoardOptions
from fourseer.cli.options.engine import AdviceOptions, MatchOptions
from fourseer.cli.options.outlets import CameraOptions, OutletOptions
from fourseer.cli.output import note


@with_groups
def live(
    board: BoardOptions,
    advice: AdviceOptions,
    match: MatchOptions,
    outlets: OutletOptions,
    camera: CameraOptions,
    source: Annotated[
        str | None,
        typer.Argument(
            help="A camera's number or name, pi, phone, or a stream's URL.  [default: any camera]"
        ),
    ] = None,
) -> None:
    """Follow a game through a camera, and show the best column, play or coach."""
    spec, setup = advice.spec(), match.applied(board.setup(), advice)
    options = outlets.run_options(setup.rules.columns, record=camera.record)

    from fourseer.app import modes
    from fourseer.cli.events import EventPrinter
    from fourseer.hardware.sources import open_live

    printer = EventPrinter(outlets.as_json, setup.far_seat)
    modes.live(open_live(source, note, camera.resolution), setup, spec, options, printer)
