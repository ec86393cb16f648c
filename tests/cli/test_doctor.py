import os
import sys

import pytest

from fourseer.assistant import doctor
from fourseer.assistant.web.access import grant_access
from fourseer.hardware import checks
from tests.assistant.table import run
from tests.hardware.fakes import fake_picamera2, fake_v4l2

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the devices are Linux's")


@pytest.fixture
def pi(monkeypatch, tmp_path):
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B\0")
    monkeypatch.setattr(checks, "DEVICE_MODEL", tmp_path / "model")
    monkeypatch.setattr(checks, "NODES", tmp_path)
    monkeypatch.setattr(checks, "_WATCH_SECONDS", 0.1)
    monkeypatch.setattr(doctor, "_TIMED_FRAMES", 2)
    monkeypatch.setattr(doctor, "_LEAST_RATE", 0)
    monkeypatch.delenv("DISPLAY", raising=False)
    fake_v4l2(monkeypatch, tmp_path, {})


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


def test_each_problem_comes_with_its_remedy(capsys, monkeypatch, pi, tmp_path):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    fake_v4l2(monkeypatch, tmp_path, {2: (b"uvcvideo", True, "busy")})
    monkeypatch.setattr(os, "access", lambda path, mode, **options: False)
    monkeypatch.setenv("FOURSEER_DATA", str(tmp_path / "model" / "data"))
    done = run(capsys, "doctor", "--json")
    problems = {one["subject"]: one["detail"] for one in done.objects if one["health"] == "problem"}
    assert done.status == 1
    assert "Delete .venv" in problems["picamera2"]
    assert "usermod -aG video " in problems["Permissions"]
    assert problems["Camera 2"].startswith("Desk Cam. Camera 2 is busy")
    assert "FOURSEER_DATA" in problems["Saved games"]
