"""One-vs-rest logistic regression, with scikit-learn's objective.

scikit-learn fits one class at a time. Fitting them together makes each step two matrix products.
"""

from typing import NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.nn import functional

_RISING_C = (0.001, 0.01, 0.1, 1.0, 10.0)
_MOST_STEPS = 300
_TOLERANCE = 1e-4


class Classifier(NamedTuple):
    weight: Tensor
    bias: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        """A logit for each class."""
        return torch.addmm(self.bias, x, self.weight)


def logistic_regression(x: Tensor, y: Tensor, c: float = 1.0, *, scale: bool = False) -> Classifier:
    """Minimises c * (summed cross-entropy) + |weight| ** 2 / 2, for a [rows, classes] y of 0 and 1.

    With `scale`, the penalty is that of inputs rescaled to unit variance.
    """
    from scipy.optimize import minimize

    mean, y = x.mean(0), y.float()
    spread = x.std(0, correction=0).clamp(min=1e-6)
    # Standard inputs converge faster whichever penalty is asked for.
    inputs = functional.pad((x - mean) / spread, (0, 1), value=1)
    decay = functional.pad(spread.pow(0 if scale else -2), (0, 1))[:, None] / (c * len(x))
    unit = (1 + decay).rsqrt()

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weight = torch.from_numpy(flat).float().view(-1, y.shape[1]) * unit
        logits = inputs @ weight
        errors = functional.binary_cross_entropy_with_logits(logits, y, reduction="none")
        loss = errors.sum(1).double().mean() + (decay * weight.square()).sum() / 2
        gradient = inputs.T @ logits.sigmoid_().sub_(y) / len(x) + decay * weight
        return loss.item(), (gradient * unit).double().flatten().numpy()

    start = torch.zeros(inputs.shape[1], y.shape[1])
    start[-1] = ((y.sum(0) + 0.5) / (len(y) + 1)).logit()
    # The optimiser's own BLAS threads would fight torch's for the cores.
    with threadpool_limits(1, user_api="blas"):
        found = minimize(
            loss_and_gradient,
            start.flatten().numpy(),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": _MOST_STEPS, "gtol": _TOLERANCE},
        )
    fitted = torch.from_numpy(found.x).float().view_as(start) * unit
    weight = fitted[:-1] / spread[:, None]
    return Classifier(weight, fitted[-1] - mean @ weight)


def tuned_logistic_regression(
    train: tuple[Tensor, Tensor], val: tuple[Tensor, Tensor]
) -> Classifier:
    """On rescaled inputs, loosening the penalty for as long as the validation loss falls."""
    fits: list[tuple[float, Classifier]] = []
    for c in _RISING_C:
        classifier = logistic_regression(*train, c, scale=True)
        loss = functional.binary_cross_entropy_with_logits(
            classifier(val[0]), val[1].float()
        ).item()
        if fits and loss >= fits[-1][0]:
            break
        fits.append((loss, classifier))
    return fits[-1][1]
