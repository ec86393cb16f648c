"""Picture files as a source."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from fourseer.core.errors import InputError
from fourseer.core.frame import Frame
from fourseer.hardware.base import Fault, Item, Source
from fourseer.hardware.images import load_image


class Stills(Source):
    """Each picture is a settled view or, with `fps`, a frame of video."""

    def __init__(self, name: str, paths: Sequence[Path], fps: float | None = None) -> None:
        self.name, self.fps, self.length = name, fps, len(paths)
        self.paths = paths

    def watch(self) -> Iterator[Item]:
        for index, path in enumerate(self.paths):
            try:
                image = load_image(path)
            except InputError as error:
                yield Fault(str(error))
            else:
                yield Frame(image, index, index / self.fps if self.fps else None)
