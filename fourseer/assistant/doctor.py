"""Checks a set-up from the libraries to the speed of the whole loop."""

import platform
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from fourseer.assistant.overlay import Overlay
from fourseer.assistant.view import View
from fourseer.assistant.web.access import load_access
from fourseer.calibration.remembered import ProfileFolder
from fourseer.core.errors import FourseerError
from fourseer.hardware.checks import Finding, Health, hardware_findings
from fourseer.synthetic.film import demo_film
from fourseer.vision.watcher import Watcher

_TIMED_FRAMES = 20
_LEAST_RATE = 3.0  # frames a second


def findings(data: Path) -> Iterator[Finding]:
    python = f"Python {platform.python_version()} on {platform.machine()}"
    yield Finding(
        "Versions", Health.OK, f"{python}, numpy {np.__version__}, OpenCV {cv2.__version__}."
    )
    yield _numba()
    yield from hardware_findings()
    yield _storage(data)
    yield from _profiles(data)
    yield _speed()
    yield _address(data)


def _numba() -> Finding:
    try:
        import numba
    except (ImportError, ValueError) as error:  # each release suits only some versions of numpy
        remedy = "Delete .venv and start again with `python3 main.py`."
        return Finding("Engine", Health.PROBLEM, f"Numba does not load ({error}). {remedy}")
    return Finding("Engine", Health.OK, f"Numba {numba.__version__} agrees with this numpy.")


def _storage(data: Path) -> Finding:
    try:
        data.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=data, buffering=0) as trial:
            trial.write(bytes(100_000))
    except OSError as error:
        remedy = "Free some space, or set FOURSEER_DATA to a writable folder."
        detail = f"Cannot write in {data}: {error.strerror}. {remedy}"
        return Finding("Saved games", Health.PROBLEM, detail)
    return Finding("Saved games", Health.OK, f"They go in {data}.")


def _profiles(data: Path) -> Iterator[Finding]:
    damaged: list[str] = []
    names = ", ".join(profile.name for profile in ProfileFolder(data).load_all(damaged.append))
    detail = (
        f"Remembered, and in use wherever one fits the scene: {names}."
        if names
        else "None is remembered or in use. For a set that is misread, run `fourseer calibrate`."
    )
    yield Finding("Profiles", Health.OK, detail)
    yield from (Finding("Profiles", Health.NOTE, warning) for warning in damaged)


def _speed() -> Finding:
    """Every frame is read in full, as it is while something moves."""
    first, *frames = islice(demo_film(), _TIMED_FRAMES + 1)
    watcher, overlay = Watcher(), Overlay()
    watcher.follow(first)  # the search for the grid happens only once
    started = time.perf_counter()
    for seconds, frame in enumerate(frames, 1):  # so far apart that no reading is used twice
        watcher.follow(replace(frame, time=seconds))
        overlay.draw(View(frame.image, watcher.reading))
    rate = len(frames) / (time.perf_counter() - started)
    detail = f"This machine reads and draws {rate:.0f} frames of 640x480 a second."
    if rate < _LEAST_RATE:
        remedy = "Close other programs, and check a Pi's cooling and power supply."
        return Finding("Speed", Health.PROBLEM, f"{detail} Moves will be missed. {remedy}")
    return Finding("Speed", Health.OK, detail)


def _address(data: Path) -> Finding:
    try:
        access = load_access(data)
    except FourseerError as error:
        return Finding("Page", Health.PROBLEM, str(error))
    if access is None:
        return Finding("Page", Health.OK, "`fourseer live --lan` gives an address for a phone.")
    return Finding("Page", Health.OK, access.urls()[0])
