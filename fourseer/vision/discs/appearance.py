"""How each hole looks, as numbers that do not depend on the light's strength or the angle.

Colours are tones: log brightness and two chromaticities, scaled to be about equally telling.
Arrays start with boards by cells, the cells row by row.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from fourseer.vision.discs.samples import ANGLES, RINGS, Samples
from fourseer.vision.geometry import Array

_INNER_RINGS = RINGS - 1
_BODY_WEIGHTS = np.array([0.16, 0.3, 0.32, 0.22], np.float32)  # by ring, from the centre
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [-1, 0.5, 0.5]], np.float32)
_QUANTILES = [0, 3, 6, 9, 11]


@dataclass(frozen=True, eq=False)
class Appearance:
    rows: int
    columns: int
    features: Array  # what the first network sees
    frame: Array  # the frame's tone round each hole
    body: Array  # the hole's mean tone
    vivid: Array  # the tone of what differs most from the frame: a disc's, even half hidden
    rings: Array  # the mean tone of each inner ring
    texture: Array  # by 2: how much each of those rings varies round itself, and across
    look: Array  # a small picture of the hole, against the frame
    colour_gaps: Array  # cells by cells: the distance between two holes' vivid tones
    look_gaps: Array  # and between their looks

    @property
    def livery(self) -> Array:
        """What tells a set's two kinds of disc apart, with the frame as a gauge of the light."""
        parts = [self.vivid, self.rings, self.texture, self.frame]
        return _flat(parts, *self.vivid.shape[:2])


