"""The command line on wide tables, and the scripts and commands that the window copies."""

import io
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from svmgui import SVM, load_model, read_points
from svmgui.cli import train
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.importing import Axes, read_import, with_columns
from svmgui.document.project import Project, project_text
from svmgui.document.rechoosing import own_reading
from svmgui.document.recipes import Source, as_command, as_python
from svmgui.features.lessons.course import COURSE
from svmgui.runtime.watch import Watch

WINE, CULTIVAR = load_wine(return_X_y=True, as_frame=True)
X, Y = WINE.iloc[:, :5], np.where(CULTIVAR == 1, "Yes", "No")


@pytest.fixture
def run(run):
    table = X.copy()
    table.insert(0, "class", Y)
    table.to_csv("d.csv", index=False)
    return run


def wide_document(**settings):
    return document_of(read_points("d.csv", features="all"), Settings(**settings))


def assert_same(svm, other, rows=X):
    np.testing.assert_allclose(
        svm.decision_function(rows), other.decision_function(rows), atol=1e-6
    )


@pytest.mark.parametrize("axes", ["learned", "pair", "principal"])
def test_a_table_and_a_project_give_the_model_that_the_api_does(run, axes):
    Path("d.svmgui").write_text(project_text(Project(wide_document(axes="principal"))))
    svm = SVM(axes=axes, log=["ash"], min_recall=("Yes", 0.9), gamma="scale").fit(X, Y)
    for data in ("d.csv --log 4", "d.svmgui --log 3"):
        report = run(f"train {data} --axes {axes} --min-recall Yes=0.9 --gamma scale -o m.json").out
        assert_same(load_model("m.json"), svm)
        assert "training accuracy" not in report
        assert "cross-validated recall" in report and "largest class gives 60.1%" in report


def test_features_pick_among_a_projects_columns(run):
    Path("d.svmgui").write_text(project_text(Project(wide_document(axes="pair", log=["ash"]))))
    run("train d.svmgui --features ash 1 --axes columns -o m.json")
    assert_same(load_model("m.json"), SVM(log=["ash"]).fit(X[["ash", "alcohol"]], Y))


def test_a_test_file_is_scored_by_name_and_takes_no_part(run):
    table = X.assign(kind=Y)
    table[::2].to_csv("a.csv", index=False)
    table.iloc[1::2, ::-1].to_csv("b.csv", index=False)
    report = run("train a.csv --axes learned --test b.csv -o m.json").out
    svm = SVM(axes="learned").fit(X[::2], Y[::2])
    assert_same(load_model("m.json"), svm)
    assert f"test accuracy      {svm.score(X[1::2], Y[1::2]):.1%}" in report


def test_the_printed_formula_is_the_model(run):
    report = run("train d.csv --axes learned --kernel linear --log ash -o m.json").out
    formula = re.search(r"Yes vs No: f = (.*)", report)[1]
    values = eval(formula, {"log10": np.log10, **X})
    np.testing.assert_allclose(values, load_model("m.json").decision_function(X), atol=1e-3)


def test_every_usable_column_is_the_default_but_points_takes_two(run):
    assert run("train d.csv") == run("train d.csv --features all --axes learned")
    assert run("points d.csv").out.split("\n")[0].count(",") == 2


def test_a_slow_validation_is_left_out_unless_asked_for(run, monkeypatch):
    monkeypatch.setattr(train, "_QUICK_EFFORT", 0)
    monkeypatch.setattr(train, "_FEW_POINTS", 0)
    assert "left out, since it is slow" in run("train d.csv").out
    assert "always naming" in run("train d.csv --validate").out


@pytest.mark.parametrize(
    "command", ["plot -o f.svg", "compare", "tune -C 1 --gamma scale", "points"]
)
def test_the_other_commands_take_the_axes(run, command):
    name, _, flags = command.partition(" ")
    done = run(f"{name} d.csv --features 2 3 ash --axes pair --log 2 --min-recall Yes=0.9 {flags}")
    assert "'alcohol', 'malic_acid', 'ash'" in done.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("d.csv --features all --axes columns", "needs two columns, and there are 5"),
        ("d.csv --features ash --x 2", "takes the place of --x"),
        ("d.csv --features ash nonsense", "no column 'nonsense'"),
        ("d.csv --axes columns --log ash", "columns in use are 'alcohol', 'malic_acid'"),
        ("d.csv --min-recall Yes=90", "such as Yes=0.9"),
        ("d.csv --min-recall Maybe=0.9", "not one of the classes"),
        ("iris --min-recall setosa=0.9", "needs two classes"),
        ("d.csv --test iris", "iris: It lacks 'alcohol'"),
        ("d.csv --axes learned -o m.model", "LIBSVM has no place"),
    ],
)
def test_refusals(run, line, words):
    assert words in run(f"train {line}", 1).err.splitlines()[-1]


