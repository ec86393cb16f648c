"""Many rendered boards of many sizes, and batches of them in ever new light."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from joblib import Parallel, delayed
from numpy.random import Generator

from fourseer.core.frame import LUMA
from fourseer.game.board import Rules
from fourseer.vision.discs.flat import Flat
from fourseer.vision.geometry import Array, Indices
from training.discs.retouching import retouched
from training.examples import TrainingBoards, render_examples

_SCENES_A_JOB = 40
# Columns and rows, and how many of each 50 jobs render them.
_SIZES = {
    (7, 6): 40, (4, 4): 1, (5, 4): 1, (5, 5): 1, (6, 5): 1, (6, 7): 1, (7, 7): 1, (8, 7): 1,
    (9, 6): 1, (10, 8): 1, (12, 12): 1,
}  # fmt: skip
_HOLES_A_BATCH = 32 * 42
_EXTRA_A_BATCH = 5
_TURNED = 0.05  # the share of boards that are upside down, and of those on their side


@dataclass(frozen=True, eq=False)
class Batch:
    examples: TrainingBoards
    turns: Array  # quarter turns clockwise that would make each board upright


def render_dataset(scenes: int, first_seed: int) -> list[TrainingBoards]:
    """Render so many scenes on every core. Each board size gets one item."""
    sizes = [size for size, jobs in _SIZES.items() for _ in range(jobs)]
    jobs = []
    for number, start in enumerate(range(first_seed, first_seed + scenes, _SCENES_A_JOB)):
        columns, rows = sizes[number % len(sizes)]
        count = min(_SCENES_A_JOB, _SCENES_A_JOB * 42 // (columns * rows))
        jobs.append(delayed(render_examples)(range(start, start + count), Rules(columns, rows)))
    by_size = defaultdict(list)
    for part in Parallel(n_jobs=-1)(jobs):
        by_size[part.contents.shape[1:]].append(part)
    return [TrainingBoards.joined(by_size.pop(size)) for size in list(by_size)]


def batches(
    dataset: list[TrainingBoards],
    rng: Generator,
    empties: float | None = None,
    extra: TrainingBoards | None = None,
) -> Iterator[Batch]:
    """Endless batches, which use every board once before any comes again.

    They are `retouched` if its `empties` are given. A few `extra` boards join each of their size.
    """
    while True:
        parts = []
        for examples in dataset:
            size = min(_HOLES_A_BATCH // examples.contents[0].size, len(examples))
            order = rng.permutation(len(examples))
            parts += [
                (examples, order[end - size : end]) for end in range(size, len(order) + 1, size)
            ]
        for index in rng.permutation(len(parts)):
            examples, boards = parts[index]
            chosen = examples[boards]
            if empties is not None:
                for flat, contents, paints in zip(
                    chosen.flats, chosen.contents, chosen.paints, strict=True
                ):
                    flat[:] = retouched(flat, contents, paints, empties, rng)
            if extra and extra.flats.shape[1:] == chosen.flats.shape[1:]:
                few = extra[rng.integers(len(extra), size=_EXTRA_A_BATCH)]
                chosen = TrainingBoards.joined([chosen, few])
            yield _varied(chosen, rng)


def _varied(examples: TrainingBoards, rng: Generator) -> Batch:
    """The boards mirrored, recoloured and now and then turned."""
    # A nearly full or an empty board hardly has a way up, so it never counts as upside down.
    filled = (examples.contents > 0).mean(axis=(1, 2))
    has_top = (filled > 0) & (filled < 0.9) & ~examples.misplaced
    if rng.random() < _TURNED and has_top.any():
        rows, columns = examples.contents.shape[1:]
        examples = examples[has_top | (rows != columns)]
        turns = rng.choice([1, 3], len(examples))
    else:
        turns = 2 * (has_top & (rng.random(len(examples)) < _TURNED))
    flats, contents, hidden, paints = [], [], [], []
    for board, turn in enumerate(turns):
        order = rng.permutation(3) if rng.random() < 0.06 else np.arange(3)
        step = rng.choice([1, -1])
        flat = _regraded(_nudged(examples.flats[board], rng), order, rng)
        flats.append(np.rot90(flat[:, ::step], turn))
        contents.append(np.rot90(examples.contents[board, :, ::step], turn))
        hidden.append(np.rot90(examples.hidden[board, :, ::step], turn))
        paints.append(examples.paints[board][:, order])
    parts = flats, contents, hidden, paints, examples.misplaced
    return Batch(TrainingBoards(*(np.array(part) for part in parts)), turns)


def _nudged(flat: Flat, rng: Generator) -> Flat:
    """Moved by a pixel, now and then, which makes it new to the strided convolutions."""
    down, across = rng.choice(3, 2, p=(0.12, 0.76, 0.12))
    framed = cv2.copyMakeBorder(flat, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    return framed[down : down + flat.shape[0], across : across + flat.shape[1]]


def _regraded(flat: Flat, order: Indices, rng: Generator) -> Flat:
    """With its channels in that `order`, and as another camera would have developed it."""
    saturation, exposure, gamma, haze = rng.normal(0, (0.15, 0.12, 0.15, 4))
    mixing = np.exp(saturation) * np.eye(3) + (1 - np.exp(saturation)) * LUMA
    if flat[::9, ::9].std(axis=-1).max() > 1:  # a grey picture stays grey
        mixing = mixing * np.exp(rng.normal(0, 0.04, (3, 1))) + rng.normal(0, 0.015, (3, 3))
    mixed = cv2.transform(flat, mixing[:, np.argsort(order)] * np.exp(exposure))
    curve = 255 * (np.arange(256) / 255) ** np.exp(gamma) + haze
    mixed = cv2.LUT(mixed, curve.clip(0, 255).round().astype(np.uint8))
    if rng.random() < 0.4:  # a large photo is crisper than anything that we can afford to render
        strength = rng.uniform(0, 0.9)
        return cv2.addWeighted(mixed, 1 + strength, cv2.blur(mixed, (3, 3)), -strength, 0)
    return mixed
