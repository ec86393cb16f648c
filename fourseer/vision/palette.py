"""Gives the two groups of discs their letters and names, and keeps them from frame to frame."""

from dataclasses import dataclass

import numpy as np

from fourseer.game.board import Player
from fourseer.vision.colours import name_colours
from fourseer.vision.geometry import Array
from fourseer.vision.reading import RED_AND_YELLOW, Colours

_SAME_PAIR = 0.6  # how far a change of light may move either of two tones
_SAME_TONE = 0.4
_ENOUGH = 4  # discs of each colour, from which their names stand


@dataclass(frozen=True, eq=False)
class Palette:
    """A set's colours, with the tones of X and O as a 2 by 3 array.

    `witnesses` is how many discs of the rarer colour the names rest on.
    """

    colours: Colours
    tones: Array
    witnesses: int

    def recognise(self, tones: Array) -> Player | None:
        """Whose the first of one or two `tones` is; None if they are not this set's."""
        # Brightness changes with the light more than colour does.
        gaps = np.linalg.norm((tones[:, None] - self.tones) * (0.6, 1, 1), axis=-1)
        if len(tones) == 1:
            as_x, as_o, limit = gaps[0, 0], gaps[0, 1], _SAME_TONE
        else:
            as_x, as_o, limit = gaps.diagonal().max(), gaps[::-1].diagonal().max(), _SAME_PAIR
        if min(as_x, as_o) > limit:
            return None
        return Player.X if as_x <= as_o else Player.O


@dataclass(frozen=True, eq=False)
class Lettering:
    colours: Colours
    x_side: int  # which of the decoded sides, +1 or -1, is X
    palette: Palette | None  # as seen now, if both colours are on the board


def letter(
    sides: Array, tones: Array, tints: Array, white: float, frame: Array, known: Palette | None
) -> Lettering:
    """`sides`, `tones` and `tints` are per cell; `frame` is the frame's BGR."""
    groups = [group for group in (sides > 0, sides < 0) if group.any()]
    if not groups:
        return Lettering(known.colours if known else RED_AND_YELLOW, 1, None)
    seen = np.array([_middle(tones[group]) for group in groups])
    witnesses = min(_ENOUGH, *(int(group.sum()) for group in groups)) * (len(groups) - 1)
    first = known.recognise(seen) if known else None
    # A lone disc that is gone again may have been the streak of one falling.
    if known and first and (witnesses or 2) <= known.witnesses:
        colours, witnesses = known.colours, known.witnesses
    else:
        colours, named = name_colours([_middle(tints[group]) for group in groups], white, frame)
        if first and first is not named:  # better names, but X stays X
            colours = Colours(colours.o, colours.x)
        first = first or named
    x_side = 1 if first is Player.X else -1
    palette = Palette(colours, seen[::x_side], witnesses) if len(seen) == 2 else None
    return Lettering(colours, x_side, palette)


def _middle(values: Array) -> Array:
    return np.sort(values, axis=0)[len(values) // 2]
