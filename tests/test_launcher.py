"""The launcher's decisions. CI runs its real install, and so does `python3 main.py test`."""

import importlib.util
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


@pytest.fixture
def launcher(tmp_path):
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

    def run(command, **options):
        if "pip" not in command:
            return subprocess.run(command, **options)
        return subprocess.CompletedProcess(command, call(command), stderr="")

    launcher.subprocess = SimpleNamespace(call=call, run=run, PIPE=subprocess.PIPE)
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
    assert "picamera2" not in launcher.calls[1]


@pytest.mark.parametrize(
    ("build", "machine", "python", "has_heic"),
    [
        ("macosx-11.0-arm64", "arm64", "3.14", True),
        ("linux-x86_64", "x86_64", "3.15", False),
        ("win-amd64", "ARM64", "3.13", True),
        ("win-arm64", "ARM64", "3.13", False),
    ],
)
def test_heic_is_installed_wherever_it_has_a_wheel(launcher, build, machine, python, has_heic):
    launcher.sysconfig = SimpleNamespace(get_platform=lambda: build)
    here = {"platform_machine": machine, "python_version": python}
    needs = map(Requirement, launcher.requirements()[0])
    names = {one.name for one in needs if not one.marker or one.marker.evaluate(here)}
    assert ("pi-heif" in names, "pillow-heif" in names) == (has_heic, False)


@pytest.fixture
def real_pip(launcher, monkeypatch):
    """With no index but what a test names, and installing nothing."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    launcher.subprocess, launcher.PYTHON = subprocess, sys.executable
    return lambda *arguments: launcher.pip_install("--dry-run", *arguments)


def test_a_library_with_no_wheel_is_named_and_not_compiled(real_pip, tmp_path, capfd):
    (tmp_path / "sample-1.0.tar.gz").touch()
    with pytest.raises(SystemExit, match=r"sample has no build for 64-bit Python 3\."):
        real_pip("--no-index", "--find-links", str(tmp_path), "sample>=1")
    assert "No matching distribution" in capfd.readouterr().err


def test_a_network_that_is_down_is_not_taken_for_a_missing_wheel(real_pip, monkeypatch, capfd):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        with pytest.raises(SystemExit, match="Check the network"):
            real_pip("--retries", "1", "--index-url", index, "sample")


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied", "permissions"),
        ("connection broken by 'SSLError(SSLCertVerificationError(1, ...", "clock"),
        ("ERROR: ResolutionImpossible: for help visit", "do not agree"),
        ("ERROR: something {new}", "reason above"),
    ],
)
def test_other_failures_of_pip_have_their_own_remedies(launcher, errors, words):
    assert words in launcher.pip_failure(errors)


@pytest.mark.skipif(os.name == "nt", reason="signals a process group")
def test_ctrl_c_leaves_the_child_time_to_clean_up():
    child = (
        "import time\n"
        "try: print(flush=True); time.sleep(60)\n"
        "except KeyboardInterrupt: time.sleep(0.6); print('cleaned'); exit(130)"
    )
    parent = f"import main, sys; sys.exit(main.run_to_its_end([sys.executable, '-c', {child!r}]))"
    options = {"cwd": ROOT, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", parent], **options) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("cleaned\n", 130)
