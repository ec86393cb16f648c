"""Keep hold of a grid from frame to frame, far more cheaply than finding it again."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.motion import Motion, fit_motion
from fourseer.vision.grid.rims import HOLE, Rims, ring_scores, round_radii
from fourseer.vision.grid.sampling import Window, flat_map, in_picture, sample
from fourseer.vision.grid.slips import has_slipped, shows_every_end

_SIDE, _REACH = 16, 4
GLANCE = 8  # pixels a cell in the small view of the board and of one more cell all round
_STILL = 0.035  # cells: a smaller move is noise
_ROUNDS = 4
_SAME = 3  # levels of 255
_MATCH = 0.95  # the correlation from which two glances show the same board
_FURTHEST = 0.3  # cells that a glance can be trusted to have moved
_MATCHING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 4, 2e-3)


class _View:
    """How to sample frames around one grid. All covers its cells and one more on every side."""

    def __init__(self, grid: Grid, image: Image) -> None:
        self.grid = grid
        self._window = Window(0, 0, grid.columns, grid.rows).widened(1)
        self._widened = self._window.cut(grid)
        self._where = flat_map(self._widened, GLANCE, 0, image)
        self._image: Image | None = None

    @cached_property
    def seen(self) -> Array:
        return in_picture(self.grid, self._window.cells)

    def glance(self, image: Image) -> Image:
        if image is not self._image:
            self._image, self._glance = image, sample(image, self._where)
        return self._glance

    def rims(self, image: Image) -> Rims:
        return Rims(sample(image, flat_map(self._widened, _SIDE, _REACH, image)), _SIDE, _REACH)


class GridFollower:
    """Follows by the holes' rims, so that errors never add up, and in between by a glance.

    `moving` says whether the grid moved in the last frame.
    """

    def __init__(self, image: Image, grid: Grid) -> None:
        self._shape, self.moving = image.shape, False
        self._radii = round_radii(*grid.hole_radii)
        self._view = view = _View(grid, image)
        self._whole_glance = view.glance(image)
        self._pattern = _pattern(self._whole_glance)
        self._least_score = HOLE
        self._first_scores, motion = self._measure(view, view.rims(image))
        # Clutter makes faint rings by chance, so a hole must be nearly half as clear as at first.
        self._least_score = max(HOLE, 0.45 * float(np.median(self._first_scores[1:-1, 1:-1])))
        # This coarse measure differs a little from the one that made the grid.
        self._bias = motion.values if motion else np.zeros(8)

    def glance(self, image: Image) -> Image:
        """A small flattened view through the last grid."""
        return self._view.glance(image)

    def follow(self, image: Image, quick: bool = False) -> Grid | None:
        """The grid in this frame, the very same object while it is still, or None if it is lost.

        If `quick`, the rims are left alone for as long as the board looks as it did.
        """
        if image.shape != self._shape:
            return None
        view = (quick and self._matched(image)) or self._by_rims(image)
        # Holes that are too faint to follow are where they were, if the picture is as it was.
        if view is None and cv2.absdiff(self.glance(image), self._whole_glance).mean() < _SAME:
            view = self._view
        if view is None:
            return None
        self._view, self.moving = view, view is not self._view
        return view.grid

    def _matched(self, image: Image) -> _View | None:
        grey = cv2.cvtColor(self.glance(image), cv2.COLOR_BGR2GRAY)
        start = np.array([[1, 0, GLANCE], [0, 1, GLANCE]], np.float32)
        try:
            match, warp = cv2.findTransformECC(  # type: ignore[call-overload]
                self._pattern, grey, start.copy(), cv2.MOTION_AFFINE, _MATCHING, None, 3
            )
        except cv2.error:
            return None
        height, width = self._pattern.shape
        ends = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
        moved = np.abs((warp - start) @ ends).max() / GLANCE
        if not (match > _MATCH and moved < _FURTHEST):
            return None
        if moved < _STILL * (1 - 0.7 * self.moving):
            return self._view
        middle = (GLANCE - 1) / 2
        to_pattern = np.array([[GLANCE, 0, middle], [0, GLANCE, middle], [0, 0, 1]])
        change = np.vstack([warp - start + np.eye(2, 3), (0, 0, 1)])
        return self._moved(self._view, np.linalg.solve(to_pattern, change @ to_pattern), image)

    def _by_rims(self, image: Image) -> _View | None:
        aligned = self._align(image)
        if aligned is None:
            return None
        view, scores = aligned
        if not view.seen[1:-1, 1:-1].all() or self._holes_beyond_ends(scores):
            return None
        holes, glance = scores > self._least_score, view.glance(image)
        if shows_every_end(holes):
            self._whole_glance = glance
        elif has_slipped(_halved(self._whole_glance), _halved(glance), view.seen, holes):
            return None
        self._pattern = _pattern(glance)
        return view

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
        return _View(replace(view.grid, homography=view.grid.homography @ change), image)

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


def _pattern(glance: Image) -> Image:
    return cv2.cvtColor(glance[GLANCE:-GLANCE, GLANCE:-GLANCE], cv2.COLOR_BGR2GRAY)


def _halved(glance: Image) -> Image:
    return cv2.resize(glance, None, fx=0.5, fy=0.5)
