"""The layer stack, with its depth, residual and normalisation options, that plain models share."""

from collections.abc import Callable
from typing import Literal, TypedDict

from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Encoder
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.views import GraphView, RelationView

LayerMaker = Callable[[int, int], nn.Module]  # (in_dim, out_dim) -> a module of (graph, x)

_NORMS: dict[str, Callable[[int], nn.Module]] = {
    "none": nn.Identity,
    "layer": nn.LayerNorm,
    "batch": nn.BatchNorm1d,
}


class StackOptions(TypedDict):
    dim: PositiveInt
    layers: PositiveInt
    dropout: DropoutRate
    residual: bool
    norm: Literal["none", "layer", "batch"]


class Stack(Encoder):
    """h <- activation(norm(layer(graph, dropout(h)) + skip)); the last layer stops at the sum.

    With `residual`, skip is the layer's input, projected where the widths differ.
    """

    def __init__(
        self,
        view: GraphView | RelationView,
        out_dim: int | None,
        options: StackOptions,
        layer: LayerMaker,
        *,
        first_layer: LayerMaker | None = None,
        last_layer: LayerMaker | None = None,
        activation: Callable[[], nn.Module] = nn.ReLU,
    ) -> None:
        super().__init__(out_dim or options["dim"])
        hidden = [options["dim"]] * (options["layers"] - 1)
        sizes = list(zip([view.features.shape[1], *hidden], [*hidden, self.out_dim], strict=True))
        self.dropout = Dropout(options["dropout"])
        makers = [layer] * len(hidden) + [last_layer or layer]
        makers[0] = first_layer or makers[0]
        self.layers = nn.ModuleList(make(*size) for make, size in zip(makers, sizes, strict=True))
        self.finishers = nn.ModuleList(
            nn.Sequential(_NORMS[options["norm"]](width), activation()) for width in hidden
        )
        self.finishers.append(nn.Identity())
        # The input may be sparse, so the first skip is a projection whatever its width.
        self.skips = nn.ModuleList(
            nn.Identity() if depth and size[0] == size[1] else Linear(*size, bias=False)
            for depth, size in enumerate(sizes if options["residual"] else [])
        )

    def forward(self, view: GraphView | RelationView) -> Tensor:
        x = view.features
        for depth, (layer, finish) in enumerate(zip(self.layers, self.finishers, strict=True)):
            x = self.dropout(x)
            h = layer(view.graph, x)
            x = finish(h + self.skips[depth](x) if self.skips else h)
        assert isinstance(x, Tensor)
        return x
