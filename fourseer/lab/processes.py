"""A process for other people's code, which may hang or die. It answers JSON a line at a time."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeAlias

Message: TypeAlias = dict[str, Any]

# Loading and compiling are not on the clock, but must end.
START_SECONDS = 300.0

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


class GuestProcess:
    """Runs `module`, which must call `serve`."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._process = subprocess.Popen(
            # -P, or a student's random.py in the current folder would be taken for Python's.
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        self.pid = self._process.pid
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._forward, args=(self._process.stdout,), daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: Message, seconds: float) -> Message:
        """Raises TimeoutError if it is late and EOFError if it has died; it is then closed."""
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            reply: Message = json.loads(self._replies.get(timeout=seconds))
            return reply
        except (queue.Empty, OSError, ValueError) as error:
            self.close()
            raise (TimeoutError if isinstance(error, queue.Empty) else EOFError) from None

    def close(self) -> None:
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)  # with any that the guest started
        self._process.kill()
        self._process.wait()
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def _forward(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                self._replies.put(line)
        self._replies.put(b"")


def serve(answer: Callable[[Message], Message]) -> None:
    """Answer a `GuestProcess`. Whatever the guest reads or prints does not touch the messages."""
    lines, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()

    def listen() -> None:
        try:
            for line in lines:
                requests.put(json.loads(line))
        finally:
            # The parent is gone, perhaps killed: stop, even in the middle of an answer.
            if sys.platform != "win32" and os.getpgrp() == os.getpid():
                os.killpg(0, signal.SIGKILL)
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        print(json.dumps(answer(requests.get())), file=replies, flush=True)
