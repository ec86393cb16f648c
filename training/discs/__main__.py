"""Makes the shipped network that reads the holes again, from rendered scenes alone."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fourseer.core.files import write_bytes
from fourseer.vision.discs.decode import CONFIDENCE
from fourseer.vision.discs.network import SHIPPED, Network
from training.command import SEEDS, begin_training

_STEPS_A_SCENE = 26 / 30
_HELD_OUT = 12  # scenes trained on, for each one that the confidence is fitted on


def train(
    out: Annotated[Path, typer.Option(metavar="FILE")] = SHIPPED,
    scenes: Annotated[int, typer.Option(min=20, max=SEEDS, help="Three boards each.")] = 30_000,
    seed: Annotated[int, typer.Option(min=0, max=2000)] = 0,
) -> None:
    """Render scenes on every core, fit the network and its confidence, and write them."""
    report = begin_training(out)
    from training.discs.confidence import find_boards, fit_confidence
    from training.discs.dataset import render_dataset
    from training.discs.fitting import fit_network
    from training.discs.model import Model, model_as_onnx

    def keep(stage: str, model: Model) -> None:
        write_bytes(out.with_suffix(".part"), model_as_onnx(model))  # in case it is interrupted
        report(stage)

    report(f"Rendering {scenes} scenes")
    steps = round(scenes * _STEPS_A_SCENE)
    model = fit_network(render_dataset(scenes, seed * SEEDS), steps, seed, keep)
    keep("Fitting the confidence", model)
    boards = find_boards(scenes // _HELD_OUT, seed * SEEDS + scenes)
    weights, table = fit_confidence(Network(model_as_onnx(model)), boards)
    write_bytes(out.with_name(CONFIDENCE.name), f"{json.dumps(weights.tolist())}\n".encode())
    out.with_suffix(".part").replace(out)
    report(f"Wrote {out} and {CONFIDENCE.name}. Confidence {table}")


if __name__ == "__main__":
    typer.run(train)
