"""Keeps what a camera showed: all of it if asked, and the last seconds for a bug report."""

from collections import deque
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from fourseer.assistant.recorded_setup import RecordedState, RecordingWriter
from fourseer.core.errors import FourseerError
from fourseer.core.frame import Frame
from fourseer.hardware.base import Correction
from fourseer.hardware.recording import Compressed, RecentFrames, Recorder


class Recording:
    """What the user asks for during play goes under `folder`, which is None if nobody can ask."""

    def __init__(self, recorder: Recorder | None, folder: Path | None) -> None:
        self._notes, self._folder = RecordingWriter(recorder) if recorder else None, folder
        self._recent = RecentFrames()
        self._circumstances: deque[RecordedState] = deque()  # before each of the recent frames
        self._unencodable = False

    @property
    def recording(self) -> bool:
        return self._notes is not None

    def keep_frame(self, frame: Frame, now: RecordedState, warn: Callable[[str], None]) -> Frame:
        """Returns the frame to read: if it is recorded, the very one that a replay will read."""
        if not (self._notes or self._folder):
            return frame
        try:
            compressed = Compressed.of(frame)
        except FourseerError as error:
            if not self._unencodable:
                warn(str(error))
            self._unencodable = True
            return frame
        self._unencodable = False
        if self._folder:
            self._recent.add(compressed)
            self._circumstances.append(now)
            while len(self._circumstances) > self._recent.frames:
                self._circumstances.popleft()
        self._record(lambda notes: notes.add_frame(compressed, now), warn)
        return compressed.expand() if self._notes else frame

    def keep_correction(self, correction: Correction, warn: Callable[[str], None]) -> None:
        self._recent.add(correction)
        self._record(lambda notes: notes.recorder.add(correction), warn)

    def keep_resumed(self, now: RecordedState, warn: Callable[[str], None]) -> None:
        """The frames so far showed a saved game, which a replay cannot look up."""
        self._circumstances = deque(one._replace(game=now.game) for one in self._circumstances)
        self._record(lambda notes: notes.add_game(now), warn)

    def start(self) -> str:
        """This and the next two return what to tell the user."""
        self._notes = self._notes or RecordingWriter(Recorder(self._new_folder("recordings")))
        return f"Recording to {self._notes.recorder.folder}"

    def stop(self) -> str:
        notes, self._notes = self._notes, None
        if notes is None:
            return "Nothing was recording"
        if not notes.recorder.frames:
            raise FourseerError("No recording was made, as no pictures came. Check the camera.")
        return f"The recording is in {notes.recorder.folder}"

    def save_clip(self) -> str:
        if not self._recent.frames:
            raise FourseerError("No clip was saved, as no pictures have come. Check the camera.")
        notes, circumstances = (
            RecordingWriter(Recorder(self._new_folder("clips"))),
            iter(self._circumstances),
        )
        for item in self._recent:
            if isinstance(item, Compressed):
                notes.add_frame(item, next(circumstances))
            else:
                notes.recorder.add(item)
        return f"Saved the last ten seconds in {notes.recorder.folder}"

    def _record(
        self, write: Callable[[RecordingWriter], None], warn: Callable[[str], None]
    ) -> None:
        try:
            if self._notes:
                write(self._notes)
        except FourseerError as error:
            self._notes = None
            warn(f"{error} Recording has stopped; the game goes on.")

    def _new_folder(self, kind: str) -> Path:
        assert self._folder is not None
        return self._folder / kind / f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
