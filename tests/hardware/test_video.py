import base64
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from fourseer.core.errors import FourseerError, InputError, UsageError
from fourseer.hardware.base import Fault
from fourseer.hardware.images import decode_image, save_image
from fourseer.hardware.sources import open_files, open_source
from fourseer.hardware.video import Animation, writing_video
from tests.hardware.test_images import STORED, as_pillow, is_quadrants, quadrants

NOISE = np.random.default_rng(0).integers(0, 255, (100, 48, 64, 3), np.uint8)
SHOWN = """
    const canvas = Object.assign(document.createElement("canvas"), { width: 96, height: 64 });
    canvas.getContext("2d").drawImage(video, 0, 0);
    return canvas.toDataURL();
"""


def write(path, images, fps=10):
    with writing_video(path, fps) as writer:
        for image in images:
            writer.write(image)
    return path


def ffmpeg(source, options, name):
    """A file as another program writes it."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    command = ["ffmpeg", "-i", source, *options.split(), source.with_name(name)]
    subprocess.run(command, check=True, capture_output=True)
    return source.with_name(name)


def animate(path):
    first, *others = map(as_pillow, (255 - quadrants(), quadrants(), quadrants() // 2))
    first.save(path, save_all=True, append_images=others, duration=[200, 500, 100])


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


@pytest.mark.parametrize(
    ("orientation", "matrix"),
    {
        1: (1, 0, 0, 1),
        2: (-1, 0, 0, 1),
        3: (-1, 0, 0, -1),
        4: (1, 0, 0, -1),
        5: (0, 1, 1, 0),
        6: (0, 1, -1, 0),  # a phone held upright
        7: (0, -1, -1, 0),
        8: (0, -1, 1, 0),
    }.items(),
)
def test_each_orientation_comes_as_a_player_shows_it(tmp_path, orientation, matrix):
    path = write(tmp_path / "phone.mp4", [STORED[orientation](quadrants())] * 3)
    content, (a, b, c, d) = bytearray(path.read_bytes()), matrix
    at = content.index(b"tkhd") + 44
    content[at : at + 20] = struct.pack(">5i", a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(content)
    assert [is_quadrants(frame.image) for frame in frames_of(path)] == [True] * 3


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    path = ffmpeg(write(tmp_path / "a.mp4", [quadrants()]), "-metadata title=Cafe!", "old.avi")
    path.write_bytes(path.read_bytes().replace(b"Cafe!", "Café!".encode("latin-1")))
    assert is_quadrants(frames_of(path)[0].image)


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    narrow = ffmpeg(
        write(tmp_path / "a.mp4", [quadrants()]), "-vf scale=48:64,setsar=2", "narrow.mp4"
    )
    assert is_quadrants(frames_of(narrow)[0].image)


@pytest.mark.parametrize("transfer", ["arib-std-b67", "smpte2084"])
def test_hdr_comes_in_ordinary_colours(tmp_path, transfer):
    # A red and a yellow disc, a blue frame and a wall.
    colours = np.array([[(40, 40, 190), (50, 190, 210)], [(170, 80, 30), (150, 150, 150)]])
    plain = write(tmp_path / "plain.mp4", [colours.astype(np.uint8).repeat(32, 0).repeat(32, 1)])
    to_hdr = f"zscale=tin=bt709:pin=bt709:min=170m:t={transfer}:p=bt2020:m=bt2020nc:npl=203"
    tags = f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc"
    hdr = ffmpeg(plain, f"-vf {to_hdr},format=yuv420p10le {tags} -c:v libx265", "hdr.mov")
    assert np.abs(frames_of(hdr)[0].image[16::32, 16::32] - colours).max() < 25


def test_a_varying_frame_rate_keeps_its_times(tmp_path):
    even = write(tmp_path / "even.mp4", [quadrants()] * 4)
    uneven = ffmpeg(even, "-vf setpts=N*N/10/TB -vsync vfr", "uneven.mp4")
    assert [frame.time for frame in frames_of(uneven)] == pytest.approx([0, 0.1, 0.4, 0.9])


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.avi"])
def test_a_video_that_has_lost_its_end_says_so_after_its_frames(tmp_path, name):
    path = write(tmp_path / name, NOISE)
    assert len(frames_of(path)) == 100
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 93 // 100])
    with open_source(path) as source:
        *frames, fault = source.watch()
        assert source.length == 100
    assert 85 < len(frames) < 95
    assert "ends early, after 9." in fault.message and "of its 10.0 seconds" in fault.message


def test_damage_in_the_middle_is_told_and_the_rest_is_read(tmp_path):
    path = ffmpeg(write(tmp_path / "whole.mp4", NOISE), "-g 10", "damaged.mp4")
    content, middle = path.read_bytes(), path.stat().st_size // 2
    path.write_bytes(content[:middle] + bytes(5000) + content[middle + 5000 :])
    with open_source(path) as source:
        *frames, fault = source.watch()
    assert frames[-1].time == pytest.approx(9.9) and "some frames are lost" in fault.message


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        *((f"sound.{end}", "-f lavfi -i sine=d=4", 20) for end in ("mp4", "mkv", "webm")),
        ("trimmed.mp4", "-ss 0.7 -i {} -map 1 -c copy", 13),
        ("late.mkv", "-output_ts_offset 5", 20),
        ("fragments.mp4", "-movflags frag_keyframe+empty_moov -g 5", 20),
        *((f"plain.{end}", "-c:v libx264", 20) for end in ("ts", "h264", "flv", "avi")),
        ("plain.gif", "", 20),
    ],
)
def test_a_whole_video_is_not_said_to_end_early(tmp_path, name, options, count):
    whole = write(tmp_path / "whole.mp4", NOISE[:20])
    times = [frame.time for frame in frames_of(ffmpeg(whole, options.format(whole), name))]
    assert times == pytest.approx(np.arange(count) / 10)


@pytest.mark.parametrize("name", ["moving.webp", "moving.png"])
def test_an_animation_gives_every_frame_with_its_time(tmp_path, name):
    animate(tmp_path / name)
    frames = list(Animation(tmp_path / name))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.2, 0.7])
    assert [is_quadrants(frame.image) for frame in frames] == [False, True, False]


def test_no_gif_in_a_folder_of_stills_is_passed_over(tmp_path):
    as_pillow(quadrants()).save(tmp_path / "1.gif")
    animate(tmp_path / "2.gif")
    still, fault = open_source(tmp_path).watch()
    assert is_quadrants(still.image) and "2.gif is an animation" in fault.message


def test_what_we_write_plays_in_a_browser(tmp_path, page):
    write(tmp_path / "out.mp4", [quadrants()] * 3)
    source = base64.b64encode((tmp_path / "out.mp4").read_bytes()).decode()
    (tmp_path / "page.html").write_text(
        f'<video muted src="data:video/mp4;base64,{source}"></video>'
    )
    page.visit((tmp_path / "page.html").as_uri())
    page.js("window.video = document.querySelector('video'); video.play()")
    page.until("video.ended || video.error")
    assert page.js("return [video.error, video.duration]") == [None, pytest.approx(0.3)]
    shown = base64.b64decode(page.js(SHOWN).partition(",")[2])
    assert is_quadrants(decode_image(shown, "the last frame", 10**6))


def test_bad_videos_get_one_message_and_no_log(tmp_path, capfd):
    whole = write(tmp_path / "whole.mp4", [quadrants()] * 9).read_bytes()
    for name, content, cause in [
        ("cut.mp4", whole[:300], "truncated"),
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
        writer.write(np.full((300, 100, 3), 255, np.uint8), 7.4)
        writer.write(quadrants(), 700.0)
    frames = frames_of(tmp_path / "out.mp4")
    assert [frame.image.shape for frame in frames] == [(48, 64, 3)] * 3
    assert [frame.time for frame in frames] == pytest.approx([0, 0.4, 0.5])
    assert frames[1].image[24, 32].min() > 200 > 50 > frames[1].image[24, 3].max()


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.avi"])
def test_a_video_that_does_not_fit_on_the_disk_says_so(tmp_path, name):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(FourseerError, match="Cannot write"):
            write(tmp_path / name, NOISE)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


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
