"""Keeps what a camera showed: all of it if asked, and the last seconds for a bug report."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from fourseer.core.errors import FourseerError
from fourseer.core.frame import Frame
from fourseer.hardware.base import Correction
from fourseer.hardware.recording import Compressed, RecentFrames, Recorder


class Tape:
    """`clips` is the folder for saved clips, or None if nobody can ask for one."""

    def __init__(self, recorder: Recorder | None, clips: Path | None) -> None:
        self._recorder, self._clips = recorder, clips
        self._recent = RecentFrames()

    def keep_frame(self, frame: Frame, warn: Callable[[str], None]) -> Frame:
        """Returns the frame to read: if it is recorded, the very one that a replay will read."""
        if not (self._recorder or self._clips):
            return frame
        compressed = Compressed.of(frame)
        if self._clips:
            self._recent.add(compressed)
        self.record(compressed, warn)
        return compressed.expand() if self._recorder else frame

    def record(self, item: Compressed | Correction, warn: Callable[[str], None]) -> None:
        try:
            if self._recorder:
                self._recorder.add(item)
        except FourseerError as error:
            self._recorder = None
            warn(f"{error} Recording has stopped; the game goes on.")

    def save_clip(self) -> Path:
        assert self._clips is not None
        folder = self._clips / f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
        self._recent.save(folder)
        return folder
