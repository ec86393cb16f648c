"""Sampled boards with their true contents: what the networks learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fourseer.game.board import STANDARD, Rules
from fourseer.synthetic.render import Stage
from fourseer.vision.discs.examples import Staging, make_examples, misjudged_grid
from fourseer.vision.discs.samples import Sampler, Samples
from fourseer.vision.geometry import Array


@dataclass(frozen=True, eq=False)
class Lessons:
    """`contents` (0 empty, 1 X, 2 O) and `hidden` are boards by rows by columns."""

    samples: Samples
    contents: Array
    hidden: Array

    @classmethod
    def joined(cls, parts: Sequence["Lessons"]) -> "Lessons":
        return cls(
            Samples.joined([part.samples for part in parts]),
            np.concatenate([part.contents for part in parts]),
            np.concatenate([part.hidden for part in parts]),
        )

    @property
    def labels(self) -> Array:
        """A row for each hole: whether it holds a disc, and whether it is hidden."""
        return np.column_stack([self.contents.ravel() > 0, self.hidden.ravel()])


def render_lessons(seeds: range, rules: Rules = STANDARD, staging: Staging = Stage) -> Lessons:
    lessons = []
    for seed in seeds:
        rng = np.random.default_rng([seed, 6])
        for example in make_examples(seed, rules, staging):
            samples = Sampler(misjudged_grid(rng, example.scene)).take(example.rendered.image)
            lessons.append(Lessons(samples, example.contents[None], example.rendered.hidden[None]))
    return Lessons.joined(lessons)
