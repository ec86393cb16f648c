"""Names for disc colours, and which of two is X."""

import colorsys
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from fourseer.game.board import Player
from fourseer.vision.geometry import Array
from fourseer.vision.reading import RED_AND_YELLOW, Colours, DiscColour

# How each name is drawn: the picture's own shade is often too dim to tell apart on a screen.
SWATCHES = {
    "red": RED_AND_YELLOW.x.bgr,
    "orange": (20, 130, 245),
    "yellow": RED_AND_YELLOW.o.bgr,
    "green": (70, 165, 40),
    "blue": (220, 120, 30),
    "purple": (180, 50, 135),
    "pink": (180, 110, 245),
    "brown": (35, 70, 115),
    "black": (30, 30, 30),
    "white": (240, 240, 240),
}
_HUES = {
    "red": (-18, 13),
    "orange": (18, 31),
    "yellow": (37, 70),
    "green": (82, 172),
    "blue": (185, 248),
    "purple": (262, 298),
    "pink": (308, 334),
    "brown": (14, 36),
}
# Lamps and cameras shift hues, so a doubtful shade takes the name under which most sets are sold.
_COMMON_PAIRS = {frozenset(("red", "yellow")): 1.6, frozenset(("red", "black")): 0.3}
_COMMON_ALONE = {"red": 0.7, "yellow": 0.7}
_PARTNERS = {"red": "yellow", "yellow": "red", "black": "white", "white": "black", "blue": "red"}


def name_colours(tints: Sequence[Array], white: float, frame: Array) -> tuple[Colours, Player]:
    """Name one or two BGR `tints`; also say which player the first of them is.

    `white` is the brightest level in the scene. With one tint, the other colour is a guess.
    """
    costs = [_costs(tint, white) for tint in tints]
    if len(tints) == 2:
        names = min(
            permutations(SWATCHES, 2),
            key=lambda pair: (
                costs[0][pair[0]] + costs[1][pair[1]] - _COMMON_PAIRS.get(frozenset(pair), 0)
            ),
        )
        first_is_darker = _luma(tints[0]) <= _luma(tints[1])
    else:
        name = min(SWATCHES, key=lambda name: costs[0][name] - _COMMON_ALONE.get(name, 0))
        names = (name, _partner(name, _costs(frame, white)["yellow"] < 0.5))
        first_is_darker = _luma(SWATCHES[names[0]]) <= _luma(SWATCHES[names[1]])
    first_is_x = names[0] == "red" or (names[1] != "red" and first_is_darker)
    x, o = names if first_is_x else names[::-1]
    return colours_called(x, o), Player.X if first_is_x else Player.O


def colours_called(x: str, o: str) -> Colours:
    return Colours(DiscColour(x, SWATCHES[x]), DiscColour(o, SWATCHES[o]))


def _partner(name: str, yellow_frame: bool) -> str:
    if yellow_frame and name in ("red", "black"):  # the older edition
        return "black" if name == "red" else "red"
    return _PARTNERS.get(name, "green" if name == "orange" else "yellow")


def _costs(tint: Array, white: float) -> dict[str, float]:
    """How badly each name fits: 0 is a perfect fit, and 1 a stretch."""
    blue, green, red = (float(level) for level in tint)
    top, bottom = max(blue, green, red), min(blue, green, red)
    hue = colorsys.rgb_to_hsv(red + 1e-3, green, blue)[0] * 360
    value = top / max(white, top, 1)
    vividness = (top - bottom) / (top + 0.12 * white + 4)
    costs = {}
    for name, (low, high) in _HUES.items():
        off = abs((hue - (low + high) / 2 + 180) % 360 - 180) - (high - low) / 2
        costs[name] = max(off, 0) / 9 + max(0.33 - vividness, 0) * 12
    costs["brown"] += 0.3 + max(value - 0.4, 0) * 8
    costs["orange"] += max(0.5 - value, 0) * 4
    costs["black"] = max(vividness - 0.24, 0) * 12 + max(value - 0.38, 0) * 8
    costs["white"] = max(vividness - 0.24, 0) * 12 + max(0.55 - value, 0) * 8
    return costs


def _luma(bgr: Array | tuple[int, int, int]) -> float:
    return float(np.dot(bgr, (0.114, 0.587, 0.299)))
