"""Measures how far a board is from a profile's examples, to tell whether the profile fits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.examples import Example
from fourseer.vision.discs.flat import Flat, frame_colour
from fourseer.vision.discs.network import DISC, HIDDEN, PAINT, load_network
from fourseer.vision.geometry import Array
from fourseer.vision.problems import SetDifference

# The distances from which a scene is not plainly the examples' own.
_FRAME, _PAINT, _HOLES = 0.3, 0.25, 0.12


@dataclass(frozen=True)
class SceneDistance:
    """Distances in the frame's colour, the discs' colours and the look of the holes.

    Each is scaled so that pictures of the same scene stay under 1.
    """

    frame: float
    paints: float
    holes: float
    covered: bool  # so much is hidden that the rest says little

    @property
    def worst(self) -> float:
        return max(self.frame, self.paints, self.holes)

    @property
    def misfit(self) -> SetDifference | None:
        """What shows that this is another set, and not just another lamp or room; else None."""
        if self.frame > 2:
            return SetDifference.FRAME
        return SetDifference.DISCS if self.paints > 2 else None


class SceneSignature:
    """The frame's colours, the discs' colours and the holes' features in some examples."""

    def __init__(self, examples: Sequence[Example]) -> None:
        examples = [*examples, *(one.mirrored() for one in examples)]
        outputs = [load_network()(one.flat) for one in examples]
        labels = np.array([one.labels for one in examples])
        paints = np.array([one.holes[..., PAINT] for one in outputs])
        self._frames = np.array([_frame_hue(one.flat) for one in examples])
        self._paints = [paints[labels == mark] for mark in (1, 2)]
        self._holes = np.array([_shapes(one.features) for one in outputs]).reshape(labels.size, -1)

    def distance_to(self, flat: Flat, adapter: Adapter) -> SceneDistance:
        outputs = load_network()(flat)
        holes = adapter.judge(flat, outputs)[0]
        frame = np.linalg.norm(self._frames - _frame_hue(flat), axis=1).min()
        discs = (np.maximum(holes[..., DISC], outputs.holes[..., DISC]) > 3) & (
            holes[..., HIDDEN] < 0
        )
        seen = outputs.holes[..., PAINT][discs]
        gaps = np.min([_near(seen, known) for known in self._paints], axis=0)
        paint = np.quantile(gaps, 0.7) if len(seen) else 0
        shape = np.median(1 - (_shapes(outputs.features) @ self._holes.T).max(axis=-1))
        return SceneDistance(
            float(frame / _FRAME),
            float(paint / _PAINT),
            float(shape / _HOLES),
            bool((holes[..., HIDDEN] > 0).sum() > 2),
        )


def _frame_hue(flat: Flat) -> Array:
    logs = np.log(frame_colour(flat) + 25.0)
    return logs - logs.mean()


def _shapes(features: Array) -> Array:
    """Each hole as the convolutions alone see it, as a unit vector."""
    alone = features[..., : features.shape[-1] // 2]
    return alone / (np.linalg.norm(alone, axis=-1, keepdims=True) + 1e-6)


def _near(seen: Array, known: Array) -> Array:
    """For each colour `seen`, its distance from the nearest tenth of those `known`."""
    return (
        np.quantile(np.linalg.norm(seen[:, None] - known, axis=-1), 0.1, axis=1)
        if len(seen)
        else np.zeros(0)
    )
