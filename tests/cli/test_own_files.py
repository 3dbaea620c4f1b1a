"""From a user's files to results, with no Python."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch

from runner.cli import main
from runner.models.views.build import build_view
from runner.profile import centrality
from tests.support import QUIET, cli, finished, folder_of, plain, read_rows, write, write_people


def edge_file(graph, path="edges.csv", header="source,target", row=lambda u, v: f"{u},{v}"):
    write(path, "\n".join([header, *(row(u, v) for u, v in graph.edges)]))


def test_three_lines_are_enough_for_embeddings():
    write("mes données/e (1).csv", "src,dst\nalice,bob\n7,9000000000\n")
    path = "dataset.edges='mes données/e (1).csv'"
    assert main(["model=deepwalk", "dataset=files", path, QUIET]) == 0
    (row,) = read_rows()
    ids = [row["id"] for row in read_rows(Path(row["run_dir"], "embeddings.csv"))]
    assert (row["task"], ids) == ("embedding", ["7", "9000000000", "alice", "bob"])


def test_each_job_of_a_sweep_takes_the_task_that_its_data_suggests():
    graph = nx.gnm_random_graph(40, 200, seed=0)
    edge_file(graph)
    edge_file(graph, "signed.csv", "source,target,sign", lambda u, v: f"{u},{v},{(-1) ** u}")
    write("nodes.csv", "id,label\n" + "".join(f"{node},{node % 2}\n" for node in graph))
    sweep = "dataset.nodes=null,nodes.csv dataset.edges=edges.csv,absent.csv,signed.csv"
    assert cli(f"-m dataset=files {sweep} task.split=[0.5,0.25] train.epochs=1") == 1
    rows = read_rows()
    assert [row["task"].partition("_")[0] for row in rows] == [
        "link",
        "auto",
        "sign",
        "node",
        "auto",
        "node",
    ]
    assert all("50/25/25" in row["protocol"] or "absent.csv" in row["error"] for row in rows)


def test_an_edited_file_is_never_taken_for_the_old_one():
    job = f"dataset=files {write_people()} train.epochs=1 resume=true"
    first, again = finished(job), finished(job)
    write("edges.csv", Path("edges.csv").read_text() + "p0-1,newcomer\n")
    assert first.run_id == again.run_id
    assert len(read_rows(folder_of(finished(job)) / "predictions.csv")) == 121


@pytest.mark.parametrize("model", ["gcn", "gat"])
def test_a_node_without_in_edges_keeps_its_own_features(model):
    write("edges.csv", "source,target\na,b\nb,c\nd,c\n")
    write("nodes.csv", "id,x\na,1\nb,2\nc,3\nd,9\n")
    files = "dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv dataset.directed=true"
    a, _, _, d = read_rows(
        folder_of(finished(f"{files} model={model} train.epochs=2")) / "embeddings.csv"
    )
    assert a["dim_0"] != d["dim_0"]


def test_held_out_rows_do_not_touch_the_weights_of_a_model_that_reads_no_edge():
    edge_file(nx.cycle_graph(9))
    weights = []
    for value, town in (1, "Rome"), (900, "Lima"):
        known = "".join(f"{i},{i % 2},{['train', 'val'][i > 5]},{i},Rome\n" for i in range(8))
        write("nodes.csv", f"id,label,split,x,town\n{known}8,0,test,{value},{town}\n")
        job = "model=mlp dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv"
        weights.append(torch.load(folder_of(finished(f"{job} train.epochs=5")) / "weights.pt"))
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def profiled(command, capsys):
    assert cli(f"describe {command}") == 0
    (folder,) = Path("outputs/profiles").iterdir()
    tables = json.loads((folder / "profile.json").read_text())["tables"]
    assert (folder / "degrees.png").read_bytes().startswith(b"\x89PNG")
    assert tables[-1]["rows"][0][1] in capsys.readouterr().out
    facts = {row[0]: row[1] for table in tables for row in table["rows"]}
    return facts, read_rows(folder / "nodes.csv")


def test_a_profile_is_networkxs(capsys):
    arcs = nx.gnm_random_graph(60, 80, seed=0, directed=True)
    edge_file(arcs)
    write("nodes.csv", "id,label\n" + "".join(f"{node},{node % 3 > 0}\n" for node in arcs))
    files = "dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv dataset.directed=true"
    facts, rows = profiled(files, capsys)

    graph = arcs.to_undirected()
    largest = graph.subgraph(max(nx.connected_components(graph), key=len))
    for name, expected in {
        "degree": dict(graph.degree),
        "betweenness": nx.betweenness_centrality(graph),
        "closeness": nx.closeness_centrality(graph),
        "eigenvector": nx.eigenvector_centrality_numpy(largest),
    }.items():
        ours = [float(row[name]) for row in rows]
        assert ours == pytest.approx([expected.get(node, 0) for node in graph], abs=1e-5)
    assert facts["diameter"] == str(nx.diameter(largest))
    assert facts["weak components"].startswith(f"{nx.number_connected_components(graph)};")
    assert facts["strong components"].startswith(
        f"{nx.number_strongly_connected_components(arcs)};"
    )
    alike = np.mean([(u % 3 > 0) == (v % 3 > 0) for u, v in graph.edges])
    assert (facts["homophily"][:6], facts["True"]) == (f"{alike:.4f}", "40")
    assert (facts["node_classification"], facts["no: needs metapaths"]) == (
        "yes, the default",
        "han, metapath2vec, metapath2vec_pp",
    )


def test_estimates_are_close_and_say_that_they_are_estimates(monkeypatch, capsys):
    graph = nx.barabasi_albert_graph(400, 2, seed=0)
    links = build_view(plain(graph), "links").links
    exact = centrality.centralities(links, np.arange(400), 0)
    monkeypatch.setattr(centrality, "_EDGE_VISITS", 500_000)
    sampled = centrality.centralities(links, np.arange(400), 0)
    assert sampled.sources < 110
    for name in "betweenness", "closeness":
        gaps = np.abs(sampled.by_name[name] - exact.by_name[name])
        assert gaps.sum() < 0.25 * exact.by_name[name].sum()
    facts, rows = profiled("dataset=academic", capsys)
    assert "estimated" in facts["diameter"]
    assert {row["type"] for row in rows} == {"author", "paper", "venue", "institute"}


def test_a_report_has_no_table_for_files_that_could_not_be_read(capsys):
    assert cli("-m dataset=files dataset.edges=edges.csv") == 1
    assert cli(f"dataset=files {write_people()} train.epochs=1") == cli("report") == 0
    assert [row["n"] for row in read_rows("outputs/report/report.csv")] == ["1"]
    assert "could not be read: 1" in capsys.readouterr().err
