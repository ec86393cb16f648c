"""The mix that the network learns from: random scenes, with the hard kinds made commoner."""

from copy import copy
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fourseer.core.frame import Image
from fourseer.game.board import Rules
from fourseer.synthetic import paints
from fourseer.synthetic.render import Stage
from fourseer.synthetic.scene import BoardSet, Decal, DecalKind, Light, Scene, Sensor
from training.obstructions import spares_behind
from training.photographs import random_crop
from training.scenes import disc_paints, random_scene, random_seed

_CARDS = {"black": 6, "white": 6, "grey": 3, "beige": 3, "wood": 2, "navy": 1, "any": 8}
_SHIRTS = {
    "red": 2,
    "yellow": 1,
    "orange": 1,
    "black": 4,
    "navy": 3,
    "white": 3,
    "grey": 3,
    "any": 5,
}
_GARDEN_FRAMES = {"blue": 4, "red": 2, "white": 2, "green": 1, "yellow": 1, "black": 1}
_GARDEN_DISCS = {
    ("red", "white"): 3, ("red", "blue"): 3, ("green", "yellow"): 2, ("red", "yellow"): 2,
    ("navy", "white"): 1, ("blue", "orange"): 1, ("black", "white"): 1, ("brown", "beige"): 1,
}  # fmt: skip
_INKS = {"white": 5, "black": 3, "green": 1, "blue": 1, "any": 3}
_DECALS: dict[DecalKind, float] = {
    "sticker": 4,
    "label": 1.5,
    "pattern": 1,
    "logo": 2.5,
    "number": 2,
}


def random_stage(seed: int, rules: Rules, zoom: float = 1.0, cell: float | None = None) -> Stage:
    """A scene whose board fills the picture. A `zoom` above 1 leaves room to search for it.

    `cell` is about the pixels from hole to hole.
    """
    rng = np.random.default_rng([seed, 12])
    cell = (cell or rng.choice([15, 22, 29, 40], p=[0.07, 0.35, 0.4, 0.18])) * zoom
    size = int(cell * (rules.columns + 1)), int(cell * (rules.rows + 1))
    hardness = float(rng.choice([0.3, 0.6, 1.0]))
    share = (0.75 / zoom, 0.95 / zoom)
    scene = random_scene(seed, rules, size, share=share, hardness=hardness)
    giant = rng.random() < 0.13
    scene = _with_giant_set(rng, scene) if giant else _with_set(rng, scene)
    scene, photo = _with_room(rng, scene, giant)
    if rng.random() < 0.08 + 0.25 * scene.board_set.balls:
        scene = replace(scene, light=replace(scene.light, spot=rng.uniform(0.5, 4)))
    spares = rng.random() < 0.08 and not (scene.board_set.balls or scene.room.card)
    return Stage(scene, photo=photo, behind=spares_behind(rng, scene.board_set) if spares else ())


def with_random_camera(rng: Generator, stage: Stage) -> Stage:
    """The stage in another light and through another sensor."""
    scene = stage.scene
    pitch, hardness = scene.camera.pitch, float(rng.choice([0.3, 0.6, 1.0]))
    fresh = random_scene(random_seed(rng), hardness=hardness)
    sensor = replace(
        fresh.sensor,
        blur=0.2 + rng.random() ** 6 * hardness * 0.085 * pitch,
        bloom=rng.random() * (rng.random() < 0.6),
    )
    light = fresh.light
    if scene.room.window or rng.random() < 0.15:
        light, sensor = _webcam(rng, light, sensor, pitch)
    if scene.room.backdrop and rng.random() < 0.55:  # a mat dyes all that lies on it
        dye = np.add(scene.room.backdrop, 0.1) / (max(scene.room.backdrop) + 0.1)
        light = replace(light, cast=_paint(light.cast * dye ** rng.uniform(0, 0.55)))
        sensor = replace(sensor, haze=rng.uniform(0, 0.25))
    light, sensor = _with_fault(rng, light, sensor, pitch)
    other = copy(stage)  # exposure, cast and sensor act on the finished picture: nothing is redrawn
    light = replace(scene.light, exposure=light.exposure, cast=light.cast)
    other.scene = replace(scene, light=light, sensor=sensor)
    return other


