"""What `live`, `replay`, `demo` and `practise` share: running the assistant, and printing."""

from contextlib import ExitStack
from dataclasses import dataclass, replace

from fourseer.assistant import app
from fourseer.assistant.setup import Setup
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note, print_json, progress_bar, say
from fourseer.cli.profiles import telling_the_profile
from fourseer.cli.wording import in_words, is_about_the_game
from fourseer.hardware.base import Source
from fourseer.hardware.window import display_problem
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.vision.events import Event, Settled
from fourseer.vision.problems import Audience


@dataclass
class Watched:
    """The first and last settled boards, and how many parts of the source were unreadable."""

    first: Settled | None = None
    last: Settled | None = None
    faults: int = 0


def run_options(outlets: OutletOptions, setup: Setup) -> app.RunOptions:
    page = outlets.page() if outlets.wants_page else None
    return app.RunOptions(
        page=page, led_pins=outlets.pins(setup.rules.columns), speak=outlets.speak
    )


def live_options(
    source: Source, outlets: OutletOptions, setup: Setup, as_json: bool
) -> app.RunOptions:
    """A window, unless something else was asked for or none can be opened."""
    window = not (as_json or outlets.wants_page)
    if window and (problem := display_problem()):
        note(f"{problem}, so the advice is printed here and on a page. Press Ctrl-C to stop.")
        window, outlets = False, replace(outlets, web=True)
    return replace(run_options(outlets, setup), window=window, patient=not source.is_live)


def watch(
    source: Source, setup: Setup, spec: AdvisorSpec | None, options: app.RunOptions, as_json: bool
) -> Watched:
    """Follow `source`, print what happens, and close it."""

    def announce(event: Event) -> None:
        if isinstance(event, Settled):
            watched.first, watched.last = watched.first or event, event
        if as_json:
            print_json(event.to_json())
        elif options.puzzles and is_about_the_game(event, watched.last):
            return
        elif words := in_words(event.worded_for(audience), setup.far_seat, watched.last):
            say(words)

    watched, audience = Watched(), Audience(far_seat=setup.far_seat)
    each_frame = [telling_the_profile()]
    with ExitStack() as stack:
        if not (options.window or options.page or source.is_live):
            advance = stack.enter_context(progress_bar(source.name, source.length))
            each_frame.append(lambda view: advance())
        options = replace(options, inherits=not as_json)
        reporter = app.Reporter(announce, note, each_frame)
        watched.faults = app.run(source, setup, spec, options, reporter)
    if options.out:
        note(f"Wrote {options.out}")
    return watched
