"""Holes that changed as if a disc had landed, although none has been announced there."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.looks import distance


class Suspects:
    """A faint disc may be proved only by later moves. `since` is the tick at which each came."""

    def __init__(self, rows: int, columns: int) -> None:
        self.since = np.zeros((rows, columns))
        self._looks: Array = np.zeros((rows, columns, 1))

    def unchanged(self, look: Array, unrest: float) -> Array:
        """The suspects that still look as they did."""
        return (self.since > 0) & (distance(look, self._looks) < unrest)

    def note(self, look: Array, unrest: float, lone: Array, cleared: Array, tick: int) -> None:
        """A suspect that looks different is kept unless `cleared`, since it may only be covered."""
        changed = ~self.unchanged(look, unrest)
        self.since[cleared & changed] = 0
        self.since[lone & changed] = tick
        self._looks = np.where((lone & changed)[..., None], look, self._looks)

    def drop(self, holes: Array) -> None:
        self.since[holes] = 0
