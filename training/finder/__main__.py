"""Makes the shipped finder again, from rendered scenes alone."""

from pathlib import Path
from typing import Annotated

import typer

from fourseer.core.files import write_bytes
from fourseer.vision.grid.network import SHIPPED
from training.command import SEEDS, begin_training

_STEPS_A_SCENE = 3


def train(
    out: Annotated[Path, typer.Option(metavar="FILE")] = SHIPPED,
    scenes: Annotated[int, typer.Option(min=1, max=SEEDS, help="Two boards each.")] = 6000,
    seed: Annotated[int, typer.Option(min=0, max=2000)] = 0,
) -> None:
    """Render scenes on every core, fit the finder, and write it."""
    report = begin_training(out)
    from training.finder.fitting import fit_finder
    from training.finder.model import Finder, finder_as_onnx
    from training.finder.sources import render_sources

    def keep(stage: str, model: Finder) -> None:
        write_bytes(out.with_suffix(".part"), finder_as_onnx(model))  # in case it is interrupted
        report(stage)

    report(f"Rendering {scenes} scenes")
    model = fit_finder(*render_sources(scenes, seed * SEEDS), scenes * _STEPS_A_SCENE, seed, keep)
    keep(f"Wrote {out}", model)
    out.with_suffix(".part").replace(out)


if __name__ == "__main__":
    typer.run(train)