def models_from_recipes(document, source=None):
    if os.name == "nt":
        pytest.skip("it needs a POSIX shell")
    scope = {}
    exec(as_python(document, source), scope)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = as_command(document, source)
    subprocess.run(["sh", "-c", command], env=os.environ | {"PATH": path}, check=True)
    return scope["svm"], load_model("model.json")


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.parametrize("axes", ["columns", "learned", "pair", "principal"])
def test_the_copied_recipes_give_the_very_model(run, axes, from_file):
    options = {"x": 2, "y": 3} if axes == "columns" else {"features": [2, 3, 4, 6]}
    read = document_of(read_points("d.csv", **options), Settings(axes=axes))
    document = read.with_axes(log=(1,)).with_settings(min_recall=("Yes", 0.9))
    source = Source(Path("d.csv"), options, read) if from_file else None
    assert ("d.csv" in as_python(document, source)) == from_file
    shown = fit_document(document, Watch()).model.values(document.X)[0]
    for svm in models_from_recipes(document, source):
        np.testing.assert_allclose(svm.decision_function(document.rows), shown, atol=1e-6)


def test_a_lower_ranked_pair_is_named(run):
    document = wide_document(axes="pair", log=(0, 1, 2)).with_axes(rank=1)
    shown = fit_document(document, Watch()).model.values(document.X)[0]
    for svm in models_from_recipes(document):
        values = svm.decision_function(document.rows[:, document.plane.pair])
        np.testing.assert_allclose(values, shown, atol=1e-6)


def test_a_stale_plane_is_owned_up_to(run):
    document = wide_document(axes="learned").removed(np.arange(20))
    assert as_python(document, None).startswith("# The axes on screen were made before")
    assert "#" not in as_python(document.with_axes(), None)
    for svm in models_from_recipes(document):
        assert_same(svm, SVM(axes="learned").fit(X[20:].to_numpy(), Y[20:]), X.to_numpy())


def spectra(path, names=(1100, 1102, 1104), rows=12):
    """With a header of numbers. Returns the values."""
    values = np.random.default_rng(rows).uniform(size=(rows, len(names)))
    values += np.arange(rows)[:, None] % 2 * 3
    frame = pd.DataFrame(values, columns=names)
    frame.insert(0, "variety", ["A", "B"] * (rows // 2))
    frame.to_csv(path, index=False)
    return values


@pytest.mark.parametrize("columns", ["--features all", "--x 1100 --y 1104"])
def test_a_header_of_numbers_is_no_row_to_predict_or_to_test(run, columns):
    spectra("s.csv")
    spectra("t.csv", (1104, 1100, 1102), 8)
    assert "(of 8 points)" in run(f"train s.csv {columns} --test t.csv -o m.json").out
    pd.read_csv("t.csv").drop(columns="variety").to_csv("new.csv", index=False)
    assert pd.read_csv(io.StringIO(run("predict m.json new.csv").out)).predicted.tolist() == list(
        "ABABABAB"
    )


def test_the_header_flags_overrule_the_guess(run):
    spectra("s.csv")
    spectra("two.csv", (1100, 1102))
    assert run("points s.csv --no-header").out.count("\n") == 1 + 13
    assert "12 in 2 classes" in run("train two.csv --header").out
    run("train two.csv --no-header -o m.json")
    assert run("predict m.json two.csv --header --x 2 --y 3").out.count("\n") == 1 + 12
    assert "--header is for a table" in run("train margins --no-header", 1).err


@pytest.mark.parametrize("from_file", [True, False])
@pytest.mark.parametrize("features", [(2, 1), (1, 2, 4)])
def test_copied_recipes_keep_the_header_and_do_not_take_names_for_places(run, from_file, features):
    spectra("s.csv", (4, 1, 3, 2))
    reading = read_import(Path("s.csv"), Watch(), header=True)
    columns = replace(reading.columns, features=tuple(features))
    reading = with_columns(reading, columns, Axes("columns" if len(features) == 2 else "learned"))
    document = reading.document
    source = Source(Path("s.csv"), reading.options, document) if from_file else None
    shown = fit_document(document, Watch()).model.values(document.X)[0]
    for svm in models_from_recipes(document, source):
        np.testing.assert_allclose(svm.decision_function(document.rows), shown, atol=1e-6)
    assert own_reading(document).points.columns == reading.points.columns


@pytest.mark.parametrize("command", ["train", "points", "evaluate", "predict m.json"])
def test_a_lesson_is_data_for_every_command(run, command):
    run("train margins -o m.json")
    Path("saved.svmgui").write_text(project_text(COURSE["margins"].project()), "utf-8")
    assert run(f"{command} margins").out == run(f"{command} saved.svmgui").out
