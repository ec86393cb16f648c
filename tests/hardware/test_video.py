import shutil
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

from fourseer.core.errors import InputError, UsageError
from fourseer.hardware.base import Fault
from fourseer.hardware.images import save_image
from fourseer.hardware.sources import open_files, open_source
from fourseer.hardware.video import writing_video
from tests.hardware.test_images import is_quadrants, quadrants


def write(path, images, fps=10):
    with writing_video(path, fps) as writer:
        for image in images:
            writer.write(image)
    return path


def frames_of(path, fps=None):
    with open_files(Path(path), fps) as source:
        return list(source)


@pytest.mark.parametrize("name", ["clip.mp4", "100%d été: [1].AVI", "clip.mkv"])
def test_every_frame_comes_back_with_its_time(tmp_path, name):
    frames = frames_of(write(tmp_path / name, [quadrants()] * 5))
    assert [frame.index for frame in frames] == [0, 1, 2, 3, 4]
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert is_quadrants(frames[4].image)
    assert frames_of(tmp_path / name, fps=2)[3].time == 1.5


def test_an_opencv_without_ffmpeg_uses_what_it_has(monkeypatch, tmp_path):
    def capture(path, backend):  # the system's own decoder is here OpenCV's, for Motion JPEG
        return real() if backend == cv2.CAP_FFMPEG else real(path, cv2.CAP_OPENCV_MJPEG)

    path, real = write(tmp_path / "clip.avi", [quadrants()] * 3), cv2.VideoCapture
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: False)
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    assert [is_quadrants(frame.image) for frame in frames_of(path)] == [True] * 3


def test_a_portrait_video_comes_upright(tmp_path):
    path = write(tmp_path / "phone.mp4", [np.rot90(quadrants()).copy()] * 3)
    content = bytearray(path.read_bytes())
    matrix = content.index(b"tkhd") + 44  # a phone asks for a quarter turn clockwise here
    content[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(content)
    assert is_quadrants(frames_of(path)[0].image)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_varying_frame_rate_keeps_its_times(tmp_path):
    even, uneven = write(tmp_path / "even.mp4", [quadrants()] * 4), tmp_path / "uneven.mp4"
    options = ["-vf", "setpts=N*N/10/TB", "-vsync", "vfr", "-c:v", "mpeg4"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", even, *options, uneven], check=True)
    assert [frame.time for frame in frames_of(uneven)] == pytest.approx([0, 0.1, 0.4, 0.9])


def test_a_video_that_stops_early_says_so_after_its_frames(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (40, 48, 64, 3), np.uint8)
    path = write(tmp_path / "cut.avi", noise)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with open_source(path) as source:
        *frames, fault = source.watch()
    assert len(frames) > 10
    assert "truncated" in fault.message


def test_bad_videos_get_one_message_and_no_log(tmp_path, capfd):
    whole = write(tmp_path / "whole.mp4", [quadrants()] * 9).read_bytes()
    for name, content, cause in [
        ("cut.mp4", whole[: len(whole) // 2], "truncated"),
        ("empty.mp4", b"", "is empty"),
        ("notes.txt", b"Connect Four\n" * 400, "not a video"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=cause):
            frames_of(tmp_path / name)
    assert capfd.readouterr().err == ""


def test_pictures_of_other_sizes_and_gaps_in_time_are_fitted(tmp_path):
    with writing_video(tmp_path / "out.mp4", 10) as writer:
        writer.write(np.zeros((49, 65, 3), np.uint8), 7.0)
        writer.write(np.full((300, 100, 3), 255, np.uint8), 7.45)
    frames = frames_of(tmp_path / "out.mp4")
    assert [frame.image.shape for frame in frames] == [(48, 64, 3)] * 5
    assert frames[-1].image[24, 32].min() > 200 > 50 > frames[-1].image[24, 3].max()


def test_an_interrupted_video_leaves_the_old_file(tmp_path):
    def interrupted():
        yield quadrants()
        raise KeyboardInterrupt

    (tmp_path / "out.mp4").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "out.mp4", interrupted())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
    with pytest.raises(UsageError, match=r"\.mp4"):
        write(tmp_path / "out.doc", [])


def test_a_folder_is_stills_unless_it_has_a_rate_and_survives_a_bad_file(tmp_path):
    with pytest.raises(InputError, match="no pictures"):
        open_source(tmp_path)
    for name in ("1.png", "10.png"):
        save_image(tmp_path / name, quadrants())
    assert [frame.time for frame in frames_of(tmp_path)] == [None, None]
    assert [frame.time for frame in frames_of(tmp_path, fps=4)] == [0, 0.25]
    (tmp_path / "2.png").touch()
    first, fault, last = open_source(tmp_path).watch()
    assert (first.index, type(fault), last.index) == (0, Fault, 2)
