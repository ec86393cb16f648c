"""The launcher's decisions. CI runs its real install, and so does `python3 main.py test`."""

import importlib.util
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """A copy in a fresh folder, whose venv and pip only note what they are asked."""
    for name in ("main.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "main.py")
    launcher = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(launcher)
    launcher.calls, launcher.fails_at = [], None
    launcher.DEVICE_MODEL, launcher.WINDOW_LIBRARIES = tmp_path / "model", ()

    def call(command, **options):
        launcher.calls.append(" ".join(command))
        launcher.PYTHON.parent.mkdir(exist_ok=True)
        launcher.PYTHON.touch()
        return int(len(launcher.calls) == launcher.fails_at)

    monkeypatch.setattr(launcher.subprocess, "call", call)
    return launcher


def test_it_installs_once_and_adds_the_tests_needs_once(launcher):
    for for_tests in (False, False, True, True, False):
        launcher.prepare(for_tests)
    venv, product, package, tests = launcher.calls
    assert ("-m venv" in venv, "--editable" in package) == (True, True)
    assert (" pytest>" in product, " pytest>" in tests) == (False, True)


@pytest.mark.parametrize("step", [1, 2, 3])
def test_an_unfinished_install_starts_afresh(launcher, step):
    launcher.fails_at = step
    with pytest.raises(SystemExit):
        launcher.prepare(False)
    (half_written := launcher.VENV / "lib" / "numpy").mkdir(parents=True)
    launcher.prepare(False)
    assert len(launcher.calls) == step + 3
    assert not half_written.exists()


def test_without_libgl_it_takes_the_headless_opencv_until_that_is_mended(launcher, monkeypatch):
    monkeypatch.setattr(launcher.sys, "platform", "linux")
    launcher.WINDOW_LIBRARIES = ("libabsent.so.1",)
    launcher.prepare(False)
    launcher.WINDOW_LIBRARIES = ()
    launcher.prepare(False)
    first, second = (call for call in launcher.calls if "opencv" in call)
    assert ("opencv-python-headless>" in first, "opencv-python>" in first) == (True, False)
    assert "headless" not in second


def test_a_pi_keeps_the_systems_packages_and_numpy(launcher):
    import numpy

    launcher.DEVICE_MODEL.write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    launcher.SYSTEM_PYTHON = launcher.sys.executable
    launcher.prepare(False)
    assert "--system-site-packages" in launcher.calls[0]
    assert f"numpy=={numpy.__version__}" in launcher.calls[1]
    assert "scikit-learn" in launcher.calls[1]
