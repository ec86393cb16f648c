"""Runs independent jobs on this machine's cores, or on a Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from importlib import metadata
from typing import TypeVar

import joblib

from fourseer.core.errors import FourseerError, UsageError

Job = TypeVar("Job")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10


class Workers:
    """Get one from `workers`. Each job carries its own seed, so where it runs plays no part."""

    def __init__(self, count: int, is_cluster: bool = False) -> None:
        self._count, self._is_cluster = count, is_cluster

    def map(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
        """The results in the jobs' order, each as soon as it can be had."""
        count = self._count if self._is_cluster else max(1, min(self._count, len(jobs)))
        results = joblib.Parallel(count, return_as="generator")(map(joblib.delayed(work), jobs))
        try:
            for result in results:  # noqa: UP028, as `yield from` would close it unguarded
                yield result
        except (BrokenExecutor, CancelledError) as error:
            raise FourseerError(
                "A worker was lost: it crashed, was killed or left the cluster. "
                "Repeat the command; a tournament or an evolution goes on where it stopped."
            ) from error
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib reports the jobs it drops
                results.close()


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`jobs` local processes, one a core by default; or the cluster at `scheduler`."""
    if scheduler is None:
        yield Workers(jobs or joblib.cpu_count(only_physical_cores=True))
        return
    if jobs:
        raise UsageError("A cluster has its own workers. Leave out --jobs or --scheduler.")
    with _connected(scheduler), joblib.parallel_config(backend="dask"):
        yield Workers(-1, is_cluster=True)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    try:
        import distributed
    except ImportError as error:
        raise FourseerError(
            "--scheduler needs Dask, which is not installed. Run `pip install 'dask[distributed]'`."
        ) from error
    if not address.strip():  # Dask would start a cluster of its own
        raise UsageError("--scheduler is empty. Give an address such as tcp://127.0.0.1:8786.")
    # It would log a traceback beside our message when the scheduler is lost.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        try:
            client = stack.enter_context(distributed.Client(address, timeout=_CONNECT_SECONDS))
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise FourseerError(
                f"There is no Dask scheduler with workers at {address}. Start `dask scheduler` "
                "and `dask worker ADDRESS`, and give an address such as tcp://127.0.0.1:8786."
            ) from error
        ours = metadata.version("fourseer")
        theirs = client.run(metadata.version, "fourseer", on_error="return")
        if strangers := [worker for worker, version in theirs.items() if version != ours]:
            raise FourseerError(
                f"The worker {strangers[0]} lacks Fourseer {ours}. Install it there."
            )
        yield
