"""Rendered boards and lookalikes, from which the finder's training views are cut."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from joblib import Parallel, delayed

from fourseer.core.frame import Image
from fourseer.game.board import STANDARD, Rules
from fourseer.synthetic.render import Rendered
from fourseer.vision.discs.flat import flatten
from fourseer.vision.geometry import Grid
from training.examples import obstructed_picture
from training.finder.lookalikes import random_lookalike
from training.scenes import random_board
from training.screenshots import random_theme, screenshot
from training.stages import random_stage, with_random_camera

_SCENES_A_JOB = 50
_FILLS = 2  # boards to a scene
_SCENES_A_LOOKALIKE = 10
_FAINTEST = 4  # levels of 255: a board that varies less is whited out, or black


@dataclass(frozen=True, eq=False)
class Source:
    image: Image  # a fourth channel marks what is in front of the board
    grid: Grid


def render_sources(scenes: int, first_seed: int) -> tuple[list[Source], list[Image]]:
    """Boards and lookalikes, rendered on every core."""
    seeds = range(first_seed, first_seed + scenes)
    jobs = (delayed(_boards)(seeds[at:][:_SCENES_A_JOB]) for at in range(0, scenes, _SCENES_A_JOB))
    rng = np.random.default_rng([first_seed, 21])
    return (
        [source for part in Parallel(n_jobs=-1)(jobs) for source in part],
        [random_lookalike(rng) for _ in range(0, scenes, _SCENES_A_LOOKALIKE)],
    )


def _boards(seeds: range) -> list[Source]:
    cv2.setNumThreads(1)
    sources = []
    for seed in seeds:
        rng, rules = np.random.default_rng([seed, 20]), STANDARD
        if rng.random() < 0.4:
            columns = int(rng.choice([4, 4, 5, 5, 5, 6, 6, 7, 8, 8, 9, 9, 10, 11, 12]))
            rules = Rules(columns, int(np.clip(columns + rng.integers(-3, 2), 4, 12)))
        if rng.random() < 0.13:
            theme = random_theme(seed, rules)
            drawn = screenshot(theme, random_board(rng, rules), preview=rng.random() < 0.2)
            sources.append(_source(replace(drawn, grid=replace(drawn.grid, ruled=theme.square))))
            continue
        cell = rng.choice([16, 22, 30], p=[0.4, 0.4, 0.2])
        stage = random_stage(seed, rules, float(rng.choice([1.1, 1.25, 1.4])), int(cell))
        for _ in range(_FILLS):
            lit = with_random_camera(rng, stage)
            rendered = obstructed_picture(rng, lit, random_board(rng, rules))
            if flatten(rendered.image, rendered.grid).std(axis=(0, 1)).max() > _FAINTEST:
                sources.append(_source(rendered))
    return sources


def _source(rendered: Rendered) -> Source:
    image = cv2.cvtColor(rendered.image, cv2.COLOR_BGR2BGRA)
    image[..., 3] = 0 if rendered.obscured is None else 255 * (rendered.obscured > 0.5)
    return Source(image, rendered.grid)
