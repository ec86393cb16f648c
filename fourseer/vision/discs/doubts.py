"""Works out why a reading is unsure."""

import numpy as np

from fourseer.core.frame import LUMA
from fourseer.game.board import Cell
from fourseer.vision.discs.decode import Decoded, upright_odds
from fourseer.vision.discs.evidence import Evidence
from fourseer.vision.discs.flat import cells_of, is_colourless
from fourseer.vision.geometry import Grid, Shares
from fourseer.vision.problems import NAMED_HOLES, BoardProblem, HoleCause, UnsureHoles

_DOUBTFUL = 0.97  # the chance under which a hole is named
_DARK = 45  # of 255, for the brighter holes
_FAR = 14  # pixels between holes
_WHITENED = 215
_BLOWN_OUT = 245
_EVEN = 14  # levels by which the empty holes differ when there is a card behind them
_DYED = 3.5  # the ratio of the strongest channel to the next, under a coloured lamp


def doubtful_cells(chances: Shares) -> tuple[Cell, ...]:
    """The doubtful holes, least certain first. If none stands out, the three least certain."""
    order = np.argsort(chances, axis=None, kind="stable")
    count = int((chances < _DOUBTFUL).sum()) or 3
    return tuple(Cell(*divmod(int(cell), chances.shape[1])) for cell in order[:count])


def about_cells(
    cells: tuple[Cell, ...], evidence: Evidence, decoded: Decoded, grid: Grid
) -> UnsureHoles:
    return UnsureHoles(cells, grid.columns, _cause(cells, evidence, decoded, grid))


def about_board(evidence: Evidence) -> BoardProblem:
    return BoardProblem.WAY_UP if upright_odds(evidence) < 2 else BoardProblem.GRID_UNSURE


def _cause(cells: tuple[Cell, ...], evidence: Evidence, decoded: Decoded, grid: Grid) -> HoleCause:
    """The first cause that fits, from the most definite to the most general."""
    worst = tuple(np.transpose(cells[:NAMED_HOLES]))
    tints = cells_of(evidence.flat, 4)[:, :, 1:3, 1:3].mean(axis=(2, 3))
    covered, white = evidence.hidden_odds[worst] > -1, tints[worst].min(axis=-1) > _WHITENED
    if not grid.lens.sees(grid.project(np.add(cells[0][::-1], [[-0.2], [0.2]]))).all():
        return HoleCause.CUT_OFF
    if covered.any():
        glare = (covered & (tints[worst].min(axis=-1) > _BLOWN_OUT)).any()
        return HoleCause.GLARE if glare else HoleCause.HIDDEN
    second, first = np.sort(evidence.flat.reshape(-1, 3).mean(axis=0))[1:]
    dyed = first > _DYED * second and (tints.argmax(axis=-1) == tints[0, 0].argmax()).all()
    if is_colourless(evidence.flat) or dyed:
        return HoleCause.NO_COLOUR
    if decoded.support.min() < -3:
        return HoleCause.FLOATING
    if np.percentile(tints.max(axis=-1), 85) < _DARK:
        return HoleCause.DARK
    if grid.pitch < _FAR:
        return HoleCause.FAR
    if white.all() and (decoded.sides[worst] != 0).all():
        return HoleCause.GLARE
    if decoded.colour_margins[cells[0]] < decoded.disc_margins[cells[0]]:
        return HoleCause.COLOURS_ALIKE
    empty = tints[decoded.sides == 0]
    if len(empty) > 3 and empty.std(axis=0).max() < _EVEN:  # there is a card already
        pale = LUMA @ empty.mean(axis=0) > 110
        return HoleCause.PALE_BACKGROUND if pale else HoleCause.DARK_BACKGROUND
    return HoleCause.BUSY_BACKGROUND
