"""Rendered boards, and how far a grid is from the truth."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from fourseer.game.board import STANDARD
from training.scenes import random_board, random_scene, render


@cache
def picture(seed, rules=STANDARD, share=0.5, hardness=0.4, hands=(), **camera):
    scene = random_scene(seed, rules, share=(share, share), hardness=hardness)
    scene = replace(scene, camera=replace(scene.camera, **camera))
    return render(scene, random_board(np.random.default_rng(seed), rules), hands=hands)


def centred(seed, **changes):
    return picture(seed, shift=(0, 0), **changes)


def error(grid, centres):
    """The worst hole's distance from its place, in cells."""
    cells = np.dstack(np.meshgrid(np.arange(grid.columns), np.arange(grid.rows)))
    return np.linalg.norm(grid.locate(centres) - cells, axis=-1).max()


def covered(image, grid, left, top, right, bottom):
    outline = grid.project([(left, top), (right, top), (right, bottom), (left, bottom)])
    return cv2.fillPoly(image.copy(), [outline.round().astype(np.int32)], (110, 140, 190))
