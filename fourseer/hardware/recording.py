"""Recordings: a folder of JPEG frames, with a log of their times and of the user's corrections.

A frame is written before its line of the log, and the log is only ever appended to. So a kill at
any moment leaves at worst one unlisted picture or half a last line, and both are ignored.
"""

import json
import shutil
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np

from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import (
    check_writable,
    numbered_lines,
    read_document,
    read_text,
    write_document,
)
from fourseer.core.frame import Frame
from fourseer.hardware.base import (
    CellCorrection,
    Confirm,
    Correction,
    Fault,
    Item,
    NewGame,
    Source,
    TurnFlip,
    Undo,
)
from fourseer.hardware.images import load_image

MANIFEST = "recording.json"
LOG = "frames.jsonl"
VERSION = 1
MAX_LOG_BYTES = 100_000_000  # about a day at 30 frames a second

_CLIP_SECONDS = 10.0
_SPARE_BYTES = 500_000_000  # left free for the saved games and the system; less on a small disk
_LONGEST_SIDE = 65_500  # JPEG's limit
_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 92]


@dataclass(frozen=True)
class CompressedFrame:
    """A frame as a recording stores it."""

    jpeg: bytes
    index: int
    time: float | None

    @classmethod
    def of(cls, frame: Frame) -> "CompressedFrame":
        height, width = frame.image.shape[:2]
        encoded = False
        if max(height, width) <= _LONGEST_SIDE:  # or OpenCV would complain on the terminal
            with suppress(cv2.error):
                encoded, jpeg = cv2.imencode(".jpg", frame.image, _QUALITY)
        if not encoded:
            raise InputError(
                f"A picture of {width}x{height} pixels cannot be stored, and is left out of "
                "recordings and clips. Check the camera."
            )
        time = None if frame.time is None else round(frame.time, 4)
        return cls(jpeg.tobytes(), frame.index, time)

    def expand(self) -> Frame:
        """The frame exactly as a replay will see it."""
        image = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert image is not None
        return Frame(image, self.index, self.time)


class Recorder:
    """Writes a recording into a new or empty folder. Nothing is made until a frame comes."""

    def __init__(self, folder: Path) -> None:
        check_unused(folder)
        self._disk = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        check_writable(self._disk / MANIFEST)
        self.folder, self.frames, self.has_begun = folder, 0, False
        self._logged = 0  # bytes

    def begin(self, fields: Mapping[str, Any]) -> None:
        """Make the folder, with `fields` in its manifest."""
        self._check_room(0)
        write_document(self.folder / MANIFEST, "recording", VERSION, fields)
        self.has_begun = True

    def add(self, item: CompressedFrame | Correction) -> None:
        """After a failure add nothing more, for the log may end in half a line."""
        if not self.has_begun:
            if not isinstance(item, CompressedFrame):
                return
            self.begin({})
        line = (json.dumps(_fields(item)) + "\n").encode()
        if self._logged + len(line) > MAX_LOG_BYTES:
            raise FourseerError(
                f"{self.folder} is as long as a recording can be. Start another to go on."
            )
        try:
            if isinstance(item, CompressedFrame):
                self._check_room(len(item.jpeg))
                self._write_picture(item)
            with (self.folder / LOG).open("ab") as log:
                log.write(line)
        except OSError as error:
            raise FourseerError(
                f"Cannot record to {self.folder}: {error.strerror}. Free some space on its disk."
            ) from error
        self._logged += len(line)
        self.frames += isinstance(item, CompressedFrame)

    def _check_room(self, needed: int) -> None:
        with suppress(OSError):  # the write will say what is wrong
            total, _, free = shutil.disk_usage(self._disk)
            if free - needed < min(_SPARE_BYTES, total // 20):
                raise FourseerError(
                    f"Cannot record to {self.folder}: its disk is nearly full, with "
                    f"{free // 10**6} MB left. Free some space."
                )

    def _write_picture(self, frame: CompressedFrame) -> None:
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
    """Refuse to mix a recording with anything else. Hidden scratch files do not count."""
    if folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(f"{folder} is already in use. Record into a new or empty folder.")


class RecentFrames:
    """The last seconds of video and their corrections, in bounded memory, for a bug report."""

    def __init__(self, max_bytes: int = 64_000_000) -> None:
        self._max_bytes = max_bytes
        self._frames: deque[tuple[CompressedFrame, list[Correction]]] = deque()
        self._bytes = 0

    @property
    def frames(self) -> int:
        return len(self._frames)

    def add(self, item: CompressedFrame | Correction) -> None:
        if not isinstance(item, CompressedFrame):
            if self._frames:
                self._frames[-1][1].append(item)
            return
        self._frames.append((item, []))
        self._bytes += len(item.jpeg)
        oldest_wanted = (item.time or 0) - _CLIP_SECONDS
        while self._frames and (
            self._bytes > self._max_bytes or (self._frames[0][0].time or 0) < oldest_wanted
        ):
            self._bytes -= len(self._frames.popleft()[0].jpeg)

    def __iter__(self) -> Iterator[CompressedFrame | Correction]:
        """With the frames numbered from 0."""
        for index, (frame, corrections) in enumerate(self._frames):
            yield replace(frame, index=index)
            yield from corrections


_Stamp: TypeAlias = tuple[int, float | None]


class RecordingSource(Source):
    """Plays what a Recorder wrote."""

    def __init__(self, folder: Path) -> None:
        read_manifest(folder)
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


def read_manifest(folder: Path) -> dict[str, Any]:
    return read_document(folder / MANIFEST, "recording", VERSION, limit=100_000)


def _picture(folder: Path, index: int) -> Path:
    return folder / f"{index:07d}.jpg"


def _fields(item: CompressedFrame | Correction) -> dict[str, Any]:
    if isinstance(item, CompressedFrame):
        return {"frame": item.index, "time": item.time}
    if isinstance(item, CellCorrection):
        value = {} if item.value is None else {"value": item.value}
        return {"correct": [item.row, item.column], **value}
    if isinstance(item, Undo | Confirm):
        return {"undo" if isinstance(item, Undo) else "confirm": True}
    return {"new_game" if isinstance(item, NewGame) else "flip_turn": True}


def _read_log(path: Path) -> list[_Stamp | Correction]:
    entries = []
    for number, line in numbered_lines(read_text(path, MAX_LOG_BYTES)):
        try:
            entries.append(_entry(json.loads(line)))
        except (ValueError, RecursionError) as error:
            if line.endswith("\n"):  # a kill can cut short only the last line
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
        case {"correct": [bool(), _] | [_, bool()]}:
            pass
        case {"correct": [int(row), int(column)], "value": "X" | "O" | "." as value}:
            return CellCorrection(row, column, value)
        case {"correct": [int(row), int(column)], **rest} if "value" not in rest:
            return CellCorrection(row, column)
        case {"confirm": True}:
            return Confirm()
        case {"undo": True}:
            return Undo()
        case {"flip_turn": True}:
            return TurnFlip()
        case {"new_game": True}:
            return NewGame()
    raise ValueError("not an entry of a recording")
