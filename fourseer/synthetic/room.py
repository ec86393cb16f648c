"""What shows behind and around the board: wall, window, table, furniture, a card, a player."""

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.core.frame import Image
from fourseer.synthetic import paints
from fourseer.synthetic.garden import paint_garden
from fourseer.synthetic.layers import (
    Canvas,
    FloatImage,
    PixelMap,
    blurred,
    box,
    clouds,
    ellipse,
    fill,
    over,
    painted,
    shaded,
    tinted,
    turned,
)
from fourseer.synthetic.scene import BoardSet, Room
from fourseer.vision.geometry import Grid, Paints, Points

_TABLES = {"wood": 30, "brown": 18, "white": 20, "grey": 10, "beige": 10, "black": 6, "any": 6}
_EVERYWHERE = box((0, 0), (1e4, 1e4))
_HAIR = {"black": 5, "brown": 5, "wood": 2, "grey": 1}


def paint_room(room: Room, size: tuple[int, int], photo: Image | None = None) -> FloatImage:
    """The room as a float picture. A `photo` takes the place of its wall and furniture."""
    rng = np.random.default_rng(room.seed)
    width, height = size
    # The fourth channel marks daylight, which whatever is painted in front of it then clears.
    canvas = np.zeros((height, width, 4), np.uint8)
    fill(canvas, _EVERYWHERE, room.backdrop or paints.mix(rng, paints.pick(rng, paints.WALLS)))
    if photo is not None:
        canvas[..., :3] = cv2.resize(photo, size)
    if room.outdoors:
        canvas[..., :3] = paint_garden(rng, room, size)
    if room.window:
        _add_window(np.random.default_rng([room.seed, 2]), canvas, room)
    if room.backdrop is None and photo is None and not room.outdoors:
        _add_things(rng, canvas, room, int(room.clutter**2 * 70 + room.clutter * 8))
    if room.shirt is not None:
        _add_person(canvas, room, room.shirt)
    if rng.random() < (0.15 if room.backdrop else 0.7) and not room.outdoors:
        _add_table(rng, canvas, room)
    focus = room.pitch * rng.choice([0.01, 0.03, 0.06, 0.15])
    canvas = blurred(canvas, focus)
    columns, rows = width / room.pitch, height / room.pitch
    gain = 1 + clouds(rng, size, columns / 7, rows / 7) * rng.uniform(0.01, 0.14)
    if rng.random() < 0.4:  # cloth, carpet, foliage, folds
        bumps = np.exp(rng.uniform(-1, 1.5, 2))
        gain += clouds(rng, size, columns * bumps[0], rows * bumps[1]) * rng.uniform(0.01, 0.12)
    gain *= 1 + canvas[..., 3] * np.float32((room.window - 1) / 255)
    picture = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR).astype(np.float32)
    return picture * tinted(rng, np.maximum(gain, 0.2) / 255, rng.random() ** 2 * 0.09)


def add_card(picture: FloatImage, room: Room, grid: Grid, light: PixelMap) -> FloatImage:
    """`picture` with a card or cloth that shares the board's `light`, and may miss a few holes."""
    assert room.card is not None
    rng, size = np.random.default_rng([room.seed, 3]), (grid.lens.width, grid.lens.height)
    left, top, right, bottom = rng.uniform(0.5, 1.1, 4)
    if rng.random() < 0.2:
        left, top, right = (left, top, right) - rng.uniform(0, 2.5, 3) * (rng.random(3) < 0.5)
    right, bottom = right + grid.columns - 1, bottom + grid.rows - 1
    outline = np.array([(-left, -top), (right, -top), (right, bottom), (-left, bottom)])
    cover = np.zeros(size[::-1], np.uint8)
    fill(cover, grid.project(outline + rng.normal(0, 0.05, (4, 2))), 1.0)
    folds = np.divide(size, room.pitch) * np.exp(rng.uniform(-2, 1, 2))
    gain = light * (1 + clouds(rng, size, *folds) * np.float32(rng.random() ** 2 * 0.18))
    return over(picture, painted(room.card, gain), cover.astype(np.float32) / 255)


