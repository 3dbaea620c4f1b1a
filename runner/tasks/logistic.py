"""One-vs-rest logistic regression, with scikit-learn's objective.

scikit-learn fits one class at a time. Fitting them together makes each step two matrix products.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from runner.runtime import thread_pools

_RISING_C = (0.001, 0.01, 0.1, 1.0, 10.0)
_MOST_STEPS = 300
_TOLERANCE = 1e-4


class Classifier(NamedTuple):
    weight: Tensor
    bias: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        """A logit for each class."""
        return torch.addmm(self.bias, x, self.weight)


def logistic_regression(
    x: Tensor, y: Tensor, c: float = 1.0, *, scale: bool = False, balanced: bool = False
) -> Classifier:
    """Minimises c * (summed cross-entropy) + |weight| ** 2 / 2, for a [rows, classes] y of 0 and 1.

    With `scale`, the penalty is that of inputs rescaled to unit variance. With `balanced`, a
    column's ones weigh as much in all as its zeros.
    """
    from scipy.optimize import minimize

    mean, y = x.mean(0), y.float()
    spread = x.std(0, correction=0).clamp(min=1e-6) if scale else torch.ones(x.shape[1])
    inputs, decay = (x - mean).div_(spread), 1 / (c * len(x))
    prior = (y.sum(0) + 0.5) / (len(y) + 1)
    weights = 0.5 / torch.where(y > 0, y.mean(0), 1 - y.mean(0)) if balanced else None
    prior = torch.full_like(prior, 0.5) if balanced else prior
    # Embeddings' columns are far from independent. Searching along their principal axes, in units
    # of the loss's curvature at the start, takes a tenth of the steps.
    variances, axes = torch.linalg.eigh(inputs.T @ inputs / len(x))
    bias_curvature = prior * (1 - prior)
    curvature = variances.clamp(min=0)[:, None] * bias_curvature + decay
    unit = torch.vstack([curvature, bias_curvature]).rsqrt()

    def classifier_at(point: np.ndarray) -> Classifier:
        step = torch.from_numpy(point).float().view_as(unit) * unit
        return Classifier(axes @ step[:-1], prior.logit() + step[-1])

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        classifier = classifier_at(point)
        logits = classifier(inputs)
        losses = functional.binary_cross_entropy_with_logits(logits, y, weights, reduction="none")
        loss = losses.sum(1).double().mean() + decay * classifier.weight.square().sum() / 2
        errors = logits.sigmoid_().sub_(y)
        errors = errors if weights is None else errors.mul_(weights)
        by_weight = (errors.T @ inputs).T / len(x) + decay * classifier.weight
        gradient = torch.vstack([axes.T @ by_weight, errors.mean(0)]) * unit
        return loss.item(), gradient.double().flatten().numpy()

    # The optimiser's own BLAS threads would fight torch's for the cores.
    with thread_pools().limit(limits=1, user_api="blas"):
        found = minimize(
            loss_and_gradient,
            np.zeros(unit.numel()),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": _MOST_STEPS, "gtol": _TOLERANCE},
        )
    weight, bias = classifier_at(found.x)
    weight = weight / spread[:, None]
    return Classifier(weight, bias - mean @ weight)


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
