#!/usr/bin/env python3
"""Run Fourseer from a clone: `python3 main.py [COMMAND]`, or `python3 main.py test`.

The first run installs the package into .venv. Only the standard library is used here.
"""

from __future__ import annotations

import ctypes
import errno
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STATE = VENV / "fourseer-install.json"

DEVICE_MODEL = Path("/proc/device-tree/model")
SYSTEM_PYTHON = "/usr/bin/python3"
WINDOW_LIBRARIES = ("libGL.so.1", "libglib-2.0.so.0", "libgthread-2.0.so.0", "libxcb.so.1")

# Where a library's newest release has no wheel, take an older one rather than compile it.
PIP_OPTIONS = ("--only-binary=:all:", "--disable-pip-version-check")
# Signs in pip's errors, and the cause of each. A network fault also ends in "no distribution".
PIP_FAILURES = {
    r"No space left|Errno 28|Disk quota|not enough space": (
        "the disk is full. Free about 1 GB, here and in the temporary folder"
    ),
    r"Permission denied|Access is denied|Read-only file|being used by another process": (
        "a file cannot be written. Close any running Fourseer, and check the folder's permissions"
    ),
    r"Long Path": "a path is too long for Windows. Move this folder nearer the top of its drive",
    r"CERTIFICATE_VERIFY_FAILED|SSLError": (
        "the package index's certificate is not trusted. Check this machine's clock, and behind "
        "a proxy set PIP_CERT"
    ),
    r"ConnectionError|ProxyError|ProtocolError|TimeoutError|timed out|connection broken": (
        "the package index cannot be reached. Check the network"
    ),
    r"No matching distribution found for ([\w.-]+)": (
        "{0} has no build for {system}. Use a 64-bit Python from 3.11 to 3.13"
    ),
    r"ResolutionImpossible": (
        "the libraries built for {system} do not agree, as pip says above. Use a 64-bit Python "
        "from 3.11 to 3.13"
    ),
}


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


def read_project() -> dict[str, Any]:
    import tomllib

    return dict(tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"])


def requirements() -> tuple[list[str], list[str]]:
    """What the product needs on this machine, and what the tests need besides."""
    project = read_project()
    product = project["dependencies"]
    if not has_window_libraries():
        product = [name.replace("opencv-python", "opencv-python-headless") for name in product]
    if sysconfig.get_platform() == "win-amd64":
        # On an ARM laptop too, though no marker can tell it from a native Python there.
        product = [name.replace(" and platform_machine != 'ARM64'", "") for name in product]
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
    command = [str(PYTHON), "-m", "pip", "install", *PIP_OPTIONS, *arguments]
    # Standard output is for --json.
    done = subprocess.run(command, stdout=sys.stderr, stderr=subprocess.PIPE, errors="replace")
    print(done.stderr, end="", file=sys.stderr)
    if done.returncode:
        sys.exit(f"The install failed: {pip_failure(done.stderr)}, then run this again.")


def pip_failure(errors: str) -> str:
    bits = 64 if sys.maxsize > 2**32 else 32
    system = f"{bits}-bit Python {platform.python_version()} on {platform.platform(terse=True)}"
    for sign, cause in PIP_FAILURES.items():
        if found := re.search(sign, errors):
            return cause.format(*found.groups(), system=system)
    return "pip gives the reason above. Put that right"


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Make a second launcher wait, or it would take our install for an interrupted one."""
    with Path(__file__).open("rb", buffering=0) as lock:
        if sys.platform == "win32":
            import msvcrt

            lock.seek(2**30)  # past the end, since locked bytes cannot be read
            while True:
                try:
                    msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:
                    if error.errno != errno.EDEADLOCK:  # which means ten seconds of waiting
                        raise
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run_to_its_end(command: list[str]) -> int:
    """Ctrl-C reaches both of us, and Python would kill the child in the midst of its clean-up."""
    for name in ("SIGINT", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *details: None)  # SIG_IGN is inherited
    return subprocess.call(command)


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
        sys.exit(run_to_its_end(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