def _add_window(rng: Generator, canvas: Canvas, room: Room) -> None:
    centre = np.add(room.centre, rng.uniform((-4, -4), (4, 0.5)) * room.pitch)
    radii, lean = rng.uniform((1, 1.5), (6, 5)) * room.pitch, rng.normal(0, 0.06)
    sky = np.exp(rng.normal((0, -0.04, -0.1), 0.05)).clip(0, 1)
    fill(canvas, box(centre, radii, lean), (*sky, 1))
    for _ in range(rng.choice([0, 3, 12])):  # trees and houses
        outline = ellipse(centre + rng.uniform(-0.8, 0.8, 2) * radii, radii * rng.random(2) * 0.3)
        family = paints.pick(rng, {"green": 2, "grey": 2, "beige": 1, "turquoise": 1})
        fill(canvas, outline, (*paints.mix(rng, family), rng.random()))
    bars = paints.mix(rng, paints.pick(rng, paints.WALLS))
    for axis, count in enumerate((rng.integers(4), rng.choice([0, 1, 2, 24]))):
        thickness = radii.copy()
        thickness[axis] = room.pitch * rng.uniform(0.03, 0.25 if count < 4 else 0.07)
        for share in np.linspace(-1, 1, count + 2)[1:-1]:
            place = centre + turned(np.eye(2)[axis] * share * radii, lean)
            fill(canvas, box(place, thickness, lean), bars)


