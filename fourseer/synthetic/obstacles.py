"""What gets between the camera and the discs. Places and lengths are in board coordinates."""

from dataclasses import dataclass

import numpy as np

from fourseer.synthetic.layers import (
    FloatImage,
    PixelMap,
    blurred,
    box,
    clouds,
    ellipse,
    fill,
    painted,
    turned,
)
from fourseer.synthetic.paints import Paint
from fourseer.vision.geometry import Grid, Points


@dataclass(frozen=True)
class Hand:
    """The arm leaves the fingertips at `bearing` degrees: 0 to the right, 90 down, 270 up."""

    fingertips: tuple[float, float]
    bearing: float = 300.0
    scale: float = 1.0
    skin: Paint = (0.5, 0.6, 0.8)
    sleeve: Paint = (0.3, 0.25, 0.2)
    motion_blur: float = 0.02
    seed: int = 0


@dataclass(frozen=True)
class Glare:
    """A lamp's reflection in the frame and discs; a strength of 1 whitens its centre.

    A `flare` arises in the lens, and so veils the empty holes too.
    """

    centre: tuple[float, float]
    radius: float = 0.6
    strength: float = 1.0
    flare: bool = False


@dataclass(frozen=True)
class Cover:
    """A note, a mug, a pen or anything else that is no hand."""

    centre: tuple[float, float]
    radii: tuple[float, float] = (0.55, 0.55)
    paint: Paint = (0.88, 0.9, 0.9)
    seed: int = 0


def paint_cover(cover: Cover, grid: Grid) -> tuple[FloatImage, PixelMap]:
    """The thing as a float picture, and how much of each pixel it covers."""
    rng = np.random.default_rng(cover.seed)
    size = grid.lens.width, grid.lens.height
    turn = rng.normal(0, 0.15) if rng.random() < 0.6 else rng.uniform(0, np.pi)
    outline = (box if rng.random() < 0.75 else ellipse)(cover.centre, cover.radii, turn)
    outline = outline + rng.normal(0, 0.16 / len(outline), outline.shape)
    mask = np.zeros(size[::-1], np.uint8)
    fill(mask, grid.project(outline), 1.0)
    bumps = np.divide(size, grid.pitch) * rng.uniform(0.2, 2)
    gain = 1 + clouds(rng, size, *bumps) * np.float32(rng.random() ** 3 * 0.25)
    softened = blurred(mask, rng.random() ** 3 * 0.1 * grid.pitch)
    return painted(cover.paint, gain), softened.astype(np.float32) / 255


def paint_hand(hand: Hand, grid: Grid) -> tuple[FloatImage, PixelMap]:
    """The hand as a float picture, and how much of each pixel it covers."""
    rng = np.random.default_rng(hand.seed)
    size = grid.lens.width, grid.lens.height
    canvas = np.zeros((size[1], size[0], 3), np.uint8)
    mask = np.zeros((size[1], size[0]), np.uint8)
    skin, spread = np.array(hand.skin), rng.uniform(0, 0.2)
    parts = [
        (ellipse((6, 0), (3.2, 0.85)), skin * 0.92),
        (ellipse((2.9, 0), (1.5, 1.1)), skin),
        (ellipse((2, 1.25), (1, 0.29), -0.6), skin * 0.95),
        (
            np.add([(0, -1), (12, -1.5), (12, 1.5), (0, 1)], (rng.uniform(4.5, 8), 0)),
            hand.sleeve,
        ),
    ]
    for finger in (-1.5, -0.5, 0.5, 1.5):
        centre = (1.1 + 0.18 * abs(finger) + rng.uniform(0, 0.4), finger * (0.5 + spread))
        parts.append((ellipse(centre, (1.2, 0.3), -finger * spread), skin * 0.75))
        parts.append(
            (ellipse(centre, (1.15, 0.22), -finger * spread), skin * rng.uniform(0.95, 1.1))
        )
    # The arm reaches far from the board, where perspective would fold it, so place it flat.
    tips = grid.project(hand.fingertips)
    for outline, paint in parts:
        pixels = tips + turned(outline, np.radians(hand.bearing)) * hand.scale * grid.pitch
        fill(canvas, pixels, paint)
        fill(mask, pixels, 1.0)
    sigma = max(hand.motion_blur * grid.pitch, 0.5)
    cover = blurred(mask, sigma).astype(np.float32)
    bumps = 0.6 / grid.pitch
    gain = (1 + 0.08 * clouds(rng, size, size[0] * bumps, size[1] * bumps)) / np.maximum(cover, 8)
    return blurred(canvas, sigma) * painted((1, 1, 1), gain), cover / 255


def paint_glare(glare: Glare, board_xy: Points) -> PixelMap:
    """The light that `glare` adds at each pixel, given the pixels' board coordinates."""
    across, down = board_xy[..., 0] - glare.centre[0], board_xy[..., 1] - glare.centre[1]
    falloff = (across * across + down * down) / np.float32(glare.radius**2)
    return (glare.strength * np.exp(-np.minimum(falloff, 30))).astype(np.float32)
