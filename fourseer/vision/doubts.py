"""Why a reading is unsure, in words, with a remedy that would work."""

import numpy as np

from fourseer.core.frame import LUMA
from fourseer.game.board import Cell
from fourseer.vision.colours import is_colourless
from fourseer.vision.discs.decode import Decoded, upright_odds
from fourseer.vision.discs.evidence import Evidence
from fourseer.vision.discs.flat import cells_of
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid.sampling import in_picture

_NAMED_CELLS = 4
_DOUBTFUL = 0.97  # the chance under which a hole is named
_DARK = 45  # of 255, for the brighter holes
_FAR = 14  # pixels between holes
_WHITENED = 215
_BURNT = 245
_PLAIN = 14  # levels by which the empty holes differ when there is a card behind them
_DYED = 3.5  # the ratio of the strongest channel to the next, under a coloured lamp
_GLARE = "glare on the board; move the lamp or turn the board a little"


def doubtful_cells(chances: Array) -> tuple[Cell, ...]:
    """The least certain first; if the doubt is spread thin, the few that have most of it."""
    order = np.argsort(chances, axis=None, kind="stable")
    count = int((chances < _DOUBTFUL).sum()) or 3
    return tuple(Cell(*divmod(int(cell), chances.shape[1])) for cell in order[:count])


def about_cells(cells: tuple[Cell, ...], evidence: Evidence, decoded: Decoded, grid: Grid) -> str:
    named = [f"column {cell.column + 1} row {cell.row + 1}" for cell in cells[:_NAMED_CELLS]]
    rest = len(cells) - len(named)
    listed = ", ".join(named) + (f" and {rest} more" if rest else "")
    return f"unsure of {listed} (rows from the top): {_cause(cells, evidence, decoded, grid)}"


def about_board(evidence: Evidence) -> str:
    if upright_odds(evidence) < 2:
        return "unsure which way up the board is: stand it upright, with a few more discs in it"
    return "unsure where the grid is: show the whole board, uncovered and more from the front"


def _cause(cells: tuple[Cell, ...], evidence: Evidence, decoded: Decoded, grid: Grid) -> str:
    worst = tuple(np.transpose(cells[:_NAMED_CELLS]))
    tints = cells_of(evidence.flat, 4)[:, :, 1:3, 1:3].mean(axis=(2, 3))
    covered, white = evidence.hidden_odds[worst] > -1, tints[worst].min(axis=-1) > _WHITENED
    if not in_picture(grid, np.add(cells[0][::-1], [(-0.2, -0.2), (0.2, 0.2)])).all():
        return "the picture's edge cuts the board off; move the camera back"
    if covered.any():
        glare = (covered & (tints[worst].min(axis=-1) > _BURNT)).any()
        return _GLARE if glare else "the board is partly hidden; move what is in front of it"
    second, first = np.sort(evidence.flat.reshape(-1, 3).mean(axis=0))[1:]
    dyed = first > _DYED * second and (tints.argmax(axis=-1) == tints[0, 0].argmax()).all()
    if is_colourless(evidence.flat) or dyed:
        return "the picture has hardly any colour; add white light, and turn any night mode off"
    if decoded.support.min() < -3:
        return "a disc seems to hang in the air; let it drop, or clear what is behind the board"
    if np.percentile(tints.max(axis=-1), 85) < _DARK:
        return "too dark; add light on the camera's side"
    if grid.pitch < _FAR:
        return "too far; move the camera closer"
    if white.all() and (decoded.sides[worst] != 0).all():
        return _GLARE
    if decoded.colour_margins[cells[0]] < decoded.disc_margins[cells[0]]:
        return "the two colours look alike; light the board evenly, or run `fourseer calibrate`"
    return f"discs and background look alike; {_other_background(tints[decoded.sides == 0])}"


def _other_background(empty: Array) -> str:
    card = "a plain card"
    if len(empty) > 3 and empty.std(axis=0).max() < _PLAIN:  # another of the same would not help
        card = "a darker card" if LUMA @ empty.mean(axis=0) > 110 else "a paler card"
    return f"put {card} behind the board, or run `fourseer calibrate`"
