"""The one interface of the elements that are drawn on the board and round it."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from fourseer.core.frame import Image
from fourseer.session.view import View
from fourseer.vision.geometry import Grid


class Canvas(NamedTuple):
    """`grid` is in the pixels of `image`. Sizes are those for a 640x480 picture, times `unit`."""

    image: Image
    grid: Grid
    unit: float


# It draws its part of the view, or nothing if the view has no such part.
Element: TypeAlias = Callable[[Canvas, View], None]
