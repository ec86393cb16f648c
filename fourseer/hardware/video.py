"""Reading and writing video files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from fourseer.core.errors import FourseerError, InputError, UsageError
from fourseer.core.files import replacing
from fourseer.core.frame import Frame, Image
from fourseer.hardware.base import Fault, Item, Source
from fourseer.hardware.images import MAX_FRAME_PIXELS
from fourseer.hardware.opencv import file_backend, silence_opencv

USUAL_FPS = 30.0

# OpenCV's wheels cannot write H.264.
_CODECS = {".mp4": "mp4v", ".m4v": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_LONGEST_WRITTEN_SIDE = 4096
_LONGEST_WRITTEN_GAP = 5.0  # seconds
_TEXT_AS_VIDEO = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg would play a text file


class VideoFile(Source):
    """Every frame, upright, with the time that the file gives it unless `fps` overrules that."""

    def __init__(self, path: Path, fps: float | None = None) -> None:
        silence_opencv()
        self.name = str(path)
        # An absolute path cannot be mistaken for one of FFmpeg's protocols.
        self._capture = capture = cv2.VideoCapture(str(path.resolve()), file_backend())
        if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_AS_VIDEO:
            self.close()
            raise self._unreadable()
        pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if pixels > MAX_FRAME_PIXELS:
            self.close()
            raise InputError(f"{path} is over the limit of 8K for video. Save a smaller copy.")
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # off by default in OpenCV 4.11
        stated_fps = capture.get(cv2.CAP_PROP_FPS)
        self._stated_fps = stated_fps if 0 < stated_fps < 1000 else USUAL_FPS
        self._forced_fps = fps
        self.fps = fps or self._stated_fps
        self.length = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0) or None

    def watch(self) -> Iterator[Item]:
        step = 1 / self._stated_fps
        count, time = 0, -step
        while True:
            decoded, image = self._capture.read()
            if not decoded:
                break
            # Phones vary their rate, so stamps are better than counting; some files have none.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time = stamp if stamp > time else time + step
            yield Frame(image, count, count / self._forced_fps if self._forced_fps else time)
            count += 1
        if not count:
            raise self._unreadable()
        # The stated length is only an estimate in some containers.
        if self.length and max(count, time / step) < 0.9 * self.length - 5:
            yield Fault(
                f"{self.name} is truncated or damaged: it stops after {count} of {self.length} "
                "frames. Copy the video again."
            )

    def close(self) -> None:
        self._capture.release()

    def _unreadable(self) -> InputError:
        return InputError(
            f"{self.name} is not a video, or is truncated or damaged. "
            "Copy it again, or convert it to MP4."
        )


@contextmanager
def writing_video(path: Path, fps: float) -> Iterator["VideoWriter"]:
    """The video appears under its name only if the block finishes."""
    if path.suffix.lower() not in _CODECS:
        raise UsageError(f"Cannot save a video as {path}. End the name with .mp4 or .avi.")
    silence_opencv()
    with replacing(path) as scratch:
        scratch.touch()  # fail before the work, not after it
        writer = VideoWriter(scratch.resolve(), fps)
        try:
            yield writer
        finally:
            writer.close()
        if not writer.frames:
            raise FourseerError(f"There was no picture to write to {path}. Check the source.")
        # OpenCV says nothing when the disk fills up.
        if _count_frames(scratch) < max(writer.frames - 1, 1):
            raise FourseerError(f"Cannot finish {path}. Check the free space on its disk.")


class VideoWriter:
    """Takes pictures of any size at any pace. Get one from `writing_video`."""

    def __init__(self, path: Path, fps: float) -> None:
        self.frames = 0
        self._path = path
        self._fps = max(round(fps, 2), 0.01)  # MPEG-4 refuses a finer time base
        self._writer: cv2.VideoWriter | None = None
        self._size = (0, 0)
        self._start: float | None = None

    def write(self, image: Image, time: float | None = None) -> None:
        """Add a picture, repeated if need be to keep pace with `time`. The first sets the size."""
        writer = self._writer or self._open(image)
        fitted = _letterbox(image, *self._size)
        for _ in range(self._repeats(time)):
            writer.write(fitted)
            self.frames += 1

    def close(self) -> None:
        if self._writer:
            self._writer.release()

    def _repeats(self, time: float | None) -> int:
        if time is None:
            return 1
        if self._start is None:
            self._start = time
        late = time - self._start - self.frames / self._fps
        if late > _LONGEST_WRITTEN_GAP:
            self._start += late
            return 1
        return 1 + max(int(late * self._fps), 0)

    def _open(self, image: Image) -> cv2.VideoWriter:
        height, width = image.shape[:2]
        scale = min(1, _LONGEST_WRITTEN_SIDE / max(width, height))
        self._size = (max(int(width * scale) // 2 * 2, 16), max(int(height * scale) // 2 * 2, 16))
        codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
        self._writer = cv2.VideoWriter(
            str(self._path), file_backend(), codec, self._fps, self._size
        )
        if not self._writer.isOpened():
            raise FourseerError("OpenCV cannot write this video. Try a name that ends in .avi.")
        return self._writer


def _count_frames(path: Path) -> float:
    capture = cv2.VideoCapture(str(path.resolve()), file_backend())
    frames = capture.get(cv2.CAP_PROP_FRAME_COUNT)
    capture.release()
    return frames


def _letterbox(image: Image, width: int, height: int) -> Image:
    if 0 <= image.shape[1] - width <= 1 and 0 <= image.shape[0] - height <= 1:
        return np.ascontiguousarray(image[:height, :width])
    scale = min(width / image.shape[1], height / image.shape[0])
    wide, high = max(int(image.shape[1] * scale), 1), max(int(image.shape[0] * scale), 1)
    left, top = (width - wide) // 2, (height - high) // 2
    boxed = np.zeros((height, width, 3), np.uint8)
    boxed[top : top + high, left : left + wide] = cv2.resize(
        image, (wide, high), interpolation=cv2.INTER_AREA
    )
    return boxed
