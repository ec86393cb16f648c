"""The trained networks, and the file that holds them."""

import io
from collections.abc import Mapping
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
_LOOKS = ("first_look", "second_look", "third_look")
_LOUDEST = 8.0  # log odds
_OTHERS = ("same_colour", "specialist", "blend", "x_colour")


@dataclass(frozen=True, eq=False)
class Model:
    """The first of `looks` sees a hole alone; each later one also sees the verdicts so far.

    Only a calibrated model has the rest: a `specialist`, which knows no discs but one set's; the
    `blend` of its odds with those of the first and last looks; and the log odds that a disc is X.
    """

    looks: tuple[Network, ...]
    same_colour: Network
    specialist: Network | None = None
    blend: Network | None = None
    x_colour: Network | None = None

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Model":
        looks = tuple(Network.from_arrays(arrays, name) for name in _LOOKS)
        others = {name: Network.from_arrays(arrays, name) for name in _OTHERS}
        return cls(looks, **{name: network for name, network in others.items() if network.layers})

    def to_arrays(self) -> dict[str, Array]:
        networks = list(zip(_LOOKS, self.looks, strict=True))
        networks += [(name, network) for name in _OTHERS if (network := getattr(self, name))]
        return {key: a for name, network in networks for key, a in network.to_arrays(name).items()}

    def judge(self, appearance: Appearance) -> Array:
        """Boards by rows by columns by 2: log odds of a disc, and that the hole is hidden."""
        odds = self.looks[-1](features_after(self.looks[:-1], appearance))
        if self.specialist and self.blend:
            alone = [network(appearance.features) for network in (self.specialist, self.looks[0])]
            voices = [voice[..., 0] for voice in (*alone, odds.clip(-_LOUDEST, _LOUDEST))]
            odds[..., :1] = self.blend(np.stack(voices, axis=-1))
        return odds.reshape(-1, appearance.rows, appearance.columns, 2)

    def save(self, path: Path) -> None:
        content = io.BytesIO()
        np.savez_compressed(content, **self.to_arrays())  # type: ignore[arg-type]
        write_bytes(path, content.getvalue())


def features_after(looks: tuple[Network, ...], appearance: Appearance) -> Array:
    """What the look that follows these sees."""
    features = appearance.features
    for look in looks:
        features = context_features(appearance, *look.with_summary(features))
    return features


@cache
def load_model(path: Path = SHIPPED) -> Model:
    with np.load(path, allow_pickle=False) as arrays:
        return Model.from_arrays(arrays)
