"""What the commands say of a table whose rows come in groups."""

import re

import numpy as np
import pandas as pd
import pytest

from svmgui import SVM, cross_validate, load_model, read_points
from svmgui.cli import main
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.project import Project, parse_project, project_text
from svmgui.document.recipes import Source, as_command, as_python
from svmgui.runtime.watch import Watch
from tests.evaluation.test_groups import oversampled_noise
from tests.shells import paste
from tests.tables.test_groups import SUBJECTS, TEXTS, X, Y, table


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(subject=TEXTS).to_csv("visits.csv", index=False)

    def run(*words):
        assert main(list(words)) == 0
        return "".join(capsys.readouterr())

    return run


def figure(text, before):
    return float(re.search(rf"{before}\s*([\d.]+)%", text)[1])


@pytest.mark.parametrize(
    ("command", "before"),
    [("train", "cross-validated"), ("evaluate", "Accuracy"), ("tune", "Expect on new data:")],
)
def test_each_command_tests_on_new_subjects(run, command, before):
    flags = [] if command == "tune" else ["--gamma", "30"]
    said = run(command, "visits.csv", *flags)
    assert figure(said, before) < 60
    assert "on new subjects" in said
    said = run(command, "visits.csv", *flags, "--no-group")
    assert figure(said, before) > 90
    assert "on new subjects" not in said


def test_tune_counts_copies_and_expects_nothing_of_noise(run):
    noise, labels, _ = oversampled_noise(0)
    pd.DataFrame({"a": noise[:, 0], "b": noise[:, 1], "class": labels}).to_csv("o.csv", index=False)
    said = run("tune", "o.csv")
    assert figure(said, "Expect on new data:") < 60
    assert "90 rows are copies of other rows" in said


def test_a_test_set_of_known_subjects_is_called_flattering(run):
    table(subject=TEXTS)[::8].to_csv("known.csv", index=False)
    assert "16 test rows repeat a subject" in run("train", "visits.csv", "--test", "known.csv")
    table(subject=np.char.add("new", TEXTS)).to_csv("new.csv", index=False)
    said = run("train", "visits.csv", "--test", "new.csv")
    assert re.search("test accuracy.*on new subjects", said)


def test_a_figure_names_the_class_that_it_leaves_out(run):
    frame = table().assign(a=X[:, 0] + 9 * Y)
    frame.loc[0, ["b", "class"]] = 9, "lone"
    frame.to_csv("lone.csv", index=False)
    said = run("train", "lone.csv")
    assert re.search(r"cross-validated +100.0% \(.*\) without 1 class", said)
    assert "The figure leaves out lone" in said


def test_a_recall_that_three_rows_cannot_support_says_so(run):
    table().assign(**{"class": ["ill"] * 3 + ["well"] * 125}).to_csv("rare.csv", index=False)
    for command in ("train", "evaluate"):
        said = run(command, "rare.csv", "--min-recall", "ill=0.9")
        assert "With 3 independent examples of ill, only 75% can be expected." in said


def test_a_project_keeps_its_group_and_the_flags_overrule_it(run, tmp_path):
    document = document_of(read_points("visits.csv"), Settings(gamma=30))
    text = project_text(Project(document))
    assert parse_project(text.encode()).document.subjects.tolist() == SUBJECTS.tolist()
    (tmp_path / "p.svmgui").write_text(text, "utf-8")
    expected = cross_validate(SVM(gamma=30), X, Y, SUBJECTS).score
    assert figure(run("train", "p.svmgui"), "cross-validated") == round(100 * expected, 1)
    assert figure(run("train", "p.svmgui", "--no-group"), "cross-validated") > 90


@pytest.mark.parametrize("from_file", [True, False])
def test_copied_code_gives_the_same_probabilities(run, tmp_path, from_file):
    document = document_of(read_points("visits.csv"), Settings(gamma=30))
    options = {"x": 2, "y": 3, "label": 4}
    source = Source(tmp_path / "visits.csv", options, document) if from_file else None
    shown = fit_document(document, Watch()).calibrated(Watch()).model.probabilities(X).T
    assert abs(shown - SVM(gamma=30).fit(X, Y).predict_proba(X)).max() > 0.1
    script = {}
    exec(as_python(document, source), script)
    assert script["svm"].predict_proba(X) == pytest.approx(shown)
    paste(as_command(document, source), tmp_path)
    assert load_model("model.json").predict_proba(X) == pytest.approx(shown)
