"""Makes the shipped network again, from rendered scenes alone: `python -m training.network`."""

import io
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from fourseer.core.errors import FourseerError
from fourseer.core.files import check_writable, write_bytes
from fourseer.vision.discs.network import SHIPPED, Layer, Network
from training.confidence import find_boards, fit_confidence
from training.dataset import render_dataset

_SEEDS = 1_000_000  # of scenes, for each value of --seed
_SCENES_A_STEP = 1.3
_HELD_OUT = 16  # scenes trained on, for each one that the confidence is fitted on


def train(
    out: Annotated[Path, typer.Option(metavar="FILE")] = SHIPPED,
    scenes: Annotated[int, typer.Option(min=20, max=1_000_000, help="Three boards each.")] = 26_000,
    seed: Annotated[int, typer.Option(min=0, max=2000)] = 0,
) -> None:
    """Render scenes on every core, fit the network and its confidence, and write them."""
    if not (find_spec("torch") and find_spec("skimage")):
        raise SystemExit(
            "Training needs PyTorch and scikit-image. Run `pip install -e '.[train]'`."
        )
    from training.fitting import fit_network

    try:
        check_writable(out)
    except FourseerError as error:
        raise SystemExit(str(error)) from error
    began = time.monotonic()

    def report(stage: str) -> None:
        typer.echo(f"{time.monotonic() - began:5.0f} s  {stage}", err=True)

    def keep(stage: str, arrays: dict[str, Layer]) -> None:
        _save(out.with_suffix(".part"), arrays)  # up to an hour's work, should it be interrupted
        report(stage)

    cv2.setNumThreads(1)
    report(f"Rendering {scenes} scenes")
    dataset = render_dataset(scenes, seed * _SEEDS)
    arrays = fit_network(dataset, round(scenes / _SCENES_A_STEP), seed, keep)
    del dataset
    keep("Fitting the confidence", arrays)
    boards = find_boards(scenes // _HELD_OUT, seed * _SEEDS + scenes)
    arrays["confidence"], table = fit_confidence(Network.of(arrays), boards)
    _save(out, arrays)
    out.with_suffix(".part").unlink()
    report(f"Wrote {out}. Confidence {table}")


def _save(path: Path, arrays: dict[str, Layer]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)  # type: ignore[arg-type]
    write_bytes(path, content.getvalue())


if __name__ == "__main__":
    typer.run(train)
