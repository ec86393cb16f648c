"""The trained networks, and the file that holds them."""

import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from fourseer.core.files import write_bytes
from fourseer.vision.discs.appearance import Appearance
from fourseer.vision.discs.context import context_features
from fourseer.vision.discs.network import Network
from fourseer.vision.geometry import Array

SHIPPED = Path(__file__).with_name("model.npz")


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Log odds for each hole, as boards by rows by columns."""

    alone: Array  # of a disc, from the hole's own looks
    disc: Array  # of a disc, given the rest of the board
    hidden: Array


@dataclass(frozen=True, eq=False)
class Model:
    first_look: Network
    second_look: Network
    same_colour: Network

    def judge(self, appearance: Appearance) -> Verdicts:
        first, summary = self.first_look.with_summary(appearance.features)
        second = self.second_look(context_features(appearance, first, summary))
        shape = (-1, appearance.rows, appearance.columns)
        return Verdicts(
            *(odds.reshape(shape) for odds in (first[..., 0], second[..., 0], second[..., 1]))
        )

    def save(self, path: Path) -> None:
        arrays = {}
        for name, network in vars(self).items():
            arrays.update(network.to_arrays(name))
        content = io.BytesIO()
        np.savez_compressed(content, **arrays)
        write_bytes(path, content.getvalue())


@cache
def load_model(path: Path = SHIPPED) -> Model:
    with np.load(path, allow_pickle=False) as arrays:
        names = ("first_look", "second_look", "same_colour")
        return Model(*(Network.from_arrays(arrays, name) for name in names))
