"""`svmgui predict` with many columns, and with --keep."""

import csv
import io

import pytest

from svmgui import read_points
from svmgui.cli import main
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.project import Project, project_text
from tests.rows import NEW, stars


@pytest.fixture
def predict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(axes, table, *flags):
        points = read_points(stars().encode(), features="all")
        document = document_of(points, Settings(axes=axes, log=("temp",)))
        (tmp_path / "p.svmgui").write_text(project_text(Project(document)))
        (tmp_path / "new.csv").write_text(table or "")
        main(["train", "p.svmgui", "-o", "m.json"])
        capsys.readouterr()
        main(["predict", "m.json", "new.csv" if table else "p.svmgui", *flags])
        out, err = capsys.readouterr()
        return list(csv.reader(io.StringIO(out))), err

    return run


def test_keep_prints_every_cell_and_flags_rows(predict):
    (header, *rows), _ = predict("learned", NEW, "--keep")
    expected = list(csv.reader(io.StringIO(NEW.replace("=", "'="))))
    assert [row[:5] for row in (header, *rows)] == expected
    assert (header[5], header[-2:]) == ("predicted (2)", ["far outside", "note"])
    assert [rows[k][5] for k in (0, 1, 3, 4)] == ["A", "C", "A", ""]
    assert [row[-2] for row in rows] == ["", "", "size", "", ""]
    assert "gap in 'size'" in rows[3][-1]
    assert "no logarithm" in rows[4][-1]


def test_far_rows_get_a_note(predict):
    (header, *_), notes = predict("principal", NEW)
    assert header[:5] == ["temp", "size", "mass", "predicted", "P(A)"]
    assert "line 4, in 'size'" in notes
    assert "In 1 of 4 rows a gap ('size')" in notes
    assert "No prediction for 1 row: line 6" in notes


def test_only_the_columns_in_use_are_needed(predict):
    (_, row), _ = predict("pair", "size,temp\n0.5,1200\n")
    assert row[:4] == ["1200.0", "0.5", "", "A"]
    assert "lacks the model's columns 'mass'" in predict("learned", "size,temp\n0.5,1200\n")[1]


def test_a_project_gives_its_points_and_its_unlabelled_rows(predict):
    (header, *rows), _ = predict("learned", None, "--keep")
    assert header[:7] == ["star", "temp", "size", "mass", "type", "remark", "predicted"]
    assert (len(rows), rows[-1][4:7]) == (45, ["", "r3", "A"])
