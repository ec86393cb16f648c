"""Gradient descent, the same for both networks: Muon for the inner matrices, Adam for the rest."""

from collections import Counter
from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

_RATE, _DECAY = 0.003, 0.03
_WARM_UP = 100  # steps
_REPORT_EVERY = 500


def seed_torch(seed: int) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # more gain little, and would make the result depend on the machine
    torch.set_flush_denormal(True)


def descend(
    model: nn.Module,
    matrices: list[nn.Parameter],
    losses: Iterator[dict[str, Tensor]],
    steps: int,
    report: Callable[[str], None],
    part: slice = slice(None),
) -> None:
    """Lower the sum of each item of `losses` in turn, for that `part` of so many steps.

    `report` is given their means at times.
    """
    others = [one for one in model.parameters() if not any(one is other for other in matrices)]
    muon, adam = _Muon(matrices), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0)
    totals: Counter[str] = Counter()
    model.train()
    for done, (step, parts) in enumerate(zip(range(steps)[part], losses, strict=False)):
        rate = _RATE * min((done + 1) / _WARM_UP, 1) * min(1, (steps - step) / (0.75 * steps))
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        totals.update({name: loss.item() / _REPORT_EVERY for name, loss in parts.items()})
        if (step + 1) % _REPORT_EVERY == 0:
            means = ", ".join(f"{name} {total:.4f}" for name, total in totals.items())
            report(f"Step {step + 1} of {steps}: {means}")
            totals.clear()
    model.eval()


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
