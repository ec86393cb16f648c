"""The network that reads a flattened board: convolutions for each hole, attention over them all.

`training/` makes its weights.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided

from fourseer.vision.discs.flat import LOG_LEVELS, Flat, cells_of
from fourseer.vision.geometry import Array, Indices

SHIPPED = Path(__file__).with_name("network.npz")

CONVOLUTIONS = ((4, 2, 1), (3, 2, 1), (3, 1, 1), (6, 4, 0))  # size, stride and padding
COARSE = 4  # each hole's colours also go straight to the attention, at so many pixels across
HEADS = 4
_REACH = 3  # holes further apart than this share one bias
OFFSETS = (2 * _REACH + 1) ** 2
PLACES = 10

# The outputs for each hole, and for the board.
DISC, HIDDEN, PAINT, EMBEDDING, HOLE_OUTPUTS = 0, 1, slice(2, 5), slice(5, 13), 13
TURNS, MISPLACED, BOARD_OUTPUTS = slice(0, 4), 4, 5
ALIKE = 9.0  # the log odds that two discs share a colour, less the embeddings' squared gap

Layer: TypeAlias = Array  # a matrix of weights whose last row is the bias
HoleOutputs: TypeAlias = Array  # rows by columns by HOLE_OUTPUTS
BoardOutputs: TypeAlias = Array  # BOARD_OUTPUTS long
Features: TypeAlias = Array  # a vector for each hole or pixel, along the last axis
Embeddings: TypeAlias = Array  # a point for each hole: discs of one colour lie close together


@dataclass(frozen=True, eq=False)
class Outputs:
    holes: HoleOutputs
    board: BoardOutputs
    features: Features  # of each hole alone, and then among the others


@dataclass(frozen=True, eq=False)
class Network:
    """The network in numpy."""

    weights: Mapping[str, Layer]

    @classmethod
    def of(cls, arrays: Mapping[str, Layer]) -> "Network":
        return cls({name: array.astype(np.float32) for name, array in arrays.items()})

    def __call__(self, flat: Flat) -> Outputs:
        maps: Features = cv2.LUT(flat, LOG_LEVELS)
        level = np.float32(np.mean(cv2.mean(maps)[:3]))
        maps -= level
        coarse = cells_of(maps, COARSE)
        for index, shape in enumerate(CONVOLUTIONS):
            maps = self._convolved(maps, f"convolution{index}", *shape)
        rows, columns, width = maps.shape
        places, offsets = layout(rows, columns)
        alone = maps.reshape(-1, width)
        levels = np.full((len(alone), 1), level + 1, np.float32)
        holes = self._linear(
            np.hstack([alone, coarse.reshape(len(alone), -1), levels, places]), "embed"
        )
        for layer in range(sum(name.endswith("nearness") for name in self.weights)):
            holes = self._attended(holes, f"layer{layer}", offsets)
        holes = _normed(holes)
        return Outputs(
            self._linear(holes, "hole").reshape(rows, columns, -1),
            self._linear(holes.mean(axis=0), "board"),
            np.hstack([alone, holes]).reshape(rows, columns, -1),
        )

    def _linear(self, values: Features, name: str) -> Features:
        matrix = self.weights[name]
        result = values @ matrix[:-1]
        result += matrix[-1]
        return result

    def _convolved(
        self, maps: Features, name: str, size: int, stride: int, padding: int
    ) -> Features:
        if padding:
            maps = cv2.copyMakeBorder(maps, padding, padding, padding, padding, cv2.BORDER_CONSTANT)
        height, width = ((length - size) // stride + 1 for length in maps.shape[:2])
        down, across, channel = maps.strides
        patches = as_strided(
            maps,
            (height, width, size, size * maps.shape[2]),
            (down * stride, across * stride, down, channel),
        )
        result = self._linear(patches.reshape(height * width, -1), name)
        return np.maximum(result, 0, out=result).reshape(height, width, -1)

    def _attended(self, holes: Features, name: str, offsets: Indices) -> Features:
        heads = self._linear(_normed(holes), f"{name}.attend").reshape(len(holes), 3, HEADS, -1)
        queries, keys, values = heads.transpose(1, 2, 0, 3)
        scores = (queries * np.float32(queries.shape[-1] ** -0.5)) @ keys.transpose(0, 2, 1)
        scores += self.weights[f"{name}.nearness"].take(offsets, axis=1)
        scores -= scores.max(axis=-1, keepdims=True)
        shares = np.exp(np.maximum(scores, -40, out=scores), out=scores)
        mixed = (shares @ values) / shares.sum(axis=-1, keepdims=True)
        holes = holes + self._linear(mixed.transpose(1, 0, 2).reshape(holes.shape), f"{name}.merge")
        inner = np.maximum(self._linear(_normed(holes), f"{name}.widen"), 0)
        return holes + self._linear(inner, f"{name}.narrow")


@cache
def load_network(path: Path = SHIPPED) -> Network:
    with np.load(path, allow_pickle=False) as arrays:
        return Network.of(arrays)


@cache
def fingerprint() -> str:
    """A hash of the shipped network. A profile's adapter is valid only for the same one."""
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:16]


@cache
def layout(rows: int, columns: int) -> tuple[Features, Indices]:
    """Features of each hole's place, and for each pair of holes the index of their offset."""
    y, x = np.indices((rows, columns)).reshape(2, -1)
    across, down = 2 * x / max(columns - 1, 1) - 1, 2 * y / max(rows - 1, 1) - 1
    edges = [x == 0, x == columns - 1, y == 0, y == rows - 1, y == rows - 2]
    places = np.column_stack([across, down, across**2, down**2, across * down, *edges])
    steps = [(axis - axis[:, None]).clip(-_REACH, _REACH) + _REACH for axis in (y, x)]
    return places.astype(np.float32), steps[0] * (2 * _REACH + 1) + steps[1]


def _normed(holes: Features) -> Features:
    centred = holes - holes.sum(axis=-1, keepdims=True) / np.float32(holes.shape[-1])
    spread = np.einsum("nk,nk->n", centred, centred) / np.float32(holes.shape[-1])
    return centred / np.sqrt(spread + np.float32(1e-5))[:, None]
