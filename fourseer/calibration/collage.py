"""More boards from the real pictures: their own holes, in other light and in other positions."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fourseer.calibration.views import View
from fourseer.game.board import Rules
from fourseer.synthetic.fills import random_board
from fourseer.vision.discs.lessons import Lessons
from fourseer.vision.discs.samples import RINGS, Sampler, Samples
from fourseer.vision.discs.variations import mirrored, relit
from fourseer.vision.geometry import Array

_RETAKES = 4  # of each picture, through a grid that is slightly off
_INSIDE = np.array([1, 1, 1, 1, 1, 0.7, 0.1, 0], np.float32)[:, None, None]  # by ring
_REARRANGED = 0.6


class Collage:
    def __init__(self, views: list[View], rng: Generator) -> None:
        self._rng = rng
        takes = Samples.joined([self._retake(view) for _ in range(_RETAKES) for view in views])
        self._takes = Samples.joined([takes, mirrored(takes)])
        self._frames = self._takes.holes[:, :, :, RINGS].mean(axis=3, dtype=np.float32) + 12

    def lessons(self, count: int, believed: Array, trusted: Array) -> tuple[Lessons, Array]:
        """So many boards, and which of their holes have a label that is `trusted`."""
        believed, trusted = (np.tile(a, (_RETAKES, 1, 1)) for a in (believed, trusted))
        believed, trusted = (np.concatenate([a, a[..., ::-1]]) for a in (believed, trusted))
        stock = np.where(trusted, believed.astype(int), -1)
        parts, masks = [], []
        for take in self._rng.choice(np.flatnonzero(trusted.any(axis=(1, 2))), count):
            holes = self._takes.holes[take].astype(np.float32)
            contents, clear = believed[take].copy(), trusted[take].copy()
            if self._rng.random() < _REARRANGED:
                self._rearrange(take, holes, contents, clear, stock)
            # Discs of one set differ in shade: worn, translucent, or deeper in the frame.
            shades = self._rng.normal(-0.1, 0.35, contents.shape) * self._rng.random()
            holes *= np.exp((shades * (contents > 0))[..., None, None, None] * _INSIDE)
            samples = relit(replace(self._takes[take : take + 1], holes=holes[None]), self._rng)
            parts.append(Lessons(samples, contents[None], np.zeros_like(clear)[None]))
            masks.append(clear)
        return Lessons.joined(parts), np.array(masks)

    def _rearrange(
        self, take: int, holes: Array, contents: Array, clear: Array, stock: Array
    ) -> None:
        """Fill the board anew. Each hole comes from near its own place, which shares its angle."""
        rows, columns = contents.shape
        board = random_board(self._rng, Rules(columns, rows))
        wanted = np.array([[".XO".index(mark) for mark in row] for row in board.rows])
        lights = np.log(self._frames).mean(axis=(1, 2))
        unlike = np.linalg.norm(lights - lights[take], axis=1)[:, None, None]
        down, across = np.indices(contents.shape)
        luck = self._rng.random(stock.shape)
        for row, column in np.argwhere((wanted != contents) | ~clear):
            costs = 2 * unlike + np.hypot(down - row, across - column) + 1.2 * luck
            costs[stock != wanted[row, column]] = np.inf
            source = np.unravel_index(costs.argmin(), costs.shape)
            clear[row, column] = np.isfinite(costs[source])
            gain = np.sqrt(self._frames[take, row, column] / self._frames[source])
            holes[row, column] += _INSIDE * (self._takes.holes[source] * gain - holes[row, column])
        contents[:] = wanted

    def _retake(self, view: View) -> Samples:
        x, y, zoom = self._rng.normal(0, (0.02, 0.02, 0.03))
        across, down = np.multiply(view.grid.hole_radii, 1 + zoom)
        shifted = view.grid.homography @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
        grid = replace(view.grid, homography=shifted, hole_radii=(across, down))
        return Sampler(grid).take(view.image)