def _with_set(rng: Generator, scene: Scene) -> Scene:
    board_set, camera = scene.board_set, scene.camera
    if rng.random() < 0.18:
        board_set = replace(board_set, balls=True, slot=rng.uniform(0.7, 1.1))
    elif rng.random() < 0.04:
        discs = paints.mix(rng, "black"), paints.mix(rng, "white")
        board_set = replace(board_set, discs=discs)
    if board_set.balls:
        board_set = _for_balls(rng, board_set)
        if rng.random() < 0.7:  # robots look from close by
            distance = board_set.rules.columns * rng.uniform(0.65, 1.3)
            camera = replace(camera, distance=distance, yaw=camera.yaw / 3, tilt=camera.tilt / 3)
    elif rng.random() < 0.05:
        board_set = replace(board_set, piercing=board_set.hole_radius * rng.uniform(0.2, 0.65))
    if not board_set.piercing and rng.random() < (0.04 if board_set.balls else 0.2):
        ink, other = (paints.mix(rng, paints.pick(rng, _INKS)) for _ in range(2))
        kind = paints.pick(rng, _DECALS)
        inks = ink, ink if rng.random() < 0.5 else other
        board_set = replace(board_set, decal=Decal(kind, rng.triangular(0.25, 0.6, 0.9), inks))
    board_set = replace(
        board_set,
        translucency=rng.random() ** 2 * 0.6 * (rng.random() < 0.35),
        sag=rng.normal(0, 0.018) * (rng.random() < 0.2 and not board_set.balls),
        tray=board_set.tray and rng.random() < 0.75,
        posts=_paint(np.multiply(board_set.frame, 0.8)) if rng.random() < 0.2 else None,
        aprons=(rng.random() * (rng.random() < 0.15), rng.random() * (rng.random() < 0.25)),
    )
    return replace(scene, board_set=board_set, camera=camera)


def _with_giant_set(rng: Generator, scene: Scene) -> Scene:
    """For a garden or a bar: thick wood or moulded plastic, and discs that are often rings."""
    board_set, wooden = scene.board_set, rng.random() < 0.5
    family = paints.pick(rng, {"wood": 4, "beige": 3, "brown": 1} if wooden else _GARDEN_FRAMES)
    x, o = paints.pick(rng, _GARDEN_DISCS)
    discs = (
        disc_paints(rng, family) if family in (x, o) else (paints.mix(rng, x), paints.mix(rng, o))
    )
    frame, radius = paints.mix(rng, family), board_set.row_height * rng.uniform(0.3, 0.42)
    is_ring = rng.random() < (0.4 if wooden else 0.85)
    board_set = replace(
        board_set,
        frame=frame,
        discs=discs,
        hole_radius=radius,
        plate=rng.uniform(0.04, 0.2),
        slot=rng.uniform(0.12, 0.4),
        wooden=wooden,
        opacity=1.0,
        tray=False,
        balls=False,
        piercing=radius * rng.uniform(0.2, 0.62) * is_ring,
        moulded=not wooden,
        posts=frame if wooden else paints.mix(rng, paints.pick(rng, _GARDEN_FRAMES)),
    )
    return replace(scene, board_set=board_set)


def _for_balls(rng: Generator, board_set: BoardSet) -> BoardSet:
    frame = board_set.frame
    if rng.random() < 0.5:
        frame = paints.mix(rng, paints.pick(rng, {"black": 1, "navy": 1}))
    return replace(
        board_set,
        frame=frame,
        hole_radius=board_set.row_height * rng.uniform(0.28, 0.42),
        plate=rng.uniform(0.03, 0.3),
        tray=False,
        opacity=1.0,
    )


