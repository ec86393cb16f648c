"""Running compiled searches side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

from fourseer.mcts.settings import MAX_THREADS

Result = TypeVar("Result")


def run_together(jobs: Iterable[Callable[[], Result]]) -> list[Result]:
    """Run each job on a thread of its own, the first on this one, until all are done."""
    queue = list(jobs)
    others = [_pool(os.getpid()).submit(job) for job in queue[1:]]
    try:
        return [job() for job in queue[:1]] + [other.result() for other in others]
    finally:
        wait(others)  # even after Ctrl-C, nothing may go on writing to a tree


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="fourseer-search")
