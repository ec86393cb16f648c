"""What calibration learned about one set and camera."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fourseer.game.board import Rules
from fourseer.vision.discs.appearance import Appearance, describe
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.samples import Samples
from fourseer.vision.geometry import Array
from fourseer.vision.orientation import Orientation
from fourseer.vision.reading import Colours

# How far a change of lamp may move a tone. Another paint moves it further.
_OTHER_FRAME, _OTHER_DISC = 0.5, 0.6
_OTHER_RELIEF = 1.5  # standard deviations
_BRIGHTNESS_WEIGHT = np.array([0.35, 1, 1], np.float32)


class _Known(NamedTuple):
    """How the set looks in a profile's examples."""

    frames: Array
    paints: tuple[Array, Array]  # of X's discs and of O's
    reliefs: Array


@dataclass(frozen=True, eq=False)
class Profile:
    """`corners` are shares of the picture's width and height, for a grid that is not found.

    `examples` and their `contents` (0 empty, 1 X, 2 O) are some of the boards that `model` was
    fitted to. They tell this set from another, and a model can be fitted to them afresh.
    """

    rules: Rules
    orientation: Orientation
    bend: float | None
    corners: Array | None
    colours: Colours
    model: Model
    examples: Samples
    contents: Array

    def misfit(self, appearance: Appearance, sides: Array) -> str | None:
        """What is unlike this set on a board whose clear discs are +1 (X) or -1 (O) in `sides`."""
        frames, discs, _ = self._known
        frame = np.median(appearance.frame[0], axis=0)
        if np.linalg.norm((frames - frame)[:, 1:], axis=1).min() > _OTHER_FRAME:
            return "the frame has another colour"
        for side, known in zip((1, -1), discs, strict=True):
            seen = _paints(appearance)[0, sides.ravel() == side]
            gaps = np.linalg.norm((seen[:, None] - known) * _BRIGHTNESS_WEIGHT, axis=-1).min(
                axis=-1
            )
            if len(seen) and np.median(np.quantile(gaps, 0.1, axis=1)) > _OTHER_DISC:
                return "the discs have other colours"
        return None

    def finds_strange(self, appearance: Appearance, sides: Array) -> bool:
        """Whether these discs are shaded and patterned unlike the set's, as a new view can be."""
        seen, known = _reliefs(appearance)[0, sides.ravel() != 0], self._known.reliefs
        gaps = np.linalg.norm((seen[:, None] - known) / (known.std(axis=0) + 0.02), axis=-1)
        return bool(len(seen) and np.median(gaps.min(axis=1)) > _OTHER_RELIEF)

    @cached_property
    def _known(self) -> _Known:
        appearance = describe(self.examples)
        marks, paints = self.contents.reshape(len(self.contents), -1), _paints(appearance)
        return _Known(
            np.median(appearance.frame, axis=1),
            (paints[marks == 1], paints[marks == 2]),
            _reliefs(appearance)[marks > 0],
        )


def _reliefs(appearance: Appearance) -> Array:
    shading = appearance.rings[..., :1] - appearance.body[:, :, None, :1]
    traits = np.concatenate([shading, np.sqrt(appearance.texture)], axis=-1)
    return traits.reshape(*traits.shape[:2], -1)


def _paints(appearance: Appearance) -> Array:
    """Two measures of each disc's colour: prints upset the first, and deep holes the second."""
    return np.stack([appearance.vivid, appearance.body], axis=2)
