"""A file as people save it gives the graph of a clean one, or a message that says where and why."""

import csv
import gzip
import io
import re
from datetime import datetime
from itertools import pairwise

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runner.datasets.user import text
from runner.errors import UserError
from tests.support import load_files, named_edges

CLEAN = "source,target,weight\nZoë,北京,1.5\n北京,007,2\n007,7,0.25\n"
BODY = CLEAN.partition("\n")[2]
EDGES = sorted([(("Zoë", "北京"), 1.5), (("北京", "007"), 2), (("007", "7"), 0.25)])
SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "spaces round cells": CLEAN.replace(",", " , "),
    "quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "spaces round quotes": re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": 'Friends, as of "May"\nExported,2024\n\n' + CLEAN,
    "excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": '# a, b, c, "d\n' + CLEAN.replace("北京,0", "# e, f\n北京,0") + "#\n",
    "header as a comment": "# Nodes: 4\n# FromNodeId\tToNodeId\tWeight\n" + BODY.replace(",", "\t"),
    "other names": "SRC , Dst,WEIGHT\n" + BODY,
    "unknown names": "who,whom,weight\n" + BODY,
    "other order": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "pandas' index": ",a,b,weight\n" + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
    "joined files": CLEAN.replace("007,7", "source,target,weight\n007,7"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_gives_the_clean_graph(form):
    dataset = load_files(SAVED[form], directed=True)
    assert (named_edges(dataset, "weight"), dataset.edge_data) == (EDGES, {"weight"})


def test_gzip_parquet_and_a_named_encoding_give_it_too():
    parquet = io.BytesIO()
    pl.read_csv(CLEAN.encode(), schema_overrides=[pl.String, pl.String, pl.Float64]).write_parquet(
        parquet
    )
    for path, content, more in [
        ("my [1] é.CSV.GZ", gzip.compress(CLEAN.encode()), {}),
        ("my [1] é.parquet", parquet.getvalue(), {}),
        ("e.txt", CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    ]:
        assert (
            named_edges(load_files(content, edges=path, directed=True, **more), "weight") == EDGES
        )


IDS = st.text("ab7 0,;\"'\n#=é北", min_size=1).map(str.strip).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(IDS.filter(lambda name: "\n#" not in name), min_size=2, unique=True))
def test_any_quoted_ids_are_kept_exactly(monkeypatch, ids):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 5)
    file, pairs = io.StringIO(), list(pairwise(ids))
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("source", "target"), *pairs])
    assert named_edges(load_files(file.getvalue(), directed=True)) == sorted(pairs)


def test_ids_that_look_like_something_else_stay_text():
    ids = ["nan", "NA", "null", "None", "#ai", "C#", "9000000000", "1", "01", "1.0", "true", "=1+1"]
    dataset = load_files("source,target\n" + "".join(f"{name},hub\n" for name in ids))
    assert sorted(dataset.target_ids) == sorted([*ids, "hub"])
    assert "without their .0, as other nodes: 1 (1.0)" in dataset.notes[-1]


def test_two_spellings_of_an_accent_are_one_node():
    dataset = load_files("source,target\nZoe\u0308,a\n", "id,label\nZo\u00eb,x\n")
    assert (dataset.target_count, dataset.labels.as_text()) == (2, ["x", ""])


@pytest.mark.parametrize(
    ("content", "nodes"),
    [
        ("# SNAP, with commas, in comments\n1\t2\n3\t4\n", 4),
        ("% KONECT\n%no space\n1 2\n3  4\n", 4),
        ("a,b\nb,c\n", 3),
        ("a,b,1\nc,d,2\n", 4),
        ("user,friend\n" + "".join(f"{i},9\n" for i in range(5)), 6),
    ],
)
def test_a_header_is_inferred_where_the_rows_show_it(content, nodes):
    dataset = load_files(content)
    assert dataset.target_count == nodes
    assert ("no header" in dataset.notes[0]) != content.startswith("user")


@pytest.mark.parametrize("content", ["a,b\nc,d\n", "alice,bob\n7,9000000000\n"])
def test_an_ambiguous_header_must_be_declared(content):
    with pytest.raises(UserError, match=r"line 1: cannot tell .*\nSay dataset.header=true"):
        load_files(content)
    assert [load_files(content, header=h).target_count for h in (True, False)] == [2, 4]


