"""Tunes the shipped model to one set."""

from dataclasses import replace

import numpy as np

from fourseer.calibration.practice import Replica
from fourseer.calibration.views import View
from fourseer.game.board import Rules
from fourseer.vision.discs.fitting import described, look_features
from fourseer.vision.discs.lessons import Lessons, render_lessons
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.network import Network
from fourseer.vision.discs.perceptron import NOISE, fit_network, tune_network
from fourseer.vision.discs.samples import Sampler, Samples
from fourseer.vision.discs.variations import mirrored, relit
from fourseer.vision.geometry import Array

_RATE = 0.0006
_PASSES = 4
_FIRST_SEED = 10**10  # beyond those that the shipped model learned from


class Tutor:
    """Three kinds of lesson: the real pictures in other light; rendered scenes with the real
    discs, whose labels cannot be wrong; and other sets, so that the model still knows a stranger.
    """

    def __init__(self, views: list[View], samples: Samples, rules: Rules, scenes: int) -> None:
        self._views, self._samples, self._rules, self._scenes = views, samples, rules, scenes
        self._rng = np.random.default_rng(0)
        self._next_seed = _FIRST_SEED
        self._strangers = render_lessons(self._seeds(scenes // 2 + 1), rules)

    def teach(self, model: Model, contents: Array, clear: Array, real_too: bool = True) -> Model:
        """`contents` are believed only where they are `clear`."""
        replica = Replica(self._views, self._samples, contents * clear)
        rendered = render_lessons(self._seeds(self._scenes), self._rules, replica.stage)
        real, real_clear = self._real_lessons(contents, clear)
        lessons = Lessons.joined([real, rendered, self._strangers])
        known = np.ones(lessons.contents.shape, bool)
        known[: len(real_clear)] = real_clear & real_too
        rows = known.ravel()

        looks: tuple[Network, ...] = ()
        for look in model.looks:
            features = look_features(looks, lessons.samples)
            looks += (tune_network(look, features[rows], lessons.labels[rows], _PASSES, _RATE, 0),)
        ours = known & (lessons.contents > 0) & ~lessons.hidden
        ours[-len(self._strangers.contents) :] = False
        liveries = np.concatenate([part.livery for part in described(lessons.samples)])
        liveries, is_x = liveries[ours.reshape(len(ours), -1)], lessons.contents[ours, None] == 1
        return replace(
            model, looks=looks, x_colour=fit_network(liveries, is_x, (24,), 30, NOISE / 2, 0)
        )

    def _seeds(self, count: int) -> range:
        self._next_seed += count
        return range(self._next_seed - count, self._next_seed)

    def _real_lessons(self, contents: Array, clear: Array) -> tuple[Lessons, Array]:
        rng, parts, masks = self._rng, [], []
        for number in range(min(2 * self._scenes, 40 * len(self._views))):
            index = number % len(self._views)
            view = self._views[index]
            x, y, zoom = rng.normal(0, (0.025, 0.025, 0.04))
            nudged = replace(
                view.grid,
                homography=view.grid.homography @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]),
                hole_radii=(
                    view.grid.hole_radii[0] * (1 + zoom),
                    view.grid.hole_radii[1] * (1 + zoom),
                ),
            )
            samples, way = relit(Sampler(nudged).take(view.image), rng), rng.choice([1, -1])
            marks = contents[index, None, :, ::way]
            parts.append(
                Lessons(
                    samples if way > 0 else mirrored(samples), marks, np.zeros(marks.shape, bool)
                )
            )
            masks.append(clear[index, :, ::way])
        return Lessons.joined(parts), np.array(masks)
