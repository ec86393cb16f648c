import io
import struct
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest

from fourseer.core.errors import InputError, UsageError
from fourseer.hardware import images
from fourseer.hardware.images import decode_image, list_images, load_image, save_image

SAMPLES = Path(__file__).parent / "samples"
with_heic = pytest.mark.skipif(not images.reads_heic(), reason="needs a decoder for HEIC")


def quadrants():
    """Red, green over blue, white; wider than high."""
    corners = [[(0, 0, 255), (0, 255, 0)], [(255, 0, 0), (255, 255, 255)]]
    return np.array(corners, np.uint8).repeat(32, axis=0).repeat(48, axis=1)


def is_quadrants(image):
    wanted = quadrants()
    return (image.shape, image.dtype, image.flags.c_contiguous) == (
        wanted.shape,
        np.uint8,
        True,
    ) and np.abs(image.astype(int) - wanted)[16::32, 24::48].max() < 30


def as_pillow(image):
    return PIL.Image.fromarray(image[..., ::-1].copy())


# What the sensor stores under each EXIF orientation, given the upright picture.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, 3),
}


@pytest.mark.parametrize("suffix", [".JPG", ".png", ".webp", ".tif"])
@pytest.mark.parametrize("orientation", STORED)
def test_exif_orientation_is_obeyed(tmp_path, suffix, orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / f"Фото été 100% [1]{suffix}"
    as_pillow(STORED[orientation](quadrants())).save(path, exif=exif)
    assert is_quadrants(load_image(path))


@with_heic
@pytest.mark.parametrize("name", ["upright.heic", "turned.heic"])
def test_heic_is_turned_once(name):
    assert is_quadrants(load_image(SAMPLES / name))


def test_heic_without_a_decoder_is_refused_by_name(monkeypatch, tmp_path):
    for plugin in ("pi_heif", "pillow_heif"):
        monkeypatch.setitem(sys.modules, plugin, None)
    monkeypatch.setattr(images, "reads_heic", images.reads_heic.__wrapped__)
    content = (SAMPLES / "upright.heic").read_bytes()
    (tmp_path / "renamed.jpg").write_bytes(content)
    with pytest.raises(InputError, match=r"is HEIC.*JPEG.*pip install pillow-heif"):
        load_image(tmp_path / "renamed.jpg")
    for sent, words in ((content, "is HEIC"), (b"text", "not a picture")):
        with pytest.raises(InputError, match=words) as refusal:
            decode_image(sent, "The photo", 10**6)
        assert "`" not in str(refusal.value)  # a phone has no terminal


@pytest.mark.parametrize(("mode", "kind"), [("P", "PNG"), ("RGBA", "PNG"), ("CMYK", "JPEG")])
def test_other_colour_modes_whatever_the_name(tmp_path, mode, kind):
    as_pillow(quadrants()).convert(mode).save(tmp_path / "photo", kind)
    assert is_quadrants(load_image(tmp_path / "photo"))


def test_sixteen_bits_are_scaled_not_clipped(tmp_path):
    cv2.imwrite(str(tmp_path / "colour.png"), quadrants().astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "grey.png"), np.full((8, 8), 100 * 257, np.uint16))
    assert is_quadrants(load_image(tmp_path / "colour.png"))
    assert (load_image(tmp_path / "grey.png") == 100).all()


def test_what_is_transparent_becomes_white(tmp_path):
    PIL.Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(tmp_path / "cut-out.png")
    assert (load_image(tmp_path / "cut-out.png") == 255).all()


@pytest.mark.parametrize(
    "kind", ["JPEG", "PNG", "WEBP", "BMP", pytest.param("HEIC", marks=with_heic)]
)
def test_a_truncated_picture_is_refused(tmp_path, kind):
    if kind == "HEIC":
        content = (SAMPLES / "upright.heic").read_bytes()
    else:
        noise = np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8)
        as_pillow(noise).save(buffer := io.BytesIO(), kind)
        content = buffer.getvalue()
    (tmp_path / "cut").write_bytes(content[: len(content) * 9 // 10])
    with pytest.raises(InputError, match="damaged"):
        load_image(tmp_path / "cut")


def test_each_bad_file_is_named_for_what_it_is(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("not a picture")
    causes = {
        "empty.jpg": "is empty",
        "text.jpg": "is not a picture",
        "gone.jpg": "does not exist",
        ".": "is a folder",
        "x" * 300: "too long",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            load_image(tmp_path / name)


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path, side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(InputError, match="120 megapixels"):
        load_image(tmp_path / "huge.png")


def test_fifty_megapixels_load(tmp_path):
    PIL.Image.new("L", (8192, 6144), 90).save(tmp_path / "big.jpg")
    assert load_image(tmp_path / "big.jpg").shape == (6144, 8192, 3)


def test_saving_goes_by_the_ending(tmp_path):
    save_image(tmp_path / "new" / "é.PNG", quadrants())
    assert (load_image(tmp_path / "new" / "é.PNG") == quadrants()).all()
    with pytest.raises(UsageError, match=r"\.png"):
        save_image(tmp_path / "picture.txt", quadrants())


def test_a_folder_lists_in_natural_order(tmp_path):
    for name in ["Frame10.JPG", "frame2.jpg", "frame1.heic", "._frame3.jpg", "labels.jsonl"]:
        (tmp_path / name).touch()
    names = [path.name for path in list_images(tmp_path)]
    assert names == ["frame1.heic", "frame2.jpg", "Frame10.JPG"]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_picture_of_several_strips_is_whole(tmp_path, mode):
    grey = (np.indices((1001, 600)).sum(axis=0) % 251).astype(np.uint8)
    PIL.Image.fromarray(grey).convert(mode).save(tmp_path / "tall.png", compress_level=1)
    assert (load_image(tmp_path / "tall.png") == grey[..., None]).all()


def test_a_cameras_frame_needs_no_huffman_tables():
    """Motion JPEG leaves out the standard ones."""
    jpeg = cv2.imencode(".jpg", quadrants())[1].tobytes()
    bare = jpeg[: jpeg.index(b"\xff\xc4")] + jpeg[jpeg.index(b"\xff\xda") :]
    assert is_quadrants(images.decode_frame(bare))


def test_a_cameras_frame_may_be_grey_but_not_too_large(monkeypatch):
    jpeg = cv2.imencode(".jpg", np.full((31, 45), 90, np.uint8))[1].tobytes()
    assert (images.decode_frame(jpeg) == np.full((31, 45, 3), 90)).all()
    monkeypatch.setattr(images, "MAX_FRAME_PIXELS", 31 * 45 - 1)
    assert images.decode_frame(jpeg) is None
