"""What `live`, `replay` and `demo` share: putting the loop together and printing its events."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from fourseer.assistant.agents import Counsel
from fourseer.assistant.coach import Coach
from fourseer.assistant.desktop import DesktopScreen
from fourseer.assistant.loop import STILL_SECONDS, Loop, Outlets
from fourseer.assistant.overlay import Overlay
from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.screens import Screen
from fourseer.assistant.session import Session
from fourseer.assistant.setup import Setup
from fourseer.assistant.signals import lighting, speaking
from fourseer.assistant.tape import Tape
from fourseer.assistant.teaching_keys import TeachingKeys
from fourseer.assistant.view import View
from fourseer.cli.output import note, print_json, progress_bar, say
from fourseer.cli.outputs import OutputOptions
from fourseer.cli.profiles import telling_the_profile
from fourseer.cli.wording import in_words
from fourseer.hardware.base import Source
from fourseer.hardware.leds import Leds
from fourseer.hardware.recording import Recorder
from fourseer.hardware.speech import Voice
from fourseer.hardware.video import writing_video
from fourseer.hardware.window import Window
from fourseer.vision.events import Event, Settled


@dataclass(frozen=True)
class Showing:
    """Where a run is shown and kept.

    With `linger`, a file waits for the page to be opened, and the page outlasts it.
    """

    outputs: OutputOptions
    as_json: bool
    window: bool
    out: Path | None = None
    saved_games: SavedGames | None = None
    record: Path | None = None
    linger: bool = False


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
    source: Source, setup: Setup, counsel: Counsel | None, showing: Showing, patient: bool
) -> Watched:
    """Run the loop on `source`, and close it."""
    watched = Watched()
    with ExitStack() as stack:
        stack.enter_context(source)
        coach = stack.enter_context(Coach(counsel, setup.rules, setup.side)) if counsel else None
        outlets = _outlets(stack, source, setup, showing, watched)
        stack.callback(source.close)  # first, since the rest may take a while to stop
        loop = Loop(source, Session(setup, coach), outlets, patient)
        with suppress(*[KeyboardInterrupt] * showing.linger):  # the only way to end
            loop.run(showing.linger)
    watched.faults = loop.faults
    if showing.out:
        note(f"Wrote {showing.out}")
    return watched


def _outlets(
    stack: ExitStack, source: Source, setup: Setup, showing: Showing, watched: Watched
) -> Outlets:
    def announce(event: Event) -> None:
        for hear in hearers:
            hear(event)
        if showing.as_json:
            print_json(event.to_json())
        elif words := in_words(event, setup.far_seat, watched.last):
            say(words)

    hearers: list[Callable[[Event], None]] = [watched.note]
    screens: list[Screen] = []
    signals, games = _signals(stack, setup, showing.outputs), showing.saved_games
    each_frame = [_video_outlet(stack, showing.out, source)] if showing.out else []
    each_frame.append(telling_the_profile())
    if showing.window:
        desktop = DesktopScreen(stack.enter_context(Window()), source.is_live)
        if games and source.is_live:
            desktop.teaching = TeachingKeys(setup, games.folder.parent, desktop.notify)
        screens.append(desktop)
    if showing.outputs.wants_page:
        from fourseer.assistant.web.site import Site
        from fourseer.cli.serving import start_page

        # A replay's games can be reviewed on the page, but are not the user's to keep.
        games = games or SavedGames(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        page = start_page(stack, Site(source, setup, games), showing.outputs)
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
    kept = games.folder.parent if games and screens and source.is_live else None
    return Outlets(announce, note, screens, signals, each_frame, games, Tape(recorder, kept))


def _signals(
    stack: ExitStack, setup: Setup, outputs: OutputOptions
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
