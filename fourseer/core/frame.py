"""One picture from a source."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Height by width by 3 bytes, contiguous, in OpenCV's order: blue, green, red.
Image: TypeAlias = NDArray[Any]

LUMA = np.array([0.114, 0.587, 0.299], np.float32)  # how bright each of those looks


@dataclass(frozen=True, eq=False)
class Frame:
    """`index` counts from 0. `time` is in seconds, or None for a still, which is a settled view."""

    image: Image
    index: int = 0
    time: float | None = None
