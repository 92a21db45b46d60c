"""What the commands print, and what is copied, for a table with text and gaps."""

import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmgui import SVM, SvmguiError, load_model, show
from svmgui.analysis.formula import linear_formulas
from svmgui.analysis.pulls import column_pulls
from svmgui.document.fit import fit_document
from svmgui.document.project import Project, project_text
from svmgui.document.rows import points_csv, points_libsvm
from svmgui.runtime import errand
from svmgui.runtime.watch import Watch
from tests.cli.test_tables import models_from_recipes
from tests.mixed_table import TEXT, mixed_document, mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::svmgui.GapWarning")


def frame_of(text):
    return pd.read_csv(io.StringIO(text))


def test_the_points_go_out_as_they_came(run):
    X, y = mixed_table(120)
    document = mixed_document()
    pd.testing.assert_frame_equal(frame_of(points_csv(document)), X.assign(kind=y))
    Path("d.csv").write_text(points_csv(document))
    run("evaluate d.csv -o rows.csv")
    pd.testing.assert_frame_equal(pd.read_csv("rows.csv")[X.columns], X)
    with pytest.raises(SvmguiError, match="'colour' holds text"):
        points_libsvm(document)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_linear_formulas_give_f(classes):
    document = mixed_document(classes, kernel="linear")
    model = fit_document(document, Watch()).model
    X, _ = mixed_table(120, classes)
    X, has_age = X.astype({"smokes": str}), X.age.notna()
    found = [eval(formula, dict(X.items()))[has_age] for formula in linear_formulas(model)]
    np.testing.assert_allclose(found, model.values(document.X)[:, has_age], atol=1e-3)


def test_a_value_pulls_as_its_column_of_0_and_1_would(run):
    document, (X, _) = mixed_document(), mixed_table(120)
    pull = column_pulls(document.plane, document.rows, document.scaling)[3]
    has_it = (X.smokes.astype(str) == pull.name.removeprefix("smokes is ")).to_numpy()
    rows = document.rows[[0, 0]]
    rows[:, 3] = document.rows[[has_it.argmin(), has_it.argmax()], 3]
    without, with_it = document.plane.apply(rows)
    assert (pull.across, pull.up) == pytest.approx((with_it - without) * has_it.std(), rel=0.01)
    Path("d.csv").write_text(points_csv(document))
    assert re.search(r"axis 1.*\(colour is (red|green)\)", run("train d.csv").out)


@pytest.mark.parametrize("classes", [2, 4])
def test_predict_recodes_a_projects_text_and_names_what_is_unknown(run, classes):
    X, y = mixed_table(120, classes)
    known = X.colour != "amber"  # the first value, so that all the codes differ
    SVM().fit(X[known], y[known]).save("m.json")
    X.to_csv("d.csv", index=False)
    Path("d.svmgui").write_text(project_text(Project(mixed_document(classes))))
    for data in "d.csv", "d.svmgui":
        printed = run(f"predict m.json {data}")
        assert frame_of(printed.out).predicted.tolist() == load_model("m.json").predict(X).tolist()
        pd.testing.assert_frame_equal(frame_of(printed.out)[X.columns], X)
        assert f"In {(~known).sum()} of 120 rows a value that was never seen" in printed.err
        notes = frame_of(run(f"predict m.json {data} --keep").out).note.fillna("")
        assert notes.str.contains("'colour' was never seen").equals(~known)
        assert notes.str.contains("gap in 'age'").equals(X.age.isna())
    SVM().fit(X.assign(colour=X.dose**2), y).save("m.json")
    assert "'colour' holds numbers in the model" in run("predict m.json d.svmgui", 1).err


@pytest.mark.parametrize("classes", [2, 4])
def test_the_copied_recipes_give_the_very_model(run, classes):
    document, (X, _) = mixed_document(classes), mixed_table(120, classes)
    if classes == 4:  # text that looks like numbers
        *values, towns = document.inputs.values
        inputs = replace(document.inputs, values=(*values, tuple(town[-1] for town in towns)))
        document = replace(document, plane=replace(document.plane, inputs=inputs))
    shown = fit_document(document, Watch()).model.values(document.X)
    for svm in models_from_recipes(document):
        np.testing.assert_allclose(svm.machine_values(X.to_numpy()).T, shown, atol=1e-6)


def test_a_plane_of_only_text_has_both_its_titles(tmp_path):
    X, y = mixed_table(120, 3)
    SVM().fit(X[TEXT], y).plot(X[TEXT], y).save(path := tmp_path / "plot.svg")
    assert "learned axis 2" in path.read_text() and "colour is " in path.read_text()


def test_show_takes_a_frame_as_it_is(monkeypatch, capsys):
    monkeypatch.setattr(errand, "ask", lambda _, document, __: document)
    X, y = mixed_table(120)
    more = {"kind": y, "name": [f"row {k}" for k in range(120)], "day": pd.Timestamp(0)}
    points = show(X.assign(**more), "kind")
    assert points.columns == (*X.columns, "kind")
    assert points.inputs.cells(1, points.X[:, 1]) == X.colour.fillna("").tolist()
    assert "'name' is left out" in capsys.readouterr().err
