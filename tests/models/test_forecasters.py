"""The forecasters against their equations in dense form."""

from dataclasses import replace

import torch
from torch.nn import functional

from runner.models.views.build import build_view
from tests.support import assert_same_function, plan, randomise


def forecaster(overrides):
    dataset, chosen = plan("dataset=ripples dataset.nodes=10").load_dataset(), plan(overrides)
    weights = torch.rand(10, 10)
    weights = (weights + weights.T) * torch.tensor(dataset.links("edge").toarray())
    graph = dataset.graph.local_var()
    graph.edata["weight"] = weights[tuple(end.long() for end in graph.edges())]
    view = build_view(replace(dataset, graph=graph), "series", weights=True)
    return randomise(chosen.make_model(view, 7, 2)), view, weights, torch.randn(10, 3, 7)


def test_stgcn():
    model, view, a, past = forecaster("model=stgcn model.dim=8 model.layers=1")
    laplacian = -a / torch.outer(a.sum(0), a.sum(0)).sqrt()

    def gated(layer, h):
        kernel = layer.linear.weight.unflatten(1, (layer.window, -1)).mT
        p, q = functional.conv1d(h.flatten(0, 1).mT, kernel, layer.linear.bias).mT.chunk(2, dim=2)
        own = functional.pad(h.flatten(0, 1)[:, layer.window - 1 :], (0, 8 - h.shape[3]))
        return ((p + own) * q.sigmoid()).unflatten(0, (10, 3))

    (block,) = model.blocks
    polynomials = [torch.eye(10), laplacian, 2 * laplacian @ laplacian - torch.eye(10)]
    h, weights = gated(block.before, past[..., None]), block.across.project.weight.chunk(3, dim=1)
    h = torch.einsum("kij,jbtc,kcd->ibtd", torch.stack(polynomials), h, torch.stack(weights))
    h = block.norm(gated(block.after, (h + block.across.bias).relu()))
    expected = model.output(gated(model.last, h)[:, :, 0])
    assert_same_function(model(view, past), expected, list(model.parameters()))


def test_dynamic_gcn():
    model, view, a, past = forecaster("model=dynamic_gcn model.dim=4")
    a = a + a.max() * torch.eye(10)
    s, windows = a / torch.outer(a.sum(0), a.sum(0)).sqrt(), []
    for x in past.unbind(1):
        steps = [torch.cat([at, model.convolution(s @ at).relu()], 1) for at in x.T[..., None]]
        windows.append(model.output(model.lstm(torch.stack(steps, dim=1))[0][:, -1]))
    assert_same_function(model(view, past), torch.stack(windows, dim=1), list(model.parameters()))
