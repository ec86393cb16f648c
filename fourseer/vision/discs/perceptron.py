"""Fits one network with scikit-learn. `labels` are rows by one or more truths."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.neural_network import MLPClassifier

from fourseer.vision.discs.network import Network, sigmoid
from fourseer.vision.geometry import Array

_RATE, _TUNING_RATE = 0.003, 0.0008
_RATE_CHANGES = 12  # in each pass
_BATCH = 384
# Noise on the inputs, in standard deviations. Without it a network leans on fine details in which
# rendered and real pictures differ.
NOISE = 0.3
_NOISE_POOL = 1 << 21
_LEAST_SHARE = 0.1  # of the rows that are already easy, which each later pass sees


def fit_network(
    features: Array, labels: Array, widths: tuple[int, ...], passes: int, noise: float, seed: int
) -> Network:
    return _Course(features, labels, widths, noise, seed).run(passes, _RATE)


def tune_network(
    start: Network, features: Array, labels: Array, passes: int, noise: float, seed: int
) -> Network:
    """Go on from a network that is already fitted."""
    course = _Course(features, labels, start.widths, noise, seed)
    course.begin_at(start)
    return course.run(passes, _TUNING_RATE)


class _Course:
    def __init__(
        self, features: Array, labels: Array, widths: tuple[int, ...], noise: float, seed: int
    ) -> None:
        self._features, self._labels = features, labels
        self._rng = np.random.default_rng(seed)
        # Drawing fresh noise for every row would cost as much as learning from it.
        pool = self._rng.standard_normal(_NOISE_POOL, np.float32) * np.float32(noise)
        self._noise = sliding_window_view(pool, features.shape[1])
        some = features[:: len(features) // 100_000 + 1].astype(np.float32)
        self._mean, self._scale = some.mean(axis=0), some.std(axis=0) + np.float32(1e-2)
        self._classifier = MLPClassifier(widths, alpha=0.01, shuffle=False, random_state=seed)
        self._shares = np.ones(len(features), np.float32)
        self._learn(np.arange(1))  # makes the weights and the optimizer

    def begin_at(self, network: Network) -> None:
        weights, biases = network.for_scaled(self._mean, self._scale)
        own = self._classifier.coefs_ + self._classifier.intercepts_
        for target, values in zip(own, weights + biases, strict=True):
            target[:] = values

    def run(self, passes: int, rate: float) -> Network:
        """The learning rate falls to nothing. Most holes are soon easy, and are then seen less."""
        for done in range(passes):
            if done % 3 == 1:
                self._shares = np.clip(6 * np.sqrt(self._errors()), _LEAST_SHARE, 1)
            rows = np.flatnonzero(self._rng.random(len(self._shares)) < self._shares)
            chunks = np.array_split(self._rng.permutation(rows), _RATE_CHANGES)
            for step, chunk in enumerate(chunks):
                # MLPClassifier has no schedule for Adam, and reads its own rate only once.
                left = 1 - (done + step / _RATE_CHANGES) / passes
                self._classifier._optimizer.learning_rate_init = rate * left
                if len(chunk):
                    self._learn(chunk)
        return self._network()

    def _learn(self, rows: Array) -> None:
        labels, weights = self._labels[rows], 1 / self._shares[rows]
        several = labels.shape[1] > 1
        inputs = (self._features[rows].astype(np.float32) - self._mean) / self._scale
        inputs += self._noise[self._rng.integers(len(self._noise), size=len(rows))]
        self._classifier.batch_size = min(_BATCH, len(rows))
        self._classifier.partial_fit(
            inputs,
            labels if several else labels[:, 0],
            sample_weight=weights,
            classes=np.arange(labels.shape[1]) if several else [False, True],
        )
        for layer in self._classifier.coefs_:
            # A dead unit's weights decay into subnormal floats, on which processors crawl.
            layer[np.abs(layer) < 1e-12] = 0

    def _errors(self) -> Array:
        network = self._network()
        parts = np.array_split(self._features, len(self._features) // 4000 + 1)
        odds = np.concatenate([network(part.astype(np.float32)) for part in parts])
        return np.abs(sigmoid(odds) - self._labels).max(axis=1)

    def _network(self) -> Network:
        classifier = self._classifier
        return Network.from_scaled(
            classifier.coefs_, classifier.intercepts_, self._mean, self._scale
        )
