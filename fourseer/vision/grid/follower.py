"""Keep hold of a grid from frame to frame, far more cheaply than finding it again."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.motion import Motion, fit_motion
from fourseer.vision.grid.rims import HOLE, Rims, ring_scores, round_radii
from fourseer.vision.grid.sampling import Window, flat_map, in_picture, sample
from fourseer.vision.grid.slips import has_slipped, shows_every_end

_SIDE, _REACH = 16, 4
_GLANCE = 8  # pixels a cell in the view that tells whether anything has changed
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
        self._shape, self._moving = image.shape, False
        self._radii = round_radii(*grid.hole_radii)
        self._view = view = _View.of(grid, image)
        self._whole_glance = view.glance(image)
        self._remember(self._whole_glance)
        self._least_score = HOLE
        self._first_scores, motion = self._measure(view, view.rims(image))
        # Clutter makes faint rings by chance, so a hole must be nearly half as clear as at first.
        self._least_score = max(HOLE, 0.45 * float(np.median(self._first_scores[1:-1, 1:-1])))
        # This coarse measure differs a little from the one that made the grid.
        self._bias = motion.values if motion else np.zeros(8)

    def follow(self, image: Image) -> Grid | None:
        """The grid in this frame, the very same object while it is still, or None if it is lost."""
        if image.shape != self._shape:
            return None
        glance = None if self._moving else self._view.glance(image)
        if glance is not None and self._is_unchanged(glance):
            return self._view.grid
        aligned = self._align(image)
        if aligned is None:
            return None
        view, scores = aligned
        self._moving = view is not self._view
        if self._moving or glance is None:
            glance = view.glance(image)
        if not view.seen[1:-1, 1:-1].all() or self._holes_beyond_ends(scores):
            return None
        holes = scores > self._least_score
        if shows_every_end(holes):
            self._whole_glance = glance
        elif has_slipped(self._whole_glance, glance, view.seen, holes):
            return None
        self._view = view
        self._remember(glance)
        return view.grid

    def _is_unchanged(self, glance: Array) -> bool:
        changes = cv2.absdiff(glance, self._last_glance) > self._step
        return int(np.count_nonzero(changes)) < glance.size / 50

    def _remember(self, glance: Array) -> None:
        """Keep the last glance that was checked, and the change in it that a small move makes."""
        self._last_glance = glance
        board = glance[_GLANCE // 2 : -_GLANCE // 2, _GLANCE // 2 : -_GLANCE // 2]
        contrasts = cv2.absdiff(board[1:, 1:], board[:-1, :-1]).ravel()
        middle = len(contrasts) * 2 // 3
        self._step = max(int(np.partition(contrasts, middle)[middle]) // 4, 2)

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
        """Each cell's score, and the grid's move if enough holes agree on one."""
        offsets = rims.offsets(self._radii)
        scores = ring_scores(rims.edges(offsets), self._radii) * view.seen
        board = scores[1:-1, 1:-1]
        motion = fit_motion(offsets[1:-1, 1:-1], np.where(board > self._least_score, board, 0))
        if motion:
            scores *= np.abs(offsets - motion.offsets(border=1)).max(axis=-1) < 0.13
        enough = np.count_nonzero(board > self._least_score) >= max(4, board.size // 5)
        return scores, motion if enough else None

    def _holes_beyond_ends(self, scores: Array) -> bool:
        """Whether new holes lie in line with the board's, as they do after it jumps by a cell."""
        new = scores > np.maximum(1.5 * self._first_scores, 1.2 * self._least_score)
        return any(line[1:-1].sum() >= 3 for line in (new[0], new[-1], new[:, 0], new[:, -1]))
