"""Rendered scenes of this very set, in rooms, lights and views that the recording never had."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.calibration.views import View
from fourseer.core.frame import Image
from fourseer.synthetic.paints import Paint
from fourseer.synthetic.render import Stage
from fourseer.synthetic.scene import Scene
from fourseer.vision.discs.samples import RING_RADII, RINGS, Samples
from fourseer.vision.geometry import Array
from fourseer.vision.grid.sampling import points, sample

_PORTRAIT = 32  # pixels
_FACES = 8  # of each colour in one scene


@dataclass(frozen=True, eq=False)
class _Sitter:
    view: int
    portrait: Image


class Replica:
    """Stages scenes with the frame and the discs of the views. `contents` are the clear holes'."""

    def __init__(self, views: list[View], samples: Samples, contents: Array) -> None:
        self._frames = np.median(samples.holes[:, :, :, RINGS].reshape(len(views), -1, 3), axis=1)
        self._radii = np.median([view.grid.hole_radii for view in views], axis=0)
        self._core = _common_core(samples, contents)
        self._sitters = [
            [
                _Sitter(view, _portrait(views[view], row, column))
                for view, row, column in np.argwhere(contents == mark)
            ]
            for mark in (1, 2)
        ]

    def stage(self, scene: Scene) -> Stage:
        rng = np.random.default_rng([scene.board_set.seed, 7])
        everyone = self._sitters[0] + self._sitters[1]
        view = everyone[rng.integers(len(everyone))].view
        x, o = (self._faces(sitters, view, rng) for sitters in self._sitters)
        paints = _paint(np.mean(x, axis=(0, 1, 2))), _paint(np.mean(o, axis=(0, 1, 2)))
        across, down = self._radii
        board_set = replace(
            scene.board_set,
            frame=_paint(self._frames[view]),
            discs=paints,
            hole_radius=min(across, 0.45, 0.45 * across / down),
            row_height=across / down,
            opacity=1.0,
            piercing=self._core * across * rng.uniform(0.9, 1.1) * (rng.random() < 0.6),
        )
        room = scene.room
        if rng.random() < 0.4:  # what is hardest to tell from a disc
            dye = np.exp(rng.normal(0, 0.15, 3) + rng.normal(0, 0.2))
            room = replace(room, shirt=_paint(255 * dye * paints[rng.integers(2)]))
        # The portraits already hold one camera's exposure.
        light = replace(scene.light, exposure=scene.light.exposure**0.6 * 1.15)
        return Stage(replace(scene, board_set=board_set, room=room, light=light), (x, o))

    @staticmethod
    def _faces(sitters: list[_Sitter], view: int, rng: np.random.Generator) -> list[Image]:
        """From one picture if it has enough, so that they share its light."""
        together = [sitter for sitter in sitters if sitter.view == view]
        pool = together if len(together) > 2 else sitters
        faces = [pool[index].portrait for index in rng.integers(len(pool), size=_FACES)]
        if rng.random() < 0.5:
            return faces
        middle = (_PORTRAIT - 1) / 2, (_PORTRAIT - 1) / 2
        turns = (cv2.getRotationMatrix2D(middle, rng.uniform(0, 360), 1) for _ in faces)
        return [
            cv2.warpAffine(face, turn, face.shape[:2], borderMode=cv2.BORDER_REPLICATE)
            for face, turn in zip(faces, turns, strict=True)
        ]


def _common_core(samples: Samples, contents: Array) -> float:
    """How far out, in hole radii, both colours look alike: a piercing, or else a sticker."""
    x, o = (np.median(samples.holes[contents == mark].mean(axis=2), axis=0) for mark in (1, 2))
    gaps = np.linalg.norm(x - o, axis=-1)[: RINGS - 1]
    shares = np.maximum.accumulate(gaps) / (gaps.max() + 1e-6)
    return float(np.interp(0.5, shares, RING_RADII[: RINGS - 1])) if shares[0] < 0.35 else 0.0


def _portrait(view: View, row: int, column: int) -> Image:
    steps = (np.arange(2 * _PORTRAIT) + 0.5) / _PORTRAIT - 1
    places = points(steps, steps) * view.grid.hole_radii + (column, row)
    fine = sample(view.image, view.grid.project(places).astype(np.float32))
    return cv2.resize(fine, (_PORTRAIT, _PORTRAIT), interpolation=cv2.INTER_AREA)


def _paint(bgr: Array) -> Paint:
    blue, green, red = (float(level) / 255 for level in bgr)
    return blue, green, red
