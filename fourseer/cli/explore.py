"""`fourseer explore`"""

import os
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli import engine_options, options
from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.outlet_options import Lan, Port
from fourseer.cli.output import note
from fourseer.cli.positions import ZeroBased, is_picture
from fourseer.core.errors import InputError
from fourseer.game.inputs import file_text, names_a_file
from fourseer.game.record import load_record
from fourseer.mcts.settings import Engine, Settings

if TYPE_CHECKING:
    from fourseer.assistant.explore.starts import Start
    from fourseer.assistant.setup import Setup


@with_groups
def explore(
    board: BoardOptions,
    given: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="MOVES or PHOTO",
            help="Moves, a photo, a saved game, or a file with moves or a text board.  "
            "[default: the empty board]",
        ),
    ] = None,
    zero_based: ZeroBased = False,
    seat: options.SeatOption = options.Seat.SAME,
    engine: engine_options.Engine = Engine.AUTO,
    time: engine_options.Time = None,
    playouts: engine_options.Playouts = None,
    threads: engine_options.Threads = 1,
    seed: engine_options.Seed = None,
    lan: Lan = False,
    port: Port = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
) -> None:
    """Open the analysis board: correct a photo's reading, try moves, and see their scores."""
    settings = Settings(engine, time, playouts, threads, seed)
    setup = setup_from(board, AdviceOptions(seat=seat))
    start = _start(" ".join(given or ()), setup, zero_based)
    from fourseer.assistant.app import serve_without_camera
    from fourseer.assistant.explore.starts import Opening
    from fourseer.assistant.saved_games import SavedGames
    from fourseer.assistant.web.site import NoCamera, PageOptions, Site

    def on_ready(url: str) -> None:
        if not (no_browser or lan) and _has_a_browser():
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    site = Site(NoCamera(), setup, SavedGames(), opening=Opening(start, settings))
    serve_without_camera(site, PageOptions(lan, port, "/explore"), note, on_ready)


def _start(given: str, setup: "Setup", zero_based: bool) -> "Start":
    from fourseer.assistant.explore import starts
    from fourseer.coach.game_folder import GameFolder
    from fourseer.hardware.images import load_image
    from fourseer.vision.problems import ProblemError

    saved = GameFolder().named(given)
    if saved is None and names_a_file(given):
        path = Path(given)
        if is_picture(path):
            try:
                return starts.from_photo(load_image(path), setup)
            except ProblemError as error:
                raise InputError(f"{path}: {error}.") from error
        given = file_text(path)
        saved = path if '"fourseer-game"' in given else None
    if saved:
        return starts.from_record(load_record(saved), setup)
    return starts.from_text(given, setup.rules, note, setup.first, zero_based)


def _has_a_browser() -> bool:
    """With no desktop, Python would start a text browser in this terminal."""
    desktop = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(map(os.environ.get, desktop))
