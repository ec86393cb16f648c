"""The kinds of array that kernels are given."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Words: TypeAlias = NDArray[np.uint64]  # packed bitboards
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Records: TypeAlias = NDArray[np.void]  # of a structured type, such as a tree's nodes
