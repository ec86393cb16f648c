"""Rendered boards with their true contents, flattened through a grid that is slightly off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np
from numpy.random import Generator

from fourseer.core.frame import Image
from fourseer.game.board import STANDARD, Board, Player, Rules
from fourseer.synthetic import paints
from fourseer.synthetic.render import Rendered, Stage
from fourseer.synthetic.scene import Scene
from fourseer.synthetic.sensor import expose, record
from fourseer.vision.discs.examples import Labels, labels_of
from fourseer.vision.discs.flat import Flat, flatten
from fourseer.vision.geometry import (
    Array,
    Grid,
    HoleMask,
    Mask,
    Paints,
    homography_between,
    transform,
)
from training.obstructions import random_cover, random_glare, random_hand, random_props
from training.scenes import random_board, random_scene, random_seed
from training.screenshots import random_theme, screenshot
from training.stages import random_stage, with_random_camera

FILLS = 3  # boards to a scene: setting the stage costs more than the discs
_SCREENSHOTS = 0.07


@dataclass(frozen=True, eq=False)
class TrainingPicture:
    image: Image
    board: Board
    hidden: HoleMask
    discs: tuple[paints.Paint, paints.Paint]
    grid: Grid  # as the finder might give it


@dataclass(frozen=True, eq=False)
class TrainingBoards:
    """Boards of one size. Every array has the boards first."""

    flats: Flat
    contents: Labels
    hidden: HoleMask
    paints: Paints  # of X and of O
    misplaced: Mask  # the grid is off by a whole cell, and the holes' labels do not count

    @classmethod
    def joined(cls, parts: Sequence["TrainingBoards"]) -> "TrainingBoards":
        return cls(*(np.concatenate([getattr(p, one.name) for p in parts]) for one in fields(cls)))

    def __len__(self) -> int:
        return len(self.flats)

    def __getitem__(self, boards: Array | slice) -> "TrainingBoards":
        return TrainingBoards(*(getattr(self, one.name)[boards] for one in fields(self)))


def render_examples(seeds: range, rules: Rules = STANDARD) -> TrainingBoards:
    cv2.setNumThreads(1)  # the pictures are small, and each core has a process of its own
    rows = []
    for seed in seeds:
        rng = np.random.default_rng([seed, 6])
        for picture in pictures_of(seed, rules):
            grid, misplaced = picture.grid, rng.random() < 0.025
            if misplaced:
                across, down = [(1, 0), (-1, 0), (0, 1), (0, -1)][rng.integers(4)]
                grid = grid.part(across, down, grid.columns, grid.rows)
            contents = labels_of(picture.board).astype(np.uint8)
            flat = flatten(picture.image, grid)
            rows.append((flat, contents, picture.hidden, picture.discs, misplaced))
    return TrainingBoards(*map(np.array, zip(*rows, strict=True)))


def render_screenshots(count: int, rng: Generator) -> TrainingBoards:
    """Standard boards, most with a preview of the next move."""
    rows = []
    for one in (_screenshot(rng, STANDARD, previews=0.65) for _ in range(count)):
        contents = labels_of(one.board).astype(np.uint8)
        rows.append((flatten(one.image, one.grid), contents, one.hidden, one.discs, False))
    return TrainingBoards(*map(np.array, zip(*rows, strict=True)))


def pictures_of(seed: int, rules: Rules = STANDARD, zoom: float = 1.0) -> Iterator[TrainingPicture]:
    rng = np.random.default_rng([seed, 5])
    if rng.random() < _SCREENSHOTS:
        yield from (_screenshot(rng, rules) for _ in range(FILLS))
        return
    stage = random_stage(seed, rules, zoom)
    yield from (_photo(rng, with_random_camera(rng, stage)) for _ in range(FILLS))


def _photo(rng: Generator, stage: Stage) -> TrainingPicture:
    scene, board = stage.scene, _random_contents(rng, stage.scene.board_set.rules)
    rendered = obstructed_picture(rng, stage, board)
    if rng.random() < 0.07:
        rendered = _cut_off(rng, rendered)
    grid = _imperfect_grid(rng, scene)
    return TrainingPicture(rendered.image, board, rendered.hidden, scene.board_set.discs, grid)


def obstructed_picture(rng: Generator, stage: Stage, board: Board) -> Rendered:
    """A finished picture, in which something is often in the way."""
    board_set = stage.scene.board_set
    rendered = stage.picture(
        board,
        hands=[random_hand(rng, board.rules)] if rng.random() < 0.06 else [],
        glares=[random_glare(rng, board)] if rng.random() < 0.11 else [],
        covers=[random_cover(rng, board, board_set.frame)] if rng.random() < 0.1 else [],
        props=random_props(rng, board_set, board) if rng.random() < 0.2 else [],
    )
    return replace(rendered, image=record(rendered.image, stage.scene.sensor, random_seed(rng)))


def _screenshot(rng: Generator, rules: Rules, previews: float = 0.4) -> TrainingPicture:
    theme, board = random_theme(random_seed(rng), rules), _random_contents(rng, rules)
    rendered, camera = (
        screenshot(theme, board, preview=rng.random() < previews),
        random_scene(random_seed(rng)),
    )
    image, sensor = rendered.image, replace(camera.sensor, blur=0.5, noise=0.0)
    if rng.random() < 0.25:  # a photo of the screen
        sensor = replace(sensor, moire=rng.uniform(0, 0.15), noise=camera.sensor.noise)
        image = expose(image.astype(np.float32) / 255, camera.light, sensor)
    nudge = np.eye(3)
    nudge[:2, 2] = rng.normal(0, 0.015, 2)
    grid = replace(rendered.grid, homography=rendered.grid.homography @ nudge)
    return TrainingPicture(
        record(image, sensor, random_seed(rng)), board, rendered.hidden, theme.discs, grid
    )


def _random_contents(rng: Generator, rules: Rules) -> Board:
    board, kind = random_board(rng, rules), rng.random()
    if 0.5 < kind < 0.58:  # filled a handful at a time
        holes = np.array([list(row) for row in board.rows])
        patches = cv2.resize(rng.normal(0, 1, (3, 4)), holes.shape[::-1]) + rng.normal(
            0, 0.3, holes.shape
        )
        marks = np.where(holes == ".", ".", np.where(patches > 0, "X", "O"))
        return Board(tuple(map("".join, marks.tolist())), rules.connect)
    if kind < 0.03 and board.count() <= 14:  # someone trying the camera out
        disc = "XO"[rng.integers(2)]
        rows = tuple(row.replace("X", disc).replace("O", disc) for row in board.rows)
        return Board(rows, rules.connect)
    # Without falling discs the network would learn to overlook one that defies gravity.
    landing = board.landing(int(rng.integers(rules.columns)))
    if kind > 0.98 and landing and landing.row:
        cell = int(rng.integers(landing.row)), landing.column
        return board.with_cell(cell, list(Player)[rng.integers(2)])
    return board


def _imperfect_grid(rng: Generator, scene: Scene) -> Grid:
    """The true grid with the errors that the finder makes."""
    grid, board_set = scene.grid, scene.board_set
    right, bottom = grid.columns - 1, grid.rows - 1
    corners = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)], np.float32)
    # Where the frame's own edges are faint, the finder is drawn to what shows deeper in the holes.
    depth = rng.random() ** 3 * (board_set.plate + board_set.slot / 2)
    plane = scene.camera.homography(board_set.rules, board_set.row_height, depth)
    sloppiness = rng.choice([0.015, 0.035, 0.07], p=[0.55, 0.35, 0.1])
    pixels = transform(plane, corners + rng.normal(0, sloppiness, (4, 2))).astype(np.float32)
    return replace(grid, homography=homography_between(corners, pixels))


def _cut_off(rng: Generator, rendered: Rendered) -> Rendered:
    """As if cropped near the board: the edge is repeated outwards, as flattening would do."""
    grid, size = rendered.grid, np.array(rendered.image.shape[1::-1])
    slack = rng.uniform(-0.15, 0.55, (2, 2)) * grid.pitch + 1e4 * (rng.random((2, 2)) < 0.35)
    low = (grid.corners.min(axis=0) - slack[0]).clip(0, size / 2 - 1).astype(int)
    high = (grid.corners.max(axis=0) + slack[1]).clip(size / 2 + 1, size).astype(int)
    kept = rendered.image[low[1] : high[1], low[0] : high[0]]
    (left, top), (right, bottom) = low.tolist(), (size - high).tolist()
    image = cv2.copyMakeBorder(kept, top, bottom, left, right, cv2.BORDER_REPLICATE)
    reach = 0.2 * grid.pitch
    outside = ((grid.centres < low - reach) | (grid.centres > high + reach)).any(axis=-1)
    return Rendered(image, grid, rendered.hidden | outside)
