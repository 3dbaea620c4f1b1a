import sys
from pathlib import Path

import pytest
from joblib import cpu_count

from runner.catalogue import Catalogue
from runner.datasets import metapaths
from runner.launch import _JobRunner
from runner.reuse import shelf
from runner.store import Store
from tests.support import QUIET, cli, process, read_rows, write, write_people

SCORES = "model", "seed", "status", "val_accuracy", "test_accuracy", "epochs", "overrides"
FATAL = """
import os, time
from pathlib import Path
from runner.models.contracts import SelfSupervised

class Fatal(SelfSupervised):
    def __init__(self, view):
        while not Path("outputs/results.csv").exists():
            time.sleep(0.05)
        os.kill(os.getpid(), 9)

    forward = losses = None
"""


def test_a_sweep_goes_on_after_failures_and_ends_with_a_table(capsys):
    assert cli("model=han,gcn train.lr=-1,0.01 seed=0,1 -m train.epochs=3") == 1
    statuses = [row["status"] for row in read_rows()]
    assert statuses == [s for s in ("failed", "skipped", "failed", "finished") for _ in range(2)]
    first, second = (float(row["test_macro_f1"]) for row in read_rows()[-2:])
    shown = capsys.readouterr().out
    assert f"{(first + second) / 2:.4f} ± {abs(first - second) / 2**0.5:.4f}" in shown
    assert "2 failed" in shown


def test_a_sweep_takes_fixed_settings_that_the_default_options_lack():
    fixed = "model.walks=1 dataset=planted dataset.nodes=50 task.split=[0.5,0.2] ~tuned"
    assert cli(f"-m model=deepwalk,node2vec task=link_prediction,clustering {fixed}") == 0
    assert ["model.walks=1" in row["overrides"] for row in read_rows()] == [True] * 4


def test_skipped_jobs_do_not_fail_a_sweep():
    assert cli("-m model=han,gcn train.epochs=1") == 0


def test_each_failure_is_told_at_once_and_logged_in_its_own_run(capsys):
    assert cli("-m train.lr=1e30,0.01,1e31 train.epochs=3") == 1
    lines = [line.split()[0] for line in capsys.readouterr().err.splitlines()]
    told = [word for word in lines if word in ("model=gcn", "Error:")]
    assert told == ["model=gcn", "Error:", "model=gcn", "model=gcn", "Error:"]
    logs = [Path(row["run_dir"], "run.log").read_text() for row in read_rows()]
    assert ["diverged" in log for log in logs] == [True, False, True]


def test_a_job_that_exits_does_not_end_the_sweep(monkeypatch):
    monkeypatch.setattr("runner.models.baselines.mlp.MLP.forward", lambda *_: sys.exit(0))
    assert cli("-m model=mlp,gcn train.epochs=1") == 1
    assert [row["status"] for row in read_rows()] == ["failed", "finished"]


def test_two_models_over_three_seeds_make_two_rows(capsys):
    assert cli("-m model=gcn,gat seed=0,1,2 train.epochs=2") == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if "karate" in line]
    assert [(row[0], row[3]) for row in rows] == [("gcn", "3"), ("gat", "3")]


def test_a_setting_that_only_some_swept_models_have_skips_the_others(capsys):
    assert cli("-m model=gcn,gat model.heads=2 train.epochs=1") == 0
    assert [row["status"] for row in read_rows()] == ["skipped", "finished"]
    assert "model.heads=2" in read_rows()[1]["overrides"].split()
    assert "gcn has no setting model.heads" in capsys.readouterr().out
    assert cli("-m model=gcn,gat model.haeds=2") == 1
    assert len(read_rows()) == 2


