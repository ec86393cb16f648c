"""Balls in a deep frame, traced as spheres: from the side, a hole's wall hides much of one."""

import numpy as np
from numpy.random import Generator

from fourseer.game.board import Board
from fourseer.synthetic.layers import FloatImage, painted
from fourseer.synthetic.scene import BoardSet
from fourseer.vision.geometry import Points


class Balls:
    """What each pixel would show if the hole that it looks through held a ball.

    `entry` is where the pixel's ray meets the near face, in board coordinates, and `slope` is how
    far it then moves for each column's width of depth. `places` is where it meets the ball.
    """

    def __init__(
        self,
        board_set: BoardSet,
        entry: Points,
        slope: Points,
        light_bearing: float,
        rng: Generator,
    ) -> None:
        height, rules = float(board_set.row_height), board_set.rules
        radius = float(height * rng.uniform(0.39, 0.49))
        depth = float(board_set.plate + max(board_set.slot * rng.uniform(0.45, 0.65), radius * 0.8))
        holes = np.rint(entry)
        self._row = holes[..., 1].clip(0, rules.rows - 1).astype(int)
        self._column = holes[..., 0].clip(0, rules.columns - 1).astype(int)

        jitter = rng.normal(0, rng.uniform(0, (0.035, 0.02, 0.35)), (rules.rows, rules.columns, 3))
        jitter = jitter.astype(np.float32)[self._row, self._column]

        stretch = np.array([1, height], np.float32)
        offset = np.moveaxis(
            (entry + depth * slope - holes + jitter[..., :2]) * stretch / radius, -1, 0
        )
        ray = np.stack([slope[..., 0], slope[..., 1] * height, np.ones_like(offset[0])])
        ray /= np.sqrt((ray * ray).sum(axis=0))
        nearest = -(offset * ray[:2]).sum(axis=0) * ray
        nearest[:2] += offset
        inside = 1 - (nearest * nearest).sum(axis=0)
        normal = nearest - np.sqrt(np.maximum(inside, 0)) * ray
        self.cover = np.clip(inside * 6 + 0.5, 0, 1)
        self.places = holes + np.moveaxis(normal[:2].clip(-1, 1), 0, -1) * (0.95 * radius) / stretch

        # Light comes in through the hole, so it reaches only the cap that faces it.
        edge, dark, power = rng.uniform((0, 0.02, 0.5), (0.65, 0.3, 1.5)).tolist()
        cap = np.clip((-normal[2] - edge) / (1 - edge), 0, 1) ** power
        slant = rng.uniform(0, 0.8)
        lamp = np.array([slant * np.cos(light_bearing), slant * np.sin(light_bearing), -1])
        lamp = (lamp / np.linalg.norm(lamp)).astype(np.float32)[:, None, None]
        self.shade = (dark + (1 - dark) * cap) * (0.45 + 0.7 * (normal * lamp).sum(axis=0).clip(0))
        self.shade *= np.exp(jitter[..., 2] - rng.random() ** 2 * 0.7)
        halfway = lamp - ray
        glint = (normal * halfway).sum(axis=0) / np.sqrt((halfway * halfway).sum(axis=0))
        sharpness, gloss = float(np.exp(rng.uniform(2.3, 4.8))), rng.random() ** 2 * 0.6
        self._shine = np.exp((np.minimum(glint, 1) - 1) * sharpness) * gloss
        self._crown = np.clip(-normal[1] * 4 - 1.6, 0, 1) * (rng.random() ** 3 * 2.5)

    def lit(self, colour: FloatImage, light: FloatImage, board: Board) -> FloatImage:
        """The balls in `light`. The top one of each stack is also lit from down its column."""
        filled = np.array([[mark != "." for mark in row] for row in board.rows])
        on_top = filled & ~np.pad(filled, ((1, 0), (0, 0)))[:-1]
        reach = (on_top * 0.6 ** np.arange(len(filled))[:, None]).astype(np.float32)
        crown = self._crown * reach[self._row, self._column]
        white = (1, 1, 1)
        shine = painted(white, self._shine * light[..., 1] + 0.2 * crown)
        return colour * (light + painted(white, crown)) + shine
