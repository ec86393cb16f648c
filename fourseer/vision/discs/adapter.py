"""A small classifier on the network's features, fitted to the examples of one set."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from fourseer.vision.discs.examples import UNKNOWN, Example, Labels, variations
from fourseer.vision.discs.flat import CELL, LOG_LEVELS, Flat, cells_of
from fourseer.vision.discs.groups import side_odds
from fourseer.vision.discs.network import (
    ALIKE,
    DISC,
    EMBEDDING,
    HIDDEN,
    MISPLACED,
    BoardOutputs,
    Features,
    HoleOutputs,
    Outputs,
    load_network,
)
from fourseer.vision.geometry import Array, LogOdds, Shares

_BOARDS = 260  # of 42 holes, made from the examples to learn from
_WIDTH, _PASSES = 48, 8
_RINGS = np.array([0, 0.13, 0.22, 0.3, 0.38, 0.46, 1])  # in cells
_MAX_ODDS = 8.0
_TOTAL_WEIGHT = 1.1  # of the network and the adapter: over 1, as their errors partly differ

Layer: TypeAlias = Array  # a matrix of weights whose last row is the bias
RingFeatures: TypeAlias = Array  # for each hole, six numbers a ring: see `ring_features`


@dataclass(frozen=True, eq=False)
class Adapter:
    """Two layers that score a hole as empty, X or O.

    `trust` has four numbers: the weight that the network keeps in seeing discs, the same for
    telling their colours apart, and what to subtract from its odds that a hole is hidden and that
    the grid is misplaced.
    """

    first: Layer
    second: Layer
    trust: Array

    def adjust(self, flat: Flat, outputs: Outputs) -> tuple[HoleOutputs, BoardOutputs]:
        """The network's outputs, corrected for this set. Each hole gains the odds of X, last."""
        inner = np.maximum(hole_features(flat, outputs) @ self.first[:-1] + self.first[-1], 0)
        empty, x, o = np.moveaxis(inner @ self.second[:-1] + self.second[-1], -1, 0)
        trust, _, less_hidden, less_misplaced = self.trust
        holes, board = np.dstack([outputs.holes, x - o]), outputs.board.copy()
        own = holes[..., DISC].clip(-_MAX_ODDS, _MAX_ODDS)
        holes[..., DISC] = trust * own + (_TOTAL_WEIGHT - trust) * (np.logaddexp(x, o) - empty)
        holes[..., HIDDEN] -= less_hidden
        board[MISPLACED] -= less_misplaced
        return holes, board

    def x_odds(self, own: LogOdds, sides: LogOdds, discs: Shares) -> LogOdds:
        """Blend the adapter's `own` odds of X with the network's nameless `sides`.

        The holes vote, each by its weight in `discs`, on which of the network's groups is X.
        """
        votes = (discs * np.tanh(own / 2) * np.tanh(sides / 2)).sum()
        trust = self.trust[1]
        split = np.tanh(votes) * sides.clip(-_MAX_ODDS, _MAX_ODDS)
        return trust * split + (_TOTAL_WEIGHT - trust) * own

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> "Adapter":
        return cls(arrays["first"], arrays["second"], arrays["say"])

    def arrays(self) -> dict[str, Array]:
        """Under the names that profiles store them by."""
        return {"first": self.first, "second": self.second, "say": self.trust}


