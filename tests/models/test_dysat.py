import numpy as np
import pytest
import scipy.sparse as sp
import torch
from torch.nn import functional

from runner.models.gnn.dysat import Queries
from runner.models.views import SnapshotView
from tests.support import assert_same_function, finished, plan, random_links, randomise

NODES, TIMES = 14, 4


def snapshot(seed, density=0.06):
    links = random_links(NODES, density=density, seed=seed) * (1.0 + seed % 3)
    return sp.csr_array(links + links.T)


SNAPSHOTS = [snapshot(seed) for seed in range(TIMES)]


def view_of(snapshots):
    parts = [
        (np.array(m.nonzero()), np.float32(m.data), np.full(m.nnz, t))
        for t, m in enumerate(snapshots)
    ]
    features = torch.randn(NODES, 5, generator=torch.Generator().manual_seed(0))
    columns = map(np.hstack, zip(*parts, strict=True))
    return SnapshotView(*columns, TIMES, features, rows={"node": slice(0, NODES)})


@pytest.fixture
def view():
    return view_of(SNAPSHOTS)


def dysat(view, options=""):
    job = f"model=dysat model.dim=6 model.heads=2 model.layers=2 {options}"
    return randomise(plan(job).make_model(view)).eval()


def over_time(model, view):
    everything = Queries.of(*np.indices((NODES, TIMES)).reshape(2, -1))
    return model.embed(view, everything).view(NODES, TIMES, -1)


def test_dysat_follows_its_equations(view):
    model, seen, outputs = dysat(view), torch.zeros(NODES, dtype=bool), []
    for links in SNAPSHOTS:
        looped = torch.tensor(links.toarray()).float() + torch.eye(NODES)
        a, h = looped / torch.outer(looped.sum(0), looped.sum(0)).sqrt(), view.features
        for layer in model.structural:
            z = (h @ layer.project.weight).view(NODES, 2, 3)
            sending, receiving = (z * layer.vectors[:, None]).sum(3)
            logits = functional.leaky_relu(a[..., None] * (receiving[:, None] + sending), 0.2)
            alpha = logits.masked_fill(a[..., None] == 0, -torch.inf).softmax(1)
            h = functional.elu(torch.einsum("vuh,uhc->vhc", alpha, z).flatten(1))
        seen = seen | torch.tensor(links.sum(0) > 0)
        outputs.append(h * seen[:, None])
    layer = model.temporal
    x = torch.stack(outputs, dim=1) + layer.positions
    q, k, v = (
        f(x).view(NODES, TIMES, 2, 3).transpose(1, 2) for f in (layer.query, layer.key, layer.value)
    )
    y = functional.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2)
    expected = y + layer.feed_forward(y).relu()
    torch.testing.assert_close(model(view), expected[:, -1])
    assert_same_function(over_time(model, view), expected, list(model.parameters()))


@pytest.mark.parametrize("changed", range(1, TIMES))
def test_a_later_snapshot_cannot_change_an_earlier_embedding(view, changed):
    model, snapshots = dysat(view), list(SNAPSHOTS)
    snapshots[changed] = snapshot(99, density=0.3)
    before, after = (over_time(model, v) for v in (view, view_of(snapshots)))
    torch.testing.assert_close(before[:, :changed], after[:, :changed])
    assert all((before - after)[:, time].abs().max() > 1e-3 for time in range(changed, TIMES))


def test_only_the_latest_snapshots_are_read(view):
    full = snapshot(0, density=1)
    model = dysat(view, "model.history=2")
    first, second = (model(view_of([full, other, *SNAPSHOTS[2:]])) for other in SNAPSHOTS[:2])
    assert torch.equal(first, second)


def test_dysat_follows_groups_that_drift_better_than_the_accumulated_graph_does():
    job = "dataset=temporal dataset.drift=0.25"
    dynamic = finished(f"{job} model=dysat model.dim=32 model.heads=2 train.epochs=12").test["auc"]
    static = (finished(f"{job} model={m}").test["auc"] for m in ("past_counts", "adamic_adar"))
    assert dynamic > max(static) + 0.04
