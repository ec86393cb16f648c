"""The Raspberry Pi's ribbon camera, through picamera2."""

import concurrent.futures
import time
from typing import Any

from fourseer.core.frame import Image
from fourseer.hardware.base import Cause
from fourseer.hardware.camera import CameraError, Connection, Device, Resolution

_WIDTH = 1024
_CAPTURE_SECONDS = 2.0
# A small output would select a cropped mode of these sensors. These modes see the whole field.
_WHOLE_FIELD = {
    "imx219": (1640, 1232),
    "imx477": (2028, 1520),
    "imx500": (2028, 1520),
    "imx708": (2304, 1296),
    "ov5647": (1296, 972),
}
_METERING_SECONDS = 1.5
_NEW_LIGHT = 1.5  # the change in brightness, either way, that calls for a new exposure
_NEW_LIGHT_SECONDS = 3.0  # longer than a hand stays in the picture


class SteadyExposure:
    """Locks exposure and white balance, which would follow every hand, until the light changes."""

    def __init__(self, camera: Any) -> None:
        self._camera = camera
        self._locked_at: float | None = None  # the picture's brightness
        self._since: float | None = None  # when the metering, or the change of light, began

    def observe(self, image: Image, now: float) -> None:
        brightness = float(image[::16, ::16].mean()) + 1
        locked = self._locked_at
        if self._since is None or (locked and 1 / _NEW_LIGHT < brightness / locked < _NEW_LIGHT):
            self._since = now
        elif now - self._since >= (_NEW_LIGHT_SECONDS if locked else _METERING_SECONDS):
            self._locked_at, self._since = None if locked else brightness, now
            offered = {"AeEnable", "AwbEnable"} & set(self._camera.camera_controls)  # not if mono
            self._camera.set_controls(dict.fromkeys(offered, bool(locked)))


class _PiConnection(Connection):
    def __init__(self, camera: Any, device: Device) -> None:
        self._camera, self._device, self._exposure = camera, device, SteadyExposure(camera)

    def read(self) -> Image:
        try:
            image: Image = self._camera.capture_array("main", wait=_CAPTURE_SECONDS)
        except concurrent.futures.TimeoutError as error:
            self._camera.cancel_all_and_flush()
            raise self._device.error("gives no picture", Cause.NO_PICTURE) from error
        self._exposure.observe(image, time.monotonic())
        return image

    def close(self) -> None:
        try:
            self._camera.stop()
        finally:
            self._camera.close()


class PiCamera(Device):
    remedy = "Power off and reseat its ribbon cable."

    def __init__(self, place: int = 0, model: str | None = None) -> None:
        """`place` counts ribbon cameras only."""
        self._place, self.model = place, model
        self.name = f"Pi camera {place + 1}" if place else "The Pi camera"

    def open(self) -> Connection:
        picamera2 = import_picamera2()
        remedy = f"{self.remedy} `rpicam-hello --list-cameras` should list it."
        absent = self.error("is not connected", Cause.ABSENT, remedy)
        try:
            index, model = _ribbon_cameras(picamera2)[self._place]
            camera = picamera2.Picamera2(index)
        except IndexError as error:
            raise absent from error
        except RuntimeError as error:
            if "No camera number" in str(error):
                raise absent from error
            raise self.error(
                f"is busy or not permitted ({error.__cause__ or error})",
                Cause.BUSY,
                "Close the program that is using it, and check that this user is in the `video` "
                "group.",
            ) from error
        try:
            camera.configure(_configuration(camera, model, self.resolution))
            camera.start()
        except BaseException:
            camera.close()
            raise
        return _PiConnection(camera, self)


def pi_cameras() -> list[PiCamera]:
    """The ribbon cameras. A broken picamera2 gives one, whose opening reports the fault."""
    try:
        cameras = _ribbon_cameras(import_picamera2())
    except CameraError as error:
        return [] if error.fault.cause is Cause.NOT_INSTALLED else [PiCamera()]
    except RuntimeError:
        return [PiCamera()]
    return [PiCamera(place, model or None) for place, (_, model) in enumerate(cameras)]


def import_picamera2() -> Any:
    try:
        import picamera2
    except ImportError as error:
        raise CameraError(
            f"The Pi camera needs the system's picamera2 ({error}).",
            "Run `sudo apt install python3-picamera2`, delete .venv and start again with "
            "`python3 main.py`.",
            Cause.NOT_INSTALLED if error.name == "picamera2" else Cause.OTHER,
        ) from error
    except ValueError as error:  # "numpy.dtype size changed"
        raise CameraError(
            "picamera2 was built for the system's numpy, and pip has installed another.",
            "Delete .venv and start again with `python3 main.py`, which keeps the system's.",
        ) from error
    return picamera2


def _ribbon_cameras(picamera2: Any) -> list[tuple[int, str]]:
    """Each one's model, and its index in the list, which Picamera2 takes rather than its `Num`."""
    # USB webcams are listed too, but would come with red and blue swapped.
    listed = enumerate(picamera2.Picamera2.global_camera_info())
    return [(index, info.get("Model", "")) for index, info in listed if "/usb" not in info["Id"]]


def _configuration(camera: Any, model: str, resolution: Resolution | None) -> Any:
    mode = _WHOLE_FIELD.get(model.partition("_")[0])
    width, height = mode or (4, 3)
    size = resolution or Resolution(_WIDTH, _WIDTH * height // width // 2 * 2)
    fits = size.width <= width and size.height <= height  # a larger size needs a larger mode
    controls = {}
    if "AfMode" in camera.camera_controls:  # autofocus is off unless asked for
        import libcamera

        controls["AfMode"] = libcamera.controls.AfModeEnum.Continuous
    return camera.create_video_configuration(
        # picamera2's names read backwards: RGB888 gives blue, green, red.
        main={"format": "RGB888", "size": tuple(size)},
        sensor={"output_size": mode} if fits else {},
        controls=controls,
    )
