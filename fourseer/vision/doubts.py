"""Why a reading is unsure, in words, with the likely remedy."""

import numpy as np

from fourseer.game.board import Cell
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.reading import Evidence

CLEAR_FIT = 0.9  # the fit from which a grid is not in doubt
UPSIDE_DOWN = "the discs hang from the top: if the picture is upside down, use --rotate 180"
_NAMED_CELLS = 4
_DARK = 45  # of 255, for the brighter holes
_FAR = 16  # pixels between holes
_WHITENED = 215


def explain(
    doubtful: tuple[Cell, ...], evidence: Evidence, defiant: Array, grid: Grid
) -> tuple[str, ...]:
    """One sentence for the doubtful cells, if there are any, and one for a doubtful grid."""
    problems = []
    if doubtful:
        cause = _cause(doubtful, evidence, defiant, grid)
        problems.append(f"unsure of {_listed(doubtful, grid.rows)}: {cause}")
    if grid.fit < CLEAR_FIT:
        problems.append(
            "unsure where the grid is: show the whole board, uncovered and more from the front"
        )
    return tuple(problems)


def _cause(doubtful: tuple[Cell, ...], evidence: Evidence, defiant: Array, grid: Grid) -> str:
    cells = tuple(np.transpose(doubtful))
    covered, white = evidence.hidden[cells] > 0.3, evidence.tint[cells].min(axis=-1) > _WHITENED
    if (covered & white).any():
        return "glare on the board; move the lamp or turn the board a little"
    if covered.any():
        return "the board is partly hidden; move what is in front of it"
    if defiant.any():
        return "a disc seems to hang in the air; let it drop, or clear what is behind the board"
    if np.percentile(evidence.tint.max(axis=-1), 85) < _DARK:
        return "too dark; add light on the camera's side"
    if grid.pitch < _FAR:
        return "too far; move the camera closer"
    if white.all():
        return "glare on the board; move the lamp or turn the board a little"
    return (
        "discs and background look alike; put something plain behind the board, "
        "or run `fourseer calibrate`"
    )


def _listed(cells: tuple[Cell, ...], rows: int) -> str:
    """Rows count from the bottom, as discs stack."""
    named = [f"column {cell.column + 1} row {rows - cell.row}" for cell in cells[:_NAMED_CELLS]]
    rest = len(cells) - len(named)
    return ", ".join(named) + (f" and {rest} more" if rest else "")
