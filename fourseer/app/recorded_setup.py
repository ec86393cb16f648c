"""What a recording holds beside its frames, so that it replays as it was seen."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from fourseer.calibration.choosing import BoardChoices
from fourseer.calibration.profile_file import load_profile, save_profile
from fourseer.core.errors import InputError
from fourseer.core.files import read_document, write_document
from fourseer.game.board import Rules
from fourseer.game.record import load_record, save_record
from fourseer.hardware.recording import MANIFEST, CompressedFrame, Recorder, read_manifest
from fourseer.session.setup import Profiles, Setup
from fourseer.vision.events import Settled
from fourseer.vision.geometry import Orientation
from fourseer.vision.setup import BoardSetup

_GAME = "game.json"
_LOG, _KIND, _VERSION, _LIMIT = "profiles.json", "recorded-profiles", 1, 1_000_000


class RecordedState(NamedTuple):
    """The options and the game, with its turn and corrections, in force at one moment."""

    setup: BoardSetup
    game: Settled | None
    profile: str | None = None  # the name of the one in use


class RecordingWriter:
    """Writes the options, game and profiles, each before the first frame that needs it."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._profiles = ProfileLog(recorder.folder)

    def add_frame(self, frame: CompressedFrame, now: RecordedState) -> None:
        recorder, setup = self.recorder, now.setup
        if not recorder.frames:
            options = {**asdict(setup.rules), **asdict(setup.orientation)}
            options.update(corners=setup.corners, first=setup.first, any_size=setup.any_size)
            recorder.begin({"options": options})
            self.add_game(now)
        self._profiles.note(
            frame.index if recorder.frames else None, Profiles.of(setup), now.profile
        )
        recorder.add(frame)

    def add_game(self, now: RecordedState) -> None:
        if now.game and self.recorder.has_begun:
            save_record(self.recorder.folder / _GAME, now.game.record())


def replay_setup(path: Path, choices: BoardChoices) -> Setup:
    """The `choices`, over a recording's own set-up. No remembered profile is picked."""
    recorded = recorded_setup(path, not (choices.no_profile or choices.profile))
    recorded = recorded or Setup(any_size=True)
    setup = replace(choices, no_profile=True).applied(recorded, warn=lambda warning: None)
    is_resized = replace(setup.rules, connect=recorded.rules.connect) != recorded.rules
    return replace(setup, later_profiles={}) if is_resized else setup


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
    at_first, later = _recorded_profiles(folder) if profiles else (Profiles(), {})
    return Setup(
        rules,
        at_first.given,
        corners,
        orientation,
        first,
        game=load_record(folder / _GAME) if (folder / _GAME).exists() else None,
        remembered=at_first.remembered,
        later_profiles=later,
        any_size=options.get("any_size") is True,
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


class ProfileLog:
    """Records which profiles were available, in periods that start whenever that changes.

    A remembered profile is copied into the recording only once it has been picked.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._profiles = folder, Profiles()
        self._periods: list[dict[str, Any]] = []

    def note(self, frame: int | None, profiles: Profiles, in_use: str | None) -> None:
        """Before each `frame`, which is None for the first."""
        if profiles != self._profiles:
            self._profiles, given = profiles, profiles.given
            if given:
                save_profile(_given_path(self._folder, frame), given)
            self._periods.append({"frame": frame, "given": given and given.name, "picked": []})
            self._write()
        if not profiles.given and (picked := profiles.called(in_use)):
            period = self._periods[-1]
            if in_use not in period["picked"]:
                place = len(period["picked"])
                save_profile(_picked_path(self._folder, period["frame"], place), picked)
                period["picked"].append(in_use)
                self._write()

    def _write(self) -> None:
        write_document(self._folder / _LOG, _KIND, _VERSION, {"periods": self._periods})


def _recorded_profiles(folder: Path) -> tuple[Profiles, dict[int, Profiles]]:
    """Those at the start, and the later ones by their first frames."""
    periods: dict[int | None, Profiles] = {}
    if (folder / _LOG).exists():
        for frame, given, picked in _periods_in(folder / _LOG):
            paths = [_picked_path(folder, frame, place) for place in range(len(picked))]
            periods[frame] = Profiles(
                replace(load_profile(_given_path(folder, frame)), name=given) if given else None,
                tuple(replace(load_profile(p), name=n) for p, n in zip(paths, picked, strict=True)),
            )
    else:
        later = [int(path.stem[-7:]) for path in folder.glob(f"profile-{'[0-9]' * 7}.json")]
        for frame in (None, *later):
            if (path := _given_path(folder, frame)).exists():
                periods[frame] = Profiles(load_profile(path))
    return periods.get(None, Profiles()), {at: p for at, p in periods.items() if at is not None}


def _periods_in(path: Path) -> list[tuple[int | None, str | None, list[str]]]:
    stored, periods = read_document(path, _KIND, _VERSION, _LIMIT).get("periods"), []
    for period in stored if isinstance(stored, list) else [None]:
        match period:
            case {
                "frame": int() | None as frame,
                "given": str() | None as given,
                "picked": list(picked),
            } if all(isinstance(name, str) for name in picked):
                periods.append((frame, given, picked))
            case _:
                raise InputError(f"{path} is damaged. Replay with --no-profile, or record again.")
    return periods


def _given_path(folder: Path, frame: int | None) -> Path:
    return folder / ("profile.json" if frame is None else f"profile-{frame:07d}.json")


def _picked_path(folder: Path, frame: int | None, place: int) -> Path:
    return folder / f"picked-{'start' if frame is None else f'{frame:07d}'}-{place}.json"