@pytest.mark.parametrize(
    ("separator", "cell", "point", "comma"),
    [(",", '"1,234"', 1234, 1.234), (";", "1.234", 1.234, 1234)],
)
def test_an_ambiguous_number_must_be_declared(separator, cell, point, comma):
    content = "source,target,weight\na,b,".replace(",", separator) + cell
    with pytest.raises(UserError, match=r"line 2, column weight .*dataset.decimal=point"):
        load_files(content)
    for decimal, weight in ("point", point), ("comma", comma):
        assert named_edges(load_files(content, decimal=decimal), "weight")[0][1] == pytest.approx(
            weight
        )


@pytest.mark.parametrize(
    "cell",
    [
        "1706659200",
        "2024-01-31",
        "2024/01/31 00:00",
        "2024-01-31T00:00:00Z",
        "2024-01-31 02:00:00.0+02:00",
    ],
)
def test_dates_and_epoch_seconds_agree(cell):
    assert named_edges(load_files(f"source,target,Time\na,b,{cell}"), "time")[0][1] == 1706659200


def test_parquets_own_types_are_understood():
    edges, nodes = io.BytesIO(), io.BytesIO()
    pl.DataFrame({"src": [1.0], "dst": [2], "time": [datetime(2024, 1, 31)]}).write_parquet(edges)
    columns = {"id": [1, 2], "label": [["x", "y"], []], "v": [[1.5, 2], None]}
    pl.DataFrame(columns, strict=False).write_parquet(nodes)
    dataset = load_files(edges.getvalue(), nodes.getvalue(), edges="e.parquet", nodes="n.parquet")
    assert named_edges(dataset, "time")[0] == (("1", "2"), 1706659200)
    assert dataset.labels.as_text() == ["x|y", ""]
    assert dataset.attributes["node"].rows() == [(1.5, 2), (None, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("source,target\n", "a header but no rows"),
        ("source,target\na,a\n", "no edge between two different nodes"),
        ("Title\n\nsource,target\na,b\n\n# note\nc\n", "line 7, column target is blank"),
        ('source,target\n"a\nb",c\nd,e,f\n', "line 4, column 3 has 'f': the table has 2 columns"),
        ('source,target\na,b\nc,5" disk\nd,3" disk\n', "line 3, column 2: a quote is stray"),
        ('source,target\na,"b\nc,d\n', "line 2, column 2: a quote is stray or never closed"),
        ("source,target,source\na,b,c\n", "two columns are called source"),
        ("source,target,weight,Weight\na,b,1,2\n", "both weight and Weight could be the weight"),
        ("target,weight,time\na,1,2\n", "has no source column"),
        ("x,y\nfrom,to\n", "line 2: this looks like a header"),
        (CLEAN + "a,b,heavy\n", "line 5, column weight has 'heavy': not a number"),
        (CLEAN + "a,b,\n", "line 5, column weight is blank"),
        (CLEAN + "a,b,-1\n", "dataset.columns.sign=weight"),
        (CLEAN + "a,b,1e300\n", "a weight must be 0, or from"),
        ("source,target,sign\na,b,0\n", "line 2, column sign has '0'"),
        ("source,target,time\na,b,01/02/2024\n", "line 2, column time has '01/02/2024'"),
        (CLEAN[:30].encode("cp1252", "ignore"), "line 2: this is not utf-8 text"),
    ],
)
def test_a_broken_file_is_named_with_the_place_and_the_cause(content, message):
    with pytest.raises(UserError, match=rf"(?s)edges\.csv.*{re.escape(message)}"):
        load_files(content)


@pytest.mark.parametrize("path", ["cut.csv.gz", "cut.parquet"])
def test_a_damaged_file_is_named(path):
    with pytest.raises(UserError, match=f"{path} is damaged"):
        load_files(gzip.compress(CLEAN.encode())[:-12], edges=path)


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(text, "_MOST_CHARACTERS", 640)
    with pytest.raises(UserError, match="has over 640 characters"):
        load_files(gzip.compress(CLEAN.encode() * 20), edges="e.gz")
