"""Fits the chance that a reading is right, on pictures that the network was not trained on.

They take the path that a photo takes, the search for the grid and the way up included. All get the
reader's second look, since which would skip it depends on the confidence that is being fitted.
"""

from typing import TypeAlias

import cv2
import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import minimize

from fourseer.game.board import STANDARD
from fourseer.vision.discs.decode import chances, confidence_inputs, decode
from fourseer.vision.discs.evidence import with_second_look
from fourseer.vision.discs.flat import Flat, flatten, is_colourless
from fourseer.vision.discs.network import Network
from fourseer.vision.discs.way_up import way_up
from fourseer.vision.geometry import Array, Sides
from fourseer.vision.grid import find_grid
from fourseer.vision.reading import sides_of
from training.examples import pictures_of

_SCENES_A_JOB = 50
_ZOOM = 1.15
# Slopes and offsets that trust the network as it is. The fit starts here, and is pulled back to it.
_START = np.array([[1, 1, 1, 1.5, 1, 1, 1], [0, 0, 3, 1.5, 0, 0, -2]], float)
_HIDDEN = 3  # this curve is not fitted: a hidden hole is doubtful, however often we guess it right
_PULL = 0.5
_TURNS = (0,) * 12 + (1, 2, 3)

FoundBoard: TypeAlias = tuple[Flat, float, Sides]  # with the grid's fit, and the true contents


def find_boards(scenes: int, first_seed: int) -> list[FoundBoard]:
    starts = range(first_seed, first_seed + scenes, _SCENES_A_JOB)
    jobs = (delayed(_found_in)(range(start, start + _SCENES_A_JOB)) for start in starts)
    return [found for part in Parallel(n_jobs=-1)(jobs) for found in part]


def fit_confidence(network: Network, boards: list[FoundBoard]) -> tuple[Array, str]:
    """The weights for `decode.chances`, and a table of how often each confidence was right."""
    rows = []
    for number, (flat, fit, sides) in enumerate(boards):
        turned = np.ascontiguousarray(np.rot90(flat, _TURNS[number % len(_TURNS)]))
        if is_colourless(flat):  # these are trusted less on purpose, which a fit would undo
            continue
        if not (upright := way_up(turned, (7, 6), network=network)):
            continue
        evidence = with_second_look(upright[1], network=network)
        decoded = decode(evidence)
        right = (decoded.sides == sides).all() or (decoded.sides == -sides).all()
        rows.append((*confidence_inputs(evidence, decoded, fit), right))
    holes, board, right = map(np.array, zip(*rows, strict=True))

    def predicted(weights: Array) -> Array:
        each, rest = chances(holes.astype(float), board, weights.reshape(_START.shape))
        return (each.prod(axis=(1, 2)) * rest).clip(1e-9, 1 - 1e-9)

    def loss(weights: Array) -> float:
        chance = predicted(weights)
        log_loss = -np.log(np.where(right, chance, 1 - chance)).sum()
        return float(log_loss + _PULL * ((weights - _START.ravel()) ** 2).sum())

    bounds = [
        (one, one) if at % 7 == _HIDDEN else (None, None) for at, one in enumerate(_START.flat)
    ]
    weights = minimize(loss, _START.ravel(), method="L-BFGS-B", bounds=bounds).x.round(3)
    bands = np.digitize(predicted(weights), edges := (0.5, 0.8, 0.9, 0.95, 0.99))
    table = "; ".join(
        f"from {low}: {right[bands == band].sum()} of {(bands == band).sum()} right"
        for band, low in enumerate((0, *edges))
    )
    return weights.reshape(_START.shape), table


def _found_in(seeds: range) -> list[FoundBoard]:
    cv2.setNumThreads(1)
    boards = []
    for seed in seeds:
        picture = next(pictures_of(seed, STANDARD, _ZOOM))
        grid = find_grid(picture.image).grid
        if grid and grid.columns == STANDARD.columns:
            sides = sides_of(picture.board)
            boards.append((flatten(picture.image, grid), grid.fit, sides))
    return boards
