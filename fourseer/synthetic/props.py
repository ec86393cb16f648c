"""Solid things that stand near the board, drawn in true perspective.

Their points are (x, y, z): board coordinates, and columns behind the near face.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fourseer.synthetic.layers import FloatImage, PixelMap, blurred, ellipse, fill
from fourseer.synthetic.scene import Scene
from fourseer.vision.geometry import Array, Paints


@dataclass(frozen=True, eq=False)
class Facet:
    """A flat polygon. Of a list of facets, the later hide the earlier."""

    outline: Array
    paint: Paints


def panel(outline: ArrayLike, z: float, paint: ArrayLike) -> Facet:
    """An upright (x, y) outline, parallel to the board."""
    return Facet(np.insert(np.asarray(outline, float), 2, z, axis=1), np.asarray(paint))


def wall(outline: ArrayLike, z: float, thickness: float, paint: ArrayLike) -> list[Facet]:
    """A panel whose far side shows as a paler or darker edge."""
    return [panel(outline, z + thickness, np.multiply(paint, 0.7)), panel(outline, z, paint)]


def spare_disc(centre: ArrayLike, normal: ArrayLike, paint: ArrayLike) -> list[Facet]:
    """A loose disc, whose visible face points along `normal`."""
    axis = np.asarray(normal) / np.linalg.norm(normal)
    plane = np.linalg.svd(axis[None])[2][1:]
    layers = ((-0.14, 0.46, 0.55), (-0.07, 0.46, 0.75), (0, 0.46, 1), (0, 0.33, 0.85))
    return [
        Facet(
            ellipse((0, 0), (radius, radius)) @ plane + centre + lift * axis,
            np.multiply(paint, shade),
        )
        for lift, radius, shade in layers
    ]


def paint_facets(facets: Sequence[Facet], scene: Scene) -> tuple[FloatImage, PixelMap]:
    """The facets as a float picture, and how much of each pixel they cover."""
    camera, board_set = scene.camera, scene.board_set
    matrix = camera.matrix(board_set.rules, board_set.row_height)
    canvas = np.zeros((*camera.size[::-1], 4), np.uint8)
    for facet in facets:
        rays = facet.outline @ matrix[:, :3].T + matrix[:, 3]
        if (rays[:, 2] > 0.5).all():  # or it reaches behind the camera
            fill(canvas, camera.lens.distort(rays[:, :2] / rays[:, 2:]), (*facet.paint, 1))
    layers = blurred(canvas.astype(np.float32), 0.4)
    return layers[..., :3] / np.maximum(layers[..., 3:], 1), layers[..., 3] / 255
