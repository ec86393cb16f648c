"""A rendered game as a source. Only its pixels and times reach the loop."""

from collections.abc import Iterator

from fourseer.hardware.base import Item, Source
from fourseer.vision.scenes.film import demo_film


class DemoSource(Source):
    name = "The demo"

    def __init__(self, seed: int) -> None:
        self._film = demo_film(seed % 2**32)
        self.fps, self.length = self._film.fps, len(self._film)

    def watch(self) -> Iterator[Item]:
        return iter(self._film)
