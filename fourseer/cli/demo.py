"""`fourseer demo`"""

import os
import tempfile
from pathlib import Path

from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.options import Json, VideoOut
from fourseer.cli.output import note

_VIDEO_NAME = "fourseer-demo.mp4"


@with_groups
def demo(advice: AdviceOptions, out: VideoOut = None, as_json: Json = False) -> None:
    """Follow a rendered game, from its pixels alone. Needs no camera."""
    show_demo(advice, out, as_json)


def show_demo(advice: AdviceOptions, out: Path | None, as_json: bool) -> None:
    settings, setup = advice.engine_settings(), setup_from(BoardOptions(), advice)
    from fourseer.assistant.demo import DemoSource
    from fourseer.cli.watching import watch
    from fourseer.hardware.window import display_problem

    if not (out or as_json) and (problem := display_problem()):
        folder = Path.cwd() if os.access(".", os.W_OK) else Path(tempfile.mkdtemp())
        out = folder / _VIDEO_NAME
        note(f"{problem}, so the demo goes into {out}")
    window = not (out or as_json)
    source = DemoSource(advice.seed or 0)
    # In a window it plays like a camera, which does not wait for the engine.
    watch(source, setup, settings, as_json=as_json, window=window, patient=not window, out=out)
