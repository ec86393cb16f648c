"""Fits the model's networks to lessons, each in its turn."""

from collections.abc import Callable, Iterator

import numpy as np

from fourseer.vision.discs.appearance import Appearance, describe
from fourseer.vision.discs.lessons import Lessons
from fourseer.vision.discs.model import Model, features_after
from fourseer.vision.discs.network import Network
from fourseer.vision.discs.pairs import pair_features, pairs_of
from fourseer.vision.discs.perceptron import NOISE, fit_network
from fourseer.vision.discs.samples import Samples
from fourseer.vision.geometry import Array

_BOARDS_AT_ONCE = 100
_PAIRS_PER_BOARD = 24
# What each look learns, the widths of its layers and its passes over the lessons.
_LOOKS = (
    ("what a disc looks like", (192, 96, 48), 10),
    ("to compare the holes of one board", (128, 48), 7),
    ("to weigh the whole board", (128, 48), 6),
)


def fit_model(lessons: Lessons, seed: int, report: Callable[[str], None]) -> Model:
    looks: tuple[Network, ...] = ()
    for subject, widths, passes in _LOOKS:
        report(f"Learning {subject}")
        features = look_features(looks, lessons.samples)
        looks += (fit_network(features, lessons.labels, widths, passes, NOISE, seed),)
        del features
    report("Learning which discs share a colour")
    pairs = _pair_examples(lessons, np.random.default_rng(seed))
    return Model(looks, fit_network(*pairs, (48, 24), 12, NOISE / 3, seed))


def look_features(earlier: tuple[Network, ...], samples: Samples) -> Array:
    """A row for each hole. Half precision keeps millions of rows within a laptop's memory."""
    batches = (features_after(earlier, appearance) for appearance in described(samples))
    return np.concatenate([b.reshape(-1, b.shape[-1]).astype(np.float16) for b in batches])


def described(samples: Samples) -> Iterator[Appearance]:
    for start in range(0, len(samples), _BOARDS_AT_ONCE):
        yield describe(samples[start : start + _BOARDS_AT_ONCE])


def _pair_examples(lessons: Lessons, rng: np.random.Generator) -> tuple[Array, Array]:
    features, labels = [], []
    visible = np.where(lessons.hidden, 0, lessons.contents).reshape(len(lessons.contents), -1)
    boards = ((a, i) for a in described(lessons.samples) for i in range(len(a.features)))
    for (appearance, index), marks in zip(boards, visible, strict=True):
        discs = np.flatnonzero(marks)
        if len(discs) > 1:
            one, other = pairs_of(len(discs))
            chosen = rng.permutation(len(one))[:_PAIRS_PER_BOARD]
            features.append(pair_features(appearance, index, discs)[chosen])
            labels.append((marks[discs[one]] == marks[discs[other]])[chosen])
    return np.concatenate(features), np.concatenate(labels)[:, None]
