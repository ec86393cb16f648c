"""Recordings: a folder of JPEG frames, with a log of their times and of the user's corrections.

A frame is written before its line of the log, and the log is only ever appended to. So a kill at
any moment leaves at worst one unlisted picture or half a last line, and both are ignored.
"""

import atexit
import json
import shutil
import tempfile
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, TypeAlias

import cv2
import numpy as np
from msgspec import UNSET, Meta, Struct, UnsetType

from fourseer.core import documents
from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import (
    check_writable,
    file_version,
    numbered_lines,
    read_text,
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
MAX_LOG_BYTES = 100_000_000  # about a day at 30 frames a second

_CLIP_SECONDS = 10.0
_SPARE_BYTES = 500_000_000  # left free for the saved games and the system; less on a small disk
_LONGEST_SIDE = 65_500  # JPEG's limit
_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 92]


class RecordedOptions(Struct):
    columns: int
    rows: int
    connect: int
    rotate: int
    mirror: bool
    corners: tuple[tuple[float, float], ...] | None
    first: str | None
    any_size: bool = False


class Manifest(documents.Document, omit_defaults=True):
    KIND, LIMIT = "recording", 100_000
    REMEDY = "Remove its `options`, or record again."

    options: RecordedOptions | None = None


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

    def begin(self, options: RecordedOptions | None = None) -> None:
        """Make the folder and its manifest."""
        self._check_room(0)
        documents.save(self.folder / MANIFEST, Manifest(options))
        self.has_begun = True

    def add(self, item: CompressedFrame | Correction) -> None:
        """After a failure add nothing more, for the log may end in half a line."""
        if not self.has_begun:
            if not isinstance(item, CompressedFrame):
                return
            self.begin()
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

    def __init__(self, folder: Path, name: str | None = None) -> None:
        read_manifest(folder)
        self.name, self._folder = name or str(folder), folder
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


def read_manifest(folder: Path) -> Manifest:
    return documents.load(folder / MANIFEST, Manifest)


def recording_in(path: Path) -> Path | None:
    """The folder of the recording that `path` is, or that it alone holds as a folder or a zip."""
    if path.is_file() and path.suffix.lower() == ".zip":
        return _unpacked(path, file_version(path))
    if (path / MANIFEST).is_file():
        return path
    inside = list(islice((one for one in path.glob("*") if one.name[0] not in "._"), 2))
    return inside[0] if len(inside) == 1 and (inside[0] / MANIFEST).is_file() else None


@cache
def _unpacked(path: Path, version: object) -> Path:
    """A scratch folder, kept until the program ends. `version` tells the cache of a change."""
    scratch = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    try:
        with zipfile.ZipFile(path) as archive:
            files = {
                PurePosixPath(one.filename): one for one in archive.infolist() if not one.is_dir()
            }
            homes = [name.parent for name in files if name.name == MANIFEST]
            if len(homes) != 1:
                raise InputError(f"{path} does not hold one recording. Unpack it, and name a part.")
            wanted = {name.name: one for name, one in files.items() if name.parent == homes[0]}
            room = min(shutil.disk_usage(scratch).free, MAX_LOG_BYTES + 10 * path.stat().st_size)
            if sum(one.file_size for one in wanted.values()) > room:
                raise InputError(
                    f"{path} is too large once unpacked. Unpack it, and name the folder."
                )
            for name, member in wanted.items():
                member.filename = f"{path.stem}/{name}"
                archive.extract(member, scratch)
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"Cannot unpack {path}: {error}. Download it again.") from error
    return next(scratch.iterdir())


def _picture(folder: Path, index: int) -> Path:
    return folder / f"{index:07d}.jpg"


class _Line(Struct, omit_defaults=True):
    """A line of the log is a frame, or one correction."""

    frame: Annotated[int, Meta(ge=0, lt=10**9)] | None = None
    time: Annotated[float, Meta(gt=-1e10, lt=1e10)] | UnsetType | None = UNSET
    correct: tuple[int, int] | None = None
    value: Literal["X", "O", "."] | None = None
    flip_turn: bool = False
    confirm: bool = False
    new_game: bool = False
    undo: bool = False


_PLAIN: dict[str, Correction] = {
    "flip_turn": TurnFlip(),
    "confirm": Confirm(),
    "new_game": NewGame(),
    "undo": Undo(),
}


def _fields(item: CompressedFrame | Correction) -> dict[str, Any]:
    if isinstance(item, CompressedFrame):
        return {"frame": item.index, "time": item.time}
    if isinstance(item, CellCorrection):
        value = {} if item.value is None else {"value": item.value}
        return {"correct": [item.row, item.column], **value}
    return {name: True for name, plain in _PLAIN.items() if plain == item}


def _read_log(path: Path) -> list[_Stamp | Correction]:
    entries = []
    for number, line in numbered_lines(read_text(path, MAX_LOG_BYTES)):
        try:
            entries.append(_entry(documents.parse(line, _Line, "It", "")))
        except (InputError, StopIteration) as error:
            if line.endswith("\n"):  # a kill can cut short only the last line
                raise InputError(
                    f"{path} is damaged at line {number}. Remove that line, or record again."
                ) from error
    return entries


def _entry(line: _Line) -> _Stamp | Correction:
    if line.frame is not None and line.time is not UNSET:
        return line.frame, line.time
    if line.correct:
        return CellCorrection(*line.correct, line.value)
    return next(plain for name, plain in _PLAIN.items() if getattr(line, name))
