"""Names the discs' colours, and decides which of two is X.

A paint is the colour that a disc would have in white light, as BGR from 0 to 1. Each name is a
Gaussian over paints in Lab space.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import cv2
import numpy as np

from fourseer.core.frame import LUMA
from fourseer.game.board import Player
from fourseer.vision.discs.evidence import Evidence
from fourseer.vision.discs.flat import Flat, frame_colour, is_colourless
from fourseer.vision.geometry import Array, Paints, Sides, upper_median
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
# The paints that people call so, in white light: ranges of hue in degrees, saturation and value.
# Black and white take the tint of whatever is near them, so they have every hue.
_SHADES = {
    "red": ((-18, 12), (0.6, 1), (0.45, 1)),
    "orange": ((17, 32), (0.65, 1), (0.75, 1)),
    "yellow": ((38, 64), (0.5, 1), (0.65, 1)),
    "green": ((80, 168), (0.4, 1), (0.25, 0.9)),
    "blue": ((182, 245), (0.45, 1), (0.35, 1)),
    "purple": ((260, 298), (0.35, 0.9), (0.35, 0.9)),
    "pink": ((310, 345), (0.3, 0.8), (0.75, 1)),
    "brown": ((10, 36), (0.4, 0.85), (0.25, 0.55)),
    "black": ((0, 300), (0, 1), (0.04, 0.36)),
    "white": ((0, 300), (0, 0.3), (0.65, 1)),
}
# In log odds: a doubtful shade takes the name under which most sets are sold.
_COMMON_PAIRS = {
    frozenset(("red", "yellow")): 4.0,
    frozenset(("red", "black")): 1.5,
    frozenset(("black", "white")): 2.5,
}
_COMMON_ALONE = {"red": 2.0, "yellow": 2.0}
_PARTNERS = {"red": "yellow", "yellow": "red", "black": "white", "white": "black", "blue": "red"}
_NAMES = tuple(SWATCHES)
_LEVELS = 32  # paints are rounded to so many steps, so that noise seldom changes a name
_SHRINKAGE = 0.25  # of each covariance towards the identity


def group_paints(evidence: Evidence, sides: Sides) -> list[Paints]:
    """The median paint of side 1 and of side -1, leaving out a side that has no disc."""
    groups = (evidence.paints[sides == side] for side in (1, -1))
    return [upper_median(group) for group in groups if len(group)]


def name_groups(evidence: Evidence, sides: Sides) -> tuple[Colours, int]:
    """The colours of a board with discs, and the factor, 1 or -1, that makes side 1 X."""
    colours, first = name_colours(group_paints(evidence, sides), evidence.flat)
    return colours, 1 if (first is Player.X) == (sides.max() > 0) else -1


def name_colours(
    paints: Sequence[Paints], flat: Flat, kept: str | None = None
) -> tuple[Colours, Player]:
    """Name one or two `paints`, and say which player the first of them is.

    With one paint, the other colour is a guess. If the first paint has been named before, pass that
    name as `kept`.
    """
    lumas = [float(LUMA @ paint) for paint in paints]
    if is_colourless(flat) and not kept:
        darker = lumas[0] <= (lumas[1] if len(paints) == 2 else 0.5)
        return colours_called("black", "white"), Player.X if darker else Player.O
    levels = np.round(np.array([*paints, frame_colour(flat) / 255]) * _LEVELS) / _LEVELS
    *fits, frame = _log_likelihoods(levels)
    if kept:
        fits[0][_NAMES.index(kept)] = 1e6
    if len(paints) == 2:
        pairs = fits[0][:, None] + fits[1] + _pair_odds()
        first, second = divmod(int(pairs.argmax()), len(_NAMES))
        names = _NAMES[first], _NAMES[second]
    else:
        name = _NAMES[np.argmax(fits[0] + [_COMMON_ALONE.get(one, 0) for one in _NAMES])]
        names = name, _partner(name, _NAMES[frame.argmax()] == "yellow")
    first_is_x = is_x(*names)
    x, o = names if first_is_x else names[::-1]
    return colours_called(x, o), Player.X if first_is_x else Player.O


def is_x(name: str, other: str) -> bool:
    """X is red, or else the darker colour."""
    darker = LUMA @ SWATCHES[name] <= LUMA @ SWATCHES[other]
    return name == "red" or (other != "red" and bool(darker))


def colours_called(x: str, o: str) -> Colours:
    return Colours(DiscColour(x, SWATCHES[x]), DiscColour(o, SWATCHES[o]))


def _partner(name: str, yellow_frame: bool) -> str:
    """The colour that is most often sold with `name`."""
    if yellow_frame and name in ("red", "black"):  # the older edition
        return "black" if name == "red" else "red"
    return _PARTNERS.get(name, "green" if name == "orange" else "yellow")


@cache
def _pair_odds() -> Array:
    """Names by names: the prior log odds of each pair. No name goes with itself."""
    odds = np.array([[_COMMON_PAIRS.get(frozenset((a, b)), 0.0) for b in _NAMES] for a in _NAMES])
    np.fill_diagonal(odds, -np.inf)
    return odds


def _log_likelihoods(paints: Paints) -> Array:
    """Paints by names, up to a constant."""
    means, precisions, log_determinants = _gaussians()
    offsets = _lab(paints)[:, None] - means
    return -0.5 * (np.einsum("pni,nij,pnj->pn", offsets, precisions, offsets) + log_determinants)


@cache
def _gaussians() -> tuple[Array, Array, Array]:
    """For each name, the mean, inverse covariance and log determinant of its shades in Lab."""
    steps = (
        product(*(np.linspace(low, high, 5) for low, high in _SHADES[name])) for name in _NAMES
    )
    hsv = np.array([list(shades) for shades in steps], np.float32)
    hsv[..., 0] %= 360
    shades = np.array([_lab(paints) for paints in cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)])
    covariances = np.array([np.cov(one.T, bias=True) for one in shades])
    covariances = (1 - _SHRINKAGE) * covariances + _SHRINKAGE * np.eye(3)
    return shades.mean(axis=1), np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1]


def _lab(paints: Paints) -> Array:
    """Lab colours, scaled so that 1 is about the error of a camera's colours."""
    return cv2.cvtColor(paints[None].astype(np.float32), cv2.COLOR_BGR2Lab)[0].astype(float) / 12
