"""The forecast that nothing changes."""

from torch import Tensor

from runner.models.contracts import Forecaster
from runner.models.views import LinkView


class LastValue(Forecaster):
    def __init__(self, view: LinkView, past_steps: int, future_steps: int) -> None:
        super().__init__()
        self.future_steps = future_steps

    def forward(self, view: LinkView, past: Tensor) -> Tensor:
        return past.new_zeros(*past.shape[:2], self.future_steps)
