"""A real X server with a window manager, and a user's hands and eyes on it."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from PIL import ImageGrab

from tests.hardware.fakes import eventually


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


class Desktop:
    def __init__(self, display):
        self.display = display

    @property
    def environment(self):
        return {**os.environ, "DISPLAY": self.display}

    def run(self, *command):
        done = subprocess.run(
            [str(part) for part in command], env=self.environment, capture_output=True, text=True
        )
        return done.stdout

    def window(self):
        return eventually(lambda: self.run("wmctrl", "-l").split()[:1])[0]

    def screenshot(self):
        """The window's contents, as BGR."""
        # The window of the test before may still be listed, and be gone when we ask about it.
        lines = eventually(lambda: self.run("xwininfo", "-id", self.window()).strip()).splitlines()
        facts = dict(line.strip().split(":", 1) for line in lines if ":" in line)
        x, y = int(facts["Absolute upper-left X"]), int(facts["Absolute upper-left Y"])
        screen = np.asarray(ImageGrab.grab(xdisplay=self.display))
        return screen[y : y + int(facts["Height"]), x : x + int(facts["Width"]), 2::-1].copy()

    def press(self, key):
        self.run("xdotool", "windowfocus", "--sync", self.window(), "key", key)

    def click(self, x, y):
        self.run("xdotool", "mousemove", "--window", self.window(), int(x), int(y), "click", 1)

    def close_window(self):
        self.run("wmctrl", "-i", "-c", self.window())


@contextmanager
def virtual_desktop():
    from fourseer.hardware.window import can_open_windows

    programs = ("Xvfb", "openbox", "xdotool", "wmctrl", "xwininfo")
    if not all(map(shutil.which, programs)) or not can_open_windows():
        pytest.skip(f"needs OpenCV with windows, and {', '.join(programs)}")
    quiet = {"stderr": subprocess.DEVNULL}
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-noreset"]
    with ExitStack() as stack:
        server = stack.enter_context(running(command, stdout=subprocess.PIPE, text=True, **quiet))
        desktop = Desktop(f":{server.stdout.readline().strip()}")
        stack.enter_context(
            running(["openbox"], env=desktop.environment, stdout=subprocess.DEVNULL, **quiet)
        )
        eventually(lambda: "Openbox" in desktop.run("wmctrl", "-m"))
        yield desktop
