"""`svmgui evaluate`, and what `svmgui tune` tunes for."""

import csv

import pytest

from svmgui import SVM, cross_validate, tune
from svmgui.cli import main
from svmgui.exports.rows import csv_text
from tests.problems import blobs


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = blobs(150, 3, 11, 0.3)
    y[5] = (y[5] + 1) % 3
    (tmp_path / "d.csv").write_text(csv_text(["u", "v", "kind"], [*X.T, y]))
    return X, y


def test_evaluate_reports_and_writes_what_python_finds(table, tmp_path, capsys):
    found = cross_validate(SVM(), *table)
    assert main(["evaluate", "d.csv", "-o", "rows.csv"]) == 0
    out = capsys.readouterr().out
    assert f"Accuracy {found.score:.1%} (" in out
    assert "Probably mislabelled: 1\n  line 7: " in out
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [int(row["predicted"]) for row in rows] == found.predictions.tolist()
    assert [k for k, row in enumerate(rows) if row["suspect"] == "yes"] == [5]


@pytest.mark.parametrize("output", ["d.csv", "rows.json"])
def test_evaluate_refuses_the_wrong_file(table, tmp_path, output):
    before = (tmp_path / "d.csv").read_text()
    assert main(["evaluate", "d.csv", "-o", output]) == 1
    assert {path.name: path.read_text() for path in tmp_path.glob("*.*")} == {"d.csv": before}


def test_tune_takes_a_metric(table, capsys):
    found = tune(SVM(), *table, C=[1, 10], gamma=[1], metric="log-loss")
    assert main(["tune", "d.csv", "-C", "1", "10", "--gamma", "1", "--metric", "log-loss"]) == 0
    assert f"Expect on new data: log loss {found.expected:.3f} (" in capsys.readouterr().out
