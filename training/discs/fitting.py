"""Fits the network's weights."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fourseer.vision.discs import network
from training.descent import descend, seed_torch
from training.discs.dataset import Batch, batches
from training.discs.model import HEADS, Model
from training.examples import TrainingBoards, render_screenshots

# The part of the schedule that each stage runs, how it is retouched, and whether screenshots join.
# The last shades no empty holes, or a lone black disc would be taken for one.
_STAGES = (
    (0, 16 / 26, None, False),
    (16 / 26, 1, 0.4, False),
    (23.5 / 26, 1, 0.4, True),
    (24 / 26, 1, 0.0, True),
)
_WEIGHTS = {"disc": 1, "colour": 0.8, "hidden": 0.5, "paint": 0.25, "turn": 0.04, "place": 0.06}


def fit_network(
    dataset: list[TrainingBoards], steps: int, seed: int, report: Callable[[str, Model], None]
) -> Model:
    """The network after so many steps. `report` is given the losses now and then."""
    seed_torch(seed)
    model = Model().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    inner = [
        *model.convolutions[1:].parameters(),
        *model.embed.parameters(),
        *model.layers.parameters(),
    ]
    matrices = [weights for weights in inner if weights.ndim > 1 and len(weights) > HEADS]
    for number, (start, end, empties, with_screenshots) in enumerate(_STAGES):
        rng, part = (
            np.random.default_rng(seed + number),
            slice(round(start * steps), round(end * steps)),
        )
        count = 2 * (part.stop - part.start) + 1
        stream = batches(
            dataset, rng, empties, render_screenshots(count, rng) if with_screenshots else None
        )
        losses = (
            {name: _WEIGHTS[name] * loss for name, loss in _losses(model, batch).items()}
            for batch in stream
        )
        descend(model, matrices, losses, steps, lambda words: report(words, model), part)
    return model


def _losses(model: Model, batch: Batch) -> dict[str, Tensor]:
    examples, cross_entropy = batch.examples, functional.binary_cross_entropy_with_logits
    holes, boards, _ = model(*map(torch.from_numpy, network.inputs(examples.flats).values()))
    contents = torch.from_numpy(examples.contents).flatten(1).long()
    hidden = torch.from_numpy(examples.hidden).flatten(1).float()
    misplaced = torch.from_numpy(examples.misplaced).float()
    counted = (1 - misplaced)[:, None].expand_as(hidden)
    discs = counted * (contents > 0)

    embeddings = holes[..., network.EMBEDDING]
    squares = (embeddings * embeddings).sum(dim=-1)
    alike = network.ALIKE - squares[:, None] - squares[..., None] + 2 * embeddings @ embeddings.mT
    # Each disc counts once, however many others it is compared with.
    pairs = discs[:, None] * discs[..., None] * (1 - torch.eye(contents.shape[1]))
    pairs = pairs / (discs.sum(dim=1) - 1).clamp(min=1)[:, None, None]
    same = (contents[:, None] == contents[..., None]).float()

    paints = torch.from_numpy(examples.paints).float()
    paints = torch.where(contents[..., None] == 1, paints[:, :1], paints[:, 1:])
    paint_errors = (holes[..., network.PAINT] - paints).abs().mean(dim=-1)
    return {
        "disc": cross_entropy(holes[..., network.DISC], (contents > 0).float(), counted),
        "colour": cross_entropy(alike, same, pairs, reduction="sum") / contents.numel(),
        "hidden": cross_entropy(holes[..., network.HIDDEN], hidden, counted),
        "paint": (paint_errors * discs).mean(),
        "turn": functional.cross_entropy(boards[:, network.TURNS], torch.from_numpy(batch.turns)),
        "place": cross_entropy(boards[:, network.MISPLACED], misplaced),
    }
