"""Rendered boards with their true contents, seen through a grid that is slightly off."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.game.board import Board, Player, Rules
from fourseer.synthetic import paints
from fourseer.synthetic.fills import random_board
from fourseer.synthetic.obstacles import Glare, Hand
from fourseer.synthetic.render import Rendered, Stage
from fourseer.synthetic.scene import Scene, random_scene
from fourseer.synthetic.sensor import record
from fourseer.vision.geometry import Array, Grid, transform

Staging: TypeAlias = Callable[[Scene], Stage]


@dataclass(frozen=True, eq=False)
class Example:
    scene: Scene
    rendered: Rendered
    contents: Array  # rows by columns: 0 empty, 1 X, 2 O


def make_examples(seed: int, rules: Rules, staging: Staging) -> list[Example]:
    """Two fills of one scene: setting the stage costs more than the discs."""
    rng = np.random.default_rng([seed, 5])
    width, height = (320, 270) if rng.random() < 0.2 else (210, 180)
    size = width * max(rules.columns, 5) // 7, height * max(rules.rows, 4) // 6
    hardness = float(rng.choice([0.5, 0.8, 1.0]))
    stage = staging(random_scene(seed, rules, size, share=(0.42, 0.95), hardness=hardness))
    return [_example(rng, stage), _example(rng, stage)]


def _example(rng: Generator, stage: Stage) -> Example:
    rules = stage.scene.board_set.rules
    board = random_board(rng, rules)
    if rng.random() < 0.04:
        board = _with_falling_disc(rng, board)
    hands = [_random_hand(rng, rules)] if rng.random() < 0.09 else []
    glares = [_random_glare(rng, rules)] if rng.random() < 0.1 else []
    contents = np.array([[".XO".index(mark) for mark in row] for row in board.rows], np.uint8)
    clean = stage.picture(board, hands=hands, glares=glares)
    image = record(clean.image, stage.scene.sensor, int(rng.integers(2**31)))
    return Example(stage.scene, replace(clean, image=image), contents)


def misjudged_grid(rng: Generator, scene: Scene) -> Grid:
    """The true grid with the errors that a finder makes."""
    grid, board_set = scene.grid, scene.board_set
    right, bottom = grid.columns - 1, grid.rows - 1
    corners = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)], np.float32)
    # Where the frame's own edges are faint, a finder is drawn to what shows deeper in the holes.
    depth = rng.random() ** 2 * (board_set.plate + board_set.slot / 2)
    plane = scene.camera.homography(board_set.rules, board_set.row_height, depth)
    sloppiness = rng.choice([0.015, 0.035, 0.07], p=[0.45, 0.4, 0.15])
    pixels = transform(plane, corners + rng.normal(0, sloppiness, (4, 2))).astype(np.float32)
    radii = np.multiply(grid.hole_radii, rng.normal(0.98, 0.06) + rng.normal(0, 0.025, 2))
    return replace(
        grid,
        homography=cv2.getPerspectiveTransform(corners, pixels),
        hole_radii=(float(radii[0]), float(radii[1])),
    )


def _with_falling_disc(rng: Generator, board: Board) -> Board:
    """Without these the model would learn to overlook a disc that defies gravity."""
    landing = board.landing(int(rng.integers(board.rules.columns)))
    if landing is None or landing.row == 0:
        return board
    disc = Player.X if rng.random() < 0.5 else Player.O
    return board.with_cell((int(rng.integers(landing.row)), landing.column), disc)


def _random_hand(rng: Generator, rules: Rules) -> Hand:
    # Robot arms, gloves and mugs get in the way too, so not every hand is of skin.
    family = paints.pick(rng, {"skin": 7, "any": 1, "black": 1, "white": 1})
    return Hand(
        (rng.uniform(-0.5, rules.columns - 0.5), rng.uniform(-0.5, rules.rows - 0.5)),
        bearing=rng.uniform(0, 360),
        scale=rng.uniform(0.6, 1.7),
        skin=paints.mix(rng, family),
        sleeve=paints.mix(rng, paints.pick(rng, paints.CLOTHES)),
        motion_blur=0.02 + rng.random() ** 3 * 0.2,
        seed=int(rng.integers(2**31)),
    )


def _random_glare(rng: Generator, rules: Rules) -> Glare:
    centre = rng.uniform(0, rules.columns - 1), rng.uniform(0, rules.rows - 1)
    return Glare(centre, rng.uniform(0.3, 1.8), rng.uniform(0.2, 1.4))
