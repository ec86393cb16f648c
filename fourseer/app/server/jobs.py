"""Slow work for the page, done one job at a time beside the loop."""

import asyncio
import base64
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from fourseer.core.frame import Image
from fourseer.hardware.images import encode_jpeg
from fourseer.web.site import Refusal

MAX_JOBS = 4
_PICTURE_SIDE = 1280
_Result = TypeVar("_Result")


class Jobs:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "web-job")
        self._jobs: list[Future[Any]] = []
        self._closed = False

    async def run(self, job: Callable[[], _Result]) -> _Result:
        return await asyncio.wrap_future(self.submit(job))

    def submit(self, job: Callable[[], _Result]) -> Future[_Result]:
        self._jobs = [earlier for earlier in self._jobs if not earlier.done()]
        if len(self._jobs) >= MAX_JOBS:
            raise Refusal(503, "Fourseer is busy with other photos and reviews. Try again soon.")
        future = self._worker.submit(job)
        self._jobs.append(future)
        return future

    def checkpoint(self) -> None:
        """A long job calls this between its steps, so that the program can end."""
        if self._closed:
            raise Refusal(503, "Fourseer is stopping.")

    def close(self) -> None:
        self._closed = True
        self._worker.shutdown(wait=False, cancel_futures=True)


def picture_url(image: Image) -> str:
    """A job's picture, in a form that fits in its JSON answer."""
    return f"data:image/jpeg;base64,{base64.b64encode(encode_jpeg(image, _PICTURE_SIDE)).decode()}"
