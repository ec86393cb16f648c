"""One core for each game in progress. Only Linux can enforce that."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def claimed_core() -> Iterator[int | None]:
    """A core that no other game on this machine holds or, if all are held, one to share."""
    if sys.platform != "linux":
        yield None
        return
    import fcntl

    cores = sorted(os.sched_getaffinity(0))
    with ExitStack() as held:
        for core in cores:
            path = Path(tempfile.gettempdir(), f"fourseer-{os.getuid()}-core-{core}.lock")
            with suppress(OSError):
                lock = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
                held.callback(os.close, lock)
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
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
