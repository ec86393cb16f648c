"""Find a board's grid from nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from fourseer.core.frame import Image
from fourseer.vision.geometry import Grid, Lens
from fourseer.vision.grid.blobs import find_blobs
from fourseer.vision.grid.extent import board_in
from fourseer.vision.grid.lattice import grow_lattices
from fourseer.vision.grid.sampling import Pyramid
from fourseer.vision.grid.survey import survey

_PASSES = ((300, False), (560, False), (420, True), (800, True))


@dataclass(frozen=True)
class Search:
    """A grid, or the `problem` in words. `size` is the (columns, rows) seen, wanted or not."""

    grid: Grid | None
    problem: str | None = None
    size: tuple[int, int] | None = None


def find_grid(image: Image, columns: int = 7, rows: int = 6, bend: float | None = None) -> Search:
    best = None
    for grid in _candidates(Pyramid(image), columns, rows, bend):
        if (grid.columns, grid.rows) == (columns, rows) and grid.fit > (best.fit if best else 0.2):
            best = grid
            if grid.fit >= 0.9:
                break
    return Search(best, None, (columns, rows)) if best else Search(None, "no board found")


def _candidates(pyramid: Pyramid, columns: int, rows: int, bend: float | None) -> Iterator[Grid]:
    lens = Lens(pyramid.width, pyramid.height, bend or 0.0)
    for size, thorough in _PASSES:
        for patch in grow_lattices(find_blobs(pyramid, size, thorough), lens):
            if found := survey(pyramid, patch, bend is None):
                yield board_in(found, columns, rows)
