import os
import sys

import pytest

from fourseer.app import doctor
from fourseer.app.server.access import grant_access
from fourseer.mcts import sizes
from tests.app.table import run
from tests.hardware.computers import FakeWebcam, Linux, Mac, Windows
from tests.hardware.fakes import fake_picamera2

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the groups are Linux's")


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(doctor, "_WATCH_SECONDS", 0.1)
    monkeypatch.setattr(doctor, "_TIMED_FRAMES", 1)
    monkeypatch.setattr(doctor, "_LEAST_RATE", 0)
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture
def pi(monkeypatch, tmp_path):
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B\0")
    monkeypatch.setattr(doctor, "DEVICE_MODEL", tmp_path / "model")
    return Linux(monkeypatch, tmp_path, {})


@pytest.mark.parametrize(
    ("system", "options", "others"),
    [
        (Mac, {}, []),
        (Windows, {"lists": False}, []),
        (Windows, {"virtual": [FakeWebcam("Infrared", trouble="busy")]}, ["note"]),
    ],
)
def test_a_healthy_laptop_passes(capsys, monkeypatch, system, options, others):
    system(monkeypatch, [FakeWebcam()], **options)
    done = run(capsys, "doctor", "--json")
    cameras = [one["health"] for one in done.objects if one["subject"].startswith("Camera")]
    assert (done.status, cameras) == (0, ["ok", *others])


def test_a_healthy_pi_names_its_camera_and_its_address(capsys, monkeypatch, pi, data_folder):
    for name, module in fake_picamera2("imx708").items():
        monkeypatch.setitem(sys.modules, name, module)
    access = grant_access(data_folder, 8044, secure=False)
    done = run(capsys, "doctor")
    assert done.status == 0
    assert "imx708. 960x576 at" in done.out
    assert "frames of 640x480 a second" in done.out
    assert f":8044/?token={access.token}" in done.out
    assert "\u2588" in done.out  # the QR code


@on_linux
def test_each_problem_comes_with_its_remedy(capsys, monkeypatch, pi, tmp_path):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    pi.plug(2, FakeWebcam(trouble="busy"))
    monkeypatch.setattr(os, "access", lambda path, mode, **options: False)
    monkeypatch.setenv("FOURSEER_DATA", str(tmp_path / "model" / "data"))
    done = run(capsys, "doctor", "--json")
    problems = {one["subject"]: one["detail"] for one in done.objects if one["health"] == "problem"}
    assert done.status == 1
    assert "Delete .venv" in problems["picamera2"]
    assert "usermod -aG video " in problems["Permissions"]
    assert problems["Camera 2"].startswith("Desk Cam. Camera 2 is busy")
    assert "FOURSEER_DATA" in problems["Saved games"]


@on_linux
def test_it_says_what_the_engine_takes_of_a_limited_memory(capsys, monkeypatch, request, pi):
    monkeypatch.setattr(sizes, "cgroup_limits", lambda root: [512 * 2**20])
    sizes.table_sizes.cache_clear()
    request.addfinalizer(sizes.table_sizes.cache_clear)
    details = {one["subject"]: one["detail"] for one in run(capsys, "doctor", "--json").objects}
    assert "a table of 8 MiB and trees of 8 MiB, for 512 MiB of memory" in details["Memory"]
