import copy

import pytest
import torch
from torch import nn

from runner.adam import Adam
from runner.errors import UserError
from runner.trainer import GradientObjective, Trainer
from tests.support import plan


class Scripted(GradientObjective):
    """Its weight falls by the learning rate each epoch, and its validation scores are given."""

    def __init__(self, **scores):
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(()))
        self.scores = {name: iter(values) for name, values in scores.items()}

    def losses(self):
        assert self.training
        yield self.weight * 1

    def validate(self):
        assert not self.training
        return {name: next(values) for name, values in self.scores.items()}


def run(objective, options):
    settings = plan(f"train.lr=1 train.weight_decay=0 {options}").settings.train
    result = Trainer(objective, settings)
    epochs = list(result.epochs())
    assert objective.weight.item() == pytest.approx(-result.best_epoch, abs=1e-4)
    assert not objective.training
    return len(epochs), result.best_epoch


def test_training_stops_when_patience_runs_out_and_restores_the_best_weights():
    assert run(Scripted(loss=[5, 3, 4, 2, 2, 6, 1]), "train.patience=2") == (6, 4)


def test_a_tie_in_the_monitored_score_goes_to_the_lower_loss():
    objective = Scripted(loss=[1, 4, 3, 5], accuracy=[0.1, 0.9, 0.9, 0.9])
    assert run(objective, "train.epochs=4 train.monitor=accuracy") == (4, 3)


@pytest.mark.parametrize("epochs", [0, 5])
def test_without_validation_the_last_weights_stay(epochs):
    assert run(Scripted(), f"train.epochs={epochs} train.patience=1") == (epochs, epochs)


def test_nan_stops_training():
    with pytest.raises(UserError, match="NaN at epoch 2"):
        run(Scripted(loss=[1, float("nan")]), "")


def test_adam_is_torchs():
    ours = nn.ModuleList([nn.Linear(3, 2), nn.Linear(1, 1)])  # the second never gets a gradient
    theirs, x = copy.deepcopy(ours), torch.randn(5, 3)
    our_adam = Adam(ours.parameters(), 0.1, 0.05)
    their_adam = torch.optim.Adam(theirs.parameters(), 0.1, weight_decay=0.05)
    for _ in range(10):
        their_adam.zero_grad()
        for model, optimizer in (ours, our_adam), (theirs, their_adam):
            model[0](x).square().sum().backward()
            optimizer.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
