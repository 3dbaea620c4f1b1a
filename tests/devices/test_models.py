"""Every gradient model is the same function on a device, and whole runs work there."""

import pytest
import torch

from runner import pipeline, restore
from runner.assembly import learner_for, view_for
from runner.catalogue import Catalogue
from runner.models.contracts import KernelFitted, PairScorer
from runner.models.devices.moving import CPU
from runner.models.layers.dropout import Dropout
from runner.settings import locate
from tests.support import finished, folder_of, home_of, plan
from tests.test_docs import save_examples

GRADIENT_MODELS = [
    name
    for name, model in Catalogue().options("model").items()
    if not issubclass(locate("model", model["_target_"]), KernelFitted | PairScorer)
]
VARIANTS = [
    "model=graphsage model.aggregator=pool",
    "model=graphsage model.aggregator=lstm",
    "model=gin dataset=necklaces",
    "model=gcn dataset=necklaces task.readout=set2set",
    "model=gcn dataset=ripples",
    "model=lase dataset=attributed model.variant=concat model.samples=2 model.sampler=variance",
    "model=rgcn dataset=academic model.bases=2",
    "model=gat train.batch_size=8 train.fanouts=2 task=link_prediction",
    "model=gcn train.batch_size=8 train.fanouts=2",
    "model=han dataset=academic train.batch_size=64",
    "model=rgcn dataset=academic train.batch_size=64",
    "model=lase dataset=attributed train.batch_size=64",
]


def one_step(overrides, device):
    chosen = plan(overrides)
    task = chosen.make_task(chosen.load_dataset(), 0)
    learner = learner_for(chosen, task, view_for(chosen, task.training_data))
    learner.objective.move_to(device)
    for module in learner.objective.modules():
        if isinstance(module, Dropout):
            module.rate = 0  # each device draws its own masks
    loss = next(learner.objective.train().losses())
    weights = list(learner.objective.parameters())
    assert {weight.device for weight in learner.model.parameters()} <= {device}
    gradients = torch.autograd.grad(loss, weights, materialize_grads=True) if weights else ()
    learner.objective.eval()
    with torch.no_grad():
        embeddings = learner.embed(task.training_data)
    if "dgcnn" in overrides:  # rounding may swap two nodes that tie in a graph's order
        embeddings = embeddings["graph"].quantile(0.5, dim=0)
    return loss.cpu(), [gradient.cpu() for gradient in gradients], embeddings


@pytest.mark.parametrize("overrides", [*map(home_of, GRADIENT_MODELS), *VARIANTS])
def test_loss_gradients_and_outputs_equal_those_on_dgl(device, overrides, monkeypatch):
    monkeypatch.setattr(torch, "randn_like", lambda x: torch.randn(x.shape).to(x.device))
    ours, on_dgl = one_step(overrides, device), one_step(overrides, CPU)
    scale = max([1, *(gradient.abs().max().item() for gradient in on_dgl[1])])
    torch.testing.assert_close(ours, on_dgl, rtol=2e-3, atol=1e-4 * scale)


@pytest.fixture
def chosen(device, monkeypatch):
    for module in pipeline, restore:
        monkeypatch.setattr(module, "choose_device", lambda name: CPU if name == "cpu" else device)
    return device


def test_a_run_on_a_device_learns_and_opens_without_one(chosen, monkeypatch):
    record = finished("model=han dataset=academic train.epochs=20")
    assert (record.device, record.test["accuracy"] > 0.8) == (str(chosen), True)
    monkeypatch.setattr(restore, "choose_device", lambda name: CPU)
    restored = restore.Restored.of(folder_of(record), Catalogue())
    assert restored.outcome.test == pytest.approx(record.test, abs=0.02)


def test_skip_gram_stays_on_the_cpu_and_says_so(chosen):
    record = finished("model=deepwalk model.walks=2")
    assert (record.device, "This model runs on the CPU." in record.notes) == ("cpu", True)


def test_the_manuals_own_model_runs_on_a_device(chosen, tmp_path, monkeypatch):
    save_examples("extending.md")
    monkeypatch.syspath_prepend(tmp_path)
    record = finished("model=smooth dataset=academic train.epochs=30", tmp_path / "my-lab")
    assert (record.device, record.test["accuracy"] > 0.7) == (str(chosen), True)


def test_a_tensor_made_on_a_fixed_device_is_noticed(device):
    with pytest.raises(RuntimeError, match="device"):
        torch.ones(3).to(device) + torch.ones(3)
