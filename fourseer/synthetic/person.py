"""The player who sits behind the board: face, hair, shirt, arms and hands."""

import numpy as np
from numpy.random import Generator

from fourseer.synthetic import paints
from fourseer.synthetic.layers import box, ellipse, fill, turned
from fourseer.synthetic.scene import Room
from fourseer.vision.geometry import Array, Points

_HAIR = {"black": 5, "brown": 5, "wood": 2, "grey": 1}


def add_person(canvas: Array, room: Room, shirt: paints.Paint) -> None:
    """Lengths below are in half-widths of the head, from its centre."""
    rng = np.random.default_rng([room.seed, 1])
    unit = room.pitch * room.scale * rng.uniform(1.2, 2.2)
    head = np.add(room.centre, (rng.uniform((-3, -5.5), (3, 1.5)) + room.sway) * room.pitch)
    lean = rng.normal(0, 0.15)
    skin = np.array(paints.mix(rng, "skin"))

    def paint(outline: Points, colour: Array | paints.Paint) -> None:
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


def _face(rng: Generator, skin: Array, hair: paints.Paint) -> list[tuple[Array, Array]]:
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


def _cloth_marks(rng: Generator, shirt: paints.Paint) -> list[tuple[Array, Array]]:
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
