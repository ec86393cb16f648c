import base64
import itertools
import sys
import time

import numpy as np
import pytest

from fourseer.core.errors import InputError
from fourseer.core.frame import Frame
from fourseer.hardware import camera, sources
from fourseer.hardware.base import Fault
from fourseer.hardware.camera import Camera
from fourseer.hardware.device import CameraError, NoCameraError
from fourseer.hardware.pi_camera import SteadyExposure
from fourseer.hardware.sources import device_after, open_first_camera, open_source
from fourseer.hardware.webcam import Stream, Webcam, webcams, without_secrets
from tests.hardware.fakes import (
    BLUE_BGR,
    MjpegServer,
    ScriptedDevice,
    eventually,
    fake_picamera2,
    fake_v4l2,
    noisy,
)

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="V4L2 is Linux's")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(camera, "RETRY_SECONDS", 0.02)


def next_of(kind, items):
    give_up = time.monotonic() + 30
    while not isinstance(item := next(items), kind):
        assert time.monotonic() < give_up
    return item


def test_a_slow_reader_gets_the_newest_frame_and_closing_releases():
    numbers = itertools.count()
    device = ScriptedDevice(picture=lambda: np.full((4, 4, 3), next(numbers), np.int32))
    with Camera(device) as source:
        frames = iter(source)
        next(frames)
        eventually(lambda: device.captured > 20)
        frame = next(frames)
        assert (frame.index, frame.image[0, 0, 0] >= 20) == (1, True)
    assert device.open_links == 0


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("unplugged", "stopped sending"),
        ("frozen", "has frozen"),
        ("hung", "stopped sending"),
        ("crashing", "failed with RuntimeError."),
    ],
)
def test_a_failure_is_reported_until_the_camera_is_back(state, words):
    device = ScriptedDevice()
    with Camera(device) as source:
        items = source.watch()
        before = next_of(Frame, items)
        device.state = state
        assert words in next_of(Fault, items).message
        assert all(isinstance(next(items), Fault) for _ in range(6))
        device.state = "working"
        after = next_of(Frame, items)
    assert after.index > before.index
    assert after.time > before.time
    assert device.open_links == 0


def test_a_camera_that_gives_nothing_is_passed_over(monkeypatch):
    devices = [ScriptedDevice("hung"), ScriptedDevice("silent"), ScriptedDevice()]
    monkeypatch.setattr(camera, "_RELEASE_SECONDS", 0.1)
    monkeypatch.setattr(sources, "attached_devices", lambda: devices)
    reports = []
    with open_first_camera(reports.append) as source:
        assert source.device is devices[2]
    devices[0].state = "working"
    assert len(reports) == 2
    assert "opens but gives no picture" in reports[0]


def test_switching_releases_one_camera_and_counts_on_with_the_next():
    first, second = ScriptedDevice(), ScriptedDevice(picture=lambda: noisy(size=(32, 24)))
    with Camera(first) as source:
        items = source.watch()
        next(items)
        source.switch(second)
        frame = next_of(Frame, items)
        assert (frame.index, frame.image.shape) == (1, (24, 32, 3))
        eventually(lambda: first.open_links == 0)


def test_the_round_of_cameras_comes_back_to_the_stream(monkeypatch):
    stream = Stream("http://127.0.0.1/video")
    monkeypatch.setattr(sources, "attached_devices", lambda: [])
    assert device_after(stream, stream) is None
    monkeypatch.setattr(sources, "attached_devices", lambda: [Webcam(0), Webcam(2)])
    current, names = stream, []
    for _ in range(3):
        current = device_after(current, stream)
        names.append(current.name)
    assert names == ["Camera 0", "Camera 2", stream.name]


@on_linux
def test_busy_and_forbidden_cameras_are_never_called_absent(monkeypatch, tmp_path):
    nodes = {
        0: (b"unicam", True, None),
        2: (b"uvcvideo", True, "busy"),
        3: (b"uvcvideo", False, None),
        10: (b"uvcvideo", True, "forbidden"),
    }
    fake_v4l2(monkeypatch, tmp_path, nodes)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    assert [webcam.number for webcam in webcams()] == [2, 10]
    reports = []
    with pytest.raises(CameraError) as failure:
        open_first_camera(reports.append)
    assert not isinstance(failure.value, NoCameraError)
    assert "Camera 2 is busy" in reports[0]
    assert "Camera 10 is not permitted" in reports[1]
    with pytest.raises(NoCameraError, match="Camera 7 is not connected"):
        open_source("/dev/video7")