def describe(samples: Samples) -> Appearance:
    boards, rows, columns = samples.holes.shape[:3]
    cells = rows * columns
    level = samples.holes[:, :, :, ::2, ::3].reshape(boards, -1).mean(axis=1, dtype=np.float32)
    tones = _tones(samples.holes, level).reshape(3, boards, cells, RINGS + 1, ANGLES)
    harmonics = tones @ _harmonic_basis()
    means = harmonics[..., 0]
    frame, body = means[..., RINGS], means[..., : len(_BODY_WEIGHTS)] @ _BODY_WEIGHTS

    from_frame = tones[..., :RINGS, :] - frame[..., None, None]
    frame_gaps = _length(from_frame)
    body_gaps = _length(tones - body[..., None, None])
    inner = from_frame[..., :_INNER_RINGS, :].reshape(3, boards, cells, -1)
    weights = frame_gaps[..., :_INNER_RINGS, :].reshape(boards, cells, -1) ** 2 + 1e-4
    weights *= _ring_trust()
    vivid = frame + np.einsum("cbnk,bnk->cbn", inner, weights) / weights.sum(axis=-1)

    # Opposite sides of a disc match; those of a room or of a far plate's crescent seldom do.
    half = ANGLES // 2
    lopsided = _length(from_frame[..., :half] - from_frame[..., half:]) @ _mean_of(half)
    steps = _length(from_frame[..., 1:, :] - from_frame[..., :-1, :]) @ _mean_of(ANGLES)
    power = harmonics[..., 1:] ** 2
    waves = np.sqrt(power[..., ::2] + power[..., 1::2])

    look = _channels_last(inner[..., ANGLES::2]).reshape(boards, cells, -1)
    look_gaps = _gaps(look) / np.float32(np.sqrt(look.shape[-1] / 3))
    frame, body, vivid = (_channels_last(tone) for tone in (frame, body, vivid))
    rings, colour_gaps = _channels_last(means[..., :RINGS]), _gaps(vivid)
    surround = _channels_last(_tones(samples.surround, level))
    usual_frame = frame.mean(axis=1, keepdims=True)

    spreads = [
        np.sort(body_gaps)[..., _QUANTILES],
        np.sort(frame_gaps)[..., _QUANTILES],
        lopsided,
        steps,
        waves[0],
        waves[1] + waves[2],
        _gaps(body, surround).min(axis=-1),
        # In the board's shadow the room keeps its hue, not its brightness.
        np.sort(_gaps(vivid[..., 1:], surround[..., 1:]))[..., [0, 3, surround.shape[1] // 2]],
        _likeness(look_gaps, rows, columns),
        _likeness(colour_gaps, rows, columns),
    ]
    whole_board = np.column_stack([np.log(level / 100 + 0.02), np.log(samples.pitch.clip(8, 30))])
    parts = [
        np.sqrt(_flat(spreads, boards, cells) + 0.003),  # small differences say the most
        rings - body[:, :, None],
        body,
        vivid,
        body - frame,
        frame,
        frame - usual_frame,
        body - body.mean(axis=1, keepdims=True),
        np.hypot(vivid[..., 1], vivid[..., 2]),
        np.broadcast_to(whole_board[:, None], (boards, cells, 2)),
        np.broadcast_to(_places(rows, columns), (boards, cells, 3)),
    ]
    features = _flat(parts, boards, cells)
    inside, core = np.s_[:, :, : len(_BODY_WEIGHTS)], from_frame[..., : len(_BODY_WEIGHTS), :]
    roughness = _length(core[..., 1:] - core[..., :-1]) @ _mean_of(ANGLES - 1)
    texture = np.stack([roughness, lopsided[inside]], axis=-1)
    return Appearance(
        rows,
        columns,
        features,
        frame,
        body,
        vivid,
        rings[inside],
        texture,
        look,
        colour_gaps,
        look_gaps,
    )


def _tones(colours: Array, level: Array) -> Array:
    """Tones of (boards, ..., 3) BGR bytes, as (3, boards, points)."""
    opponents = _OPPONENTS @ colours.reshape(-1, 3).astype(np.float32).T
    opponents = opponents.reshape(3, len(level), -1)
    # The floor keeps the noise in black from passing for colour.
    brightness = opponents[0] + (3 + 0.12 * level[:, None])
    opponents[1:] *= np.float32(0.8) / brightness
    opponents[0] = cv2.log(brightness / (level[:, None] + 3))
    return opponents


def _length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("c...,c...->...", vectors, vectors))


def _gaps(these: Array, those: Array | None = None) -> Array:
    """Distances from each of (boards, n, k) `these` to each of `those`, or to one another."""
    those = these if those is None else those
    squares = np.einsum("bnk,bnk->bn", these, these)[:, :, None]
    squares = squares + np.einsum("bnk,bnk->bn", those, those)[:, None]
    return np.sqrt(np.maximum(squares - 2 * these @ those.transpose(0, 2, 1), 0))


def _likeness(gaps: Array, rows: int, columns: int) -> Array:
    """Each hole's gap to its neighbours, to the top row and to its nearest matches."""
    cells = rows * columns
    near = gaps[:, np.arange(cells)[:, None], neighbours(rows, columns)]
    ranks = np.minimum([1, 2, 4, cells // 5, cells // 2], cells - 1)
    top = gaps[:, :, :columns] + 9 * np.eye(cells, columns, dtype=np.float32)
    return np.concatenate(
        [near, np.minimum(top.min(axis=-1, keepdims=True), 3), np.sort(gaps)[..., ranks]], axis=-1
    )


@cache
def neighbours(rows: int, columns: int) -> Array:
    """For each cell, the cells above, below, left and right; at an edge, the one opposite."""
    numbers = np.pad(np.arange(rows * columns).reshape(rows, columns), 1, mode="reflect")
    around = [numbers[:-2, 1:-1], numbers[2:, 1:-1], numbers[1:-1, :-2], numbers[1:-1, 2:]]
    return np.dstack(around).reshape(-1, 4)


@cache
def _places(rows: int, columns: int) -> Array:
    """Whether a cell is in the top row, or in one of the two behind which a tray may show."""
    row = np.repeat(np.arange(rows), columns)
    return np.column_stack([row == 0, row == rows - 2, row == rows - 1]).astype(np.float32)


@cache
def _harmonic_basis() -> Array:
    angles = np.arange(ANGLES) * 2 * np.pi / ANGLES
    waves = [wave(turns * angles) for turns in (1, 2) for wave in (np.cos, np.sin)]
    return (np.column_stack([np.ones(ANGLES), *waves]) / ANGLES).astype(np.float32)


@cache
def _ring_trust() -> Array:
    return np.repeat(np.array([0.5, 1, 1, 1, 0.6, 0.15], np.float32), ANGLES)


@cache
def _mean_of(count: int) -> Array:
    return np.full(count, 1 / count, np.float32)


def _channels_last(tones: Array) -> Array:
    return tones.transpose(*range(1, tones.ndim), 0)


def _flat(parts: list[Array], boards: int, cells: int) -> Array:
    flattened = [part.reshape(boards, cells, -1) for part in parts]
    return np.concatenate(flattened, axis=-1, dtype=np.float32)
