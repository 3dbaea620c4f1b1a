"""torch's fused Adam step without `torch.optim.Optimizer`.

That class imports torch's compiler when it is built, which takes longer than a small run trains.
"""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        self.lr, self.weight_decay = lr, weight_decay
        self._state = [
            (p, torch.zeros_like(p), torch.zeros_like(p), p.new_zeros(())) for p in parameters
        ]

    def tensors(self) -> list[Tensor]:
        return [tensor for _, *moments in self._state for tensor in moments]

    @torch.no_grad()
    def step(self) -> None:
        """Apply the gradients, and clear them."""
        reached = [state for state in self._state if state[0].grad is not None]
        parameters, means, squares, steps = map(list, zip(*reached, strict=True))
        adam(
            parameters,
            [parameter.grad for parameter in parameters],
            means,
            squares,
            [],
            steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self.lr,
            weight_decay=self.weight_decay,
            eps=1e-8,
            maximize=False,
        )
        for parameter in parameters:
            parameter.grad = None
