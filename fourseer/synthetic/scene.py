"""Everything about a picture except where the discs are. Vary one with `dataclasses.replace`.

Lengths are in columns unless they say otherwise.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from fourseer.game.board import STANDARD, Rules
from fourseer.synthetic import paints
from fourseer.synthetic.camera import Camera
from fourseer.synthetic.paints import Paint
from fourseer.vision.geometry import Grid, transform

DecalKind = Literal["sticker", "label", "pattern", "logo", "number"]


@dataclass(frozen=True)
class Decal:
    """What is stuck, printed or written on every disc."""

    kind: DecalKind
    size: float  # in hole radii
    inks: tuple[Paint, Paint]  # on X's discs, and on O's


@dataclass(frozen=True)
class BoardSet:
    """The frame is two pierced plates with a slot between them, in which the discs stand."""

    rules: Rules
    frame: Paint
    discs: tuple[Paint, Paint]  # X, O
    hole_radius: float
    row_height: float
    plate: float  # thickness
    slot: float
    border: float  # from the outer holes' centres to the frame's edge
    wooden: bool
    opacity: float
    tray: bool  # spare discs lie behind the bottom row
    seed: int  # for mouldings, grain and prints
    balls: bool = False  # in place of flat discs
    piercing: float = 0.0  # the radius of a hole through each disc
    decal: Decal | None = None
    translucency: float = 0.0  # how much of the light behind a disc shines through it
    sag: float = 0.0  # by how much each row's discs rest lower than those of the row below


@dataclass(frozen=True)
class Room:
    """What is behind the board. It stays in place in the picture when the board moves."""

    seed: int
    centre: tuple[float, float]  # pixels
    pitch: float  # pixels: the scale of the furniture
    clutter: float  # 0 to 1
    shirt: Paint | None  # someone sits behind the board
    backdrop: Paint | None = None  # the board lies on, or stands against, something plain
    card: Paint | None = None  # right behind the holes, and no larger than the board
    window: float = 0.0  # its brightness; 0 for none
    scale: float = 1.0  # of the person: less when they sit further back
    sway: tuple[float, float] = (0.0, 0.0)  # by how much the person has moved, across and down


@dataclass(frozen=True)
class Light:
    seed: int  # for its direction, unevenness and shadows
    harshness: float  # 0 to 1: how uneven
    backlight: float  # the room's brightness against the board's
    exposure: float
    cast: Paint
    spot: float = 0.0  # the strength of a lamp that lights a few holes from close by


@dataclass(frozen=True)
class Sensor:
    blur: float  # pixels
    sharpening: float
    saturation: float
    contrast: float
    haze: float
    noise: float  # levels of 255
    quality: int | None  # of JPEG compression
    metering: float | None = None  # the mean level, 0 to 1, that the camera's exposure aims at
    bloom: float = 0.0  # how much of what is too bright spills over its neighbours
    smear: tuple[float, float] = (0.0, 0.0)  # pixels that the camera moves during the exposure
    infrared: float = 0.0  # 0 to 1: the share of light to which all dyes look pale
    moire: float = 0.0  # the strength of the bands in a photo of a screen
    denoising: float = 0.0  # pixels over which colour is smeared to hide noise


@dataclass(frozen=True)
class Scene:
    board_set: BoardSet
    camera: Camera
    room: Room
    light: Light
    sensor: Sensor

    @property
    def grid(self) -> Grid:
        """The true grid."""
        board_set, rules = self.board_set, self.board_set.rules
        return Grid(
            rules.columns,
            rules.rows,
            self.camera.homography(rules, board_set.row_height),
            self.camera.lens,
            (board_set.hole_radius, board_set.hole_radius / board_set.row_height),
        )


def random_scene(
    seed: int,
    rules: Rules = STANDARD,
    size: tuple[int, int] = (640, 480),
    *,
    share: tuple[float, float] = (0.35, 0.8),
    hardness: float = 0.6,
) -> Scene:
    """A seeded scene with the whole grid in view, about `share` of the picture's width across.

    `hardness` runs from 0, a product shot, to 1, the worst views and light that we train on.
    """
    rng = np.random.default_rng([seed, 4])
    board_set = _random_set(rng, rules)
    camera = _random_camera(rng, board_set, size, rng.uniform(*share), hardness)
    room = Room(
        _seed(rng),
        (size[0] / 2 + camera.shift[0], size[1] / 2 + camera.shift[1]),
        camera.pitch,
        clutter=rng.random() * (0.3 + 0.7 * hardness) * (rng.random() < 0.7),
        shirt=paints.mix(rng, paints.pick(rng, paints.CLOTHES)) if rng.random() < 0.13 else None,
        backdrop=paints.mix(rng, paints.pick(rng, paints.MATS)) if rng.random() < 0.14 else None,
    )
    warmth, tint = rng.normal(
        (0.05 * hardness, 0), (0.03 + 0.14 * hardness, 0.01 + 0.04 * hardness)
    )
    light = Light(
        _seed(rng),
        harshness=rng.random() * hardness,
        backlight=float(np.exp(rng.normal(0.05, 0.1 + 0.4 * hardness))),
        exposure=float(np.exp(rng.uniform(-1.2, 0.6) * hardness * rng.random() ** 0.6)),
        cast=(float(np.exp(-warmth)), float(np.exp(tint)), float(np.exp(0.7 * warmth))),
    )
    sensor = Sensor(
        blur=0.3 + rng.random() ** 3 * hardness * min(0.085 * camera.pitch, 2.2),
        sharpening=rng.random() * (rng.random() < 0.3),
        saturation=float(np.exp(rng.normal(-0.08 * hardness, 0.05 + 0.2 * hardness))),
        contrast=float(np.exp(rng.normal(0, 0.05 + 0.15 * hardness))),
        haze=rng.random() ** 4 * 0.4 * hardness,
        noise=0.5 + rng.random() ** 2 * 5 * hardness,
        quality=int(rng.uniform(95 - 45 * hardness, 98)) if rng.random() < 0.65 else None,
    )
    return Scene(board_set, camera, room, light, sensor)


def _seed(rng: Generator) -> int:
    return int(rng.integers(2**31))


def _random_set(rng: Generator, rules: Rules) -> BoardSet:
    family = paints.pick(rng, paints.FRAMES)
    wooden = family in ("wood", "brown")
    row_height = rng.uniform(0.84, 1.02)
    balls = rng.random() < 0.07
    deep = balls or rng.random() < 0.12
    return BoardSet(
        rules,
        paints.mix(rng, family),
        paints.disc_paints(rng, family),
        hole_radius=row_height * rng.triangular(0.28, 0.39, 0.45),
        row_height=row_height,
        plate=rng.uniform(0.02, 0.1) if rng.random() < 0.7 else rng.uniform(0.1, 0.24),
        slot=rng.uniform(0.3, 0.55) + 0.4 * balls if deep else rng.uniform(0.1, 0.32),
        border=rng.uniform(0.55, 0.95),
        wooden=wooden,
        opacity=rng.uniform(0.4, 0.92) if not wooden and rng.random() < 0.1 else 1.0,
        tray=rng.random() < 0.34,
        seed=_seed(rng),
        balls=balls,
    )


def _random_camera(
    rng: Generator, board_set: BoardSet, size: tuple[int, int], share: float, hardness: float
) -> Camera:
    rules = board_set.rules
    off_axis = rng.random() ** 1.6 * (12 + 36 * hardness)
    bearing = rng.uniform(-0.15 * np.pi, 1.15 * np.pi)  # cameras are seldom below the board
    distance = rules.columns * float(np.exp(rng.uniform(np.log(1.3 - 0.65 * hardness), np.log(5))))
    camera = Camera(
        size,
        pitch=share * size[0] / rules.columns,
        distance=distance,
        yaw=off_axis * np.cos(bearing),
        tilt=off_axis * np.sin(bearing),
        roll=float(np.clip(rng.normal(0, 1 + 6 * hardness), -20, 20)),
        bend=-rng.uniform(0, 0.25) * hardness * (distance < 1.5 * rules.columns),
    )
    right, bottom = rules.columns - 0.4, rules.rows - 0.4
    outline = [(-0.6, -0.6), (right, -0.6), (right, bottom), (-0.6, bottom)]
    shift = rng.uniform(-0.4, 0.4, 2) * np.maximum(np.subtract(size, share * size[0]), 0)
    while True:
        camera = replace(camera, shift=(float(shift[0]), float(shift[1])))
        pixels = transform(camera.homography(rules, board_set.row_height), outline)
        if (pixels >= 0).all() and (pixels < size).all():
            return camera
        camera, shift = replace(camera, pitch=camera.pitch * 0.95), shift * 0.7