def fit_adapter(examples: Sequence[Example]) -> Adapter:
    """Fit to many variations of the examples, which must show both colours."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    network, rng = load_network(), np.random.default_rng(0)
    count = max(_BOARDS * 42 // examples[0].labels.size, 60)
    boards = list(variations(examples, count, rng))
    features = np.array([hole_features(one.flat, network(one.flat)) for one in boards])
    labels = np.array([one.labels for one in boards])
    features, labels = features[labels != UNKNOWN], labels[labels != UNKNOWN]
    mean, scale = features.mean(axis=0), features.std(axis=0) + np.float32(0.1)
    # A few hundred real holes are soon learned by heart, and noise stops that.
    noisy = np.tile((features - mean) / scale, (2, 1))
    noisy += 0.5 * rng.standard_normal(noisy.shape, np.float32)
    classifier = MLPClassifier(
        (_WIDTH,),
        alpha=0.02,
        batch_size=min(256, len(noisy)),
        learning_rate_init=0.003,
        max_iter=_PASSES,
        random_state=0,
    )
    # One blank row of each class keeps all three outputs, even if no hole is empty.
    noisy = np.vstack([noisy, np.zeros((3, noisy.shape[1]), np.float32)])
    # Threads gain nothing on matrices this small, and lose much on a busy computer.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(category=ConvergenceWarning, action="ignore"),
    ):
        classifier.fit(noisy, np.concatenate([labels, labels, (0, 1, 2)]))
    (first, second), (first_bias, second_bias) = classifier.coefs_, classifier.intercepts_
    first = first / scale[:, None]
    layers = np.vstack([first, first_bias - mean @ first]), np.vstack([second, second_bias])
    return Adapter(*(array.astype(np.float32) for array in (*layers, _trust(examples))))


def _trust(examples: Sequence[Example]) -> Array:
    """An adapter's `trust`: the more often the network is wrong about this set, the less."""
    outputs = [load_network()(one.flat) for one in examples]
    labels = np.array([one.labels for one in examples])
    splits = [_split_errors(one, marks) for one, marks in zip(outputs, labels, strict=True)]
    holes = np.array([one.holes for one in outputs])[labels != UNKNOWN]
    errors = np.mean((holes[:, DISC] > 0) != (labels[labels != UNKNOWN] > 0))
    trusts = np.interp((errors, sum(splits) / (labels > 0).sum()), (0.01, 0.06), (0.6, 0.05))
    hidden = np.quantile(holes[:, HIDDEN], 0.95)
    misplaced = np.median([one.board[MISPLACED] for one in outputs])
    return np.array([*trusts, max(hidden + 5, 0), max(misplaced + 6, 0)])


def _split_errors(outputs: Outputs, labels: Labels) -> int:
    """How many discs the network puts in the wrong colour group."""
    discs = labels > 0
    first = side_odds(outputs.holes[..., EMBEDDING], discs.astype(np.float32), ALIKE) > 0
    unlike = (first != (labels == 1))[discs]
    return int(min(unlike.sum(), (~unlike).sum()))


def hole_features(flat: Flat, outputs: Outputs) -> Features:
    rings = ring_features(flat)
    return np.dstack([outputs.features, rings, 4 * ring_hues(rings)])


def ring_hues(rings: RingFeatures) -> Features:
    """The hues of the inner rings. Shade and haze change a hue far less than its strength."""
    tones = rings.reshape(*rings.shape[:-1], -1, 6)[..., :4, :3]
    tints = tones - tones.mean(axis=-1, keepdims=True)
    hues = tints / (np.linalg.norm(tints, axis=-1, keepdims=True) + 1)
    return hues.reshape(*rings.shape[:-1], -1)


def ring_features(flat: Flat) -> RingFeatures:
    """Features of each hole that do not depend on how a disc in it is turned.

    For each of five rings round its centre: the mean log colour against the frame's, and how much
    the colour varies.
    """
    cells = cells_of(cv2.LUT(flat, LOG_LEVELS), CELL)
    pixels = cells.reshape(*cells.shape[:2], -1, 3)
    means = _ring_shares() @ pixels
    spreads = np.sqrt(np.maximum(_ring_shares() @ (pixels * pixels) - means * means, 0))
    level = means[:, :, -1].mean()
    parts = 3 * (means[:, :, :-1] - level), 6 * spreads[:, :, :-1]
    return np.concatenate(parts, axis=-1).reshape(*cells.shape[:2], -1)


@cache
def _ring_shares() -> Array:
    steps = (np.arange(CELL) + 0.5) / CELL - 0.5
    rings = np.digitize(np.hypot(steps, steps[:, None]).ravel(), _RINGS[1:])
    members = rings == np.arange(len(_RINGS) - 1)[:, None]
    return (members / members.sum(axis=1, keepdims=True)).astype(np.float32)
