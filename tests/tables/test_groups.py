"""A table's group column: how it is guessed and overruled, and what the commands then say."""

import re

import numpy as np
import pandas as pd
import pytest

from svmgui import SVM, SvmguiError, cross_validate, load_model, read_points
from svmgui.cli import main
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.project import Project, parse_project, project_text
from svmgui.document.recipes import Source, as_command, as_python
from svmgui.runtime.watch import Watch
from tests.evaluation.test_groups import noisy_subjects, oversampled_noise
from tests.shells import paste

X, Y, SUBJECTS = noisy_subjects(0)
TEXTS = np.char.add("S", SUBJECTS.astype(str))


def table(**first):
    return pd.DataFrame(first | {"a": X[:, 0], "b": X[:, 1], "class": np.array(["p", "q"])[Y]})


def read(frame, **options):
    return read_points(frame.to_csv(index=False).encode(), **options)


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


@pytest.mark.parametrize("features", [None, "all"])
@pytest.mark.parametrize("values", [TEXTS, SUBJECTS, 1000 + 37 * SUBJECTS], ids=str)
@pytest.mark.parametrize(
    "name", ["subject", "Patient No.", "speaker", "mouseID", "患者编号", "who"]
)
def test_the_group_is_guessed_and_is_never_a_feature(name, values, features):
    points = read(table(**{name: values}), features=features)
    assert points.columns == ("a", "b", "class")
    assert points.groups.tolist() == SUBJECTS.tolist()
    assert f"Rows with the same {name!r} stay in one fold." in points.notes


def test_a_named_group_may_hold_several_classes_and_is_not_the_label():
    frame = table(speaker=np.arange(128) % 9).rename(columns={"class": "vowel"})
    points = read(frame[["a", "b", "vowel", "speaker"]])
    assert (points.columns[-1], points.cells.group_name) == ("vowel", "speaker")


@pytest.mark.parametrize(
    "column",
    [
        {"id": np.arange(128)},  # it does not repeat
        {"class_id": Y},
        {"site": np.arange(128) % 11},  # each value has both classes
        {"breed": np.char.add("b", (SUBJECTS % 4).astype(str))},  # there are too few values
        {"age": 20 + 10 * Y + np.arange(128) % 8},  # a measurement that tells the classes apart
    ],
    ids=lambda column: next(iter(column)),
)
def test_other_columns_are_no_group(column):
    assert read(table(**column), label="class", features="all").groups is None


def test_a_grid_of_whole_numbers_keeps_both_axes():
    x, y = np.divmod(np.arange(400), 20)
    points = read(pd.DataFrame({"u": x, "v": y, "class": x // 5 % 2}))
    assert (points.columns, points.groups) == (("u", "v", "class"), None)


def test_the_guess_can_be_overruled():
    frame = table(subject=TEXTS, site=np.arange(128) % 11)
    assert read(frame, group=False, x="a", y="b").groups is None
    points = read(frame, group="site", features="all")
    assert (points.columns, points.groups.max()) == (("a", "b", "class"), 10)
    with pytest.raises(SvmguiError, match="'site' is the group"):
        read(frame, group="site", features=["site", "a"])
    with pytest.raises(SvmguiError, match="no column 'ward'"):
        read(frame, group="ward")


def test_spellings_of_one_subject_agree_and_a_gap_stands_alone():
    names = SUBJECTS.astype(str).astype(object)
    names[:4] = ["0.0", " 0", "", "NA"]
    assert read(table(subject=names)).groups[:9].tolist() == [0, 0, 1, 2, 0, 0, 0, 0, 3]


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
