"""Scaling columns that may have missing values, by statistics that are stored with the weights."""

from torch import Tensor, nn

_MOST_DEVIATIONS = 1e3


class Standardise(nn.Module):
    """A missing value becomes the mean, and a constant column zero."""

    mean: Tensor
    scale: Tensor

    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        rows = rows.double()
        mean = rows.nanmean(0).nan_to_num()
        spread = (rows - mean).square_().nanmean(0).sqrt()
        self.register_buffer("mean", mean.float())
        self.register_buffer("scale", (1 / spread).nan_to_num(posinf=0).float())

    def forward(self, rows: Tensor) -> Tensor:
        scaled = ((rows - self.mean) * self.scale).nan_to_num_()
        return scaled.clamp_(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
