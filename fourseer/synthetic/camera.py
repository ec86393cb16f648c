"""A pinhole camera with a bent lens, looking at the board."""

from dataclasses import dataclass

import cv2
import numpy as np

from fourseer.game.board import Rules
from fourseer.vision.geometry import Array, Lens


@dataclass(frozen=True)
class Camera:
    """Angles are in degrees; a positive `tilt` looks down on the board."""

    size: tuple[int, int] = (640, 480)  # width, height
    pitch: float = 50.0  # pixels between columns, at the board's centre and head-on
    distance: float = 16.0  # in columns
    yaw: float = 0.0
    tilt: float = 0.0
    roll: float = 0.0
    shift: tuple[float, float] = (0.0, 0.0)  # of the board's centre from the picture's, in pixels
    bend: float = 0.0

    @property
    def lens(self) -> Lens:
        return Lens(*self.size, self.bend)

    def homography(self, rules: Rules, row_height: float, depth: float = 0.0) -> Array:
        """Board coordinates to straightened pixels, for a plane `depth` behind the near face."""
        rotation = np.eye(3)
        for axis, angle in ((1, self.yaw), (0, self.tilt), (2, self.roll)):
            rotation = cv2.Rodrigues(np.eye(3)[axis] * np.radians(angle))[0] @ rotation
        focal = self.pitch * self.distance
        position = np.array([*np.divide(self.shift, self.pitch), self.distance])
        pose = np.column_stack([rotation[:, 0], rotation[:, 1], position + depth * rotation[:, 2]])
        width, height = self.size
        projection = np.array(
            [[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]
        )
        centring = np.array(
            [
                [1, 0, -(rules.columns - 1) / 2],
                [0, row_height, -row_height * (rules.rows - 1) / 2],
                [0, 0, 1],
            ]
        )
        homography = projection @ pose @ centring
        return homography / homography[2, 2]
