"""The finder: a network that says, for every fourth pixel, where in a board's lattice it lies.

`training/finder` makes it.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array
from fourseer.vision.onnx_model import OnnxModel

SHIPPED = Path(__file__).with_name("finder.onnx")

STRIDE, BLOCK = 4, 16  # pixels between outputs; and of which a view's sides are multiples
PITCH = 11.5  # pixels between holes in a head-on view
OUTSIDE = (110, 110, 110)  # what a view shows beyond the picture's edge

# Log odds that the pixel is: among the holes, even if hidden; just past the outer holes, where the
# board is seen to end; on a board of square cells.
ON, END, RULED = 0, 1, 2
# Of its board coordinates as angles, a turn to a cell. They shrink where the network is unsure.
COSINES, SINES = slice(3, 5), slice(5, 7)
# The steps to the next column and row: log lengths in PITCHes; radians from right and from down.
LENGTHS, ANGLES = slice(7, 9), slice(9, 11)
RADII, OUTPUTS = slice(11, 13), 13  # of the holes, in cells

_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 12)


def prepared(view: Image) -> Array:
    """The network's input: 3 by height by width, with exposure and contrast evened out."""
    logs = cv2.LUT(view, _LOG_LEVELS)
    means, spreads = cv2.meanStdDev(logs)
    planes = np.ascontiguousarray(logs.transpose(2, 0, 1), np.float32)
    planes -= means.astype(np.float32)[..., None]
    planes /= np.float32(spreads.mean() + 0.15)
    return planes


def run_finder(view: Image) -> Array:
    """The outputs: rows by columns by OUTPUTS. Row i is about the view's row STRIDE * i."""
    return _model()(view=prepared(view)[None])[0][0].transpose(1, 2, 0).copy()


@cache
def _model() -> OnnxModel:
    return OnnxModel(SHIPPED.read_bytes(), ["lattice"])
