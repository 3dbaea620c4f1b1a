from collections import defaultdict

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from runner.errors import IncompatibleError, UserError
from runner.tasks import top_links
from runner.tasks.metrics import top_k_scores
from runner.tasks.top_links import largest
from tests.support import cli, finished, folder_of, plan, read_rows, train, write


@given(st.integers(0, 1000), st.integers(1, 8))
def test_the_scores_follow_their_definitions(seed, k):
    truth = np.random.default_rng(seed).random((6, 12)) < 0.3
    truth[:, -1] = True
    found = top_k_scores(truth[:, :k], truth.sum(1), k)
    ranks = [np.flatnonzero(row[:k]) + 1 for row in truth]
    precision = np.mean([len(r) / k for r in ranks])
    recall = np.mean([len(r) / row.sum() for r, row in zip(ranks, truth, strict=True)])
    average = [
        sum(n / rank for n, rank in enumerate(r, 1)) / min(k, row.sum())
        for r, row in zip(ranks, truth, strict=True)
    ]
    assert list(found.values()) == pytest.approx(
        [
            2 * precision * recall / (precision + recall) if recall else 0,
            ndcg_score(truth, np.tile(-np.arange(12), (6, 1)), k=k),
            np.mean(average),
            np.mean([1 / r[0] if len(r) else 0 for r in ranks]),
            recall,
            precision,
        ]
    )


def test_each_user_gets_the_most_popular_items_that_are_new_to_them(monkeypatch):
    monkeypatch.setattr(top_links, "_SCORES_PER_BLOCK", 1000)
    chosen = plan("dataset=bipartite task.k=5")
    task = chosen.make_task(chosen.load_dataset(), 0)
    seen = task.training_data.links("user-item").toarray()
    degrees, wanted = seen.sum(0), np.zeros_like(seen)
    seen[*task.val[""].positive] = wanted[*task.test[""].positive] = True

    record, lists = finished("dataset=bipartite task.k=5 model=popularity"), defaultdict(list)
    for row in read_rows(folder_of(record) / "predictions.csv"):
        user, item = int(row["source"]), int(row["target"])
        assert (seen[user, item], wanted[user, item]) == (False, row["label"] == "1")
        lists[user].append(item)
    assert list(lists) == np.flatnonzero(wanted.any(1)).tolist()
    for user, items in lists.items():
        assert degrees[items].tolist() == sorted(degrees[~seen[user]], reverse=True)[:5]
    recall = np.mean([wanted[u, items].sum() / wanted[u].sum() for u, items in lists.items()])
    assert record.test["recall_at_5"] == pytest.approx(recall)


@pytest.mark.parametrize("model", ["gcn", "deepwalk model.walks=3"])
def test_tastes_are_learned_and_a_graph_without_any_is_at_chance(model):
    job = f"dataset=bipartite model={model}" + " train.epochs=40" * (model == "gcn")
    tastes, noise = (finished(f"{job} dataset.mixing={m}").test["recall_at_10"] for m in (0.1, 1))
    assert tastes > 0.45
    assert noise == pytest.approx(10 / 192, abs=0.035)


def test_a_users_ratings_give_recommendations_for_everyone():
    rows = [f"u{u},i{i},{1 + i % 5}" for u in range(40) for i in range(u % 2, 20, 2) if (u + i) % 3]
    write("ratings.csv", "\n".join(["user,item,weight", *rows]))
    files = "dataset=files dataset.edges=ratings.csv dataset.bipartite=true"
    record = finished(f"{files} task=recommendation task.k=1000 model=bine train.epochs=30")
    assert record.test["recall_at_1000"] == 1
    assert cli(f"predict run={folder_of(record)} top=2 output=top.csv") == 0
    top = [(int(row["source"][1:]), int(row["target"][1:])) for row in read_rows("top.csv")]
    assert len(top) == 80
    assert all(u % 2 == i % 2 and (u + i) % 3 == 0 for u, i in top)


def test_what_cannot_be_ranked_is_refused_before_training(monkeypatch):
    with pytest.raises(IncompatibleError, match="two node types"):
        train("task=recommendation", plan().load_dataset())
    shop = plan("dataset=bipartite").load_dataset()
    with pytest.raises(IncompatibleError, match="no published split"):
        train("task=recommendation task.protocol=bine", shop)
    monkeypatch.setattr(top_links, "_MOST_PAIRS", 1000)
    with pytest.raises(UserError, match="past the limit"):
        plan("task=recommendation").make_task(shop, 0)


@pytest.mark.parametrize("width", [5, 1280, 1343])
def test_the_shortcut_to_the_largest_scores_is_exact(width):
    rows = torch.randn(50, width)
    rows[0, -3:], rows[1, :4] = torch.arange(10.0, 13), torch.arange(10.0, 14)
    assert torch.equal(largest(rows, 5), rows.topk(5).indices)