def _add_things(rng: Generator, canvas: Canvas, room: Room, count: int) -> None:
    colours = [paints.mix(rng, paints.pick(rng, paints.THINGS)) for _ in range(2 + count // 5)]
    reach = np.maximum(np.array(canvas.shape[1::-1]) / 2, 5 * room.pitch)
    lean = rng.normal(0, 0.1)
    for index in range(count):
        centre = room.centre + rng.uniform(-1, 1, 2) * reach
        # Large things first, so that they do not bury the small ones.
        radii = room.pitch * np.exp(rng.normal(0.7 - 1.9 * index / count, 0.85, 2))
        turn = lean if rng.random() < 0.7 else rng.uniform(0, np.pi)
        outline = (box if rng.random() < 0.8 else ellipse)(centre, radii, turn)
        paint = np.multiply(colours[rng.integers(len(colours))], rng.uniform(0.6, 1.25))
        fill(canvas, outline, paint)


def _add_table(rng: Generator, canvas: Canvas, room: Room) -> None:
    family = paints.pick(rng, _TABLES)
    height, width = canvas.shape[:2]
    table: Canvas = np.empty((height, width, 3), np.uint8)
    fill(table, _EVERYWHERE, paints.mix(rng, family))
    if family in ("wood", "brown"):
        grain = clouds(rng, (width, height), 2, rng.uniform(1, 6) * height / room.pitch)
        table = cv2.convertScaleAbs(shaded(table, 1 + grain * rng.uniform(0.02, 0.12)))
    if rng.random() < room.clutter:
        _add_things(rng, table, room, int(rng.integers(1, 8)))
    edge = np.add(room.centre, (0, rng.triangular(-6, 1.8, 3.5) * room.pitch))
    cover = np.zeros((height, width), np.uint8)
    fill(cover, turned(box((0, 5e3), (5e3, 5e3)), rng.normal(0, 0.1)) + edge, 1.0)
    cv2.copyTo(cv2.merge([*cv2.split(table), np.zeros_like(cover)]), cover, canvas)


def add_tray(picture: FloatImage, board_set: BoardSet, grid: Grid) -> FloatImage:
    """`picture` with a travel set's tray, whose spare discs show through the bottom holes."""
    rng = np.random.default_rng([board_set.seed, 2])
    canvas = np.zeros(picture.shape, np.uint8)
    right, floor = grid.columns - 0.4, grid.rows - 0.1
    top = floor - rng.triangular(0.8, 1.9, 2.9)
    outline = grid.project([(-0.6, top), (right, top), (right, floor), (-0.6, floor)])
    plastic = np.multiply(board_set.frame, np.exp(rng.normal(-0.15, 0.45)))
    fill(canvas, outline, plastic)
    for _ in range(rng.integers(0, 12)):  # walls, ribs and their shadows
        centre = rng.uniform((0, top), (right, floor))
        rib = ellipse(centre, rng.uniform((0.4, 0.04), (3, 0.4)), rng.normal(0, 0.5))
        fill(canvas, grid.project(rib), plastic * rng.uniform(0.3, 1.5))

    for _ in range(rng.choice([0, 0, 1, 2])):  # a glint along an edge
        glint = ellipse((right / 2, rng.uniform(top, floor)), (right / 2, rng.uniform(0.01, 0.05)))
        fill(canvas, grid.project(glint), plastic + rng.uniform(0.1, 0.6))

    heap_top = rng.uniform(top + 0.2, max(floor - 1.1, top + 0.3))
    flatness, size, light = rng.uniform((0.3, 0.3, 0.45), (0.8, 0.48, 1.1))
    x_share = rng.choice([0, 0.5, 1])
    crowd = max(rng.uniform(-5, 32), 0) * (floor - heap_top)
    for _ in range(int(crowd)):
        centre = rng.uniform((0, heap_top), (grid.columns - 1, floor - 0.3))
        radii = np.array([1, flatness * rng.uniform(0.6, 1.3)]) * size
        turn, thickness = rng.normal(0, 0.55), rng.uniform(0.04, 0.12)
        paint = np.multiply(
            board_set.discs[int(rng.random() > x_share)], light * rng.uniform(0.7, 1.1)
        )
        layers = [
            (thickness + 0.05, 1.05, rng.uniform(0.1, 0.5)),  # the shadow under it
            (thickness, 1, rng.uniform(0.5, 1.1)),  # its edge
            (0, 1, 1),
            (0.01, 0.7, rng.uniform(0.65, 1)),
        ]
        for drop, scale, shade in layers:
            face = ellipse(centre + np.array([0, drop]), radii * scale, turn)
            fill(canvas, grid.project(face), paint * shade)
    cover = np.zeros(picture.shape[:2], np.uint8)
    fill(cover, outline, 1.0)
    return cv2.copyTo(canvas.astype(np.float32) / 255, cover, picture.copy())


def _add_person(canvas: Canvas, room: Room, shirt: paints.Paint) -> None:
    """The player behind the board. Lengths are in half-widths of the head, from its centre."""
    rng = np.random.default_rng([room.seed, 1])
    unit = room.pitch * room.scale * rng.uniform(1.2, 2.2)
    head = np.add(room.centre, (rng.uniform((-3, -5.5), (3, 1.5)) + room.sway) * room.pitch)
    lean = rng.normal(0, 0.15)
    skin = np.array(paints.mix(rng, "skin"))

    def paint(outline: Points, colour: Paints | paints.Paint) -> None:
        fill(canvas, head + turned(outline, lean) * unit, colour)

    hair = paints.mix(rng, paints.pick(rng, _HAIR))
    paint(ellipse((0, rng.uniform(-0.3, 0.4)), (1.15, rng.uniform(1.3, 1.9))), hair)
    paint(ellipse((0, 3.2), (2.7, 1.6)), shirt)
    paint(box((0, 8), (2.3, 5)), shirt)
    for outline, colour in _cloth_marks(rng, shirt):
        paint(outline, colour)
    paint(ellipse((0, 1.4), (0.6, rng.uniform(0.6, 1.2))), skin * 0.75)
    for outline, colour in _face(rng, skin, hair):
        paint(outline, colour)
    for side in (-1, 1):
        sleeve = skin * 0.9 if rng.random() < 0.6 else np.multiply(shirt, rng.uniform(0.7, 1.1))
        paint(ellipse((2.6 * side, 4.3), (0.7, 2), -0.2 * side), np.multiply(shirt, 0.85))
        elbow = np.array([2.8 * side, 5.6])
        reach = rng.uniform((-3.5, -5), (1, 0.5)) * (side, 1)
        bearing = float(np.arctan2(reach[1], reach[0]))
        paint(ellipse(elbow + reach / 2, (np.hypot(*reach) * 0.6, 0.55), bearing), sleeve)
        size = rng.uniform(0.6, 1.2)  # a hand is nearer than the head
        paint(ellipse(elbow + reach, (size, 0.75 * size), bearing), skin * rng.uniform(0.9, 1.15))
        for finger in (-1.5, -0.5, 0.5, 1.5):
            place = elbow + reach + turned((1.2, 0.4 * finger), bearing) * size
            shade = rng.uniform(0.8, 1.15)
            paint(ellipse(place, (0.7 * size, 0.18 * size), bearing + 0.1 * finger), skin * shade)


def _face(rng: Generator, skin: Paints, hair: paints.Paint) -> list[tuple[Points, Paints]]:
    gaze, dark = rng.normal(0, 0.2), np.full(3, 0.12)
    parts = [
        (ellipse((0, 0.1), (1, 1.3)), skin * 0.8),
        (ellipse((gaze, 0.05), (0.85, 1.15)), skin * 0.92),
        (ellipse((1.5 * gaze, 0), (0.6, 0.95)), skin),
        (ellipse((0, -1.05), (0.95, rng.uniform(0.2, 0.55))), np.array(hair)),
        (ellipse((gaze, 0.42), (0.2, 0.08)), skin * 0.65),
        (ellipse((gaze, 0.8), (0.33, 0.1)), skin * (0.62, 0.55, 0.8)),
    ]
    spectacles = rng.random() < 0.3
    for eye in (gaze - 0.42, gaze + 0.42):
        if spectacles:
            parts.append((ellipse((eye, -0.08), (0.36, 0.27)), dark))
        parts += [
            (ellipse((eye, -0.08), (0.29, 0.2)), skin * 0.72),
            (ellipse((eye, -0.06), (0.14, 0.07)), dark),
            (ellipse((eye, -0.33), (0.26, 0.05)), np.array(hair)),
        ]
    return parts


def _cloth_marks(rng: Generator, shirt: paints.Paint) -> list[tuple[Points, Paints]]:
    """Folds, and on some shirts stripes, checks or a print."""
    marks = []
    for _ in range(rng.integers(4, 12)):
        place, radii = rng.uniform((-1.8, 2.8), (1.8, 8)), rng.uniform((0.06, 0.4), (0.35, 1.5))
        shade = np.multiply(shirt, rng.uniform(0.6, 1.15))
        marks.append((ellipse(place, radii, rng.normal(0, 0.6)), shade))
    ink, kind = np.array(paints.mix(rng, paints.pick(rng, paints.CLOTHES))), rng.random()
    step, width = rng.uniform(0.3, 1), rng.uniform(0.1, 0.3)
    if kind < 0.2:
        marks += [(box((0, y), (2.3, step * width)), ink) for y in np.arange(2.4, 10, step)]
    if 0.1 < kind < 0.25:
        marks += [(box((x, 7), (step * width, 4.6)), ink * 0.8) for x in np.arange(-2, 2.2, step)]
    if kind > 0.7:
        for _ in range(rng.integers(1, 10)):
            place, radii = rng.uniform((-1.4, 3), (1.4, 6)), rng.uniform(0.08, 0.6, 2)
            marks.append(((box, ellipse)[rng.integers(2)](place, radii), ink))
    return marks
