"""Fits the network's weights."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fourseer.vision.discs import network
from fourseer.vision.discs.flat import LOG_LEVELS
from fourseer.vision.discs.network import Layer
from training.dataset import Batch, batches
from training.examples import TrainingBoards
from training.model import Model

_RATE, _DECAY = 0.003, 0.03
_WARM_UP = 100  # steps
_REPORT_EVERY = 500
_WEIGHTS = {"disc": 1, "colour": 0.8, "hidden": 0.3, "paint": 0.25, "turn": 0.04, "place": 0.06}


def fit_network(
    dataset: list[TrainingBoards],
    steps: int,
    seed: int,
    report: Callable[[str, dict[str, Layer]], None],
) -> dict[str, Layer]:
    """The weights after so many steps. `report` is given the losses and weights now and then."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # more gain little, and would make the result depend on the machine
    torch.set_flush_denormal(True)
    model = Model().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    inner = [
        *model.convolutions[1:].parameters(),
        *model.embed.parameters(),
        *model.layers.parameters(),
    ]
    matrices = [weights for weights in inner if weights.ndim > 1 and len(weights) > network.HEADS]
    others = [one for one in model.parameters() if not any(one is other for other in matrices)]
    muon, adam = _Muon(matrices), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0)
    totals = dict.fromkeys(_WEIGHTS, 0.0)
    for step, batch in zip(
        range(steps), batches(dataset, np.random.default_rng(seed)), strict=False
    ):
        rate = _RATE * min((step + 1) / _WARM_UP, 1, (steps - step) / (0.75 * steps))
        losses = _losses(model, batch)
        model.zero_grad()
        torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        for name, loss in losses.items():
            totals[name] += loss.item() / _REPORT_EVERY
        if (step + 1) % _REPORT_EVERY == 0:
            means = ", ".join(f"{name} {total:.4f}" for name, total in totals.items())
            report(f"Step {step + 1} of {steps}: {means}", model.arrays())
            totals = dict.fromkeys(_WEIGHTS, 0.0)
    return model.arrays()


def _losses(model: Model, batch: Batch) -> dict[str, Tensor]:
    examples, cross_entropy = batch.examples, functional.binary_cross_entropy_with_logits
    holes, boards = model(torch.from_numpy(LOG_LEVELS.take(examples.flats)))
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


class _Muon:
    """Momentum whose steps are made orthogonal.

    PyTorch's own takes no convolutions, and computes in a half precision that is slow on most CPUs.
    """

    def __init__(self, matrices: list[nn.Parameter]) -> None:
        self._matrices = matrices
        self._momenta = [torch.zeros_like(matrix) for matrix in matrices]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, momentum in zip(self._matrices, self._momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 0.07)
            update = _orthogonal(matrix.grad.lerp(momentum, 0.93).flatten(1))
            matrix.mul_(1 - rate * _DECAY)
            matrix.sub_(update.reshape(matrix.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
