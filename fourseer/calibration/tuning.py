"""Tunes the shipped model to one set."""

from dataclasses import replace

import numpy as np

from fourseer.calibration.beliefs import Beliefs, is_familiar
from fourseer.calibration.collage import Collage
from fourseer.calibration.practice import Replica
from fourseer.calibration.views import View
from fourseer.game.board import Rules
from fourseer.vision.discs.appearance import describe
from fourseer.vision.discs.fitting import described, look_features
from fourseer.vision.discs.lessons import Lessons, render_lessons
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.network import Network
from fourseer.vision.discs.perceptron import NOISE, fit_network, tune_network
from fourseer.vision.discs.samples import Samples
from fourseer.vision.geometry import Array

_HEAVY_NOISE = 0.55  # a few hundred real holes are soon learned by heart
# Weights of the specialist, the first look and the last. Tuning forgets much about other rooms, so
# where the shipped model already reads a set, it is left whole and keeps the main say.
_FAMILIAR_BLEND, _UNFAMILIAR_BLEND = (0.5, 0.0, 0.7), (0.6, 0.6, 0.08)
_REAL = 6  # boards of the real pictures to each rendered scene
_FOLDS = 4
_CONFIRMED = 1.5  # log odds
_FIRST_SEED = 10**10  # beyond those that the shipped model learned from


class Tutor:
    """Teaches from the real holes, and from rendered scenes whose labels cannot be wrong."""

    def __init__(self, views: list[View], samples: Samples, rules: Rules, scenes: int) -> None:
        self._views, self._samples, self._rules, self._scenes = views, samples, rules, scenes
        self._collage = Collage(views, np.random.default_rng(0))
        self._next_seed = _FIRST_SEED

    def teach(self, model: Model, beliefs: Beliefs) -> Model:
        contents, clear = beliefs.contents, beliefs.clear & ~self._cross_examine(beliefs)
        clear = clear if replace(beliefs, clear=clear).has_both_colours else beliefs.clear
        replica = Replica(self._views, self._samples, contents * clear)
        rendered = render_lessons(self._seeds(self._scenes), self._rules, replica.stage)
        real, real_known = self._collage.lessons(_REAL * self._scenes, contents, clear)
        ours = Lessons.joined([real, rendered])
        known = np.concatenate([real_known, np.ones_like(rendered.hidden)])
        visible = known & ~ours.hidden

        specialist = _fit_discs(look_features((), ours.samples), ours, visible, 96)
        if is_familiar(self._samples, model, beliefs):
            looks, weights = model.looks, _FAMILIAR_BLEND
        else:
            looks, weights = self._tuned(model, ours, known), _UNFAMILIAR_BLEND
        blend = Network((np.array([*weights, 0], np.float32)[:, None],))
        return Model(looks, model.same_colour, specialist, blend, _fit_colours(ours, visible))

    def _tuned(self, model: Model, ours: Lessons, known: Array) -> tuple[Network, ...]:
        """Other sets are mixed in, so that the model can still tell that it meets one."""
        strangers = render_lessons(self._seeds(self._scenes * 2 // 3 + 1), self._rules)
        lessons = Lessons.joined([ours, strangers])
        rows = np.append(known, np.ones_like(strangers.hidden))
        looks: tuple[Network, ...] = ()
        for look in model.looks:
            features = look_features(looks, lessons.samples)
            passes, noise = (3, NOISE) if looks else (6, _HEAVY_NOISE)
            looks += (tune_network(look, features[rows], lessons.labels[rows], passes, noise, 0),)
        return looks

    def _cross_examine(self, beliefs: Beliefs) -> Array:
        """Which beliefs a network contradicts that was taught only by the other pictures.

        A wrong belief would otherwise be learned, and then confirm itself.
        """
        contents, clear = beliefs.contents, beliefs.clear
        suspect = np.zeros_like(clear)
        folds = np.arange(len(clear)) % _FOLDS
        for fold in range(_FOLDS) if len(clear) >= 2 * _FOLDS else ():
            held = folds == fold
            shown = clear & ~held[:, None, None]
            if not replace(beliefs, clear=shown).has_both_colours:
                continue
            lessons, known = self._collage.lessons(self._scenes + 30, contents, shown)
            judge = _fit_discs(look_features((), lessons.samples), lessons, known, 32)
            odds = judge(describe(self._samples[held]).features).reshape(-1, *clear.shape[1:])
            suspect[held] = np.where(contents[held] > 0, odds, -odds) < _CONFIRMED
        return suspect & ~beliefs.labelled

    def _seeds(self, count: int) -> range:
        self._next_seed += count
        return range(self._next_seed - count, self._next_seed)


def _fit_discs(features: Array, lessons: Lessons, known: Array, width: int) -> Network:
    is_disc = lessons.contents[known, None] > 0
    return fit_network(features[known.ravel()], is_disc, (width,), 12, _HEAVY_NOISE, 0)


def _fit_colours(lessons: Lessons, known: Array) -> Network:
    discs = known & (lessons.contents > 0)
    liveries = np.concatenate([part.livery for part in described(lessons.samples)])
    is_x = lessons.contents[discs, None] == 1
    return fit_network(liveries[discs.reshape(len(discs), -1)], is_x, (24,), 30, NOISE / 2, 0)
