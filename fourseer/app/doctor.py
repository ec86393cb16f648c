"""Checks a set-up, from the libraries and the devices to the speed of the whole loop."""

import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from fourseer.app.overlay import Overlay
from fourseer.app.server.access import load_access
from fourseer.app.server.listener import firewall_advice
from fourseer.calibration.remembered import ProfileFolder
from fourseer.core.errors import FourseerError
from fourseer.hardware import opencv, v4l2
from fourseer.hardware.base import Cause
from fourseer.hardware.camera import CameraError, Device, open_camera
from fourseer.hardware.images import reads_heic
from fourseer.hardware.leds import import_gpiozero
from fourseer.hardware.links.serial_line import serial_ports
from fourseer.hardware.pi_camera import import_picamera2
from fourseer.hardware.sources import attached_devices
from fourseer.hardware.speech import Voice
from fourseer.hardware.window import display_problem
from fourseer.mcts.sizes import table_sizes
from fourseer.session.table import Table
from fourseer.session.view import View
from fourseer.synthetic.film import demo_film

DEVICE_MODEL = Path("/proc/device-tree/model")
_GROUPS = {"video": ("video*", "media*"), "gpio": ("gpiochip*",)}
_WATCH_SECONDS = 1.0
_TIMED_FRAMES = 20
_LEAST_RATE = 3.0  # frames a second


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # something optional is absent
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    """Unless all is well, `detail` ends with what to do."""

    subject: str
    health: Health
    detail: str


def findings(data: Path, report: Callable[[str], None]) -> Iterator[Finding]:
    """`report` is told if a check is waiting for the user."""
    is_pi = DEVICE_MODEL.exists() and b"Raspberry Pi" in DEVICE_MODEL.read_bytes()
    python = f"Python {platform.python_version()} on {platform.machine()}"
    yield Finding(
        "Versions", Health.OK, f"{python}, numpy {np.__version__}, OpenCV {cv2.__version__}."
    )
    yield _numba()
    yield Finding("Memory", Health.OK, f"The engine takes {table_sizes()}.")
    yield _formats()
    yield _display()
    yield _picamera2(is_pi)
    yield _permissions(is_pi)
    yield from _cameras(report)
    yield _serial_ports()
    yield _speech()
    if is_pi:
        yield _leds()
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


def _formats() -> Finding:
    gaps = []
    if not opencv.has_ffmpeg():
        gaps.append(f"This OpenCV has no FFmpeg, so it opens no stream. {opencv.FFMPEG_REMEDY}")
    if not reads_heic():
        gaps.append(
            "An iPhone's HEIC photos have no decoder. "
            "Run `pip install pillow-heif` in Fourseer's environment."
        )
    if gaps:
        return Finding("Formats", Health.NOTE, " ".join(gaps))
    return Finding("Formats", Health.OK, "Streams, videos and HEIC photos can be read.")


def _display() -> Finding:
    if problem := display_problem():
        return Finding(
            "Display", Health.NOTE, f"{problem}. Watch in a browser, with --web or --lan."
        )
    return Finding("Display", Health.OK, "A window can be opened.")


def _picamera2(is_pi: bool) -> Finding:
    try:
        import_picamera2()
    except CameraError as error:
        if error.fault.cause is not Cause.NOT_INSTALLED:
            return Finding("picamera2", Health.PROBLEM, str(error))
        if is_pi:
            return Finding("picamera2", Health.NOTE, str(error))
        return Finding("picamera2", Health.OK, "Not needed: this is not a Raspberry Pi.")
    return Finding("picamera2", Health.OK, "It loads, and agrees with this numpy.")


def _permissions(is_pi: bool) -> Finding:
    groups = [
        group
        for group, patterns in _GROUPS.items()
        if sys.platform == "linux" and (is_pi or group != "gpio")
        if not all(os.access(node, os.R_OK | os.W_OK) for node in _nodes(patterns))
    ]
    if groups:
        remedy = f"Run `sudo usermod -aG {','.join(groups)} $USER` and log in again."
        return Finding("Permissions", Health.PROBLEM, f"Some devices are closed to you. {remedy}")
    return Finding("Permissions", Health.OK, "No device is closed to you.")


def _nodes(patterns: tuple[str, ...]) -> list[Path]:
    return [node for pattern in patterns for node in v4l2.NODES.glob(pattern)]


def _cameras(report: Callable[[str], None]) -> list[Finding]:
    found = [finding for device in attached_devices() if (finding := _camera(device, report))]
    if any(finding.health is Health.OK for finding in found):
        # One is enough. Laptops also list infrared and virtual cameras, which give no picture.
        return [
            one if one.health is Health.OK else replace(one, health=Health.NOTE) for one in found
        ]
    remedy = "Plug one in, or use `fourseer live phone` or `fourseer live URL`."
    return found or [Finding("Camera", Health.NOTE, f"None was found. {remedy}")]


def _camera(device: Device, report: Callable[[str], None]) -> Finding | None:
    """None for a guess at which there is no camera."""
    named = f"{device.model}. " if device.model else ""
    try:
        with open_camera(device, report) as camera:
            started = time.monotonic()
            frame = next(one for one in camera if time.monotonic() - started > _WATCH_SECONDS)
    except FourseerError as error:
        is_absent = isinstance(error, CameraError) and error.fault.cause is Cause.ABSENT
        if device.is_guess and is_absent:
            return None
        return Finding(device.name, Health.PROBLEM, f"{named}{error}")
    (height, width), rate = frame.image.shape[:2], frame.index / (frame.time or _WATCH_SECONDS)
    detail = f"{named}{width}x{height} at {rate:.0f} frames a second."
    return Finding(device.name, Health.OK, detail)


def _serial_ports() -> Finding:
    ports = ", ".join(serial_ports())
    detail = f"For --robot: {ports}." if ports else "None was found. Only --robot needs one."
    return Finding("Serial ports", Health.OK, detail)


def _speech() -> Finding:
    try:
        voice = Voice()
    except FourseerError as error:
        return Finding("Speech", Health.NOTE, str(error))
    card = f", on the USB sound card {voice.usb_card}" if voice.usb_card else ""
    return Finding("Speech", Health.OK, f"--speak uses {voice.program}{card}.")


def _leds() -> Finding:
    try:
        import_gpiozero()
    except FourseerError as error:
        return Finding("LEDs", Health.NOTE, str(error))
    return Finding("LEDs", Health.OK, "gpiozero is installed.")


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
    table, overlay = Table(), Overlay()
    table.follow(first)  # the search for the grid happens only once
    started = time.perf_counter()
    for seconds, frame in enumerate(frames, 1):  # so far apart that no reading is used twice
        table.follow(replace(frame, time=seconds))
        overlay.draw(View(frame.image, table.reading))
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
    where = access.urls()[0] if access else "`fourseer live --lan` gives an address for a phone."
    return Finding("Page", Health.OK, " ".join(filter(None, (where, firewall_advice()))))
