"""Fits the finder's weights."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from fourseer.core.frame import Image
from fourseer.vision.grid import network
from training.descent import descend, seed_torch
from training.finder.model import Finder
from training.finder.sources import Source
from training.finder.views import TrainingView

# The sizes of views, and their number in a batch. With small ones alone, all is near an edge, and
# the finder sees boards in the middle of any large picture.
_SMALL, _LARGE = ((112, 96), 24), ((192, 160), 8)
_RESOLVED = np.log(5 / network.PITCH)  # the log length of a step from which holes can be told apart


def fit_finder(
    boards: list[Source],
    patterns: list[Image],
    steps: int,
    seed: int,
    report: Callable[[str, Finder], None],
) -> Finder:
    """The finder after so many steps. `report` is given the losses now and then."""
    seed_torch(seed)
    model = Finder().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    inner = (model.down, model.context, model.narrow, model.up)
    matrices = [weights for part in inner for weights in part.parameters() if weights.ndim > 1]
    rng = np.random.default_rng(seed)
    small, large = (_batches(rng, *kind, boards, patterns) for kind in (_SMALL, _LARGE))
    losses = (_losses(model, next(batches)) for batches in cycle([small, small, large]))
    descend(model, matrices, losses, steps, lambda words: report(words, model))
    return model


def _batches(
    rng: Generator, size: tuple[int, int], count: int, boards: list[Source], patterns: list[Image]
) -> Iterator[list[TrainingView]]:
    """Making a view costs half as much as learning from it, so each is used twice."""
    earlier: deque[list[TrainingView]] = deque(maxlen=200)
    while True:
        earlier.append([TrainingView(rng, size, boards, patterns) for _ in range(count // 2)])
        yield earlier[0] + earlier[-1]


def _losses(model: Finder, views: list[TrainingView]) -> dict[str, Tensor]:
    images = torch.from_numpy(np.stack([network.prepared(view.image) for view in views]))
    said = model(images.contiguous(memory_format=torch.channels_last)).permute(0, 2, 3, 1)
    truth = torch.from_numpy(np.stack([view.truth for view in views]))
    on = truth[..., network.ON]
    # A small board counts nearly as much as a large one.
    weights = on / (on.sum(dim=(1, 2), keepdim=True) + 60) / len(views)
    resolved = weights * (truth[..., network.LENGTHS].amin(dim=-1) > _RESOLVED)
    odds = functional.binary_cross_entropy_with_logits(
        said[..., :3], truth[..., :3], reduction="none"
    )
    errors = (said - truth).abs()
    phase = errors[..., network.COSINES].square() + errors[..., network.SINES].square()
    steps = errors[..., network.LENGTHS] + errors[..., network.ANGLES]
    return {
        "on": 3 * odds[..., network.ON].mean(),
        "end": 2 * odds[..., network.END].mean(),
        "ruled": 0.2 * (weights * odds[..., network.RULED]).sum(),
        "phase": (resolved * (phase + 0.003).sqrt().sum(dim=-1)).sum() * 0.25
        + (resolved * phase.sum(dim=-1)).sum() * 0.35,
        "steps": 0.6 * (weights * steps.sum(dim=-1)).sum(),
        "radii": (resolved * errors[..., network.RADII].sum(dim=-1)).sum(),
    }
