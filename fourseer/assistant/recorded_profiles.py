"""The profiles that a recording was read with. Of those remembered, it holds only the picked."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fourseer.assistant.setup import Profiles
from fourseer.calibration.profile_file import load_profile, save_profile
from fourseer.core.errors import InputError
from fourseer.core.files import read_document, write_document

_LOG, _KIND, _VERSION, _LIMIT = "profiles.json", "recorded-profiles", 1, 1_000_000


class ProfileLog:
    """A period begins with the recording, and whenever the profiles to choose from change."""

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


def recorded_profiles(folder: Path) -> tuple[Profiles, dict[int, Profiles]]:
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
