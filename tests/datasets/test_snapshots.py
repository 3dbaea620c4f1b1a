"""Users' times, intervals and events, and the sources whose edges carry data."""

import gzip
import json

import pytest

from runner.datasets import dblp_coauthor, messages, signed_text
from runner.errors import UserError
from runner.models.views.build import build_view
from tests.support import load_files, named_edges, plan, publish, write


def snapshots(edges, /, **settings):
    """Each snapshot's pairs, as text."""
    dataset = load_files(edges, **settings)
    ids, view = dataset.ids["node"], build_view(dataset, "snapshot_links")
    return [
        " ".join(sorted(ids[u] + ids[v] for u, v in zip(*links.nonzero(), strict=True) if u < v))
        for links in map(view.links, range(view.snapshots))
    ]


DATED = "source,target,time\na,b,2024-01-31 23:00\nb,c,2024-02-01\nc,d,2024-04-15\nd,e,2024-04-16\n"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["ab", "bc", "cd", "de"]),
        ({"snapshots": 2}, ["ab bc", "cd de"]),
        ({"period": "1mo"}, ["ab", "bc", "", "cd de"]),
        ({"period": "1y"}, ["ab bc cd de"]),
        ({"period": 40 * 86_400}, ["ab bc", "cd de"]),
    ],
)
def test_instants_are_cut_by_count_or_by_period(settings, expected):
    assert snapshots(DATED, **settings) == expected


def test_many_distinct_times_make_ten_snapshots_of_equal_size():
    edges = "source,target,time\n" + "".join(f"a{n},b,{n**3}\n" for n in range(200))
    assert [len(pairs.split()) for pairs in snapshots(edges)] == [20] * 10


def test_direction_is_dropped_in_each_snapshot_and_an_edge_without_a_time_is_in_all():
    write("talks.csv", "source,target,time\na,b,1\nb,a,2\n")
    write("kin.csv", "source,target\nc,d\nd,c\n")
    assert snapshots(None, edges=["talks.csv", "kin.csv"], directed=True) == ["ab cd", "ab cd"]


def test_an_interval_includes_its_end_and_a_blank_end_lasts():
    edges = "source,target,time,until\na,b,1,2\nb,c,2,\nc,d,3,3\nd,e,4,9\n"
    assert snapshots(edges) == ["ab", "ab bc", "bc cd", "bc de"]


def test_an_edge_lasts_from_its_addition_to_its_removal_from_either_end():
    edges = (
        "source,target,time,action,weight\nb,a,3,Remove,\na,b,1,add,2\na,b,2,add,5\n"
        "b,c,2,+,1\na,b,4,add,1\nc,d,1,delete,\n"
    )
    columns = {"event": "action"}
    assert snapshots(edges, columns=columns) == ["ab", "ab bc", "bc", "ab bc"]
    weights = named_edges(load_files(edges, columns=columns), "weight")
    assert [weight for pair, weight in weights if pair == ("a", "b")] == [1, 2, 5]


@pytest.mark.parametrize(
    ("edges", "settings", "message"),
    [
        (DATED, {"snapshots": 2, "period": "1d"}, "not both"),
        (DATED, {"period": "1s"}, "over 10,000 snapshots"),
        (DATED, {"period": "fortnight"}, "Invalid dataset.period"),
        ("source,target\na,b\n", {"snapshots": 2}, "need times"),
        ("source,target,time\na,b,2001\n", {"period": "1y"}, "needs dates"),
        ("source,target,until\na,b,3\n", {}, "needs a time beside it"),
        ("source,target,time,until\na,b,3,2\n", {}, "line 2.*cannot end before"),
        ("source,target,time,until\na,b,3,soon\n", {}, "line 2"),
        ("source,target,time,x\na,b,3,buy\n", {"columns": {"event": "x"}}, "add or remove"),
    ],
)
def test_what_cannot_be_cut_is_explained(edges, settings, message):
    with pytest.raises(UserError, match=message):
        load_files(edges, **settings)


def test_ratings_become_signs_and_the_published_fold_is_renumbered():
    ratings = b"# note\n30,10,5,1.5\n10,30,-2,2\n10,20,-1,3\n20,10,1,4\n20,20,1,5\n"
    source = publish({"r.csv.gz": gzip.compress(ratings)})
    numbering = json.dumps({"20": 2, "30": 0, "10": 1}).encode()
    fold = publish(
        {"train": b"0 1 1\r\n1 2 -1\r\n", "test": b"1 0 -1\r\n2 1 1\r\n", "n": numbering}
    )
    summed = signed_text.load(source=source, separator=",", directed=False, fold=fold)
    assert named_edges(summed, "sign") == [(("10", "30"), 1), (("30", "10"), 1)]

    dataset = signed_text.load(source=source, separator=",", directed=True, fold=fold)
    task = plan("task=sign_prediction task.protocol=sigat").make_task(dataset, 0)
    assert named_edges(task.training_data, "sign") == [(("10", "20"), -1), (("30", "10"), 1)]
    assert [pairs.T.tolist() for pairs in task.test[""]] == [[[1, 0]], [[0, 2]]]
    with pytest.raises(UserError, match="no published split"):
        plan("task=link_prediction task.protocol=gatne").make_task(dataset, 0)


def test_enrons_addresses_become_numbers_and_its_repeats_weights():
    mails = [("z_a@x.com_b@x.com", 2000), ("b@x.com_z_a@x.com", 2000), ("b@x.com_c@x.com", 2002)]
    dump = "".join(
        f'{{\n "name" : "{name}",\n "time" : ISODate("{year}-01-01T00:00:00.000+0000")\n}}\n'
        for name, year in mails
    )
    dataset = messages.enron(source=publish({"dump": dump.encode()}))
    view = build_view(dataset, "snapshot_links")
    assert dataset.target_ids == ["0", "1", "2"]
    assert (view.snapshots, view.links(0)[0, 1], view.links(5)[1, 2]) == (6, 2, 1)


def test_coauthor_edges_are_alike_exactly_where_they_share_the_same_authors():
    files = {
        "paper_author.txt": b"1\t7\n2\t7\n3\t7\n3\t8\n4\t8\n5\t9\n",
        "paper_conf.txt": b"1\ta\n2\ta\n3\tb\n4\tb\n5\tb\n",
        "paper_term.txt": b"1\t1\n2\t1\n3\t2\n4\t3\n",
    }
    edges = dict(named_edges(dblp_coauthor.load(source=publish(files)), "feature"))
    assert {"".join(sorted(pair)) for pair in edges} == {"12", "13", "23", "34"}
    assert edges["1", "2"] == edges["3", "2"] != edges["3", "4"]
