"""The layer stack, with its depth, residual and normalisation options, that plain models share."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NotRequired, TypedDict

from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Layered
from runner.models.features import Features, first_rows
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.norm_relu import BatchNorm
from runner.models.views import GraphView, RelationView

LayerMaker = Callable[[int, int], nn.Module]  # (in_dim, out_dim) -> a module of (graph, x)

_NORMS: dict[str, Callable[[int], nn.Module]] = {
    "none": nn.Identity,
    "layer": nn.LayerNorm,
    "batch": BatchNorm,
}


class StackOptions(TypedDict):
    dim: PositiveInt
    layers: PositiveInt
    dropout: DropoutRate
    residual: bool | Literal["linear"]
    norm: Literal["none", "layer", "batch"]
    input_dropout: NotRequired[DropoutRate | None]
    head: NotRequired[Literal["linear"] | None]


class Stack(Layered):
    """h <- activation(norm(layer(graph, dropout(h)) + skip)); the last layer stops at the sum.

    With `residual`, skip is the layer's input, projected where the widths differ, or always if it
    is `linear`. With `head`, every layer is a hidden one, and a linear map follows them.
    """

    takes_blocks = False  # that depends on the layer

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
        super().__init__(out_dim or options["dim"], options["layers"])
        has_head, input_rate = bool(options.get("head")), options.get("input_dropout")
        hidden = [options["dim"]] * (self.depth - 1 + has_head)
        widths = [view.features.shape[1], *hidden, self.out_dim]
        sizes = list(pairwise(widths))[: self.depth]
        self.dropout = Dropout(options["dropout"])
        self.input_dropout = self.dropout if input_rate is None else Dropout(input_rate)
        makers = ([layer] * len(hidden) + [last_layer or layer])[: self.depth]
        makers[0] = first_layer or makers[0]
        self.layers = nn.ModuleList(make(*size) for make, size in zip(makers, sizes, strict=True))
        self.finishers = nn.ModuleList(
            nn.Sequential(_NORMS[options["norm"]](width), activation()) for width in hidden
        )
        if has_head:
            self.finishers[-1].extend([self.dropout, Linear(*widths[-2:])])  # type: ignore[operator]
        else:
            self.finishers.append(nn.Identity())
        # The input may be sparse, so the first skip is a projection whatever its width.
        keeps = options["residual"] != "linear"
        self.skips = nn.ModuleList(
            nn.Identity() if depth and keeps and size[0] == size[1] else Linear(*size, bias=False)
            for depth, size in enumerate(sizes if options["residual"] else [])
        )

    def layer(self, depth: int, view: GraphView | RelationView, h: Tensor | None) -> Tensor:
        x: Features = self.input_dropout(view.features) if h is None else self.dropout(h)
        out = self.layers[depth](view.graph, x)
        if self.skips:
            out = out + self.skips[depth](first_rows(x, len(out)))
        return self.finishers[depth](out)
