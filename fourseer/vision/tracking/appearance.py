"""What this set's discs and each of its empty holes look like, learned during play."""

import numpy as np

from fourseer.game.board import Cell
from fourseer.vision.geometry import Array
from fourseer.vision.reading import Evidence
from fourseer.vision.tracking.scores import one_hot, scores_from

_SUREST = 8.0


class Appearance:
    def __init__(self) -> None:
        self._pins: dict[Cell, tuple[int, Array]] = {}

    def scores(self, evidence: Evidence, swapped: bool) -> Array:
        x_odds = -evidence.x_odds if swapped else evidence.x_odds
        scores = scores_from(evidence.disc_odds.clip(-_SUREST, _SUREST), x_odds.clip(-8, 8))
        scores *= evidence.hidden < 0.5
        for (row, column), (mark, tint) in self._pins.items():
            if np.abs(evidence.tint[row, column] - tint).max() < 30:
                scores[:, row, column] = _SUREST * one_hot(np.array([[mark]]))[:, 0, 0]
        return scores

    def pin(self, cell: Cell, mark: int, evidence: Evidence) -> None:
        self._pins[cell] = (mark, evidence.tint[cell].astype(float))
