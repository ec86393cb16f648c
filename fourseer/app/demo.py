"""A rendered game as a source. Only its pixels and times reach the loop."""

from collections.abc import Iterator
from itertools import count

from fourseer.core.frame import Frame
from fourseer.hardware.base import Item, Source
from fourseer.synthetic.film import demo_film


class DemoSource(Source):
    def __init__(self, seed: int, endless: bool = False) -> None:
        self._endless = endless
        self.name = "The demo restarts when it ends" if endless else "The demo"
        self._film = demo_film(seed % 2**32)
        self.fps, self.length = self._film.fps, len(self._film)

    def watch(self) -> Iterator[Item]:
        for start in count(0, len(self._film)) if self._endless else (0,):
            for index, frame in enumerate(self._film, start):
                yield Frame(frame.image, index, index / self._film.fps)
