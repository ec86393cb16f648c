"""Keeps what a camera showed: all of it if asked, and the last seconds for a bug report."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from fourseer.core.errors import FourseerError
from fourseer.core.frame import Frame
from fourseer.hardware.base import Correction
from fourseer.hardware.recording import Compressed, RecentFrames, Recorder


class Tape:
    """What the user asks for during play goes under `folder`, which is None if nobody can ask."""

    def __init__(self, recorder: Recorder | None, folder: Path | None) -> None:
        self._recorder, self._folder = recorder, folder
        self._recent = RecentFrames()

    @property
    def recording(self) -> bool:
        return self._recorder is not None

    def keep_frame(self, frame: Frame, warn: Callable[[str], None]) -> Frame:
        """Returns the frame to read: if it is recorded, the very one that a replay will read."""
        if not (self._recorder or self._folder):
            return frame
        compressed = Compressed.of(frame)
        if self._folder:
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

    def start(self) -> str:
        """This and the next two return what to tell the user."""
        self._recorder = self._recorder or Recorder(self._new_folder("recordings"))
        return f"Recording to {self._recorder.folder}"

    def stop(self) -> str:
        recorder, self._recorder = self._recorder, None
        return f"The recording is in {recorder.folder}" if recorder else "Nothing was recording"

    def save_clip(self) -> str:
        folder = self._new_folder("clips")
        self._recent.save(folder)
        return f"Saved the last ten seconds in {folder}"

    def _new_folder(self, kind: str) -> Path:
        assert self._folder is not None
        return self._folder / kind / f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
