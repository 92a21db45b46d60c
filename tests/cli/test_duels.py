"""The commands with a plane for each duel, against the Python interface."""

import io
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmgui import SVM, cross_validate, load_model, read_points, tune
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.project import Project, project_text
from svmgui.document.recipes import Source
from svmgui.runtime.watch import Watch
from tests.cli.test_tables import models_from_recipes

NAMES = ["ash", "elm", "fir", "oak", "yew"]
LABELS = np.arange(100) % 5
CENTRES = np.array([[0, 0, 0, 0], [9, 0, 0, 0], [0, 9, 0, 0], [0, 0, 9, 0], [0, 0, 9, 1]])
VALUES = CENTRES[LABELS] + np.random.default_rng(0).normal(size=(100, 4)) + 10
X, Y = pd.DataFrame(VALUES.round(3), columns=["a", "b", "c", "d"]), np.array(NAMES)[LABELS]


@pytest.fixture
def run(run):
    X.assign(kind=Y).to_csv("d.csv", index=False)
    return run


def document_with(**settings):
    return document_of(read_points("d.csv", features="all"), Settings(**settings))


def save_project(**settings):
    Path("d.svmgui").write_text(project_text(Project(document_with(**settings))))


def assert_written(svm):
    written = load_model("m.json")
    np.testing.assert_allclose(written.machine_values(X), svm.machine_values(X), atol=1e-6)
    np.testing.assert_allclose(written.predict_proba(X), svm.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize(
    ("flags", "axes"),
    [
        ("--axes auto", "duels"),
        ("--features a b c", "duels"),
        ("--features a b --axes auto", "columns"),
        ("--features a b --axes duels", "duels"),
        ("--axes auto --strategy ovr", "learned"),
        ("--features all --strategy weston-watkins", "learned"),
    ],
)
@pytest.mark.parametrize("data", ["d.csv", "d.svmgui"])
def test_which_axes_the_flags_mean(run, data, flags, axes):
    save_project(axes="duels")
    if data == "d.svmgui" and "--axes" not in flags and axes == "learned":
        assert "Pass --axes learned" in run(f"train {data} {flags}", 1).err  # it keeps its own
    else:
        run(f"train {data} {flags} --no-probability -o m.json")
        assert load_model("m.json").axes == axes


@pytest.mark.parametrize("command", ["train", "evaluate", "tune"])
def test_duels_refuse_a_strategy_that_needs_one_plane(run, command):
    save_project(axes="duels")
    for data in "d.csv --axes duels", "d.svmgui":
        assert "ovr needs all the classes on one" in run(f"{command} {data} --strategy ovr", 1).err


def test_a_project_on_one_plane_changes_its_axes_and_strategy_together(run):
    save_project(axes="learned", strategy="ovr")
    assert "ovr needs" in run("train d.svmgui --axes duels", 1).err
    run("train d.svmgui --axes auto --strategy dag -o m.json")
    assert_written(SVM(strategy="dag").fit(X, Y))


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("--log d --gamma scale", {"log": ["d"], "gamma": "scale"}),
        ("--nu 0.8 --class-weight oak=1.2", {"nu": 0.8, "class_weight": {"oak": 1.2}}),
        ("--kernel linear --no-standardize", {"kernel": "linear", "standardize": False}),
    ],
)
def test_a_table_and_a_project_give_the_model_that_python_does(run, flags, settings):
    save_project(axes="duels")
    svm = SVM(**settings).fit(X, Y)
    for data in "d.csv --axes duels", "d.svmgui":
        report = run(f"train {data} {flags} -o m.json").out
        assert_written(svm)
    if "nu" in settings:
        bounds = re.findall(r"errors ([\d.]+)% <= 0.8 <= support vectors ([\d.]+)%", report)
        assert len(bounds) == 10 and all(float(low) <= 80 <= float(high) for low, high in bounds)
    if "kernel" in settings:
        for m, (first, second) in enumerate(combinations(NAMES, 2)):
            values = eval(re.search(f"{first} vs {second}: f = (.*)", report)[1], dict(X))
            np.testing.assert_allclose(values, svm.machine_values(X)[:, m], atol=1e-3)


