"""One frame's evidence beside what the game has taught."""

from dataclasses import dataclass, replace

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.scores import OTHER_LETTER


@dataclass(frozen=True, eq=False)
class Sight:
    """Arrays are rows by columns; scores and `familiar` have the mark first."""

    look: Array
    unrest: float  # the distance between two looks from which they differ
    scores: Array
    read: Array  # the reader's own scores, steadied
    swapped: bool  # the reader's X is our O
    visible: Array
    resting: Array
    familiar: Array  # from 0 to 1: the hole looks as it did with that mark
    expected: Array  # the settled marks, or what emptying or turning the board made of them
    lone: Array  # a disc can land here, the hole has changed, and little else has
    backdrop: Array  # the hole has changed with the scene behind the board
    looks_empty: Array

    def relettered(self) -> "Sight":
        return replace(
            self,
            scores=self.scores[OTHER_LETTER],
            read=self.read[OTHER_LETTER],
            swapped=not self.swapped,
            familiar=self.familiar[OTHER_LETTER],
            expected=np.take(OTHER_LETTER, self.expected),
        )
