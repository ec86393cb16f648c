"""Reads the discs once the grid is known."""

import numpy as np

from fourseer.game.board import Board, Cell
from fourseer.vision.discs.appearance import describe
from fourseer.vision.discs.decode import decode, sigmoid
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.samples import RINGS, Samples
from fourseer.vision.doubts import explain
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.palette import Palette, letter
from fourseer.vision.reading import Evidence, Reading, Status

SURE = 0.9  # the confidence from which a reading is OK
_DOUBTFUL = 0.97  # the certainty under which a cell is named
_CLEAR_FIT = 0.9


def interpret(
    samples: Samples, grid: Grid, connect: int, model: Model, known: Palette | None
) -> tuple[Reading, Palette | None]:
    """The reading, and the palette that it shows if both colours are on the board."""
    appearance = describe(samples)
    verdicts = model.judge(appearance)
    disc_odds, hidden = verdicts.disc[0], sigmoid(verdicts.hidden[0])
    decoded = decode(appearance, disc_odds, hidden, model.same_colour)

    shape = (grid.rows, grid.columns, -1)
    holes = samples.holes[0]
    tint = holes[:, :, 1:4].reshape(*shape, 3).mean(axis=2, dtype=np.float32)
    frame = holes[:, :, RINGS, 1].mean(axis=(0, 1))
    white = max(float(tint.max()), float(frame.max()), float(samples.surround.max()) * 0.8)
    tones = appearance.vivid[0].reshape(shape)
    lettering = letter(decoded.sides, tones, tint, white, frame, known)

    x_odds = decoded.side_odds * lettering.x_side
    if palette := lettering.palette or known:
        x_odds = np.where(decoded.sides == 0, _nearer_x(tones, palette), x_odds)
    evidence = Evidence(disc_odds, x_odds, hidden, tint, appearance.look[0].reshape(shape))
    marks = np.array(list("O.X"))[decoded.sides.astype(int) * lettering.x_side + 1]
    confidence = float(decoded.certainty.prod()) * min(grid.fit / _CLEAR_FIT, 1) ** 2
    sure = confidence >= SURE
    doubtful = () if sure else _doubtful(decoded.certainty)
    reading = Reading(
        Status.OK if sure else Status.UNSURE,
        board=Board(tuple("".join(row) for row in marks.tolist()), connect),
        colours=lettering.colours,
        confidence=confidence,
        grid=grid,
        evidence=evidence,
        doubtful=doubtful,
        problems=() if sure else explain(doubtful, evidence, decoded.defiant, grid),
    )
    return reading, lettering.palette


def _nearer_x(tones: Array, palette: Palette) -> Array:
    gaps = np.linalg.norm(tones[:, :, None] - palette.tones, axis=-1)
    return (gaps[..., 1] - gaps[..., 0]) * 8


def _doubtful(certainty: Array) -> tuple[Cell, ...]:
    """The least certain first; if the doubt is spread thin, the few that have most of it."""
    order = np.argsort(certainty, axis=None)
    count = int((certainty < _DOUBTFUL).sum()) or 3 * int(certainty.prod() < SURE)
    return tuple(Cell(*divmod(int(cell), certainty.shape[1])) for cell in order[:count])
