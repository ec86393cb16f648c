"""Fits the three networks with scikit-learn."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.neural_network import MLPClassifier

from fourseer.vision.discs.appearance import Appearance, describe
from fourseer.vision.discs.context import context_features
from fourseer.vision.discs.lessons import Lessons
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.network import Network
from fourseer.vision.discs.pairs import pair_features, pairs_of
from fourseer.vision.discs.samples import Samples
from fourseer.vision.geometry import Array

_BOARDS_AT_ONCE = 100
_PAIRS_PER_BOARD = 24
_ROWS_PER_RATE = 100_000  # between changes of the learning rate


def fit_model(lessons: Lessons, seed: int, report: Callable[[str], None]) -> Model:
    samples, contents, hidden = lessons.samples, lessons.contents, lessons.hidden
    rng = np.random.default_rng(seed)
    labels = np.column_stack([contents.ravel() > 0, hidden.ravel()])

    report("Learning what a disc looks like")
    features = _stacked(a.features for a in _described(samples))
    first_look = fit_network(features, labels, (192, 96, 32), 5, seed)
    del features

    report("Learning to compare the holes of one board")
    contexts = (
        context_features(a, *first_look.with_summary(a.features)) for a in _described(samples)
    )
    second_look = fit_network(_stacked(contexts), labels, (128, 64), 4, seed)

    report("Learning which discs share a colour")
    visible = np.where(hidden, 0, contents).reshape(len(contents), -1)
    same_colour = fit_network(*_pair_examples(samples, visible, rng), (48, 24), 6, seed)
    return Model(first_look, second_look, same_colour)


def fit_network(
    features: Array, labels: Array, widths: tuple[int, ...], passes: int, seed: int
) -> Network:
    """Fit a perceptron, lowering the learning rate to nothing over so many passes."""
    rng = np.random.default_rng(seed)
    some = features[:: len(features) // 100_000 + 1].astype(np.float32)
    mean, scale = some.mean(axis=0), some.std(axis=0) + np.float32(1e-3)
    chunks = [
        chunk
        for _ in range(passes)
        for chunk in np.array_split(
            rng.permutation(len(features)), len(features) // _ROWS_PER_RATE + 1
        )
    ]
    classifier = MLPClassifier(
        widths, alpha=0.01, batch_size=min(512, len(chunks[-1])), shuffle=False, random_state=seed
    )
    classes = np.arange(labels.shape[1]) if labels.ndim > 1 else [False, True]
    for done, chunk in enumerate(chunks):
        classifier.partial_fit((features[chunk] - mean) / scale, labels[chunk], classes=classes)
        # MLPClassifier has no schedule for Adam, and reads its own rate only once.
        classifier._optimizer.learning_rate_init = 0.003 * (1 - (done + 1) / len(chunks))
        _flush_tiny_values(classifier)
    return Network.from_fitted(classifier, mean, scale)


def _flush_tiny_values(classifier: MLPClassifier) -> None:
    """A dead unit's weights decay into subnormal floats, on which processors crawl."""
    for weights in classifier.coefs_:
        weights[np.abs(weights) < 1e-12] = 0


def _described(samples: Samples) -> Iterator[Appearance]:
    for start in range(0, len(samples), _BOARDS_AT_ONCE):
        yield describe(samples[start : start + _BOARDS_AT_ONCE])


def _stacked(batches: Iterator[Array]) -> Array:
    """Half precision keeps millions of rows within a laptop's memory."""
    return np.concatenate([b.reshape(-1, b.shape[-1]).astype(np.float16) for b in batches])


def _pair_examples(
    samples: Samples, contents: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    features, labels = [], []
    boards = ((a, index) for a in _described(samples) for index in range(len(a.features)))
    for (appearance, index), marks in zip(boards, contents, strict=True):
        discs = np.flatnonzero(marks)
        if len(discs) > 1:
            one, other = pairs_of(len(discs))
            chosen = rng.permutation(len(one))[:_PAIRS_PER_BOARD]
            features.append(pair_features(appearance, index, discs)[chosen])
            labels.append((marks[discs[one]] == marks[discs[other]])[chosen])
    return np.concatenate(features), np.concatenate(labels)
