"""Compiling in a process of its own, which fills Numba's cache for this one.

The compiler holds the GIL for seconds, cannot be interrupted and never gives its memory back. On a
thread it would make the video stutter and keep the program from quitting.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from fourseer.game.board import Rules
from fourseer.mcts.settings import Settings


def precompile(
    settings: Settings, rules: Rules, is_cancelled: Callable[[], bool] = lambda: False
) -> None:
    """Return when done or cancelled. A failure only leaves the cache as it was."""
    words = (settings.engine, settings.level, rules.columns, rules.rows, rules.connect)
    with (
        suppress(OSError),
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *map(str, words)],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that Ctrl-C does not look like a failure
        ) as compiler,
    ):
        try:
            while compiler.returncode is None and not is_cancelled():
                with suppress(subprocess.TimeoutExpired):
                    compiler.wait(0.05)
        finally:
            compiler.kill()


if __name__ == "__main__":
    from fourseer.mcts.advisor import Advisor

    engine, level, *numbers = sys.argv[1:]
    Advisor(Settings(engine, level=level)).prepare(Rules(*map(int, numbers)))
