"""Retrains the shipped model on rendered scenes: `python -m fourseer.vision.discs.train`."""

import time
from pathlib import Path
from typing import Annotated

import cv2
import typer
from joblib import Parallel, delayed

from fourseer.vision.discs.fitting import fit_model
from fourseer.vision.discs.lessons import Lessons, render_lessons
from fourseer.vision.discs.model import SHIPPED

_SCENES_A_JOB = 250


def _render(seeds: range) -> Lessons:
    cv2.setNumThreads(1)  # the pictures are small, and each core has a process of its own
    return render_lessons(seeds)


def train(
    out: Annotated[Path, typer.Option(metavar="FILE")] = SHIPPED,
    scenes: Annotated[int, typer.Option(min=20, max=1_000_000, help="Two boards each.")] = 36_000,
    seed: Annotated[int, typer.Option(min=0, max=2000)] = 0,
) -> None:
    """Render scenes on every core, fit the disc networks to them and write the model."""
    began = time.monotonic()

    def report(stage: str) -> None:
        typer.echo(f"{time.monotonic() - began:4.0f} s  {stage}", err=True)

    report(f"Rendering {scenes} scenes")
    seeds = range(seed * 1_000_000, seed * 1_000_000 + scenes)
    jobs = (seeds[start : start + _SCENES_A_JOB] for start in range(0, scenes, _SCENES_A_JOB))
    lessons = Lessons.joined(Parallel(n_jobs=-1)(map(delayed(_render), jobs)))
    fit_model(lessons, seed, report).save(out)
    report(f"Wrote {out}")


if __name__ == "__main__":
    typer.run(train)
