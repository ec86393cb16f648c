"""Still pictures, as phones and cameras save them and as programs hold them."""

import importlib
import io
import os
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
import PIL.Image
from PIL.JpegImagePlugin import JpegImageFile

from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import write_bytes
from fourseer.core.frame import Image

Picture: TypeAlias = str | os.PathLike[str] | Image | PIL.Image.Image

MAX_PIXELS = 120_000_000
MAX_FRAME_PIXELS = 8192 * 4352  # of a video or a camera
WRITABLE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")
SUFFIXES = (*WRITABLE_SUFFIXES, ".heic", ".heif", ".avif", ".jpe", ".jfif", ".ppm", ".pgm")

# Pillow knows dozens more, some of which start other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF", "PPM")
_ANIMATED = (
    "PNG",
    "WEBP",
    "AVIF",
    "GIF",
)  # the other formats' further frames are previews or pages
_DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)
# pi-heif ends at Python 3.14. pillow-heif goes on, but holds GPL code, so it is the user's choice.
_HEIC_PLUGINS = ("pi_heif", "pillow_heif")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_END_OF_JPEG = b"\xff\xd9"
_TO_BGR = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}

_BROWSER_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 78]
_STRIP_PIXELS = 250_000
_EXIF_ORIENTATION = 0x0112
_TURNS = {
    2: PIL.Image.Transpose.FLIP_LEFT_RIGHT,
    3: PIL.Image.Transpose.ROTATE_180,
    4: PIL.Image.Transpose.FLIP_TOP_BOTTOM,
    5: PIL.Image.Transpose.TRANSPOSE,
    6: PIL.Image.Transpose.ROTATE_270,
    7: PIL.Image.Transpose.TRANSVERSE,
    8: PIL.Image.Transpose.ROTATE_90,
}


def load_image(path: str | Path) -> Image:
    """The picture, upright and in 8-bit BGR, with white behind anything transparent."""
    try:
        with Path(path).open("rb") as file:
            if not file.peek(1):
                raise InputError(f"{path} is empty. Save or copy the picture again.")
            return _decode(file, str(path), MAX_PIXELS, at_terminal=True)
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an overlong name
            raise InputError(
                f"{path} is a folder. Name the pictures in it, or use `fourseer replay`."
            ) from error
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from error


def count_frames(path: Path) -> int:
    """More than 1 for an animation. Whatever is wrong with the file is left to `load_image`."""
    with (
        suppress(*_DECODER_ERRORS, PIL.Image.DecompressionBombError),
        warnings.catch_warnings(action="ignore"),
        _open(path) as picture,
    ):
        return _frames_in(picture) if picture.width * picture.height <= MAX_FRAME_PIXELS else 1
    return 1


def load_frames(path: Path) -> Iterator[tuple[Image, float]]:
    """Each picture of an animation, and the seconds for which it is shown."""
    try:
        with _open(path) as picture:
            for index in range(_frames_in(picture)):
                picture.seek(index)
                image = _to_bgr(_upright(picture))
                milliseconds = picture.info.get("duration", 0)
                yield image, milliseconds / 1000 if milliseconds > 10 else 0.1  # as in browsers
    except _DECODER_ERRORS as error:
        raise InputError(f"{path} is truncated or damaged. Save or copy it again.") from error


def decode_image(content: bytes, name: str, most_pixels: int) -> Image:
    """As `load_image`, for a picture that was sent to us. No remedy needs a terminal."""
    return _decode(io.BufferedReader(io.BytesIO(content)), name, most_pixels, at_terminal=False)


def decode_frame(jpeg: bytes) -> Image | None:
    """A camera's frame, or None if it is damaged. Unlike OpenCV, Pillow keeps libjpeg quiet."""
    try:
        width, height = JpegImageFile(io.BytesIO(jpeg)).size
        if width * height > MAX_FRAME_PIXELS:
            return None
        # Straight into our own array: copying out of Pillow's would cost half as much again.
        pixels = np.empty((height, width, 4), np.uint8)
        picture = PIL.Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)
        picture.frombytes(jpeg + _END_OF_JPEG, "jpeg", "RGB", "")  # some cameras leave the end off
    except _DECODER_ERRORS:
        return None
    is_shared = picture.readonly  # unless Pillow made a copy to write in
    return cv2.cvtColor(pixels if is_shared else np.asarray(picture), cv2.COLOR_RGBA2BGR)


def image_from(picture: Picture) -> Image:
    """In 8-bit BGR. Always a new object, since a camera's library may fill one array again."""
    if isinstance(picture, str | os.PathLike):
        return load_image(os.fspath(picture))
    if isinstance(picture, PIL.Image.Image):
        _check_size(*picture.size)
        return _from_pil(picture)
    if picture is None:
        raise InputError("The picture is None. Check that the camera or cv2.imread gave one.")
    if not isinstance(picture, np.ndarray):
        raise InputError(
            f"Cannot read a picture from {type(picture).__name__}. "
            "Give a path, a BGR array or a PIL image."
        )
    channels = picture.shape[2] if picture.ndim == 3 else 1
    if picture.ndim not in (2, 3) or channels not in (1, 3, 4):
        raise InputError(
            f"An array of shape {picture.shape} is not a picture. "
            "Give height by width by 3: blue, green and red."
        )
    if picture.dtype != np.uint8:
        raise InputError(
            f"Cannot read a picture of {picture.dtype}. Convert it to uint8, from 0 to 255."
        )
    _check_size(picture.shape[1], picture.shape[0])
    image = np.ascontiguousarray(picture).view()
    # The fourth channel of a camera's frame is padding, and often zero.
    return image if channels == 3 else cv2.cvtColor(image, _TO_BGR[channels])


