"""The network that reads a flattened board. `training/discs` makes it."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from fourseer.vision.discs.flat import LOG_LEVELS, Flat, shape_of
from fourseer.vision.geometry import Array, Indices
from fourseer.vision.onnx_model import OnnxModel

SHIPPED = Path(__file__).with_name("discs.onnx")
OUTPUTS = ("holes", "board", "features")

_REACH = 3  # holes further apart than this share one bias
OFFSETS = (2 * _REACH + 1) ** 2
PLACES = 11  # the picture's level, and ten features of a hole's place

# The outputs for each hole, and for the board.
DISC, HIDDEN, PAINT, EMBEDDING, HOLE_OUTPUTS = 0, 1, slice(2, 5), slice(5, 13), 13
TURNS, MISPLACED, BOARD_OUTPUTS = slice(0, 4), 4, 5
ALIKE = 9.0  # the log odds that two discs share a colour, less the embeddings' squared gap

HoleOutputs: TypeAlias = Array  # rows by columns by HOLE_OUTPUTS
BoardOutputs: TypeAlias = Array  # BOARD_OUTPUTS long
Features: TypeAlias = Array  # a vector for each hole or pixel, along the last axis
Embeddings: TypeAlias = Array  # a point for each hole: discs of one colour lie close together


@dataclass(frozen=True, eq=False)
class Outputs:
    holes: HoleOutputs
    board: BoardOutputs
    features: Features  # of each hole alone, and then among the others


class Network:
    """The network in an ONNX file with this `content`."""

    def __init__(self, content: bytes) -> None:
        self._model = OnnxModel(content, OUTPUTS)

    def __call__(self, flat: Flat) -> Outputs:
        holes, board, features = self._model(**inputs(flat[None]))
        shape = (*shape_of(flat), -1)
        return Outputs(holes.reshape(shape), board.ravel(), features.reshape(shape))


def inputs(flats: Flat) -> dict[str, Array]:
    """The network's inputs for many boards of one size."""
    logs = LOG_LEVELS.take(flats.transpose(0, 3, 1, 2))
    levels = logs.mean(axis=(1, 2, 3), keepdims=True)
    places, offsets = _layout(*shape_of(flats[0]))
    places = np.repeat(places[None], len(flats), axis=0)
    places[..., :1] += levels[:, 0]
    return {"logs": logs - levels, "places": places, "offsets": offsets}


@cache
def load_network() -> Network:
    return Network(SHIPPED.read_bytes())


@cache
def fingerprint() -> str:
    """A hash of the shipped network. A profile's adapter is valid only for the same one."""
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:16]


@cache
def _layout(rows: int, columns: int) -> tuple[Features, Indices]:
    """Features of each hole's place, and for each pair of holes the index of their offset."""
    y, x = np.indices((rows, columns)).reshape(2, -1)
    across, down = 2 * x / max(columns - 1, 1) - 1, 2 * y / max(rows - 1, 1) - 1
    edges = [x == 0, x == columns - 1, y == 0, y == rows - 1, y == rows - 2]
    places = np.column_stack([x**0, across, down, across**2, down**2, across * down, *edges])
    steps = [(axis - axis[:, None]).clip(-_REACH, _REACH) + _REACH for axis in (y, x)]
    return places.astype(np.float32), (steps[0] * (2 * _REACH + 1) + steps[1]).astype(np.int32)
