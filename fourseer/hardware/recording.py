"""Recordings: a folder of JPEG frames, with a log of their times and of the user's corrections.

A frame is written before its line of the log, and the log is only ever appended to. So a kill at
any moment leaves at worst one unlisted picture or half a last line, and both are ignored.
"""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np

from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import numbered_lines, read_document, read_text, write_document
from fourseer.core.frame import Frame
from fourseer.hardware.base import (
    CellCorrection,
    Correction,
    Fault,
    Item,
    NewGame,
    Source,
    TurnFlip,
)
from fourseer.hardware.images import load_image

MANIFEST = "recording.json"
LOG = "frames.jsonl"
VERSION = 1
MAX_LOG_BYTES = 100_000_000  # about a day at 30 frames a second

_CLIP_SECONDS = 10.0
_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 92]


@dataclass(frozen=True)
class Compressed:
    """A frame as a recording stores it."""

    jpeg: bytes
    index: int
    time: float | None

    @classmethod
    def of(cls, frame: Frame) -> "Compressed":
        time = None if frame.time is None else round(frame.time, 4)
        return cls(cv2.imencode(".jpg", frame.image, _QUALITY)[1].tobytes(), frame.index, time)

    def expand(self) -> Frame:
        """The frame exactly as a replay will see it."""
        image = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert image is not None
        return Frame(image, self.index, self.time)


class Recorder:
    """Writes a recording into a new or empty folder."""

    def __init__(self, folder: Path) -> None:
        check_unused(folder)
        self.folder = folder
        write_document(folder / MANIFEST, "recording", VERSION, {})

    def add(self, item: Compressed | Correction) -> None:
        """After a failure add nothing more, for the log may end in half a line."""
        try:
            if isinstance(item, Compressed):
                self._write_picture(item)
            with (self.folder / LOG).open("a", encoding="ascii") as log:
                log.write(json.dumps(_fields(item)) + "\n")
        except OSError as error:
            raise FourseerError(
                f"Cannot record to {self.folder}: {error.strerror}. Free some space on its disk."
            ) from error

    def _write_picture(self, frame: Compressed) -> None:
        # Not core.files: waiting for the disk at every frame would stall a memory card.
        scratch = self.folder / ".next.jpg"
        try:
            scratch.write_bytes(frame.jpeg)
            scratch.replace(_picture(self.folder, frame.index))
        except BaseException:
            with suppress(OSError):
                scratch.unlink()
            raise


def check_unused(folder: Path) -> None:
    """Refuse to mix a recording with anything else. Hidden files are a killed start's litter."""
    if folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(f"{folder} is already in use. Record into a new or empty folder.")


class RecentFrames:
    """The last seconds of video, in bounded memory, for a bug report."""

    def __init__(self, max_bytes: int = 64_000_000) -> None:
        self._max_bytes = max_bytes
        self._frames: deque[Compressed] = deque()
        self._bytes = 0

    def add(self, frame: Compressed) -> None:
        self._frames.append(frame)
        self._bytes += len(frame.jpeg)
        oldest_wanted = (frame.time or 0) - _CLIP_SECONDS
        while self._frames and (
            self._bytes > self._max_bytes or (self._frames[0].time or 0) < oldest_wanted
        ):
            self._bytes -= len(self._frames.popleft().jpeg)

    def save(self, folder: Path) -> None:
        recorder = Recorder(folder)
        for index, frame in enumerate(self._frames):
            recorder.add(Compressed(frame.jpeg, index, frame.time))


_Stamp: TypeAlias = tuple[int, float | None]


class Recording(Source):
    """Plays what a Recorder wrote."""

    def __init__(self, folder: Path) -> None:
        read_document(folder / MANIFEST, "recording", VERSION, limit=100_000)
        self.name, self._folder = str(folder), folder
        self._entries = _read_log(folder / LOG) if (folder / LOG).exists() else []
        stamps = [entry for entry in self._entries if isinstance(entry, tuple)]
        self.length = len(stamps)
        gaps = np.diff([time for _, time in stamps if time is not None])
        if gaps.size:
            self.fps = 1 / float(np.clip(np.median(gaps), 1 / 120, 10))

    def watch(self) -> Iterator[Item]:
        for entry in self._entries:
            if not isinstance(entry, tuple):
                yield entry
                continue
            try:
                image = load_image(_picture(self._folder, entry[0]))
            except InputError as error:
                yield Fault(str(error))
            else:
                yield Frame(image, *entry)


def _picture(folder: Path, index: int) -> Path:
    return folder / f"{index:07d}.jpg"


def _fields(item: Compressed | Correction) -> dict[str, Any]:
    if isinstance(item, Compressed):
        return {"frame": item.index, "time": item.time}
    if isinstance(item, CellCorrection):
        return {"correct": [item.row, item.column]}
    return {"new_game" if isinstance(item, NewGame) else "flip_turn": True}


def _read_log(path: Path) -> list[_Stamp | Correction]:
    entries = []
    for number, line in numbered_lines(read_text(path, MAX_LOG_BYTES)):
        try:
            entries.append(_entry(json.loads(line)))
        except (ValueError, RecursionError) as error:
            if line.endswith("\n"):  # only the unfinished last line is a kill's doing
                raise InputError(
                    f"{path} is damaged at line {number}. Remove that line, or record again."
                ) from error
    return entries


def _entry(fields: object) -> _Stamp | Correction:
    match fields:
        case {"frame": bool()} | {"time": bool()}:
            pass  # Python would take them for numbers
        case {"frame": int(index), "time": None} if 0 <= index < 10**9:
            return index, None
        case {"frame": int(index), "time": int(time) | float(time)} if 0 <= index < 10**9:
            if abs(time) < 10**10:
                return index, time
        case {"correct": [int(row), int(column)]}:
            return CellCorrection(row, column)
        case {"flip_turn": True}:
            return TurnFlip()
        case {"new_game": True}:
            return NewGame()
    raise ValueError("not an entry of a recording")
