"""`fourseer practise`"""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli import options
from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.live import camera_named
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note, progress_bar
from fourseer.core.errors import UsageError
from fourseer.game.board import Board
from fourseer.game.record import checked_name

if TYPE_CHECKING:
    from fourseer.assistant.setup import Setup
    from fourseer.coach.deck import Deck
    from fourseer.hardware.base import Source

_MISTAKES_A_SITTING = 10


@with_groups
def practise(
    board: BoardOptions,
    outputs: OutletOptions,
    source: Annotated[
        str | None, typer.Argument(help="As for `live`.  [default: any camera, or else the page]")
    ] = None,
    no_camera: Annotated[
        bool, typer.Option("--no-camera", help="Solve the puzzles on the page.")
    ] = False,
    grade: Annotated[
        int | None,
        typer.Option(
            "--grade", metavar="N", min=1, max=5, help="Only the set's puzzles of 1 to 5."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Whose mistakes and progress to use."),
    ] = None,
    seat: options.SeatOption = options.Seat.SAME,
    as_json: options.Json = False,
) -> None:
    """Solve puzzles, and your own mistakes, on the real board or on the page."""
    if no_camera and source is not None:
        raise UsageError(f"--no-camera and the source {source} contradict each other. Give one.")
    person = None if name is None else checked_name(name)
    setup = setup_from(board, AdviceOptions(seat=seat))
    from fourseer.coach.deck import Deck
    from fourseer.coach.game_folder import GameFolder
    from fourseer.hardware.camera import CameraError

    deck = Deck(GameFolder(), setup.rules, person, grade)
    with progress_bar("Looking for your mistakes") as advance:
        deck.collect(_MISTAKES_A_SITTING, advance)
    camera = None
    try:
        if not no_camera:
            camera, outputs = camera_named(source, outputs)
    except CameraError as error:
        if source is not None:
            raise
        note(f"{error}\nThe puzzles are on the page instead.")
    with suppress(KeyboardInterrupt):  # the usual way to end
        if camera:
            _on_the_board(camera, setup, deck, outputs, as_json)
        else:
            _on_the_page(setup, deck, outputs)


def _on_the_board(
    camera: "Source", setup: "Setup", deck: "Deck", outputs: OutletOptions, as_json: bool
) -> None:
    with camera:
        from fourseer.assistant.guides.puzzles import PuzzleGuide
        from fourseer.cli.watching import live_options, watch
        from fourseer.coach.practice import Practice

        puzzles = PuzzleGuide(Practice(deck, Board.empty(setup.rules)))
        run = replace(live_options(camera, outputs, setup, as_json), puzzles=puzzles)
        watch(camera, setup, None, run, as_json)


def _on_the_page(setup: "Setup", deck: "Deck", outputs: OutletOptions) -> None:
    from fourseer.assistant.app import serve_without_camera
    from fourseer.assistant.saved_games import SavedGames
    from fourseer.assistant.web.site import NoCamera, Site
    from fourseer.coach.practice import Practice

    site = Site(NoCamera(), setup, SavedGames(), Practice(deck))
    serve_without_camera(site, outputs.page(), note)
