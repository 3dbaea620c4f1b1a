"""A mistake gets a line or two that name the cause, and a non-zero exit."""

from pathlib import Path

import pytest

from tests.support import cli, read_rows, write

BEFORE_A_RUN = {
    "model=hann": "Unknown model hann. Did you mean han?",
    "dataset=nope": "Choose from: academic, acm",
    "train.epoch=3": "Unknown setting train.epoch. Did you mean epochs?",
    "modle=han": "Did you mean model?",
    "+model.dimm=3": "Unknown setting model.dimm. Did you mean dim?",
    "+train.lrr=3": "Unknown setting train.lrr. Did you mean lr?",
    "~model.dim": "model.dim is missing",
    "train.epochs=many": "train.epochs='many': expected a valid integer",
    "train.lr=nan": "train.lr=nan",
    "model.dropout=1": "model.dropout=1: expected less than 1",
    "model.layers=true": "model.layers=True",
    "model=graphsage model.aggregator=max": "'mean', 'gcn', 'pool' or 'lstm'",
    "task.split=0.5": "task.split=0.5",
    "seed=-1": "seed=-1",
    "seed=0,1": "Add -m",
    "seed=${nothing}": "nothing",
    "device=gpu": "auto, cpu, cuda or cuda:N",
    "model._target_=no.such.Model": "Cannot import",
    "output_dir=données": "\"output_dir='données'\"",
    "dataset.edges=e.csv": "Add dataset=files",
    "dataset=files": "add dataset.edges=PATH",
    "lsit": "Did you mean list?",
    "reproduce han-dbpl": "Did you mean han-dblp?",
    "--config-dir nowhere": "nowhere is not a folder",
}
DURING_A_RUN = {
    "model=han": ("skipped", "needs metapaths"),
    "task.split=published": ("skipped", "no published split"),
    "task.split=[0.7,0.3]": ("failed", "nothing to test on"),
    "model=gat model.heads=7": ("failed", "multiple of model.heads=7"),
    "dataset=academic view=APAA": ("failed", "Did you mean APA?"),
    "train.monitor=acuracy": ("failed", "Did you mean accuracy?"),
    "train.lr=1e30": ("failed", "Training diverged"),
    "model=gat train.lr=1e30": ("failed", "Training diverged"),
    "model=appnp train.batch_size=8": ("skipped", "whole graph"),
    "model=deepwalk train.batch_size=8": ("skipped", "whole graph"),
    "train.fanouts=5": ("failed", "needs a train.batch_size"),
    "train.batch_size=8 train.fanouts=[5,5,5]": ("failed", "each of 2 layers"),
    "task.inductive=true": ("skipped", "needs node features"),
    "device=cuda:99": ("failed", "device=cuda:99: "),
    "model=diffpool": ("skipped", "task=graph_classification"),
    "dataset=cora": ("failed", "RUNNER_DATA_MIRROR"),
}


def error_of(command, capsys):
    assert cli(command) == 1
    before, _, error = capsys.readouterr().err.partition("Error: ")
    assert "Error" not in before
    assert 1 <= len(error.splitlines()) <= 2
    return error


@pytest.mark.parametrize("command", BEFORE_A_RUN)
def test_a_mistyped_command_leaves_nothing_behind(command, capsys):
    assert BEFORE_A_RUN[command] in error_of(command, capsys)
    assert not Path("outputs").exists()


@pytest.mark.parametrize("command", DURING_A_RUN)
def test_a_run_that_cannot_finish_is_recorded(command, capsys):
    status, message = DURING_A_RUN[command]
    assert message in error_of(command, capsys)
    (row,) = read_rows()
    assert row["status"] == status
    assert message in row["error"]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("tuned/gcn/karate.yaml", "# @package _global_\nmodel: {dimm: 8}", "model.dimm"),
        ("tuned/gcn/karate.yaml", "# @package _global_\ntrain: {lr: fast}", "train.lr='fast'"),
        ("tuned/gcn/karate.yaml", "model: {dim: 8}", "@package _global_"),
        ("tuned/gcn/karate.yaml", "model: {dim: 8", "not valid YAML"),
        ("model/gcn.yaml", "dim: 8", "hidden by a built-in file"),
    ],
)
def test_a_users_config_files_are_checked(path, text, message, capsys):
    write(f"mine/{path}", text)
    assert message in error_of("--config-dir mine", capsys)


def test_someone_elses_results_file_is_not_overwritten(capsys):
    write("outputs/results.csv", "sample,weight\n1,2\n")
    assert "not written by the runner" in error_of("train.epochs=1", capsys)
    assert read_rows() == [{"sample": "1", "weight": "2"}]


def test_an_output_folder_that_cannot_be_made_is_named(capsys):
    write("taken", "")
    assert "taken" in error_of("output_dir=taken", capsys)
