"""macOS queries that OpenCV lacks: the camera permission, and the cameras' names."""

from enum import IntEnum
from typing import Any


class Permission(IntEnum):
    """Apple's AVAuthorizationStatus."""

    UNDECIDED = 0
    RESTRICTED = 1
    DENIED = 2
    GRANTED = 3


def permission() -> Permission:
    apple = _framework()
    return Permission(
        apple.AVCaptureDevice.authorizationStatusForMediaType_(apple.AVMediaTypeVideo)
    )


def cameras() -> list[tuple[str, str]]:
    """The lasting identifier and the name of each, in the order in which OpenCV numbers them."""
    apple = _framework()
    return sorted(
        (str(device.uniqueID()), str(device.localizedName()))
        for kind in (apple.AVMediaTypeVideo, apple.AVMediaTypeMuxed)
        for device in apple.AVCaptureDevice.devicesWithMediaType_(kind)
    )


def _framework() -> Any:
    import AVFoundation  # installed on macOS only

    return AVFoundation