@cache
def reads_heic() -> bool:
    """Loads a decoder, if one is installed."""
    for name in _HEIC_PLUGINS:
        with suppress(ImportError):
            importlib.import_module(name).register_heif_opener()
            return True
    return False


def encode_jpeg(image: Image, longest_side: int) -> bytes:
    """A picture to send to a browser."""
    return cv2.imencode(".jpg", shrunk(image, longest_side), _BROWSER_QUALITY)[1].tobytes()


def shrunk(image: Image, longest_side: int) -> Image:
    scale = longest_side / max(image.shape[:2])
    if scale >= 1:
        return image
    size = [max(round(side * scale), 1) for side in image.shape[1::-1]]
    # Averaging is slow, and needed only where pixels would be skipped.
    method = cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    return cv2.resize(image, size, interpolation=method)


def save_image(path: str | Path, image: Image) -> None:
    """Write the whole picture or nothing, in the format that the name's ending asks for."""
    path = Path(path)
    if path.suffix.lower() not in WRITABLE_SUFFIXES:
        raise UsageError(f"Cannot save a picture as {path}. End the name with .png or .jpg.")
    encoded, content = cv2.imencode(path.suffix.lower(), image)
    if not encoded:
        raise InputError(f"This picture is too large for {path}. End the name with .png.")
    write_bytes(path, content.tobytes())


def list_images(folder: Path) -> list[Path]:
    """The pictures in a folder, with 2 before 10 and without hidden files."""
    try:
        paths = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in (*SUFFIXES, ".gif") and not path.name.startswith(".")
        ]
    except OSError as error:
        raise InputError(
            f"Cannot list {folder}: {error.strerror}. Check the path and its permissions."
        ) from error
    return sorted(paths, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise InputError(
            f"Cannot read a picture of {width}x{height} pixels. "
            f"Give one that is not empty, of at most {MAX_PIXELS // 10**6} megapixels."
        )


def _from_pil(picture: PIL.Image.Image) -> Image:
    try:
        return _to_bgr(_upright(picture))
    except (*_DECODER_ERRORS, AssertionError, AttributeError) as error:  # the last two if closed
        raise InputError("The PIL image is closed or damaged. Open it again.") from error


def _decode(file: io.BufferedReader, name: str, most_pixels: int, at_terminal: bool) -> Image:
    too_large = InputError(
        f"{name} is over the limit of {most_pixels // 10**6} megapixels. Save a smaller copy."
    )
    if _is_heic(file) and not reads_heic():
        other = (
            ", or run `pip install pillow-heif` in Fourseer's environment" if at_terminal else ""
        )
        raise InputError(
            f"{name} is HEIC, for which no decoder is installed. Save it as JPEG{other}. "
            "An iPhone takes JPEG with Settings, Camera, Formats, Most Compatible."
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata, and sizes within our limit
            with _open(file) as picture:
                if _frames_in(picture) > 1:
                    other = ", or give it alone to `fourseer replay`" if at_terminal else ""
                    raise InputError(f"{name} is an animation. Save one frame of it{other}.")
                if picture.width * picture.height <= most_pixels:
                    picture.load()
                    return _to_bgr(_upright(picture))
    except InputError:
        raise
    except PIL.Image.DecompressionBombError as error:
        raise too_large from error
    except PIL.UnidentifiedImageError as error:
        other = "; for a video, use `fourseer replay`" if at_terminal else ""
        raise InputError(
            f"{name} is not a picture, or its start is damaged. Use a JPEG, PNG, HEIC or WebP "
            f"file{other}."
        ) from error
    except _DECODER_ERRORS as error:
        raise InputError(
            f"{name} is truncated or damaged. Save or copy the picture again."
        ) from error
    raise too_large


def _open(file: io.BufferedReader | Path) -> PIL.Image.Image:
    PIL.Image.init()
    return PIL.Image.open(file, formats=[known for known in _FORMATS if known in PIL.Image.OPEN])


def _frames_in(picture: PIL.Image.Image) -> int:
    return getattr(picture, "n_frames", 1) if picture.format in _ANIMATED else 1


def _is_heic(file: io.BufferedReader) -> bool:
    start = file.peek(32)[:32]
    return start[4:8] == b"ftyp" and start[8:12] in _HEIC_BRANDS and b"avif" not in start


def _upright(picture: PIL.Image.Image) -> PIL.Image.Image:
    try:
        turn = _TURNS.get(picture.getexif().get(_EXIF_ORIENTATION, 1))
    except _DECODER_ERRORS:  # damaged metadata should not cost a good picture
        return picture
    return picture if turn is None else picture.transpose(turn)


def _to_bgr(picture: PIL.Image.Image) -> Image:
    """A strip at a time, since each step of the conversion makes a copy."""
    width, height = picture.size
    image, step = np.empty((height, width, 3), np.uint8), max(_STRIP_PIXELS // width, 1)
    for top in range(0, height, step):
        strip = picture.crop((0, top, width, min(top + step, height)))
        image[top : top + step] = _strip_to_bgr(strip)
    return image


def _strip_to_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        grey: Image = np.clip(np.asarray(picture) >> 8, 0, 255).astype(np.uint8)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    if picture.has_transparency_data:
        backing = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(backing, picture.convert("RGBA"))
    if picture.mode != "RGB":
        picture = picture.convert("RGB")
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
