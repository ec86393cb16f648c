"""Webcams and network streams, through OpenCV."""

import errno
import re
import sys
import time

import cv2

from fourseer.core.frame import Image
from fourseer.hardware import v4l2
from fourseer.hardware.device import CameraError, Device, Link, NoCameraError
from fourseer.hardware.opencv_log import silence_opencv

_WISHES = (
    (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")),  # USB 2 is too slow for raw 720p
    (cv2.CAP_PROP_FRAME_WIDTH, 1280),
    (cv2.CAP_PROP_FRAME_HEIGHT, 720),
)
_NETWORK_TIMEOUT_MS = 5000


class _OpenCvLink(Link):
    def __init__(self, capture: cv2.VideoCapture, device: Device, tries: int) -> None:
        self._capture, self._device, self._tries = capture, device, tries
        self._failure = "opens but gives no picture"

    def read(self) -> Image:
        for _ in range(self._tries):
            captured, image = self._capture.read()
            if captured and image is not None and image.size:
                self._failure = "stopped sending pictures"
                return image
            time.sleep(0.05)
        raise CameraError(f"{self._device.name} {self._failure}. {self._device.remedy}")

    def close(self) -> None:
        self._capture.release()


class Webcam(Device):
    remedy = "Check its cable, and close other programs that use it."

    def __init__(self, number: int) -> None:
        self.number, self.name = number, f"Camera {number}"

    def model(self) -> str | None:
        return v4l2.model(self.number) if sys.platform == "linux" else None

    def open(self) -> Link:
        silence_opencv()
        if sys.platform == "linux":
            self._check_node()
        capture = cv2.VideoCapture(self.number)
        if not capture.isOpened():
            capture.release()
            raise CameraError(
                f"{self.name} does not open: it is unplugged, busy in another program, or not "
                "permitted. Check its cable, other programs and the system's privacy settings."
            )
        for setting, value in _WISHES:
            capture.set(setting, value)
        return _OpenCvLink(capture, self, tries=20)  # some fail while they warm up

    def _check_node(self) -> None:
        obstacle = v4l2.obstacle(self.number)
        if obstacle == errno.ENOENT:
            raise NoCameraError(f"{self.name} is not connected. Plug it in, or try another number.")
        if obstacle == errno.EACCES:
            raise CameraError(
                f"{self.name} is not permitted to this user. "
                "Run `sudo usermod -aG video $USER` and log in again."
            )
        if obstacle == errno.EBUSY:
            raise CameraError(f"{self.name} is busy. Close the program that is using it.")


def webcams() -> list[Webcam]:
    """The webcams worth trying. Only Linux can list them."""
    numbers = v4l2.webcam_numbers() if sys.platform == "linux" else range(3)
    return [Webcam(number) for number in numbers]


class Stream(Device):
    remedy = "Check its address and password, the network, and that it is switched on."
    frozen_after = 10.0  # a video codec repeats a still scene exactly between key frames

    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        self._url = f"{scheme.lower()}://{rest}"
        self.name = f"The stream {without_secrets(url)}"

    def open(self) -> Link:
        silence_opencv()
        settings = [
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _NETWORK_TIMEOUT_MS),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, _NETWORK_TIMEOUT_MS),
            *(cv2.CAP_PROP_N_THREADS, 1),  # each decoding thread holds a frame back
        ]
        capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, settings)
        if not capture.isOpened():
            capture.release()
            raise CameraError(f"{self.name} does not open. {self.remedy}")
        return _OpenCvLink(capture, self, tries=1)


def without_secrets(url: str) -> str:
    """Only the scheme, host and port: cameras take passwords in the path and query too."""
    scheme, _, rest = url.partition("://")
    # People type passwords with / ? and @ unescaped, so an @ after one of those is ambiguous.
    login, _, address = rest.rpartition("@")
    host = re.match(r"(\[[\da-fA-F:.]+\]|[\w.-]+)(:\d+)?(?=$|[/?#])", address)
    if not host or re.search(r"[/?#]", login):
        return f"{scheme}://..."
    return f"{scheme}://{host[0]}"
