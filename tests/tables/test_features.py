"""Reading more or fewer than two columns."""

import pickle

import numpy as np
import pandas as pd
import pytest

from svmgui import SvmguiError, read_points
from svmgui.tables import read_table
from svmgui.tables.kinds import candidates_of


def frame(rows=90):
    rng = np.random.default_rng(0)
    kind = np.arange(rows) % 3
    return pd.DataFrame(
        {
            "id": np.arange(rows) + 1,
            "name": [f"n{row}" for row in range(rows)],
            "a": rng.normal(size=rows),
            "code": kind * 10,
            "family": kind // 2,
            "part": np.arange(rows) % 6 + 1,
            "same": 7,
            "sparse": np.where(np.arange(rows) % 4, np.nan, rng.random(rows)),
            "b": rng.random(rows) + kind + 1,
            "c": rng.integers(1, 4, rows),
            "class": np.array(["p", "q", "r"])[kind],
        }
    )


def data(table):
    return table.to_csv(index=False).encode()


def test_all_leaves_out_what_would_do_harm_and_says_why():
    points = read_points(data(frame()), features="all")
    assert points.columns == ("a", "b", "c", "class")
    assert (frame()[["a", "b", "c"]].to_numpy() == points.X).all()
    assert points.notes[1] == (
        "Left out 'id' (an ID), 'name' (text), 'code' (gives the label away),"
        " 'family' (gives the label away), 'part' (gives the label away), 'same' (constant),"
        " 'sparse' (has too many gaps)."
    )
    found = {each.name: each for each in candidates_of(read_table(data(frame())), 10)}
    assert (found["a"].can_log, found["b"].can_log, found["sparse"].gaps) == (False, True, 67)


def test_gaps_in_several_columns_do_not_cost_most_rows():
    table = frame()[["a", "b", "c", "class"]].astype({"c": float})
    for start, name in zip((0, 30, 60), "abc", strict=True):
        table.loc[start : start + 19, name] = np.nan
    points = read_points(data(table), features="all")
    assert points.X.shape == (50, 2)
    assert "Skipped 40 rows: line 2, 'a' is empty" in points.notes[-1]


def test_the_label_is_guessed_beside_the_given_features():
    one = read_points(b"size,kind\n1.5,a\n2.5,b\n3,\n", features=["size"])
    assert (one.X.tolist(), one.columns) == ([[1.5], [2.5]], ("size", "kind"))
    assert one.notes[1:] == ["1 row has no label, so it is kept for classifying only: line 4."]
    table = frame()[["a", "family", "c"]]
    assert read_points(data(table), features=["a", "family"]).columns[-1] == "c"
    assert read_points(data(table), features=["a", 3]).columns[-1] == "family"
    assert read_points(data(table[["a", "c"]]), features="all").columns == ("a", "c")


@pytest.mark.parametrize(
    "text", ["size;kind\n1,5;a\n2,5;b", "Sizes\n\nkind\tsize\na\t1.5\nb\t2.5", "1.5 a\n2.5 b"]
)
def test_a_table_with_one_column_of_numbers(text):
    points = read_points(text.encode(), features="all")
    assert (points.X.tolist(), points.labels.tolist()) == ([[1.5], [2.5]], ["a", "b"])


def test_a_lone_column_has_a_header():
    table = read_table(b"size\n1.5\n2.5\n", fewest_numbers=1)
    assert (table.names, table.head(9)) == (["size"], [["1.5"], ["2.5"]])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"features": "all", "x": "a"}, "not both"),
        ({"features": []}, "at least one"),
        ({"features": "a"}, "list of columns"),
        ({"features": ["a", 3]}, "'a' is given twice"),
        ({"features": ["a", "c"], "label": "c"}, "'c' is both"),
        ({"features": ["a", "z"]}, "no column 'z'"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(SvmguiError, match=words):
        read_points(data(frame()), **options)


def test_the_limit_on_features():
    table = pd.DataFrame(np.random.default_rng(0).random((12, 1001))).add_prefix("g")
    table["class"] = ["a", "b"] * 6
    with pytest.raises(SvmguiError, match=r"1,001 columns.*1,000"):
        read_points(data(table), features="all")
    assert read_points(data(table.drop(columns="g0")), features="all").X.shape == (12, 1000)


def test_points_can_be_pickled_with_their_cells():
    rows = "".join(f"{row}.50,{row % 7},{row % 5},{row % 2}\n" for row in range(30_000))
    points = read_points(f"a,b,c,class\n{rows}".encode(), "b", "c")
    assert pickle.loads(pickle.dumps(points)).cells.cell(29_999, 0) == "29999.50"
