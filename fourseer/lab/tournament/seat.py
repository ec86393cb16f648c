"""An agent's own process, as the tournament sees it."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import IO, Any

from fourseer.core.errors import FourseerError
from fourseer.game.board import Rules
from fourseer.game.position import Position
from fourseer.lab.tournament.cores import confine

# Loading and compiling are not on the clock, but must end.
START_SECONDS = 300.0
# For the pipes, so that an agent may use all of its time.
_GRACE_SECONDS = 0.05
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


class Fault(StrEnum):
    LATE = "late"
    CRASHED = "crashed"
    ILLEGAL = "illegal"


class FaultError(FourseerError):
    def __init__(self, message: str, fault: Fault = Fault.CRASHED) -> None:
        super().__init__(message)
        self.fault = fault


class Seat:
    """A process that is late or dies is replaced before the agent's next move."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._game: dict[str, Any] = {}
        self._core: int | None = None
        self._is_ready = False

    def assign(self, rules: Rules, seed: int, core: int | None) -> None:
        """The next move belongs to a new game, which gets a new agent."""
        self._game = {"rules": (rules.columns, rules.rows, rules.connect), "seed": seed}
        self._core, self._is_ready = core, False

    def prepare(self) -> None:
        if self._is_ready:
            return
        if self._process is None or self._process.poll() is not None:
            self._start()
        assert self._process is not None
        confine(self._process.pid, self._core)
        self._ask(self._game, START_SECONDS)
        self._is_ready = True

    def choose(self, position: Position, seconds: float) -> int:
        self.prepare()
        board = position.board
        request = {"board": board.rows, "connect": board.connect, "moves": position.moves}
        return int(self._ask({**request, "seconds": seconds}, seconds)["column"])

    def close(self) -> None:
        process, self._process, self._is_ready = self._process, None, False
        if process is None:
            return
        if sys.platform != "win32" and process.returncode is None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)  # with any that the agent started
        process.kill()
        process.wait()
        assert process.stdin is not None
        with suppress(OSError):
            process.stdin.close()

    def _start(self) -> None:
        self.close()
        module = "fourseer.lab.tournament.seat_process"
        self._process = subprocess.Popen(
            # -P, or a student's random.py in the current folder would be taken for Python's.
            [sys.executable, "-P", "-m", module, self._name, str(self._folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(
            target=_forward, args=(self._process.stdout, self._replies), daemon=True
        ).start()

    def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        assert self._process is not None and self._process.stdin is not None
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            reply = json.loads(self._replies.get(timeout=seconds + _GRACE_SECONDS))
        except queue.Empty:
            self.close()
            raise FaultError(f"{self._name} took over {seconds:g} s.", Fault.LATE) from None
        except (OSError, ValueError):
            self.close()
            raise FaultError(f"The process of {self._name} ended without an answer.") from None
        if "error" in reply:
            raise FaultError(reply["error"], Fault.ILLEGAL if reply["illegal"] else Fault.CRASHED)
        return reply


def _forward(pipe: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with pipe:
        for line in pipe:
            lines.put(line)
    lines.put(b"")
