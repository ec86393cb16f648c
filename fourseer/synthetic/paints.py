"""The colours that frames, discs, rooms and hands come in. A paint is BGR from 0 to 1."""

import colorsys
from collections.abc import Mapping
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator

Paint: TypeAlias = tuple[float, float, float]
_Option = TypeVar("_Option")

# Ranges of hue in degrees, saturation and value.
_FAMILIES = {
    "red": ((-16, 12), (0.68, 0.98), (0.55, 0.95)),
    "orange": ((16, 32), (0.7, 0.98), (0.75, 1)),
    "yellow": ((38, 62), (0.62, 0.98), (0.72, 1)),
    "green": ((85, 165), (0.5, 0.95), (0.22, 0.85)),
    "grass": ((62, 105), (0.4, 0.85), (0.35, 0.8)),
    "turquoise": ((168, 200), (0.4, 0.95), (0.5, 0.95)),
    "blue": ((203, 236), (0.6, 0.98), (0.45, 0.95)),
    "navy": ((212, 248), (0.45, 0.95), (0.16, 0.48)),
    "purple": ((262, 298), (0.4, 0.9), (0.35, 0.85)),
    "pink": ((312, 345), (0.35, 0.85), (0.75, 1)),
    "black": ((0, 360), (0, 0.4), (0.06, 0.25)),
    "grey": ((0, 360), (0, 0.12), (0.28, 0.72)),
    "white": ((0, 360), (0, 0.1), (0.78, 1)),
    "beige": ((22, 52), (0.1, 0.35), (0.55, 0.95)),
    "wood": ((20, 40), (0.3, 0.75), (0.5, 0.92)),
    "brown": ((8, 32), (0.35, 0.8), (0.18, 0.5)),
    "skin": ((6, 28), (0.22, 0.58), (0.35, 0.95)),
    "any": ((0, 360), (0.15, 0.95), (0.2, 0.95)),
}
WALLS = {
    "white": 24, "grey": 20, "beige": 20, "black": 10, "wood": 9, "brown": 8, "any": 9,
}  # fmt: skip
THINGS = {**WALLS, "any": 16, "red": 3, "yellow": 2, "navy": 4, "skin": 4}
CLOTHES = {"red": 5, "yellow": 3, "orange": 1, "black": 4, "navy": 2, "white": 2, "any": 5}


def pick(rng: Generator, weights: Mapping[_Option, float]) -> _Option:
    """One key of `weights`, as often as its weight says."""
    bounds = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(bounds, rng.random() * bounds[-1]))]


def mix(rng: Generator, family: str) -> Paint:
    """A random paint of the named family."""
    hue, saturation, value = (low + (high - low) * rng.random() for low, high in _FAMILIES[family])
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)
    return blue, green, red
