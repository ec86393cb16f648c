"""What has changed in the picture, so that a still scene is not read, drawn or sent again."""

from enum import Enum, auto

import cv2
import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.vision.grid.follower import THUMBNAIL_CELL
from fourseer.vision.grid.keeper import GridKeeper

# All in seconds.
_REREAD_AFTER = 0.5  # which bounds the delay of a faint change
_IDLE_REREAD_AFTER = 10.0  # for a scene that is not changing
_IDLE_AFTER = 3.0  # with no board and no change, before the search is given a rest

# A pixel has changed if it differs by so many levels of 255, plus its own level divided by so much.
_CLEAR, _FAINT = (7, 12), (3, 50)
# The pixels of a board's thumbnail that are compared: a fine mesh, or only the holes' middles.
_SPOTS = (np.s_[2 :: THUMBNAIL_CELL // 4],) * 2
_MIDDLES = (np.s_[THUMBNAIL_CELL // 2 :: THUMBNAIL_CELL],) * 2

_BLOCKS = (32, 24)  # across and down
_SAMPLES = 4  # along each side of a block, whose mean has little of the sensor's noise
_NOISE = 10  # levels of 255


class MotionDetector:
    """`changes` counts the frames that looked unlike the last that was counted."""

    def __init__(self) -> None:
        self.changes = 0
        self.still_seconds = 0.0
        self._blocks: Image | None = None
        self._shape: tuple[int, ...] = ()
        self._changed_at = 0.0

    def see(self, frame: Frame) -> None:
        size = [_SAMPLES * count for count in _BLOCKS]
        samples = cv2.resize(frame.image, size, interpolation=cv2.INTER_NEAREST)
        blocks = cv2.resize(samples, _BLOCKS, interpolation=cv2.INTER_AREA)
        if (
            frame.time is None
            or self._blocks is None
            or frame.image.shape != self._shape
            or cv2.norm(blocks, self._blocks, cv2.NORM_INF) > _NOISE
        ):
            self.changes += 1
            self._blocks, self._shape, self._changed_at = blocks, frame.image.shape, frame.time or 0
        self.still_seconds = (frame.time or 0) - self._changed_at


class _Change(Enum):
    NONE = auto()
    FAINT = auto()  # perhaps only noise
    CLEAR = auto()


class ChangeDetector:
    """Compares each frame with the last one that was read, by a thumbnail.

    The thumbnail shows the board through `keeper`'s grid. With no board, any `motion` counts.
    """

    def __init__(self, keeper: GridKeeper, motion: MotionDetector) -> None:
        self._keeper, self._motion = keeper, motion
        self._board: Image | None = None
        self._scene: int | None = None  # the count of motions at the last search
        self._read_at = self._changed_at = 0.0

    def note_reading(self, image: Image, time: float) -> None:
        self._board, self._scene, self._read_at = self._board_thumbnail(image), None, time

    def note_search(self, time: float) -> None:
        """No board was found."""
        self._board, self._scene, self._read_at = None, self._motion.changes, time

    def forget_board(self) -> None:
        self._board = None

    def is_recent(self, time: float) -> bool:
        return self._board is not None and 0 <= time - self._read_at < _REREAD_AFTER

    def can_skip(self, image: Image, time: float, is_sure: bool) -> bool:
        """Whether the last reading holds for `image`. One that `is_sure` holds for longer."""
        change, age = self._change_in(image), time - self._read_at
        if change is _Change.CLEAR or age < 0:
            self._changed_at = time
            return False
        if self._board is None:
            return time - self._changed_at >= _IDLE_AFTER and age < _IDLE_REREAD_AFTER
        unchanged = is_sure and change is _Change.NONE
        return age < (_IDLE_REREAD_AFTER if unchanged else _REREAD_AFTER)

    def has_only_moved(self, image: Image) -> bool:
        """Whether the grid has moved and the holes look the same.

        A moving grid never lands on quite the same spots, so only the holes' middles count.
        """
        if self._board is None or not self._keeper.moving:
            return False
        return _looks_same(self._board[_MIDDLES], self._board_thumbnail(image)[_MIDDLES], *_CLEAR)

    def _change_in(self, image: Image) -> _Change:
        if self._scene is not None:
            return _Change.NONE if self._scene == self._motion.changes else _Change.CLEAR
        if self._board is None or self._keeper.moving:
            return _Change.CLEAR
        before, now = self._board, self._board_thumbnail(image)
        if not _looks_same(before[_SPOTS], now[_SPOTS], *_CLEAR):
            return _Change.CLEAR
        same = _looks_same(before[_MIDDLES], now[_MIDDLES], *_FAINT)
        return _Change.NONE if same else _Change.FAINT

    def _board_thumbnail(self, image: Image) -> Image:
        side = THUMBNAIL_CELL
        return cv2.blur(self._keeper.thumbnail(image)[side:-side, side:-side], (side // 2,) * 2)


def _looks_same(before: Image, now: Image, levels: int, divisor: int) -> bool:
    return bool((cv2.absdiff(before, now) < levels + before // divisor).all())
