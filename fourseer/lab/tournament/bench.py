"""Keeps agents' processes between games, since starting one takes longer than many a game."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fourseer.lab.tournament.seat import Seat

KEPT = 6
# Nobody tells a worker that the tournament is over.
_IDLE_SECONDS = 20.0

_lock = threading.Lock()
_idle: list[tuple[tuple[str, str], Seat, threading.Timer]] = []


@contextmanager
def borrowed_seat(run: str, name: str, folder: Path) -> Iterator[Seat]:
    """A process serves one `run` only, as the agent's files may change before the next."""
    key = (run, name)
    with _lock:
        entry = next((entry for entry in _idle if entry[0] == key), None)
        if entry:
            _idle.remove(entry)
            entry[2].cancel()
    seat = entry[1] if entry else Seat(name, folder)
    try:
        yield seat
    except BaseException:
        seat.close()
        raise
    timer = threading.Timer(_IDLE_SECONDS, lambda: _dismiss(timer))
    timer.daemon = True
    with _lock:
        _idle.append((key, seat, timer))
        timer.start()
    dismiss_idle(keep=KEPT)


def dismiss_idle(keep: int = 0) -> None:
    """End the processes that have waited longest."""
    for _, _, timer in _idle[: max(0, len(_idle) - keep)]:
        _dismiss(timer)


def _dismiss(timer: threading.Timer) -> None:
    timer.cancel()
    with _lock:
        for entry in _idle:
            if entry[2] is timer:
                _idle.remove(entry)
                entry[1].close()
                return
