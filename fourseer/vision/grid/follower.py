"""Keep hold of a grid from frame to frame, far more cheaply than finding it again."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.motion import Motion, fit_motion
from fourseer.vision.grid.rims import HOLE, Rims, ring_scores
from fourseer.vision.grid.sampling import Window, flat_map, in_picture, sample

_SIDE, _REACH = 16, 4
_GLANCE = 8  # pixels a cell in the view that tells whether anything has changed
_CHANGED = 7  # levels of 255, in the mean of four such pixels
_STILL = 0.035  # cells: a smaller move is noise
_ROUNDS = 4


@dataclass(frozen=True)
class _View:
    """How to sample frames around one grid. All covers its cells and one more on every side."""

    grid: Grid
    where: Array
    glance_at: Array
    seen: Array

    @classmethod
    def of(cls, grid: Grid, image: Image) -> "_View":
        window = Window(0, 0, grid.columns, grid.rows).widened(1)
        where = flat_map(window.cut(grid), _SIDE, _REACH, image)
        step = _SIDE // _GLANCE
        glance_at = cv2.resize(
            where[_REACH:-_REACH, _REACH:-_REACH], None, fx=1 / step, fy=1 / step
        )
        return cls(grid, where, glance_at, in_picture(grid, window.cells))

    def glance(self, image: Image) -> Array:
        return cv2.resize(sample(image, self.glance_at), None, fx=0.5, fy=0.5)

    def rims(self, image: Image) -> Rims:
        return Rims(sample(image, self.where), _SIDE, _REACH)


class GridFollower:
    """Follows by the holes' rims, not by a remembered picture, so that errors never add up."""

    def __init__(self, image: Image, grid: Grid) -> None:
        self._shape = image.shape
        rx, ry = grid.hole_radii
        self._radii = round(rx, 2), round(ry, 2)
        self._view = view = _View.of(grid, image)
        self._last_glance = self._whole_glance = view.glance(image)
        self._first_scores, motion = self._measure(view, view.rims(image))
        # This coarse measure differs a little from the one that made the grid.
        self._bias = motion.values if motion else np.zeros(8)

    def follow(self, image: Image) -> Grid | None:
        """The grid in this frame, the very same object while it is still, or None if it is lost."""
        if image.shape != self._shape:
            return None
        glance = self._view.glance(image)
        if np.count_nonzero(cv2.absdiff(glance, self._last_glance) > _CHANGED) <= 6:
            return self._view.grid
        aligned = self._align(image)
        if aligned is None:
            return None
        view, scores = aligned
        if view is not self._view:
            glance = view.glance(image)
        if not view.seen[1:-1, 1:-1].all() or self._holes_beyond_ends(scores):
            return None
        unseen_ends = self._unseen_ends(scores)
        if any(self._has_slipped(view, glance, *end) for end in unseen_ends):
            return None
        if not unseen_ends:
            self._whole_glance = glance
        self._view, self._last_glance = view, glance
        return view.grid

    def _align(self, image: Image) -> tuple[_View, Array] | None:
        view = self._view
        for attempt in range(_ROUNDS):
            rims = view.rims(image)
            scores, motion = self._measure(view, rims)
            if attempt == 0 and (motion is None or motion.largest > 0.12):
                x, y = rims.common_offset(self._radii)
                if max(abs(x), abs(y)) > 0.15:
                    shift = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
                    view = self._moved(view, shift, image)
                    continue
            if motion is None:
                return None
            motion = replace(motion, values=motion.values - self._bias)
            if attempt == 0 and motion.visible < _STILL + 3 * motion.doubt:
                return view, scores
            view = self._moved(view, motion.homography, image)
            if motion.largest < 0.12:
                return view, scores
        return None

    @staticmethod
    def _moved(view: _View, change: Array, image: Image) -> _View:
        return _View.of(replace(view.grid, homography=view.grid.homography @ change), image)

    def _measure(self, view: _View, rims: Rims) -> tuple[Array, Motion | None]:
        offsets = rims.offsets(self._radii)
        scores = ring_scores(rims.edges(offsets), self._radii) * view.seen
        inner = scores[1:-1, 1:-1]
        motion = fit_motion(offsets[1:-1, 1:-1], np.where(inner > 0.7 * HOLE, inner, 0))
        if motion:
            scores *= np.abs(offsets - motion.offsets(border=1)).max(axis=-1) < 0.13
        enough = (scores[1:-1, 1:-1] > HOLE).sum() >= max(4, inner.size // 7)
        return scores, motion if enough else None

    def _holes_beyond_ends(self, scores: Array) -> bool:
        """Whether new holes lie in line with the board's, as they do after it jumps by a cell."""
        usual = np.percentile(scores[1:-1, 1:-1], 80)
        new = scores > np.maximum(1.5 * self._first_scores, max(HOLE, 0.5 * usual))
        return any(line[1:-1].sum() >= 2 for line in (new[0], new[-1], new[:, 0], new[:, -1]))

    @staticmethod
    def _unseen_ends(scores: Array) -> list[tuple[int, int]]:
        """For each end that shows no holes, the (x, y) jump that would have emptied it."""
        holes = scores[1:-1, 1:-1] > HOLE
        ends = {(1, 0): holes[:, 0], (-1, 0): holes[:, -1], (0, 1): holes[0], (0, -1): holes[-1]}
        return [jump for jump, line in ends.items() if line.sum() < 2]

    def _has_slipped(self, view: _View, glance: Array, x: int, y: int) -> bool:
        """Whether the board, as last seen whole, is a better match some cells further on.

        This tells a jump from a hand where the far end has left the picture or is covered too.
        """
        side = _GLANCE // 2
        now, before = (np.log(picture + np.float32(12)) for picture in (glance, self._whole_glance))
        now[~view.seen.repeat(side, axis=0).repeat(side, axis=1)] = np.nan
        now = np.pad(now, ((2 * side,) * 2, (2 * side,) * 2, (0, 0)), constant_values=np.nan)
        margin = side // 2
        before = before[margin:-margin, margin:-margin]
        costs = []
        for cells in range(3):
            top, left = (2 + y * cells) * side + margin, (2 + x * cells) * side + margin
            change = (now[top:, left:][: len(before), : before.shape[1]] - before).reshape(-1, 3)
            change = change[~np.isnan(change[:, 0])]
            change -= np.median(change[::7], axis=0)  # the light may have changed as well
            costs.append(np.minimum(np.abs(change), 0.25).mean())
        return bool(min(costs[1:]) < 0.95 * costs[0])
