"""The layer of SiGAT and SDGNN: a one-head GAT for each of many neighbourhoods, then an MLP."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.features import SparseRows
from runner.models.layers.linear import Linear

_SLOPE = 0.1
_LARGEST_LOGIT = 50  # so that exp cannot overflow


class Neighbourhoods(nn.Module):
    """Row u of each set lists some of u's neighbours. A slot is a row that is not empty."""

    def __init__(self, sets: Sequence[sp.csr_array]) -> None:
        super().__init__()
        count, nodes = len(sets), sets[0].shape[0]
        owners = [np.flatnonzero(np.diff(members.indptr)) for members in sets]
        identity = sp.eye_array(nodes, dtype=bool, format="csr")
        members = sp.vstack([(s + identity)[o] for s, o in zip(sets, owners, strict=True)], "csr")
        self.sizes, owner = list(map(len, owners)), np.concatenate(owners)
        self.members = SparseRows.of(members)
        slots, neighbours = self.members.pattern.pairs.numpy()
        sets_of = np.arange(count).repeat(self.sizes)
        self.slots = torch.from_numpy(slots)
        self.is_self = torch.tensor(neighbours == owner[slots], dtype=torch.float32)
        # Places in a flattened [nodes, sets].
        self.senders = torch.from_numpy(neighbours * count + sets_of[slots])
        self.receivers = torch.from_numpy(owner * count + sets_of)
        sums = np.ones(len(owner)), (owner, np.arange(len(owner)))
        self.to_nodes = SparseRows.of(sp.csr_array(sums, (nodes, len(owner))))


class MotifLayer(nn.Module):
    """For each set m, with z = x W_m + b_m and v over u and its neighbours in the set:

        h_um  = sum over v of softmax(LeakyReLU(a_m . z_u + c_m . z_v)) z_v,  or their mean
        out_u = Linear(tanh(Linear([x_u, h_u1, h_u2, ...])))

    Most sets are empty for most nodes, and then h_um is linear in x_u. So the first Linear is one
    product with x, plus a correction for each slot, and the concatenation is never formed.
    """

    def __init__(self, sets: int, dim: int, *, attention: bool) -> None:
        super().__init__()
        self.attention = attention
        self.weights = nn.Parameter(torch.randn(sets, dim, dim) / dim**0.5)
        self.biases = nn.Parameter(torch.zeros(sets, dim))
        self.vectors = nn.Parameter(torch.randn(2, sets, dim) / dim**0.5)
        self.hidden, self.output = Linear((sets + 1) * dim, dim), Linear(dim, dim)

    def forward(self, sets: Neighbourhoods, x: Tensor) -> Tensor:
        own, per_set = self.hidden.weight.tensor_split([x.shape[1]])
        merged = self.weights @ per_set.view_as(self.weights)
        changes = sets.members.with_values(self._shares(sets, x) - sets.is_self) @ x
        corrections = torch.cat(list(map(torch.mm, changes.split(sets.sizes), merged, strict=True)))
        bias = self.hidden(functional.pad(self.biases.flatten(), (x.shape[1], 0)))
        hidden = torch.addmm(bias, x, own + merged.sum(0)) + sets.to_nodes @ corrections
        return self.output(hidden.tanh())

    def _shares(self, sets: Neighbourhoods, x: Tensor) -> Tensor:
        weights = sets.members.values
        if self.attention:
            directions = torch.einsum("mio,emo->eim", self.weights, self.vectors)
            offsets = (self.biases * self.vectors).sum((0, 2))
            receiving = torch.addmm(offsets, x, directions[0]).flatten()
            logits = receiving.index_select(0, sets.receivers).index_select(0, sets.slots)
            logits = logits + (x @ directions[1]).flatten().index_select(0, sets.senders)
            logits = functional.leaky_relu(logits, _SLOPE)
            weights = logits.clamp(-_LARGEST_LOGIT, _LARGEST_LOGIT).exp()
        totals = x.new_zeros(len(sets.receivers)).index_add(0, sets.slots, weights)
        return weights / totals.index_select(0, sets.slots)
