"""Which way a picture must be turned for its board to stand upright."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.game.board import Rules
from fourseer.vision.discs.appearance import describe
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.network import sigmoid
from fourseer.vision.discs.samples import Sampler, Samples
from fourseer.vision.geometry import Grid
from fourseer.vision.grid import find_grid
from fourseer.vision.orientation import Orientation

_RETRY_AFTER = 2.0  # seconds without a board


def way_up(images: Sequence[Image], rules: Rules, model: Model, usual: int = 0) -> int | None:
    """The turn that shows a grid of this size with its discs at the bottom; None if none does.

    An empty board looks the same either way, and then the `usual` turn wins.
    """
    merits = {}
    for rotate in (usual, (usual + 90) % 360):
        turned = [Orientation(rotate).apply(image) for image in images]
        grids = [find_grid(image, rules.columns, rules.rows).grid for image in turned]
        found = [(image, grid) for image, grid in zip(turned, grids, strict=True) if grid]
        if found:
            upended = [(image, _upended(grid)) for image, grid in found]
            merits[rotate] = len(found) + _settledness(found, model)
            merits[(rotate + 180) % 360] = len(found) + _settledness(upended, model)
        if len(found) == len(images) and rules.columns != rules.rows:
            break
    return max(merits, key=lambda turn: (merits[turn] + (turn == usual), -turn), default=None)


class CheckedTurn:
    """A profile's turn, which gives way if the board in view clearly needs another."""

    def __init__(self, expected: Orientation, rules: Rules, model: Model) -> None:
        self._expected, self._rules, self._model = expected, rules, model
        self._next_check = -np.inf
        self.orientation = expected

    def check(self, frame: Frame) -> None:
        """Every still is checked, and a video until its board is found."""
        if frame.time is not None and frame.time < self._next_check:
            return
        turn = way_up([frame.image], self._rules, self._model, self._expected.rotate)
        self.orientation = self._expected if turn is None else replace(self._expected, rotate=turn)
        if frame.time is not None:
            self._next_check = frame.time + _RETRY_AFTER if turn is None else np.inf

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.orientation == self._expected:
            return ()
        return (
            f"the profile turns pictures by {self._expected.rotate} degrees, which does not fit "
            "this scene and is ignored: calibrate again",
        )


def _upended(grid: Grid) -> Grid:
    half_turn = np.array([[-1, 0, grid.columns - 1], [0, -1, grid.rows - 1], [0, 0, 1]])
    return replace(grid, homography=grid.homography @ half_turn)


def _settledness(found: list[tuple[Image, Grid]], model: Model) -> float:
    """How many more discs a board has in its bottom row than in its top row, on average."""
    samples = Samples.joined([Sampler(grid).take(image) for image, grid in found])
    discs = sigmoid(model.judge(describe(samples))[..., 0] - 2)
    return float((discs[:, -1] - discs[:, 0]).sum(axis=1).mean())
