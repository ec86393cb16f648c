"""A scikit-learn perceptron as plain arrays, which outlive any version of scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fourseer.vision.geometry import Array


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer is a matrix whose last row is its bias; all but the last are rectified."""

    layers: tuple[Array, ...]

    @classmethod
    def from_scaled(
        cls, weights: list[Array], biases: list[Array], mean: Array, scale: Array
    ) -> "Network":
        """From layers that were fitted to `(features - mean) / scale`."""
        weights, biases = list(weights), list(biases)
        weights[0] = weights[0] / scale[:, None]
        biases[0] = biases[0] - mean @ weights[0]
        pairs = zip(weights, biases, strict=True)
        return cls(tuple(np.vstack(pair).astype(np.float32) for pair in pairs))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Network":
        count = sum(key.startswith(f"{name}_") for key in arrays)
        return cls(tuple(arrays[f"{name}_{index}"] for index in range(count)))

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(layer.shape[1] for layer in self.layers[:-1])

    def for_scaled(self, mean: Array, scale: Array) -> tuple[list[Array], list[Array]]:
        """The inverse of `from_scaled`."""
        weights = [layer[:-1] for layer in self.layers]
        biases = [layer[-1] for layer in self.layers]
        biases[0] = biases[0] + mean @ weights[0]
        weights[0] = weights[0] * scale[:, None]
        return weights, biases

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}_{index}": layer for index, layer in enumerate(self.layers)}

    def __call__(self, features: Array) -> Array:
        """Log odds of each label, for (..., features)."""
        return self.with_summary(features)[0]

    def with_summary(self, features: Array) -> tuple[Array, Array]:
        """The log odds, and the last hidden layer that they come from."""
        values = features.reshape(-1, features.shape[-1])
        for layer in self.layers[:-1]:
            values = values @ layer[:-1]
            values += layer[-1]
            np.maximum(values, 0, out=values)
        odds = values @ self.layers[-1][:-1] + self.layers[-1][-1]
        shape = features.shape[:-1]
        return odds.reshape(*shape, odds.shape[-1]), values.reshape(*shape, values.shape[-1])


def sigmoid(odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.maximum(odds, -30)))
