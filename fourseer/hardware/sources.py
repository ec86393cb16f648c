"""From what the user typed to a source of frames."""

import re
from collections.abc import Callable
from pathlib import Path

from fourseer.core.errors import InputError
from fourseer.hardware import recording
from fourseer.hardware.base import Source
from fourseer.hardware.camera import Camera
from fourseer.hardware.device import CameraError, Device, NoCameraError
from fourseer.hardware.images import SUFFIXES, list_images
from fourseer.hardware.pi_camera import PiCamera, pi_cameras
from fourseer.hardware.stills import Stills
from fourseer.hardware.video import VideoFile
from fourseer.hardware.webcam import Stream, Webcam, webcams


def open_source(spec: str | Path) -> Source:
    """A camera number, `pi` or a stream's URL; or a video, picture, folder or recording."""
    device = device_named(spec) if isinstance(spec, str) else None
    return Camera(device) if device else open_files(Path(spec))


def device_named(spec: str) -> Device | None:
    """The camera that `spec` names, or None if it is a path."""
    spec = spec.strip()
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", spec):
        return Webcam(int(number[1]))
    if spec.lower() == "pi":
        return PiCamera()
    return Stream(spec) if "://" in spec else None


def open_files(path: Path, fps: float | None = None) -> Source:
    """A video, a picture, a folder of pictures or a recording."""
    if not path.exists():
        # An address typed without its scheme may hold a password.
        shown = f"...@{str(path).rpartition('@')[2]}" if re.search(":.*@", str(path)) else path
        raise InputError(f"{shown} does not exist. Check the path.")
    if (path / recording.MANIFEST).is_file():
        return recording.Recording(path)
    if path.is_dir():
        if pictures := list_images(path):
            return Stills(str(path), pictures, fps)
        raise InputError(f"{path} holds no pictures. Name a folder of JPEG, PNG or HEIC files.")
    if path.suffix.lower() in SUFFIXES:
        return Stills(str(path), [path], fps)
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty. Save or copy the video again.")
    with path.open("rb"):  # names a lack of permission, as OpenCV would not
        return VideoFile(path, fps)


def attached_devices() -> list[Device]:
    return [*pi_cameras(), *webcams()]


def open_first_camera(report: Callable[[str], None]) -> Camera:
    """The first camera that gives a picture. `report` is told why each one before it did not."""
    devices = attached_devices()
    for device in devices:
        try:
            return Camera(device)
        except CameraError as error:
            report(str(error))
    if devices:
        raise CameraError("None of the cameras can be used, for the reasons above.")
    raise NoCameraError(
        "No camera was found. Plug one in, use a phone's with `fourseer live phone`, "
        "or name a stream: `fourseer live URL`."
    )


def device_after(current: Device, first: Device) -> Device | None:
    """The next camera in a round of those attached and the one that the user named `first`."""
    devices = {device.name: device for device in (*attached_devices(), first, current)}
    names = list(devices)
    following = names[(names.index(current.name) + 1) % len(names)]
    return None if following == current.name else devices[following]
