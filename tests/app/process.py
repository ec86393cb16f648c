"""The real command in a process of its own."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from tests.hardware.desktop import running
from tests.hardware.fakes import eventually

QUICK = ("--engine", "mcts", "--time", "0.1")


class Live:
    def __init__(self, process):
        self.process, self.lines, self._heard = process, [], 0
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self):
        for line in self.process.stdout:
            self.lines.append(line)

    def says(self, words):
        """Wait for the next line that holds `words`."""

        def find():
            assert self._listener.is_alive()
            places = range(self._heard, len(self.lines))
            return next((place + 1 for place in places if words in self.lines[place]), None)

        try:
            self._heard = eventually(find, 120)  # the engine may have to compile
        except AssertionError:
            pytest.fail(f"{words!r} never came after:\n{''.join(self.lines)}")
        return self.lines[self._heard - 1]

    def page(self):
        """The page's address, through loopback whatever was printed."""
        printed = re.search(r"http\S+", self.says("://"))[0]
        return re.sub(r"//[^:]+", "//127.0.0.1", printed)

    def ends(self):
        status = self.process.wait(60)
        self._listener.join()
        assert "Traceback" not in "".join(self.lines)
        return status


@contextmanager
def fourseer(*arguments, environment=None):
    command = [sys.executable, "-m", "fourseer.main", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with running(command, env=environment, **pipes) as process:
        yield Live(process)