def install(monkeypatch, **behaviour):
    modules = fake_picamera2(**behaviour)
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    return modules["picamera2"].opened


@pytest.mark.parametrize(
    ("model", "sensor", "controls"),
    [("imx708_wide", (2304, 1296), {"AfMode": 2}), ("imx219", (1640, 1232), {}), ("new", None, {})],
)
def test_the_pi_camera_gives_bgr_from_its_whole_field(monkeypatch, model, sensor, controls):
    opened = install(monkeypatch, model=model)
    with open_source("pi") as source:
        image = next(iter(source)).image
    assert image.mean(axis=(0, 1)) == pytest.approx(BLUE_BGR, abs=3)
    (pi,) = opened
    assert pi.configuration["sensor"].get("output_size") == sensor
    assert pi.configuration["controls"] == controls
    assert pi.calls == ["configure", "start", "stop", "close"]


@pytest.mark.parametrize(
    ("trouble", "words"),
    [("busy", "is busy"), ("absent", "is not connected"), ("loose", "ribbon cable")],
)
def test_pi_failures_become_remedies(monkeypatch, trouble, words):
    opened = install(monkeypatch, **{trouble: True})
    with pytest.raises(CameraError, match=words):
        open_source("pi")
    assert [pi.calls[2:] for pi in opened] == [["cancel", "stop", "close"]] * (trouble == "loose")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import libcamera_that_is_absent", "apt install python3-picamera2"),
        ("raise ValueError('numpy.dtype size changed')", "system's numpy"),
    ],
)
def test_a_broken_picamera2_is_explained(monkeypatch, tmp_path, code, words):
    (tmp_path / "picamera2.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError, match=words):
        open_source("pi")


def test_a_stream_that_drops_comes_back_and_its_password_stays_secret(capfd):
    with MjpegServer(lambda: noisy(size=(320, 240)), fps=60) as server:
        server.login = "Basic " + base64.b64encode(b"me:secret").decode()
        with pytest.raises(CameraError, match="password") as refusal:
            open_source(server.url.replace("//", "//me:secret-typo@"))
        with open_source(server.url.replace("//", "//me:secret@")) as source:
            items = source.watch()
            assert next(items).image.mean(axis=(0, 1)) == pytest.approx(BLUE_BGR, abs=5)
            server.online = False
            fault = next_of(Fault, items)
            server.online = True
            next_of(Frame, items)
        eventually(lambda: server.viewers == 0)
    assert "stopped sending" in fault.message
    assert "secret" not in f"{refusal.value} {fault} {source.name} {capfd.readouterr()}"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://me:secret@camera.test:554/live", "rtsp://camera.test:554"),
        ("rtsp://me:se@cret@camera.test/live", "rtsp://camera.test"),
        ("rtsp://me:12/secret@camera.test/live", "rtsp://..."),
        ("http://camera.test/video?user=me&pwd=se@cret", "http://..."),
        ("rtsp://camera.test/user=me_password=secret", "rtsp://camera.test"),
        ("http://me:secret", "http://..."),
    ],
)
def test_addresses_are_shown_without_secrets(url, shown):
    assert without_secrets(url) == shown


def test_an_address_without_its_scheme_keeps_its_secret_too():
    with pytest.raises(InputError) as failure:
        open_source("me:secret@camera.test/video")
    assert "secret" not in str(failure.value)


@pytest.mark.parametrize(
    ("model", "names"), [("imx219", ["AeEnable", "AwbEnable"]), ("imx296_mono", ["AeEnable"])]
)
def test_exposure_ignores_a_hand_and_follows_a_lamp(model, names):
    pi = fake_picamera2(model)["picamera2"].Picamera2()
    exposure, clock = SteadyExposure(pi), itertools.count(0, 0.25)

    def controls_after(seconds, brightness):
        for _ in range(int(seconds * 4)):
            exposure.observe(np.full((48, 64, 3), brightness, np.uint8), next(clock))
        return pi.controls

    locked, metering = dict.fromkeys(names, False), dict.fromkeys(names, True)
    assert controls_after(1, 100) == {}
    assert controls_after(5, 100) == locked
    assert controls_after(2, 40) == locked
    assert controls_after(1, 100) == locked
    assert controls_after(3.5, 220) == metering
    assert controls_after(9, 110) == locked
