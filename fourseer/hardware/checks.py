"""What is attached to this machine, and what keeps it from working."""

import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from fourseer.core.errors import FourseerError
from fourseer.hardware.camera import Camera
from fourseer.hardware.device import CameraError, Device, NoCameraError
from fourseer.hardware.leds import import_gpiozero
from fourseer.hardware.pi_camera import import_picamera2
from fourseer.hardware.sources import attached_devices
from fourseer.hardware.speech import Voice
from fourseer.hardware.window import display_problem

DEVICE_MODEL = Path("/proc/device-tree/model")
NODES = Path("/dev")
_WATCH_SECONDS = 1.0
_GROUPS = {"video": ("video*", "media*"), "gpio": ("gpiochip*",)}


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


def hardware_findings() -> Iterator[Finding]:
    is_pi = DEVICE_MODEL.exists() and b"Raspberry Pi" in DEVICE_MODEL.read_bytes()
    yield _display()
    yield _picamera2(is_pi)
    yield _permissions(is_pi)
    devices = attached_devices()
    yield from map(_camera, devices)
    if not devices:
        remedy = "Plug one in, or use `fourseer live phone` or `fourseer live URL`."
        yield Finding("Camera", Health.NOTE, f"None was found. {remedy}")
    yield _speech()
    if is_pi:
        yield _leds()


def _display() -> Finding:
    if problem := display_problem():
        return Finding(
            "Display", Health.NOTE, f"{problem}. Watch in a browser, with --web or --lan."
        )
    return Finding("Display", Health.OK, "A window can be opened.")


def _picamera2(is_pi: bool) -> Finding:
    try:
        import_picamera2()
    except NoCameraError as error:
        if not is_pi:
            return Finding("picamera2", Health.OK, "Not needed: this is not a Raspberry Pi.")
        return Finding("picamera2", Health.NOTE, str(error))
    except CameraError as error:
        return Finding("picamera2", Health.PROBLEM, str(error))
    return Finding("picamera2", Health.OK, "It loads, and agrees with this numpy.")


def _permissions(is_pi: bool) -> Finding:
    groups = [
        group
        for group, patterns in _GROUPS.items()
        if sys.platform == "linux" and (is_pi or group != "gpio")
        if any(not os.access(node, os.R_OK | os.W_OK) for p in patterns for node in NODES.glob(p))
    ]
    if groups:
        remedy = f"Run `sudo usermod -aG {','.join(groups)} $USER` and log in again."
        return Finding("Permissions", Health.PROBLEM, f"Some devices are closed to you. {remedy}")
    return Finding("Permissions", Health.OK, "No device is closed to you.")


def _camera(device: Device) -> Finding:
    named = f"{model}. " if (model := device.model()) else ""
    try:
        with Camera(device) as camera:
            started = time.monotonic()
            frame = next(one for one in camera if time.monotonic() - started > _WATCH_SECONDS)
    except FourseerError as error:
        return Finding(device.name, Health.PROBLEM, f"{named}{error}")
    (height, width), rate = frame.image.shape[:2], frame.index / (frame.time or _WATCH_SECONDS)
    detail = f"{named}{width}x{height} at {rate:.0f} frames a second."
    return Finding(device.name, Health.OK, detail)


def _speech() -> Finding:
    try:
        return Finding("Speech", Health.OK, f"--speak uses {Voice().program}.")
    except FourseerError as error:
        return Finding("Speech", Health.NOTE, str(error))


def _leds() -> Finding:
    try:
        import_gpiozero()
    except FourseerError as error:
        return Finding("LEDs", Health.NOTE, str(error))
    return Finding("LEDs", Health.OK, "gpiozero is installed.")
