"""Fit perspective and lens distortion to holes whose places in the lattice are known."""

from dataclasses import replace

import numpy as np

from fourseer.vision.geometry import Array, Grid, Lens, Points

_BENDS = (-0.7, 0.15)
# Weak pulls towards no perspective and no distortion settle what few holes leave open.
_PERSPECTIVE_PRIOR = 2e-3
_BEND_PRIOR = 6e-2


def fit_grid(
    start: Grid,
    cells: Points,
    pixels: Points,
    weights: Array,
    tolerances: tuple[float, ...],
    free_bend: bool,
) -> Grid:
    """Improve `start` by one Gauss-Newton step for each tolerance.

    A hole further than the tolerance (in cells) from its place counts for little in that step.
    """
    lens = start.lens
    half = np.hypot(lens.width, lens.height) / 2
    centre = np.array([lens.width - 1, lens.height - 1]) / 2
    offsets = (pixels - centre) / half
    squared = (offsets**2).sum(axis=1)
    # Both sides are centred on the holes, which keeps the equations well conditioned.
    middle, origin = offsets.mean(axis=0), cells.mean(axis=0)
    to_pixels = np.array([[half, 0, 0], [0, half, 0], [0, 0, 1]])
    to_pixels[:2, 2] = centre + half * middle
    to_cells = np.array([[1, 0, origin[0]], [0, 1, origin[1]], [0, 0, 1]])
    inverse = np.linalg.solve(start.homography @ to_cells, to_pixels)
    values = np.append(inverse.ravel()[:8] / inverse[2, 2], lens.bend)
    prior = np.array([1e-9] * 6 + [_PERSPECTIVE_PRIOR] * 2 + [_BEND_PRIOR])
    free = 9 if free_bend else 8
    targets = (cells - origin).T
    source = np.ones((3, len(cells)))
    jacobian = np.zeros((9, 2, len(cells)))
    for tolerance in tolerances:
        inverse = np.append(values[:8], 1).reshape(3, 3)
        stretch = 1 / (1 + values[8] * squared)
        straight = offsets.T * stretch
        source[:2] = straight - middle[:, None]
        mapped = inverse @ source
        placed, scaled = mapped[:2] / mapped[2], source / mapped[2]
        jacobian[0:3, 0] = jacobian[3:6, 1] = scaled
        jacobian[6:8] = -scaled[:2, None] * placed
        if free_bend:
            change = inverse[:, :2] @ (straight * (-squared * stretch))
            jacobian[8] = (change[:2] - placed * change[2]) / mapped[2]
        errors = targets - placed
        trust = weights / (1 + (errors**2).sum(axis=0) / tolerance**2) ** 2
        weighted = (jacobian * trust).reshape(9, -1)
        normal = weighted @ jacobian.reshape(9, -1).T + np.diag(prior)
        pull = weighted @ errors.ravel() - prior * values
        values[:free] += np.linalg.solve(normal[:free, :free], pull[:free])
        if free_bend:
            values[8] = min(max(values[8], _BENDS[0]), _BENDS[1])
    inverse = np.append(values[:8], 1).reshape(3, 3)
    homography = to_pixels @ np.linalg.inv(to_cells @ inverse)
    return replace(
        start, homography=homography, lens=Lens(lens.width, lens.height, float(values[8]))
    )
