#!/usr/bin/env python3
"""Run Fourseer from a clone: `python3 main.py [COMMAND]`, or `python3 main.py test`.

The first run installs the package into .venv. Only the standard library is used here.
"""

from __future__ import annotations

import ctypes
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STATE = VENV / "fourseer-install.json"

DEVICE_MODEL = Path("/proc/device-tree/model")
SYSTEM_PYTHON = "/usr/bin/python3"
WINDOW_LIBRARIES = ("libGL.so.1", "libglib-2.0.so.0", "libgthread-2.0.so.0", "libxcb.so.1")


def on_raspberry_pi() -> bool:
    return DEVICE_MODEL.exists() and b"Raspberry Pi" in DEVICE_MODEL.read_bytes()


def has_window_libraries() -> bool:
    """Without them the usual OpenCV cannot even be imported."""
    try:
        for library in WINDOW_LIBRARIES if sys.platform == "linux" else ():
            ctypes.CDLL(library)
    except OSError:
        return False
    return True


def system_numpy() -> list[str]:
    """A pin to the numpy that the system's picamera2 was built for."""
    question = "from importlib.metadata import version; print(version('numpy'))"
    answer = subprocess.run([SYSTEM_PYTHON, "-I", "-c", question], capture_output=True, text=True)
    return [f"numpy=={answer.stdout.strip()}"] if answer.returncode == 0 else []


def requirements() -> tuple[list[str], list[str]]:
    """What the product needs on this machine, and what the tests need besides."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    product = project["dependencies"]
    if not has_window_libraries():
        product = [name.replace("opencv-python", "opencv-python-headless") for name in product]
    if on_raspberry_pi():
        product = [*product, *system_numpy()]
    return product, project["optional-dependencies"]["test"]


def prepare(for_tests: bool) -> None:
    """Bring .venv up to date. STATE is empty while we work, so a kill means starting afresh."""
    product, tests = requirements()
    wanted = {"root": str(ROOT), "requirements": product}
    state = read_state()
    usable = PYTHON.exists() and state.get("install") == wanted
    if usable and (not for_tests or state.get("tests") == tests):
        return
    if not usable:
        print(f"Installing Fourseer into {VENV}. This happens once.", file=sys.stderr)
        make_environment()
    STATE.write_text("")
    pip_install(*product, *(tests if for_tests else ()))
    if not usable:
        pip_install("--no-deps", "--editable", str(ROOT))
    STATE.write_text(json.dumps({"install": wanted, "tests": tests if for_tests else None}))


def read_state() -> dict[str, object]:
    try:
        return dict(json.loads(STATE.read_text()))
    except (OSError, ValueError, TypeError):
        return {}


def make_environment() -> None:
    # picamera2 and gpiozero come only from the system's packages, for the system's Python.
    python, options = sys.executable, []
    if on_raspberry_pi():
        if sys.maxsize < 2**32:
            sys.exit("Fourseer needs the 64-bit Raspberry Pi OS: Numba has no 32-bit build.")
        python, options = SYSTEM_PYTHON, ["--system-site-packages"]
    python = str(Path(python).resolve())  # we may be running from the .venv that is to go
    if STATE.exists():  # ours, so it holds nothing of the user's
        for entry in VENV.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
    VENV.mkdir(exist_ok=True)
    STATE.write_text("")
    if subprocess.call([python, "-m", "venv", *options, str(VENV)], stdout=sys.stderr):
        sys.exit("Cannot make .venv. On Debian or Ubuntu, run `sudo apt install python3-venv`.")


def pip_install(*arguments: str) -> None:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    if subprocess.call(command, stdout=sys.stderr):  # standard output is for --json
        sys.exit("The install failed. Check the network and the free space, then run this again.")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Make a second launcher wait, or it would take our install for an interrupted one."""
    with Path(__file__).open() as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit(f"Fourseer needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    for_tests = arguments[:1] == ["test"]
    try:
        with one_at_a_time():
            prepare(for_tests)
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run the same command to start it again.")
    except OSError as error:
        sys.exit(f"Cannot install into {VENV}: {error}. Check permissions and the free space.")
    if for_tests:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        command = [str(PYTHON), "-P", "-m", "fourseer.main", *arguments]
    if os.name == "nt":  # exec would give the prompt back at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