def _with_room(rng: Generator, scene: Scene, giant: bool) -> tuple[Scene, Image | None]:
    room, light, photo = scene.room, scene.light, None
    kinds = {"as it is": 32, "card": 12, "home": 28, "photo": 20, "dark": 4, "studio": 4}
    kind = paints.pick(rng, {**kinds, "garden": 90 if giant else 2})
    if kind == "garden":
        room = replace(room, outdoors=True, backdrop=None)
        light = replace(light, harshness=rng.uniform(0.3, 1), backlight=rng.uniform(0.8, 1.3))
    elif kind == "studio":  # a product photo, cut out against pure white
        room = replace(room, backdrop=(1.0, 1.0, 1.0), shirt=None)
        light = replace(light, backlight=rng.uniform(1.2, 3))
    elif kind == "card":
        room = replace(room, card=paints.mix(rng, paints.pick(rng, _CARDS)))
    elif kind == "home":
        room = replace(
            room,
            backdrop=None,
            shirt=paints.mix(rng, paints.pick(rng, _SHIRTS)) if rng.random() < 0.85 else None,
            window=rng.uniform(1, 4) * (rng.random() < 0.55),
            scale=rng.uniform(0.6, 1.6),
        )
        photo = random_crop(rng) if rng.random() < 0.3 else None
    elif kind == "photo":
        room, photo = replace(room, backdrop=None), random_crop(rng)
    elif kind == "dark":
        light = replace(light, backlight=rng.uniform(0.08, 0.4))
    return replace(scene, room=room, light=light), photo


def _webcam(rng: Generator, light: Light, sensor: Sensor, pitch: float) -> tuple[Light, Sensor]:
    """A webcam, which exposes for the whole room and hides its noise by smearing."""
    sensor = replace(
        sensor,
        metering=rng.uniform(0.3, 0.6),
        noise=rng.uniform(1, 7),
        denoising=rng.random() ** 2 * 0.07 * pitch,
        saturation=sensor.saturation * rng.uniform(0.7, 1.1),
        quality=int(rng.uniform(50, 95)),
    )
    return replace(light, exposure=light.exposure**0.4), sensor


def _with_fault(rng: Generator, light: Light, sensor: Sensor, pitch: float) -> tuple[Light, Sensor]:
    faults = {
        "none": 73, "grey": 6, "infrared": 2.5, "cast": 5, "one colour": 2, "dusk": 3.5,
        "shaken": 4, "screen": 2, "blinding": 2,
    }  # fmt: skip
    match paints.pick(rng, faults):
        case "grey":
            light = replace(light, cast=(1.0, 1.0, 1.0))
            sensor = replace(sensor, saturation=0.0, infrared=rng.random() * (rng.random() < 0.4))
        case "infrared":
            light = replace(light, cast=_paint(np.exp(rng.normal((0.08, -0.17, 0.12), 0.06))))
            sensor = replace(sensor, infrared=rng.uniform(0.1, 0.65), haze=rng.uniform(0, 0.25))
        case "cast":
            light = replace(light, cast=_paint(np.exp(rng.normal(-0.1, (0.35, 0.15, 0.35)))))
        case "one colour":
            cast = rng.uniform(0.03, 0.35, 3)
            cast[rng.choice([0, 1, 2, 2])] = 1
            light = replace(light, cast=_paint(cast))
        case "dusk":
            light = replace(light, exposure=rng.uniform(0.12, 0.4))
            sensor = replace(sensor, metering=None, noise=rng.uniform(1, 5))
        case "shaken":
            across, down = rng.normal(0, 0.16 * pitch, 2).clip(-0.35 * pitch, 0.35 * pitch)
            sensor = replace(sensor, smear=(across, down))
        case "screen":
            sensor = replace(sensor, moire=rng.uniform(0.04, 0.2), haze=rng.uniform(0, 0.2))
        case "blinding":
            light = replace(light, exposure=rng.uniform(1.4, 2.4))
    return light, sensor


def _paint(levels: np.ndarray) -> paints.Paint:
    blue, green, red = levels.tolist()
    return blue, green, red
