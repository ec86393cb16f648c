"""What `live`, `replay` and `demo` share: putting the loop together and printing its events."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fourseer.assistant.agents import AdvisorSpec
from fourseer.assistant.desktop import DesktopScreen
from fourseer.assistant.guides.game import GameGuide
from fourseer.assistant.guides.puzzles import PuzzleGuide
from fourseer.assistant.keys import COACH_HINTS, PUZZLE_HINTS
from fourseer.assistant.loop import STILL_SECONDS, Loop, Outlets
from fourseer.assistant.overlay import Overlay
from fourseer.assistant.recording import Recording
from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.screens import Screen
from fourseer.assistant.session import Session
from fourseer.assistant.setup import Setup
from fourseer.assistant.signals import lighting, speaking
from fourseer.assistant.teaching_keys import TeachingKeys
from fourseer.assistant.view import View
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note, print_json, progress_bar, say
from fourseer.cli.profiles import telling_the_profile
from fourseer.cli.wording import in_words, is_about_the_game
from fourseer.hardware.base import Source
from fourseer.hardware.leds import Leds
from fourseer.hardware.recording import Recorder
from fourseer.hardware.speech import Voice
from fourseer.hardware.video import writing_video
from fourseer.hardware.window import Window, display_problem
from fourseer.vision.events import Event, Settled


@dataclass(frozen=True)
class Showing:
    """Where a run is shown and kept.

    With `linger`, a file waits for the page to be opened, and the page outlasts it.
    """

    outputs: OutletOptions
    as_json: bool
    window: bool
    out: Path | None = None
    saved_games: SavedGames | None = None
    record: Path | None = None
    linger: bool = False
    puzzles: PuzzleGuide | None = None  # in place of a game


def live_showing(outputs: OutletOptions, as_json: bool) -> Showing:
    """A window, unless something else was asked for or none can be opened."""
    window = not (as_json or outputs.wants_page)
    if window and (problem := display_problem()):
        note(f"{problem}, so the advice is printed here and on a page. Press Ctrl-C to stop.")
        window, outputs = False, replace(outputs, web=True)
    return Showing(outputs, as_json, window)


@dataclass
class Watched:
    """The first and last settled boards, and how many parts of the source were unreadable."""

    first: Settled | None = None
    last: Settled | None = None
    faults: int = 0

    def note(self, event: Event) -> None:
        if isinstance(event, Settled):
            self.first, self.last = self.first or event, event


def watch(
    source: Source, setup: Setup, spec: AdvisorSpec | None, showing: Showing, patient: bool
) -> Watched:
    """Run the loop on `source`, and close it."""
    watched = Watched()
    with ExitStack() as stack:
        stack.enter_context(source)
        coach = stack.enter_context(GameGuide(spec, setup)) if spec else None
        outlets = _outlets(stack, source, setup, showing, watched, advises=coach is not None)
        stack.callback(source.close)  # first, since the rest may take a while to stop
        loop = Loop(source, Session(setup, coach or showing.puzzles), outlets, patient)
        with suppress(*[KeyboardInterrupt] * showing.linger):  # the only way to end
            loop.run(showing.linger)
    watched.faults = loop.faults
    if showing.out:
        note(f"Wrote {showing.out}")
    return watched


def _outlets(
    stack: ExitStack,
    source: Source,
    setup: Setup,
    showing: Showing,
    watched: Watched,
    advises: bool,
) -> Outlets:
    def announce(event: Event) -> None:
        for hear in hearers:
            hear(event)
        if showing.as_json:
            print_json(event.to_json())
        elif showing.puzzles and is_about_the_game(event, watched.last):
            return
        elif words := in_words(event, setup.far_seat, watched.last):
            say(words)

    hearers: list[Callable[[Event], None]] = [watched.note]
    screens: list[Screen] = []
    signals, games = _signals(stack, setup, showing.outputs), showing.saved_games
    listed = SavedGames() if showing.puzzles else games  # a puzzle is no game, and is not saved
    each_frame = [_video_outlet(stack, showing.out, source)] if showing.out else []
    each_frame.append(telling_the_profile())
    if showing.window:
        keys = PUZZLE_HINTS if showing.puzzles else COACH_HINTS if advises else ()
        desktop = DesktopScreen(stack.enter_context(Window()), source.is_live, keys)
        if listed and source.is_live:
            desktop.teaching = TeachingKeys(setup, listed.folder.parent, desktop.notify)
        screens.append(desktop)
    if showing.outputs.wants_page:
        from fourseer.assistant.web.site import Site
        from fourseer.cli.serving import start_page

        if listed is None:
            # A replay's games can be reviewed on the page, but are not the user's to keep.
            listed = games = SavedGames(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        site = Site(source, setup, listed, puzzles_on_board=showing.puzzles is not None)
        page = start_page(stack, site, showing.outputs)
        screens.append(page)
        hearers.append(page.announce)
        if showing.linger:
            note("It plays once the page is open. Press Ctrl-C to stop.")
            while not page.visited.wait(0.5):  # in steps, or Windows would not see Ctrl-C
                pass
    if not screens and not source.is_live:
        advance = stack.enter_context(progress_bar(source.name, source.length))
        each_frame.append(lambda view: advance())
    recorder = Recorder(showing.record) if showing.record else None  # last: it uses up the folder
    kept = listed.folder.parent if listed and screens and source.is_live else None
    return Outlets(announce, note, screens, signals, each_frame, games, Recording(recorder, kept))


def _signals(
    stack: ExitStack, setup: Setup, outputs: OutletOptions
) -> list[Callable[[View], None]]:
    signals = []
    if pins := outputs.pins(setup.rules.columns):
        signals.append(lighting(stack.enter_context(Leds(pins))))
    if outputs.speak:
        signals.append(speaking(stack.enter_context(Voice()), note))
    return signals


def _video_outlet(stack: ExitStack, path: Path, source: Source) -> Callable[[View], None]:
    writer = stack.enter_context(writing_video(path, source.fps or 1 / STILL_SECONDS))
    overlay = Overlay()
    return lambda view: writer.write(overlay.draw(view), view.time)