def test_a_sweep_builds_data_once_and_scores_as_lone_runs_do(monkeypatch):
    built = []
    original = metapaths._metapath_graph
    monkeypatch.setattr(
        metapaths, "_metapath_graph", lambda *a: built.append((a[0].graph, a[1])) or original(*a)
    )
    job = "task=clustering train.epochs=3 dataset=academic"
    assert cli(f"-m model=han,gcn {job} seed=0,1") == 0
    assert sorted(name for _, name in built) == ["AIA", "APA", "APVPA"]
    assert cli(f"model=gcn {job} seed=1") == 0
    *_, in_sweep, alone = (Path(r["run_dir"], "embeddings.csv").read_bytes() for r in read_rows())
    assert in_sweep == alone


@pytest.mark.parametrize("task", ["node_classification", "link_prediction"])
def test_a_view_is_not_reused_for_another_split(task):
    job = f"dataset=files {write_people()} task={task} train.epochs=3"
    assert cli(f"-m {job} seed=0,1") == cli(f"{job} seed=1") == 0
    _, in_sweep, alone = (Path(r["run_dir"], "history.csv").read_bytes() for r in read_rows())
    assert in_sweep == alone


def test_the_shelf_forgets_when_it_is_full_or_the_sweep_is_over():
    def get(name, sweep="first"):
        with shelf.serving(sweep):
            return shelf.get(name, object)

    oldest, *_, newest = (get(number) for number in range(40))
    assert (get(0) is oldest, get(39) is newest, get(39, "next") is newest) == (False, True, False)
    assert get(1, "") is not get(1, "")


@pytest.mark.parametrize(("option", "score"), [("", "accuracy"), ("metric=macro_f1", "macro_f1")])
def test_a_job_returns_its_validation_score_to_the_sweeper(option, score, monkeypatch):
    returned, call = [], _JobRunner.__call__
    monkeypatch.setattr(_JobRunner, "__call__", lambda *a: returned.append(call(*a)))
    cli(f"-m dataset=planted train.epochs=1 train.lr=0.001,1e30 {option}")
    assert list(map(str, returned)) == [read_rows()[0][f"val_{score}"], "nan"]


@pytest.mark.usefixtures("empty_home")
@pytest.mark.parametrize("launcher", ["joblib", "submitit_local", "ray"])
def test_a_launcher_gives_the_rows_of_a_serial_sweep(launcher, proxied_requests, monkeypatch):
    pytest.importorskip(f"hydra_plugins.hydra_{launcher.partition('_')[0]}_launcher")
    options = []
    if launcher == "ray":
        # Without these it listens on every interface, and asks which cloud it is in.
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        write("home/ray_bootstrap_config.yaml", "{}")
        init = "address:local,num_cpus:1,include_dashboard:false"
        options = [f"++hydra.launcher.ray.init={{{init}}}"]
    write("lab/model/mine.yaml", (Catalogue().files("model")["gcn"]).read_bytes())
    sweep = f"-m --config-dir lab model=mine dataset=files {write_people()} threads=1"
    sweep += " train.epochs=5 train.lr=0.01,1e30"
    assert cli(sweep) == 1
    serial = [[row[name] for name in SCORES] for row in read_rows()]

    result = process(*sweep.split(), QUIET, f"hydra/launcher={launcher}", *options)
    assert sorted([row[name] for name in SCORES] for row in read_rows()[2:]) == sorted(serial)
    assert (result.returncode, proxied_requests) == (1, [])
    assert "failed: Training diverged" in result.stderr
    assert f"{float(serial[0][4]):.4f}" in result.stdout


def test_joblib_divides_the_threads_and_a_dead_worker_costs_only_its_job(monkeypatch):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    write("lab/model/fatal.yaml", "_target_: fatal.Fatal")
    write("fatal.py", FATAL)
    launcher = "hydra/launcher=joblib", "hydra.launcher.n_jobs=2"
    result = process(
        "-m", "--config-dir=lab", "model=gcn,fatal", "train.epochs=1", *launcher, QUIET
    )
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "resume=true" in result.stderr
    records = {record.model: record for record in Store(Path("outputs")).records().values()}
    assert (records["gcn"].status, records["fatal"].status) == ("finished", "interrupted")
    assert records["gcn"].threads == max(1, cpu_count() // 2)
    assert len(read_rows()) == 2