def test_the_report_names_the_hardest_duel(run):
    report = run("train d.csv --axes auto").out
    found = cross_validate(SVM(), X, Y)
    wrong = np.count_nonzero((found.predictions != Y) & (LABELS >= 3))
    assert "a plane for each duel, from 4 of the table's columns" in report
    assert f"hardest duels      oak vs yew: {wrong} of 40 held-out rows wrong" in report
    assert "training accuracy" not in report and "axis 1" not in report
    assert run("train d.csv").out == report


def test_a_fixed_scaling_is_said_to_have_no_effect(run):
    assert "--scaling has no effect" in run("train d.csv --axes duels --scaling 0,0,1,1").err


def test_a_test_file_and_groups(run):
    subjects = np.arange(100) // 10
    X.assign(bed=subjects, kind=Y).to_csv("g.csv", index=False)
    new = X[::-1] + 0.5
    new.assign(kind=Y[::-1]).iloc[:, ::-1].to_csv("t.csv", index=False)
    report = run("train g.csv --axes auto --group bed --log a --test t.csv -o m.json").out
    svm = SVM(log=["a"])
    assert f"validated    {cross_validate(svm, X, Y, groups=subjects).score:.1%}" in report
    assert_written(svm.fit(X, Y, groups=subjects))
    assert f"test accuracy      {svm.score(new, Y[::-1]):.1%}" in report


def test_predict_and_export(run):
    save_project(axes="duels")
    run("train d.csv --axes duels --log a -o m.json")
    svm = load_model("m.json")
    for data in "d.csv", "d.svmgui":
        printed = pd.read_csv(io.StringIO(run(f"predict m.json {data}").out))
        assert printed.predicted.tolist() == svm.predict(X).tolist()
        np.testing.assert_allclose(printed.iloc[:, 5:], svm.predict_proba(X), atol=1e-12)
    Path("new.csv").write_text("d,c,b,a\n10,10,10,19\n10,,10,10\n10,10,10,-1\n10,10,90,10\n")
    kept = pd.read_csv(io.StringIO(run("predict m.json new.csv --keep").out), na_filter=False)
    assert kept.predicted[:3].tolist() == ["elm", "ash", ""]
    assert "gap in 'c'" in kept.note[1]
    assert "no logarithm" in kept.note[2]
    assert kept["far outside"].tolist() == ["", "", "", "b"]
    assert ".json, .py or .onnx" in run("export m.json -o m.model", 1).err
    for command in "points", "predict m.json":
        assert "holds no rows" in run(f"{command} m.json", 1).err


def test_evaluate_tune_and_points(run):
    found = cross_validate(SVM(), X, Y)
    assert f"Accuracy {found.score:.1%}" in run("evaluate d.csv --axes auto -o rows.csv").out
    assert pd.read_csv("rows.csv").predicted.tolist() == found.predictions.tolist()
    lines = run("tune d.csv --axes duels -C 0.1 10 --gamma 0.1 1").out.splitlines()
    grid = tune(SVM(), X, Y, C=[0.1, 10], gamma=[0.1, 1]).scores
    printed = [[float(cell.strip("%")) for cell in line.split()[1:]] for line in lines[2:4]]
    np.testing.assert_allclose(printed, 100 * grid, atol=0.05)
    assert run("points d.csv --axes duels --log a").out == run("points d.csv --features all").out


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.parametrize("axes", ["learned", "duels"])
def test_the_copied_recipes_give_the_very_model(run, axes, from_file):
    read = document_with(axes=axes)
    document = read.with_axes(log=(1,)).with_settings(class_weight={"oak": 2}, strategy="dag")
    source = Source(Path("d.csv"), {"features": "all"}, read) if from_file else None
    shown = fit_document(document, Watch()).model.values(document.X)
    for svm in models_from_recipes(document, source):
        np.testing.assert_allclose(svm.machine_values(document.rows).T, shown, atol=1e-6)
