"""The finder's training views: boards pasted into clutter, with the truth for each pixel."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Homography, Points, homography_between, transform
from fourseer.vision.grid import network
from fourseer.vision.grid.network import OUTPUTS, OUTSIDE, PITCH, STRIDE
from training.finder import lookalikes
from training.finder.sources import Source
from training.photographs import random_crop

_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_END = 0.75  # cells beyond the lattice in which a board is seen to end


class TrainingView:
    """Half are head on, as a second look sees a board. The rest are parts of a whole picture.

    `truth` has the network's outputs for each pixel, with chances in place of log odds.
    """

    def __init__(
        self, rng: Generator, size: tuple[int, int], boards: list[Source], patterns: list[Image]
    ) -> None:
        self._rng, self._size = rng, np.array(size)
        self._pixels = np.indices(self._size // STRIDE).T * float(STRIDE)
        self._canvas = self._clutter()  # a fourth channel marks what is hidden
        self.truth = np.zeros((*self._pixels.shape[:2], OUTPUTS), np.float32)
        kind, head_on = rng.random(), rng.random() < 0.48
        if kind < 0.2:
            self._paste_pattern(patterns[rng.integers(len(patterns))], head_on and kind < 0.11)
        if 0.2 < kind < 0.32:
            self._paste_board(boards[rng.integers(len(boards))], head_on=False, alone=False)
        if 0.11 < kind < 0.97:
            self._paste_board(boards[rng.integers(len(boards))], head_on, alone=kind > 0.32)
        self.truth[..., network.END] *= self._canvas[::STRIDE, ::STRIDE, 3] < 128
        self.image = self._developed(cv2.cvtColor(self._canvas, cv2.COLOR_BGRA2BGR))

    def _clutter(self) -> Image:
        rng = self._rng
        image = random_crop(rng, int(self._size[0]))[: self._size[1]]
        if rng.random() < 0.25:
            image[:] = self._colour()[:3] if rng.random() < 0.6 else rng.choice([0, 255])
        for _ in range(rng.integers(8) * (rng.random() < 0.7)):
            outline = rng.uniform(0, self._size) + rng.normal(0, 25, (4, 2))
            cv2.fillConvexPoly(image, outline.astype(np.int32), self._colour(), cv2.LINE_AA)
        two, radius = (self._colour(), self._colour()), int(rng.integers(2, 8))
        for _ in range(rng.integers(25) * (rng.random() < 0.3)):  # spare discs
            centre = rng.integers(0, self._size).tolist()
            cv2.circle(image, centre, radius, two[rng.integers(2)], -1, cv2.LINE_AA)
        return cv2.merge([image, np.zeros_like(image[..., 0])])

    def _colour(self) -> list[float]:
        """Opaque, and so marked as hiding what it is painted on."""
        rng = self._rng
        levels = rng.uniform(0, 255) + rng.normal(0, rng.choice([8, 70]), 3)
        return [*levels.clip(0, 255).tolist(), 255]

    def _placed(self, own: Points, halves: Array, head_on: bool) -> tuple[Points, float]:
        """Where to put a lattice's corners, and their pitch. `own` has them in cells, centred."""
        rng = self._rng
        if head_on:
            pitch = PITCH * np.exp(rng.normal(0, 0.06))
            sloppiness = rng.choice([0.04, 0.15, 0.4]) * halves.mean() / 2.75
            corners = _SIGNS * halves + rng.normal(0, sloppiness, (4, 2))
            slack = np.maximum(halves + 1.6 - self._size / 2 / PITCH, 0) + rng.choice(
                [0, 0, 0.6, 2]
            )
            return (corners + rng.uniform(-slack, slack)) * pitch + self._size / 2, pitch
        pitch = np.exp(rng.triangular(np.log(3.2), np.log(9), np.log(0.42 * self._size[1])))
        angle = rng.normal(0, 0.1) if rng.random() < 0.88 else rng.uniform(-0.55, 0.55)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        corners = (
            own * np.exp(rng.normal(0, 0.12, 2)) + rng.normal(0, 0.04, (4, 2)) * halves
        ) @ turn
        slack = np.abs(self._size / 2 - halves * pitch) + pitch
        return corners * pitch + self._size / 2 + rng.uniform(-slack, slack), pitch

    def _warped(self, image: Image, homography: Homography, scale: float) -> Image:
        """`image` in the view, as smooth as sampling it from a pyramid leaves it."""
        scale = min(scale * self._rng.uniform(1, 1.9), 1)
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        shift = 0.5 / scale - 0.5
        to_image = np.array([[1 / scale, 0, shift], [0, 1 / scale, shift], [0, 0, 1]])
        return cv2.warpPerspective(
            small, homography @ to_image, self._size.tolist(), borderMode=cv2.BORDER_REPLICATE
        )

    def _paste_pattern(self, pattern: Image, head_on: bool) -> None:
        size = np.array(pattern.shape[1::-1])
        halves = size / lookalikes.PITCH / 2
        corners, pitch = self._placed(_SIGNS * halves, halves, head_on)
        warp = homography_between((_SIGNS + 1) / 2 * size, corners)
        pasted = self._warped(pattern, warp, pitch / lookalikes.PITCH)
        cv2.copyTo(pasted, self._mask(corners), colours := self._canvas[..., :3].copy())
        self._canvas[..., :3] = colours

    def _paste_board(self, source: Source, head_on: bool, alone: bool) -> None:
        rng, grid = self._rng, source.grid
        # Mirrored and turned, its columns are whichever lines then stand upright.
        symmetry = np.diag([rng.choice([1, -1]), 1 if rng.random() < 0.9 else -1])
        symmetry = symmetry[::-1] if rng.random() < 0.15 else symmetry
        middle = np.array([grid.columns - 1, grid.rows - 1]) / 2
        halves = np.abs(symmetry) @ middle

        def in_source(cells: Points) -> Points:
            return grid.project(cells @ symmetry + middle)

        ends = in_source(_SIGNS * halves)
        own = (ends - ends.mean(axis=0)) @ symmetry.T / grid.pitch
        corners, pitch = self._placed(own, halves, head_on)
        warp = homography_between(ends, corners)
        to_view = homography_between(_SIGNS * halves, corners)
        pasted = self._warped(source.image, warp, pitch / grid.pitch)
        reach = rng.uniform(0.7, 2.4, (2, 2))
        outline = _SIGNS * (halves + np.where(_SIGNS > 0, *reach))
        mask = self._mask(transform(to_view, outline)) | int(alone and rng.random() < 0.15)
        cv2.copyTo(pasted, mask, self._canvas)

        inverse = np.linalg.inv(warp)
        cells, right, below = (
            (grid.locate(transform(inverse, self._pixels + step)) - middle) @ symmetry.T
            for step in ((0, 0), (1, 0), (0, 1))
        )
        truth = _truth(cells, right - cells, below - cells, halves)
        truth[..., network.RULED] = grid.ruled
        truth[..., network.RADII] = np.abs(symmetry) @ grid.hole_radii
        self.truth = np.where(mask[::STRIDE, ::STRIDE, None], truth, self.truth)
        x, y = in_source(np.array([0.5, 0.5]) - halves % 1).astype(int)
        frame = source.image[y, x, :3].tolist()
        if rng.random() < 0.22:
            self._add_tray(to_view, halves, frame, pitch)
        if rng.random() < 0.16:
            self._cover_end(to_view, halves, [*frame, 255])
        if rng.random() < 0.3:
            self._cut_off(corners, pitch)

    def _add_tray(
        self, to_view: Homography, halves: Array, frame: Sequence[int], pitch: float
    ) -> None:
        """Spare discs just past one end, mostly the bottom, and mostly in a tray like the frame."""
        rng = self._rng
        turn = np.linalg.matrix_power([[0, 1], [-1, 0]], rng.choice(4, p=[0.7, 0.1, 0.1, 0.1]))
        across, down = np.abs(turn) @ halves
        near, depth, flare = down + rng.uniform(0.55, 1.1), rng.uniform(1, 4), rng.uniform(0.6, 1.8)
        if rng.random() < 0.75:
            sides = np.array([-0.7, 0.7, flare, -flare])
            outline = np.c_[sides + np.sign(sides) * across, near + depth * (_SIGNS[:, 1] > 0)]
            shade = [*np.multiply(frame, rng.uniform(0.6, 1.3)).clip(0, 255).tolist(), 0]
            tray = self._mask(transform(to_view, outline @ turn))
            cv2.copyTo(np.full_like(self._canvas, shade), tray, self._canvas)
        two, lying = (self._colour(), self._colour()), rng.uniform(0.35, 1)
        axes = pitch * rng.uniform(0.4, 0.62) * np.array([1, lying]) * 16  # in sixteenths
        spots = rng.uniform((-across, near + 0.35), (across, near + depth), (rng.integers(40), 2))
        for x, y in (16 * transform(to_view, spots @ turn)).clip(-1e4, 1e4).astype(int).tolist():
            colour, angle = two[int(rng.random() < 0.25)], 90 * turn[0, 1] + rng.normal(0, 12)
            for size, light in (1, 0.6), (0.85, 1):
                paint = [light * level for level in colour[:3]]
                radii = (size * axes).astype(int).tolist()
                cv2.ellipse(self._canvas, (x, y), radii, angle, 0, 360, paint, -1, cv2.LINE_AA, 4)

    def _cover_end(self, to_view: Homography, halves: Array, frame: list[float]) -> None:
        """Hide the last line or lines at one end, so that the rest looks like a smaller board."""
        rng = self._rng
        low, high = -halves - rng.uniform(0.5, 3, 2), halves + rng.uniform(0.5, 3, 2)
        axis, way = rng.integers(2), rng.choice([1, -1])
        low[axis] = halves[axis] - rng.choice([0.5, 0.5, 1.5, 2.5]) + rng.normal(0, 0.12)
        outline = np.where(_SIGNS > 0, high, low) + rng.normal(0, rng.choice([0.02, 0.3]), (4, 2))
        colour = frame if rng.random() < 0.12 else self._colour()
        cover = np.full_like(self._canvas, colour)
        if rng.random() < 0.25:
            cover[..., :3] = random_crop(rng, int(self._size[0]))[: self._size[1]]
        cv2.copyTo(cover, self._mask(transform(to_view, way * outline)), self._canvas)

    def _cut_off(self, corners: Points, pitch: float) -> None:
        """The picture's edge runs near the board, or through it."""
        rng = self._rng
        spare = np.where(rng.random((2, 2)) < 0.45, rng.triangular(-1.6, 0.4, 1.8, (2, 2)), 99)
        low, high = corners.min(axis=0) - spare[0] * pitch, corners.max(axis=0) + spare[1] * pitch
        inside = np.where(_SIGNS > 0, high, low).clip(-20, self._size + 20)
        outside = self._mask(inside + rng.normal(0, rng.choice([0, 3]), (4, 2))) == 0
        self._canvas[outside] = (*OUTSIDE, 255)
        self.truth[outside[::STRIDE, ::STRIDE]] = 0

    def _mask(self, outline: Points) -> Array:
        blank = np.zeros(self._size[::-1], np.uint8)
        return cv2.fillConvexPoly(blank, outline.clip(-2000, 2000).round().astype(np.int32), (1,))

    def _developed(self, image: Image) -> Image:
        rng = self._rng
        mixing = np.eye(3)[rng.permutation(3)] if rng.random() < 0.25 else np.eye(3)
        image = cv2.transform(image, np.full((3, 3), 1 / 3) if rng.random() < 0.04 else mixing)
        sharpening = rng.uniform(-0.6, 0.8) * (rng.random() < 0.5)
        return cv2.addWeighted(image, 1 + sharpening, cv2.blur(image, (3, 3)), -sharpening, 0)


def _truth(cells: Points, right: Points, below: Points, halves: Array) -> Array:
    """From each pixel's place in the lattice, and how that changes one pixel right and down."""
    truth = np.zeros((*cells.shape[:2], OUTPUTS), np.float32)
    beyond = (np.abs(cells) - halves - 0.5).max(axis=-1)
    truth[..., network.ON], truth[..., network.END] = beyond < 0, (beyond >= 0) & (beyond < _END)
    turns = 2 * np.pi * (cells + halves)
    truth[..., network.COSINES], truth[..., network.SINES] = np.cos(turns), np.sin(turns)
    (a, c), (b, d) = np.moveaxis(right, -1, 0), np.moveaxis(below, -1, 0)
    steps = np.stack([d - 1j * c, a + 1j * b], axis=-1) / (a * d - b * c + 1e-12)[..., None]
    truth[..., network.LENGTHS] = np.log(np.abs(steps) / PITCH + 1e-3).clip(-2, 2)
    truth[..., network.ANGLES] = np.angle(steps)
    return np.nan_to_num(truth, copy=False)
