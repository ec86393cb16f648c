"""One core for each game in progress. Only Linux can enforce that."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock


@contextmanager
def claimed_core() -> Iterator[int | None]:
    """A core that no other game on this machine holds or, if all are held, one to share."""
    if sys.platform != "linux":
        yield None
        return
    cores = sorted(os.sched_getaffinity(0))
    with ExitStack() as held:
        for core in cores:
            path = Path(tempfile.gettempdir(), f"fourseer-{os.getuid()}-core-{core}.lock")
            with suppress(OSError):  # which includes finding it held
                held.enter_context(FileLock(path, timeout=0, mode=0o600))
                break
        else:
            core = cores[os.getpid() % len(cores)]
        yield core


def confine(process: int, core: int | None) -> None:
    """Keep all the threads of `process`, and any that it starts, on `core`."""
    if sys.platform == "linux" and core is not None:
        with suppress(OSError):  # it may have just ended
            for thread in Path(f"/proc/{process}/task").iterdir():
                os.sched_setaffinity(int(thread.name), {core})
