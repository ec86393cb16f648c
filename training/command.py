"""What the commands that train the two networks share."""

import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import cv2
import typer

from fourseer.core.errors import FourseerError
from fourseer.core.files import check_writable

SEEDS = 1_000_000  # of scenes, for each value of --seed


def begin_training(out: Path) -> Callable[[str], None]:
    """Stop now if the work could not be finished. Returns a function that reports a stage."""
    if not all(map(find_spec, ("torch", "onnx", "skimage"))):
        raise SystemExit("Training needs PyTorch and more. Run `pip install -e '.[train]'`.")
    try:
        check_writable(out)
    except FourseerError as error:
        raise SystemExit(str(error)) from error
    cv2.setNumThreads(1)
    began = time.monotonic()

    def report(stage: str) -> None:
        typer.echo(f"{time.monotonic() - began:5.0f} s  {stage}", err=True)

    from training.photographs import has_wallpapers

    if not has_wallpapers():
        report("Fewer backgrounds than the shipped network had: install lomiri-wallpapers-16.04")
    return report
