from dataclasses import replace

import dgl
import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from runner.catalogue import Catalogue
from runner.datasets.dataset import WEIGHT, Dataset, Examples, both_ways, build_graph
from runner.errors import IncompatibleError, UserError
from runner.models.contracts import NodeModel, PairScorer
from runner.models.views.build import READINGS
from runner.settings import locate
from runner.tasks import link_prediction
from runner.tasks.link_split import choose_ends, split_links
from runner.tasks.logistic import Classifier
from runner.tasks.pair_probes import LINK_PROBES
from tests.support import finished, folder_of, plain, plan, random_links, read_rows, train
from tests.whole.cells import small

LINKS = "task=link_prediction"
NODES = "node", "node"


def as_set(pairs):
    return {frozenset(pair) for pair in np.transpose(pairs).tolist()}


def merged_split(*arguments):
    remaining, val, test = split_links(*arguments)
    return remaining, val[""], test[""]


@pytest.fixture(scope="module")
def academic():
    return plan("dataset=academic dataset.authors=90").load_dataset()


@given(st.integers(0, 1000), st.booleans())
def test_held_out_pairs_leave_in_both_directions_and_negatives_are_true_non_links(seed, directed):
    graph = nx.gnp_random_graph(20, 0.3, seed, directed)
    nx.set_edge_attributes(graph, {(u, v): u + v for u, v in graph.edges}, "weight")
    remaining, val, test = merged_split(plain(graph), NODES, 0.6, 0.1, seed)
    sources, destinations = remaining.graph.edges()
    assert remaining.graph.edata[WEIGHT].tolist() == (sources + destinations).tolist()

    links = set(map(frozenset, graph.edges))
    kept, *held = parts = [as_set(remaining.graph.edges()), *map(as_set, (*val, *test))]
    assert kept | held[0] | held[2] == links
    assert sum(map(len, parts)) == len(set.union(*parts))
    assert [*map(len, held)] == pytest.approx(np.repeat([0.1, 0.3], 2) * len(links), abs=0.51)
    assert all(len(pair) == 2 for pair in held[1] | held[3])


def test_a_typed_pair_leaves_every_relation_that_joins_it():
    links = random_links(30, 12, density=0.4)
    relations = both_ways("user", "item", links) | {("user", "rates", "item"): links}
    dataset = Dataset(build_graph(relations), target="user")
    ends = choose_ends(dataset, None)
    remaining, val, test = merged_split(dataset, ends, 0.6, 0.1, 0)
    expected = links.toarray()
    assert not expected[*np.hstack([val.negative, test.negative])].any()
    expected[*np.hstack([val.positive, test.positive])] = False
    assert (remaining.between("user", "item").toarray() == expected).all()
    assert (remaining.between("item", "user").toarray() == expected.T).all()


def test_features_made_from_the_predicted_links_are_dropped(academic):
    derived = replace(academic, features_from={"author": "paper"})
    tasks = [
        plan(f"{LINKS} task.between=[{ends}]").make_task(derived, 0)
        for ends in ("paper,author", "author,institute")
    ]
    assert [list(task.training_data.features) for task in tasks] == [[], ["author"]]
    assert "made from held-out links" in tasks[0].notes[0]


@pytest.mark.parametrize("model", ["gcn", "han", "vgae", "deepwalk", "gatne"])
def test_which_pairs_are_tested_does_not_touch_the_weights(model, academic, monkeypatch):
    def other_test_pairs(dataset, *arguments):
        """As if the graph had had other links, and the split had drawn exactly those."""
        split = split_links(academic.for_training(), *arguments)
        return split._replace(test={"": Examples(*reversed(split.test[""]))})

    job = f"{LINKS} model={model} train.epochs=3"
    first = train(job, academic)
    monkeypatch.setattr(link_prediction, "split_links", other_test_pairs)
    second = train(
        job, replace(academic, graph=dgl.remove_edges(academic.graph, [0], "paper-author"))
    )
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.val == second.outcome.val
    assert first.outcome.test["auc"] == pytest.approx(1 - second.outcome.test["auc"])


@pytest.mark.parametrize("model", ["gcn", "gae", "deepwalk", "adamic_adar"])
def test_caves_are_predictable_and_a_random_graph_is_not(model):
    job = f"{LINKS} model={model} task.split=[0.7,0.05]" + " train.epochs=50" * ("g" in model)
    graphs = nx.planted_partition_graph(15, 20, 0.6, 0.002, 0), nx.gnm_random_graph(300, 3000, 0)
    caves, noise = (train(job, plain(graph)).outcome.test["auc"] for graph in graphs)
    assert caves > 0.9
    assert noise == pytest.approx(0.5, abs=0.05)


def test_every_model_is_scored_on_the_same_pairs_and_its_scores_follow_from_the_file(academic):
    seen = set()
    for model, option in Catalogue().options("model").items():
        is_for_nodes = issubclass(locate("model", option["_target_"]), NodeModel | PairScorer)
        if not is_for_nodes or READINGS[option["about"]["reads"]].lacks(academic):
            continue
        job = f"model={model} {small(model)} dataset=academic dataset.authors=45 train.epochs=1"
        record = finished(f"{LINKS} {job}")
        rows = read_rows(folder_of(record) / "predictions.csv")
        seen.add(tuple((row["source"], row["target"], row["split"], row["label"]) for row in rows))
        tested = [(int(r["label"]), float(r["score"])) for r in rows if r["split"] == "test"]
        assert record.test["auc"] == pytest.approx(roc_auc_score(*zip(*tested, strict=True)))
    assert len(seen) == 1


def test_the_probes_scores_are_its_classifier_on_products_and_squared_differences():
    classifier = Classifier(torch.randn(6, 1), torch.randn(1))
    u = torch.randn(4, 3)
    v = torch.randn(5, 3)
    features = torch.cat([u[:, None] * v, (u[:, None] - v).square()], dim=2)
    expected = classifier(features.flatten(0, 1)).view(4, 5)
    scores = LINK_PROBES["tuned"][0].scores(classifier, u, v)
    torch.testing.assert_close(scores(np.indices((4, 5)).reshape(2, -1)), expected.flatten())
    torch.testing.assert_close(scores.against_all(np.arange(4)), expected)


def test_a_heuristic_is_given_the_right_nodes_of_a_typed_graph(academic, tmp_path):
    trained = train(f"{LINKS} model=degree_product task.between=[paper,venue]", academic)
    trained.outcome.files["predictions.csv"](tmp_path / "pairs.csv")
    papers, venues = (trained.view.links.sum(1)[trained.view.rows[k]] for k in ("paper", "venue"))
    for row in read_rows("pairs.csv"):
        assert float(row["score"]) == papers[int(row["source"])] * venues[int(row["target"])]


@pytest.mark.parametrize(
    ("graph", "message"),
    [(nx.path_graph(5), "Too few links"), (nx.complete_graph(30), "Too dense")],
)
def test_a_graph_that_cannot_be_split_is_refused(graph, message):
    with pytest.raises(IncompatibleError, match=message):
        train(LINKS, plain(graph))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (f"{LINKS} task.between=[author,papr]", "Did you mean paper"),
        (f"{LINKS} task.between=[author,venue]", "with 0 linked author-venue pairs"),
        (f"{LINKS} task.split=[0.9,0.1]", "nothing to test on"),
        (f"{LINKS} model=deepwalk view=APA", "no paper nodes to link"),
        ("model=adamic_adar", "Use task=link_prediction"),
    ],
)
def test_a_request_that_cannot_work_is_explained(academic, options, message):
    with pytest.raises(UserError, match=message):
        train(options, academic)
