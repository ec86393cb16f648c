"""Follows a grid from frame to frame, which is far cheaper than finding it again."""

from dataclasses import replace

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Grid
from fourseer.vision.grid.extent import Candidate, examined
from fourseer.vision.grid.sampling import Pyramid, flat_map, sample

THUMBNAIL_CELL = 8  # pixels a cell in the thumbnail: the board and one more cell all round
# Cells. A smaller move is noise: by the thumbnail, by the finder, and if many holes look the same.
_STILL, _FINDER_NOISE, _COVERED_NOISE = 0.035, 0.08, 0.4
_FURTHEST = 0.3  # cells that a thumbnail can be trusted to have moved
_MATCH = 0.95  # the correlation from which two thumbnails show the same board
_MATCHING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 4, 2e-3)
_SURE_FIT, _SURELY_ENDED = 0.6, 2.5
_UNCHANGED = 0.25  # the share of holes that must look the same, for a board to be where it was


class GridFollower:
    """Follows a grid by matching a thumbnail, which is cheap, and by the finder, which is exact.

    `moving` says whether the grid moved in the last frame.
    """

    def __init__(self, image: Image, grid: Grid) -> None:
        self._image: Image | None = None
        self._shape, self.moving, self._is_exact = image.shape, False, True
        self._place(grid, image)
        self._pattern = self._holes(image)
        # A person may have given corners just because the finder fails on this board.
        seen = self._look(image)
        self._is_findable = seen is not None and grid.distance_to(seen.grid) < _COVERED_NOISE

    def thumbnail(self, image: Image) -> Image:
        """A small flattened view through the last grid."""
        if image is not self._image:
            self._image, self._thumbnail = image, sample(image, self._where)
        return self._thumbnail

    def follow(self, image: Image, quick: bool = False) -> Grid | None:
        """The grid in this frame, or None if it is lost. A still grid stays the same object.

        If `quick`, the finder looks only when the thumbnail does not match.
        """
        if image.shape != self._shape:
            return None
        before, matched = self._grid, self._matched(image)
        if matched and matched is not before:
            self._is_exact = False  # the errors of matching add up
            self._place(matched, image)
        if not (matched and (quick or self._is_exact)) and not self._refind(image, bool(matched)):
            return None
        self.moving = self._grid is not before
        return self._grid

    def _refind(self, image: Image, matched: bool) -> bool:
        """Have the finder place the grid. If it cannot, whether the grid may stay where it is."""
        grid, seen = self._grid, self._look(image) if self._is_findable else None
        unchanged = 1 if matched else self._share_unchanged(image)
        size, is_covered = (grid.columns, grid.rows), _UNCHANGED <= unchanged < 0.8
        if seen and seen.size == size and seen.grid.fit >= _SURE_FIT and not seen.is_cut_off:
            noise = _COVERED_NOISE if _UNCHANGED <= unchanged < 1 else _FINDER_NOISE
            if grid.distance_to(seen.grid) > noise * self._is_exact:
                self._place(seen.grid, image)
        elif unchanged < _UNCHANGED or (seen and not matched and _ends_elsewhere(seen, grid)):
            return False
        if self._grid is not grid or not is_covered:
            self._pattern, self._is_exact = self._holes(image), True
        return True

    def _place(self, grid: Grid, image: Image) -> None:
        size = (grid.columns + 2) * THUMBNAIL_CELL, (grid.rows + 2) * THUMBNAIL_CELL
        self._grid, self._where = grid, flat_map(grid, THUMBNAIL_CELL, size, image)
        self._image = None

    def _holes(self, image: Image) -> Image:
        side = THUMBNAIL_CELL
        return cv2.cvtColor(self.thumbnail(image)[side:-side, side:-side], cv2.COLOR_BGR2GRAY)

    def _look(self, image: Image) -> Candidate | None:
        return examined(Pyramid(image), self._grid, (self._grid.columns, self._grid.rows), False)

    def _matched(self, image: Image) -> Grid | None:
        """Align the thumbnail with the last one. None if they differ, or the move is too large."""
        side, grey = THUMBNAIL_CELL, cv2.cvtColor(self.thumbnail(image), cv2.COLOR_BGR2GRAY)
        start = np.array([[1, 0, side], [0, 1, side]], np.float32)
        try:
            match, warp = cv2.findTransformECC(  # type: ignore[call-overload]
                self._pattern, grey, start.copy(), cv2.MOTION_AFFINE, _MATCHING, None, 3
            )
        except cv2.error:
            return None
        height, width = self._pattern.shape
        ends = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
        moved = np.abs((warp - start) @ ends).max() / side
        if not (match > _MATCH and moved < _FURTHEST):
            return None
        if moved < _STILL * (1 - 0.7 * self.moving):
            return self._grid
        to_pattern = np.array([[side, 0, (side - 1) / 2], [0, side, (side - 1) / 2], [0, 0, 1]])
        change = np.vstack([warp - start + np.eye(2, 3), (0, 0, 1)]) @ to_pattern
        homography = self._grid.homography @ np.linalg.solve(to_pattern, change)
        return replace(self._grid, homography=homography)

    def _share_unchanged(self, image: Image) -> float:
        shape = self._grid.rows, THUMBNAIL_CELL, self._grid.columns, THUMBNAIL_CELL
        before, now = (one.reshape(shape) / 1.0 for one in (self._pattern, self._holes(image)))
        change, *contrasts = (one.var(axis=(1, 3)) for one in (now - before, before, now))
        return float((change < 0.06 * sum(contrasts) + 4).mean())


def _ends_elsewhere(seen: Candidate, grid: Grid) -> bool:
    """Whether the board is seen to end where `grid` does not. A jump by a cell shows only so."""
    gaps = np.abs(grid.locate(seen.grid.corners[::2]) - grid.locate(grid.corners[::2]))
    return bool(((gaps.T.ravel() > 0.5) & (seen.ends() > _SURELY_ENDED)).any())
