"""`fourseer demo`"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.options import Json, VideoOut
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note

_VIDEO_NAME = "fourseer-demo.mp4"


@with_groups
def demo(
    advice: AdviceOptions, outlets: OutletOptions, out: VideoOut = None, as_json: Json = False
) -> None:
    """Follow a rendered game, from its pixels alone. Needs no camera."""
    show_demo(advice, outlets, out, as_json)


def show_demo(
    advice: AdviceOptions, outlets: OutletOptions, out: Path | None, as_json: bool
) -> None:
    spec, setup = advice.advisor_spec(), setup_from(BoardOptions(no_profile=True), advice)
    from fourseer.assistant.demo import DemoSource
    from fourseer.cli.watching import run_options, watch
    from fourseer.hardware.window import display_problem

    window = not (out or as_json or outlets.wants_page)
    if window and (problem := display_problem()):
        folder = Path.cwd() if os.access(".", os.W_OK) else Path(tempfile.mkdtemp())
        window, out = False, folder / _VIDEO_NAME
        note(f"{problem}, so the demo goes into {out} (or add --web to watch it).")
    linger = outlets.wants_page and not out
    source = DemoSource(advice.seed or 0, endless=linger)
    # For someone watching it plays like a camera, which does not wait for the engine.
    patient, options = not (window or linger), run_options(outlets, setup)
    options = replace(options, window=window, out=out, linger=linger, patient=patient)
    watch(source, setup, spec, options, as_json)
