import numpy as np
import pytest

from runner.datasets import metapaths
from runner.datasets.dataset import Dataset, adjacency, both_ways, build_graph
from runner.datasets.metapaths import metapath_graph
from tests.support import finished, load_files, plan, write


def test_fifty_thousand_papers_in_one_field_are_sampled_and_the_run_says_so():
    papers = range(50_100)
    write("in.csv", "paper,field\n" + "".join(f"p{p},f{p // 50_000}\n" for p in papers))
    write("papers.csv", "id,label\n" + "".join(f"p{p},{p // 50_000}\n" for p in papers))
    record = finished(
        "dataset=files dataset.edges=in.csv dataset.nodes=papers.csv dataset.bipartite=true "
        "dataset.header=true model=han model.dim=8 model.heads=1 train.epochs=1"
    )
    (note,) = (note for note in record.notes if note.startswith("Sampled"))
    assert "paper-field-paper would need about 2.5e+09 edges" in note


@pytest.mark.parametrize("name", ["APVPA", "VPA"])
def test_a_sample_is_part_of_the_whole_graph_and_serves_every_node(name, monkeypatch):
    dataset = plan(
        "dataset=academic +dataset.metapaths.VPA=[venue-paper,paper-author]"
    ).load_dataset()
    whole, notes = metapath_graph(dataset, name)
    assert notes == []
    monkeypatch.setattr(metapaths, "MOST_EDGES", 600)
    sample, notes = metapath_graph(dataset, name)
    assert "2 random walks" in notes[0]
    assert (sample > whole).nnz == 0
    assert set(sample.sum(0)) == {1, 2}
    assert (sample != metapath_graph(dataset, name).links).nnz == 0


def test_many_paths_between_few_nodes_are_not_taken_for_many_edges(monkeypatch):
    """Each pair of partners shares 50 papers: 100 paths from an author, and two neighbours."""
    authors = np.arange(200).repeat(50)
    wrote = adjacency(authors, authors // 2 * 50 + np.tile(np.arange(50), 200), (200, 5000))
    dataset = Dataset(build_graph(both_ways("a", "p", wrote)), "a", metapaths={"M": ["a-p", "p-a"]})
    monkeypatch.setattr(metapaths, "MOST_EDGES", 1000)
    links, notes = metapath_graph(dataset, "M")
    assert (links.nnz, notes) == (400, [])


def test_a_large_derived_metapath_is_dropped_on_request():
    edges = "paper,field\n" + "".join(f"{paper},x\n" for paper in range(8000))
    kept, dropped = (
        load_files(edges, bipartite=True, large_metapaths=x) for x in ("sample", "drop")
    )
    assert (list(kept.metapaths), list(dropped.metapaths)) == (["paper-field-paper"], [])
