import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmgui.exports.rows import csv_text, libsvm_text
from svmgui.tables import read_table
from svmgui.tables.points import choose_columns, points_of

AWKWARD = [
    "=1+1",
    "'=x",
    "<b>x</b>",
    'a"b,c',
    "好瓜",
    "-",
    "#1",
    "NA",
    "'a'",
    "@x",
    "a\nb",
    "a # b",
    "?",
    "a;b",
]
FINITE = st.floats(allow_nan=False, allow_infinity=False)


def read_back(text):
    table = read_table(text.encode())
    return points_of(table, choose_columns(table))


@pytest.mark.parametrize("name", AWKWARD)
def test_names_read_back(name):
    header, labels = (name, "y", "class"), [name, "b", name]
    points = read_back(csv_text(header, [[0.5, 1.5, 2.5], [3.5, 2.0, 1.0], np.array(labels)]))
    assert (points.columns, points.labels.tolist()) == (header, labels)


def test_formulas_are_guarded_and_gaps_are_empty():
    columns = [["=1+1", "-1", "+", "-a"], [np.float64(0.1), None, np.nan, -2]]
    assert csv_text(["@a", "b"], columns) == "'@a,b\n'=1+1,0.1\n-1,\n+,\n'-a,-2\n"


@given(st.lists(st.tuples(FINITE, FINITE, st.integers(-3, 3)), min_size=1, max_size=9))
def test_numbers_survive_exactly(rows):
    X, numbers = np.array([row[:2] for row in rows]), np.array([row[2] for row in rows])
    for text in (csv_text(["x", "y", "class"], [*X.T, numbers]), libsvm_text(X, numbers)):
        points = read_back(text)
        assert (points.X.tolist(), points.labels.tolist()) == (X.tolist(), numbers.tolist())


def test_libsvm_lines():
    assert libsvm_text(np.array([[0.1, 0.0]]), [-1]) == "-1 1:0.1 2:0.0\n"
