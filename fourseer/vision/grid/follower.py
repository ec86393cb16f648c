"""Follows a grid from frame to frame, which is far cheaper than finding it again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, HoleMask, Homography, Mask, Points, upper_median
from fourseer.vision.grid.rims import HOLE, Rims, RingScores, ring_scores, round_radii
from fourseer.vision.grid.sampling import CellRange, flat_map, in_picture, sample

_SIDE, _REACH = 16, 4  # pixels a cell when rims are measured, and how far a rim is sought
THUMBNAIL_CELL = 8  # pixels a cell in the thumbnail: the board and one more cell all round
_STILL = 0.035  # cells: a smaller move is noise
_ROUNDS = 4
_SAME = 3  # levels of 255
_MATCH = 0.95  # the correlation from which two thumbnails show the same board
_FURTHEST = 0.3  # cells that a thumbnail can be trusted to have moved
_MATCHING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 4, 2e-3)
# The prior on a move: shifts are free, turns and zooms almost so. The rest is held back, so that
# a few holes in one corner cannot bend the covered part of the board.
_PRIOR = np.diag([1e-6, 1e-6, 0.1, 0.1, 5, 5, 30, 30])
_TOLERANCES = (0.3, 0.12, 0.06)  # cells, in each round of the fit: a hole further off counts less
_ALIKE, _CLEARLY = 0.2, 0.1  # differences of log colour
_DECISIVE = 4  # pixels that must speak for a slip, or against one


class _Sampler:
    """Flattens frames through one grid: its cells, and one more on every side."""

    def __init__(self, grid: Grid, image: Image) -> None:
        self.grid = grid
        self._cells = CellRange(0, 0, grid.columns, grid.rows).widened(1)
        self._widened = self._cells.cut(grid)
        self._where = flat_map(self._widened, THUMBNAIL_CELL, 0, image)
        self._image: Image | None = None

    @cached_property
    def seen(self) -> HoleMask:
        return in_picture(self.grid, self._cells.cells)

    def thumbnail(self, image: Image) -> Image:
        if image is not self._image:
            self._image, self._thumbnail = image, sample(image, self._where)
        return self._thumbnail

    def rims(self, image: Image) -> Rims:
        return Rims(sample(image, flat_map(self._widened, _SIDE, _REACH, image)), _SIDE, _REACH)


class GridFollower:
    """Follows a grid by matching a thumbnail, and by measuring the holes' rims.

    The thumbnail is cheap, but its errors add up. The rims correct them. `moving` says whether the
    grid moved in the last frame.
    """

    def __init__(self, image: Image, grid: Grid) -> None:
        self._shape, self.moving = image.shape, False
        self._radii = round_radii(*grid.hole_radii)
        self._sampler = sampler = _Sampler(grid, image)
        self._whole_thumbnail = sampler.thumbnail(image)
        self._pattern = _pattern(self._whole_thumbnail)
        self._least_score = HOLE
        self._first_scores, motion = self._measure(sampler, sampler.rims(image))
        # Clutter makes faint rings by chance, so a hole must be nearly half as clear as at first.
        self._least_score = max(HOLE, 0.45 * float(np.median(self._first_scores[1:-1, 1:-1])))
        # This coarse measure differs a little from the one that made the grid.
        self._bias = motion.values if motion else np.zeros(8)

    def thumbnail(self, image: Image) -> Image:
        """A small flattened view through the last grid."""
        return self._sampler.thumbnail(image)

    def follow(self, image: Image, quick: bool = False) -> Grid | None:
        """The grid in this frame, or None if it is lost. A still grid stays the same object.

        If `quick`, the rims are measured only when the thumbnail does not match.
        """
        if image.shape != self._shape:
            return None
        sampler = (quick and self._matched(image)) or self._by_rims(image)
        # Holes that are too faint to follow are where they were, if the picture is as it was.
        if (
            sampler is None
            and cv2.absdiff(self.thumbnail(image), self._whole_thumbnail).mean() < _SAME
        ):
            sampler = self._sampler
        if sampler is None:
            return None
        self._sampler, self.moving = sampler, sampler is not self._sampler
        return sampler.grid

    def _matched(self, image: Image) -> _Sampler | None:
        """Align the thumbnail with the last one. None if they differ, or the move is too large."""
        grey = cv2.cvtColor(self.thumbnail(image), cv2.COLOR_BGR2GRAY)
        start = np.array([[1, 0, THUMBNAIL_CELL], [0, 1, THUMBNAIL_CELL]], np.float32)
        try:
            match, warp = cv2.findTransformECC(  # type: ignore[call-overload]
                self._pattern, grey, start.copy(), cv2.MOTION_AFFINE, _MATCHING, None, 3
            )
        except cv2.error:
            return None
        height, width = self._pattern.shape
        ends = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
        moved = np.abs((warp - start) @ ends).max() / THUMBNAIL_CELL
        if not (match > _MATCH and moved < _FURTHEST):
            return None
        if moved < _STILL * (1 - 0.7 * self.moving):
            return self._sampler
        middle = (THUMBNAIL_CELL - 1) / 2
        to_pattern = np.array([[THUMBNAIL_CELL, 0, middle], [0, THUMBNAIL_CELL, middle], [0, 0, 1]])
        change = np.vstack([warp - start + np.eye(2, 3), (0, 0, 1)])
        return self._moved(self._sampler, np.linalg.solve(to_pattern, change @ to_pattern), image)

    def _by_rims(self, image: Image) -> _Sampler | None:
        """Align the grid with the rims. None if that fails, or it may have slipped by a cell."""
        aligned = self._align(image)
        if aligned is None:
            return None
        sampler, scores = aligned
        if not sampler.seen[1:-1, 1:-1].all() or self._holes_beyond_ends(scores):
            return None
        holes, thumbnail = scores > self._least_score, sampler.thumbnail(image)
        if _shows_every_end(holes):
            self._whole_thumbnail = thumbnail
        elif _has_slipped(_halved(self._whole_thumbnail), _halved(thumbnail), sampler.seen, holes):
            return None
        self._pattern = _pattern(thumbnail)
        return sampler

    def _align(self, image: Image) -> tuple[_Sampler, RingScores] | None:
        """Move the grid until it sits on the rims. Also gives each cell's ring score."""
        sampler = self._sampler
        for attempt in range(_ROUNDS):
            rims = sampler.rims(image)
            scores, motion = self._measure(sampler, rims)
            if attempt == 0 and (motion is None or motion.largest > 0.12):
                x, y = rims.common_offset(self._radii)
                if max(abs(x), abs(y)) > 0.15:
                    shift = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
                    sampler = self._moved(sampler, shift, image)
                    continue
            if motion is None:
                return None
            motion = replace(motion, values=motion.values - self._bias)
            if attempt == 0 and motion.visible < _STILL + 3 * motion.error:
                return sampler, scores
            sampler = self._moved(sampler, motion.homography, image)
            if motion.largest < 0.12:
                return sampler, scores
        return None

    @staticmethod
    def _moved(sampler: _Sampler, change: Homography, image: Image) -> _Sampler:
        return _Sampler(replace(sampler.grid, homography=sampler.grid.homography @ change), image)

    def _measure(self, sampler: _Sampler, rims: Rims) -> tuple[RingScores, _Motion | None]:
        """Each cell's score, and the grid's move if enough holes agree on one."""
        offsets = rims.offsets(self._radii)
        scores = ring_scores(rims.edges(offsets), self._radii) * sampler.seen
        board = scores[1:-1, 1:-1]
        motion = _fit_motion(offsets[1:-1, 1:-1], np.where(board > self._least_score, board, 0))
        if motion:
            scores *= np.abs(offsets - motion.offsets(border=1)).max(axis=-1) < 0.13
        enough = np.count_nonzero(board > self._least_score) >= max(4, board.size // 5)
        return scores, motion if enough else None

    def _holes_beyond_ends(self, scores: RingScores) -> bool:
        """Whether new holes lie in line with the board's, as they do after it jumps by a cell."""
        new = scores > np.maximum(1.5 * self._first_scores, 1.2 * self._least_score)
        return any(line[1:-1].sum() >= 3 for line in (new[0], new[-1], new[:, 0], new[:, -1]))


def _pattern(thumbnail: Image) -> Image:
    return cv2.cvtColor(
        thumbnail[THUMBNAIL_CELL:-THUMBNAIL_CELL, THUMBNAIL_CELL:-THUMBNAIL_CELL],
        cv2.COLOR_BGR2GRAY,
    )


def _halved(thumbnail: Image) -> Image:
    return cv2.resize(thumbnail, None, fx=0.5, fy=0.5)


@dataclass(frozen=True)
class _Motion:
    """A small move of a whole grid.

    `values` are the shift in x and y, zoom, turn, stretch, shear, and perspective in x and y.
    """

    values: Array
    holes: HoleMask  # rows by columns: which were measured
    error: float  # the standard error of a hole's fitted move, in cells

    def offsets(self, border: int = 0) -> Points:
        """Each hole's move in cells, with `border` more cells on every side."""
        rows, columns = self.holes.shape
        return _effects(columns + 2 * border, rows + 2 * border) @ self.values

    @property
    def largest(self) -> float:
        return float(np.abs(self.offsets()).max())

    @property
    def visible(self) -> float:
        """The largest move among the holes that were measured."""
        return float(np.abs(self.offsets()[self.holes]).max())

    @property
    def homography(self) -> Homography:
        """Takes each hole to its new place, in the old board coordinates."""
        x, y, zoom, turn, stretch, shear, px, py = self.values
        change = np.array(
            [
                [1 + zoom + stretch, shear - turn, x],
                [shear + turn, 1 + zoom - stretch, y],
                [-px, -py, 1],
            ]
        )
        middle = np.zeros((3, 3))
        middle[:2, 2] = (np.array(self.holes.shape[::-1]) - 1) / 2
        return (np.eye(3) + middle) @ change @ (np.eye(3) - middle)


def _fit_motion(offsets: Points, scores: RingScores) -> _Motion | None:
    """The move that best explains each hole's offset. None if too few holes score above 0."""
    holes = scores > 0
    if np.count_nonzero(holes) < 4:
        return None
    effects = _effects(*holes.shape[::-1])[holes].reshape(-1, 8)
    moves = offsets[holes].ravel()
    trust = weights = ((scores[holes] / scores.max()) ** 2).repeat(2)
    for tolerance in _TOLERANCES:
        weighted = effects.T * trust
        values = np.linalg.solve(weighted @ effects + _PRIOR, weighted @ moves)
        squares = (moves - effects @ values) ** 2
        trust = weights / (1 + (squares[::2] + squares[1::2]).repeat(2) / tolerance**2) ** 2
    return _Motion(values, holes, float(np.sqrt(8 * (trust @ squares)) / trust.sum()))


@lru_cache(maxsize=8)
def _effects(columns: int, rows: int) -> Array:
    """Rows by columns by 2 by 8: how each of the values moves each hole."""
    x, y = np.meshgrid(np.arange(columns) - (columns - 1) / 2, np.arange(rows) - (rows - 1) / 2)
    one, zero = np.ones_like(x), np.zeros_like(x)
    along_x = np.stack([one, zero, x, -y, x, y, x * x, x * y], axis=-1)
    along_y = np.stack([zero, one, y, x, -y, x, x * y, y * y], axis=-1)
    return np.stack([along_x, along_y], axis=2)


def _has_slipped(before: Image, now: Image, seen: HoleMask, holes: HoleMask) -> bool:
    """Whether the board may have jumped by whole cells, or one end is merely covered.

    The lattice looks the same after such a jump, so only the board's ends and its discs can tell.
    `before` and `now` are thumbnails at 4 pixels a cell, and `before` shows the whole board. `seen`
    and `holes` say which of their cells are in the picture, and which show a hole now.
    """
    for axis in (0, 1):
        for way in (1, -1):
            arrays = (array.swapaxes(0, axis)[:, ::way] for array in (before, now, seen, holes))
            if _may_have_moved_right(*arrays):
                return True
    return False


def _shows_every_end(holes: HoleMask) -> bool:
    board = holes[1:-1, 1:-1]
    return all(_is_in_view(line) for line in (board[0], board[-1], board[:, 0], board[:, -1]))


def _is_in_view(line: Mask) -> bool:
    return 2 * int(np.count_nonzero(line)) >= len(line)


def _may_have_moved_right(before: Image, now: Image, seen: HoleMask, holes: HoleMask) -> bool:
    """Compare `now` with `before` in place and shifted by one or two cells."""
    if _is_in_view(holes[1:-1, 1]):
        return False
    before, now = (np.log(view[4:-4] + np.float32(12)) for view in (before, now))
    visible, uncovered = (
        cells[1:-1].repeat(4, axis=0).repeat(4, axis=1) for cells in (seen, holes)
    )
    # The room behind stays put whatever the board does, so the holes count only as a last resort.
    solid = np.tile(np.outer([1, 0, 0, 1], [1, 0, 0, 1]).astype(bool), seen[1:-1].shape)
    solid[:, -4:] = True
    frame = solid & uncovered
    unmoved = _mismatch(before, now, frame)
    for step in (4, 8):
        still = unmoved[:, step:]
        moved = _mismatch(before[:, :-step], now[:, step:], frame[:, step:])
        known = visible[:, step:] & visible[:, :-step]
        staying = known & (still < _ALIKE) & (moved > still + _CLEARLY)
        moving = known & (moved < _ALIKE) & (still > moved + _CLEARLY)
        lead = int(staying[solid[:, step:]].sum() - moving[solid[:, step:]].sum())
        odds_needed = 1 if lead >= _DECISIVE else 3
        if lead <= -_DECISIVE or staying.sum() <= odds_needed * moving.sum() + _DECISIVE:
            return True
    return False


def _mismatch(before: Array, now: Array, frame: Mask) -> Array:
    """How unlike each pixel is, allowing for the change of light on the `frame` pixels."""
    change = now - before
    if frame.any():
        change -= upper_median(change[frame])
    return np.abs(change).max(axis=2)
