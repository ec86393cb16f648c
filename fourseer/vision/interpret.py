"""Reads the discs once the grid is known."""

from dataclasses import dataclass, replace

import numpy as np

from fourseer.game.board import Board, Cell
from fourseer.vision.discs.appearance import Appearance, describe
from fourseer.vision.discs.decode import Decoded, decode
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.samples import RINGS, Samples
from fourseer.vision.discs.variations import balanced, mirrored, regraded, upended
from fourseer.vision.doubts import CLEAR_FIT, explain
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.palette import Lettering, Palette, letter
from fourseer.vision.reading import Colours, Evidence, Reading, Status

SURE = 0.85  # the confidence from which a reading is OK
_DOUBTFUL = 0.97  # the certainty under which a cell is named
_BEYOND_DOUBT = 0.99
_FEW = 3  # discs


@dataclass(frozen=True, eq=False)
class Impression:
    """One board as one model sees it, before its colours have letters."""

    samples: Samples
    appearance: Appearance
    disc_odds: Array
    decoded: Decoded

    @property
    def clear_sides(self) -> Array:
        return self.decoded.sides * (self.disc_odds > 2) * (self.decoded.hidden < 0.2)


def look_at(samples: Samples, model: Model, once: bool = False) -> Impression:
    """A doubtful board is also judged mirrored and in other light, unless `once` is enough."""
    appearance = describe(samples)
    odds = model.judge(appearance)[0]
    decoded = decode(appearance, odds, model)
    if not once and decoded.certainty.prod() < _BEYOND_DOUBT:
        neutral = balanced(samples)
        plain = [regraded(neutral, 0.6, 1), regraded(neutral, 1, 1.3)]
        turned = [mirrored(samples), mirrored(regraded(neutral, 0.8, 0.75))]
        others = model.judge(describe(Samples.joined(plain + turned)))
        odds = np.mean([odds, *others[: len(plain)], *others[len(plain) :, :, ::-1]], axis=0)
        decoded = decode(appearance, odds, model)
    return Impression(samples, appearance, odds[..., 0], decoded)


def is_upside_down(impression: Impression, model: Model) -> bool:
    """The networks know gravity, so they take discs that hang from the top for background."""
    decoded = impression.decoded
    if np.count_nonzero(decoded.sides) > _FEW and decoded.certainty.prod() >= SURE:
        return False
    turned = look_at(upended(impression.samples), model, once=True)
    clear = turned.clear_sides
    more = np.count_nonzero(clear) > 1.3 * np.count_nonzero(
        decoded.sides * (decoded.certainty > 0.8)
    )
    return bool(more and np.ptp(clear) == 2 and turned.decoded.certainty.prod() > 0.5)


def interpret(
    impression: Impression, grid: Grid, connect: int, known: Palette | Colours | None
) -> tuple[Reading, Palette | None]:
    """The reading, and the palette that it shows if both colours are on the board.

    `known` is the palette of earlier frames or, for a calibrated model, the set's colours.
    """
    samples, decoded = impression.samples, impression.decoded
    shape = (grid.rows, grid.columns, -1)
    holes = samples.holes[0]
    tint = holes[:, :, 1:4].reshape(*shape, 3).mean(axis=2, dtype=np.float32)
    if isinstance(known, Colours):
        lettering, x_odds = Lettering(known, 1, None), decoded.side_odds
    else:
        frame = holes[:, :, RINGS, 1].mean(axis=(0, 1))
        white = max(float(tint.max()), float(frame.max()), float(samples.surround.max()) * 0.8)
        tones = impression.appearance.vivid[0].reshape(shape)
        lettering = letter(decoded.sides, tones, tint, white, frame, known)
        x_odds = decoded.side_odds * lettering.x_side
        if palette := lettering.palette or known:
            x_odds = np.where(decoded.sides == 0, _nearer_x(tones, palette), x_odds)

    look = impression.appearance.look[0].reshape(shape)
    evidence = Evidence(impression.disc_odds, x_odds, decoded.hidden, tint, look)
    marks = np.array(list("O.X"))[decoded.sides.astype(int) * lettering.x_side + 1]
    reading = Reading(
        Status.OK,
        board=Board(tuple("".join(row) for row in marks.tolist()), connect),
        colours=lettering.colours,
        confidence=float(decoded.certainty.prod()) * min(grid.fit / CLEAR_FIT, 1) ** 2,
        grid=grid,
        evidence=evidence,
    )
    if reading.confidence < SURE:
        doubtful = _doubtful(decoded.certainty)
        problems = explain(doubtful, evidence, decoded.defiant, grid)
        reading = replace(reading, status=Status.UNSURE, doubtful=doubtful, problems=problems)
    return reading, lettering.palette


def _nearer_x(tones: Array, palette: Palette) -> Array:
    gaps = np.linalg.norm(tones[:, :, None] - palette.tones, axis=-1)
    return (gaps[..., 1] - gaps[..., 0]) * 8


def _doubtful(certainty: Array) -> tuple[Cell, ...]:
    """The least certain first; if the doubt is spread thin, the few that have most of it."""
    order = np.argsort(certainty, axis=None)
    count = int((certainty < _DOUBTFUL).sum()) or 3 * int(certainty.prod() < SURE)
    return tuple(Cell(*divmod(int(cell), certainty.shape[1])) for cell in order[:count])
