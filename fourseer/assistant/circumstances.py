"""What a recording holds beside its frames, so that it replays as it was seen."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from fourseer.assistant.recorded_profiles import ProfileLog, recorded_profiles
from fourseer.assistant.setup import Profiles, Setup
from fourseer.core.errors import InputError
from fourseer.game.board import Rules
from fourseer.game.record import load_record, save_record
from fourseer.hardware.recording import MANIFEST, Compressed, Recorder, read_manifest
from fourseer.vision.events import Settled
from fourseer.vision.orientation import Orientation
from fourseer.vision.setup import BoardSetup

_GAME = "game.json"


class Circumstances(NamedTuple):
    """The options and the game, with its turn and corrections, in force at one moment."""

    setup: BoardSetup
    game: Settled | None
    profile: str | None = None  # the name of the one in use


class Notes:
    """Writes the circumstances into a recording, each before the frame that it bears on."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._profiles = ProfileLog(recorder.folder)

    def add_frame(self, frame: Compressed, now: Circumstances) -> None:
        recorder, setup = self.recorder, now.setup
        if not recorder.frames:
            options = {**asdict(setup.rules), **asdict(setup.orientation)}
            recorder.begin({"options": {**options, "corners": setup.corners, "first": setup.first}})
            self.add_game(now)
        self._profiles.note(
            frame.index if recorder.frames else None, Profiles.of(setup), now.profile
        )
        recorder.add(frame)

    def add_game(self, now: Circumstances) -> None:
        if now.game and self.recorder.has_begun:
            save_record(self.recorder.folder / _GAME, now.game.record())


def recorded_setup(folder: Path, profiles: bool) -> Setup | None:
    """None unless `folder` is a recording that holds its options."""
    options = read_manifest(folder).get("options") if (folder / MANIFEST).is_file() else None
    if options is None:
        return None
    try:
        rules, corners, orientation, first = _parsed(options)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{folder / MANIFEST} has damaged options. Remove that field, or record again."
        ) from error
    at_first, later = recorded_profiles(folder) if profiles else (Profiles(), {})
    return Setup(
        rules,
        at_first.given,
        corners,
        orientation,
        first,
        game=load_record(folder / _GAME) if (folder / _GAME).exists() else None,
        remembered=at_first.remembered,
        later_profiles=later,
    )


def _parsed(
    options: Any,
) -> tuple[Rules, tuple[tuple[float, float], ...] | None, Orientation, str | None]:
    numbers = [options[name] for name in ("columns", "rows", "connect", "rotate")]
    mirror, corners, first = options["mirror"], options["corners"], options["first"]
    if corners is not None:
        corners = tuple((float(x), float(y)) for x, y in corners)
    if not (
        all(type(number) is int for number in numbers)
        and isinstance(mirror, bool)
        and isinstance(first, str | None)
        and (corners is None or len(corners) == len(set(corners)) == 4)
    ):
        raise ValueError
    return Rules(*numbers[:3]), corners, Orientation(numbers[3], mirror), first
