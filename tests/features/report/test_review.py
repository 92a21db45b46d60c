"""The facts for a reviewer, against pandas and scikit-learn, wherever they are shown."""

import io
import shlex

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_score

from svmgui import load_model
from svmgui.cli import main
from svmgui.core.settings import Settings
from svmgui.document.document import read_document
from svmgui.document.project import Project, parse_stored, project_text
from svmgui.document.review import data_facts
from svmgui.tables import read_columns
from tests.mixed_table import mixed_document, mixed_table


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command, and returns its output with single spaces, or as it is if that is CSV."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        assert main(shlex.split(line)) == 0
        out = capsys.readouterr().out
        return (
            pd.read_csv(io.StringIO(out)) if line.startswith("predict") else " ".join(out.split())
        )

    return command


def written(name, count, classes=2, seed=0):
    X, y = mixed_table(count, classes, seed)
    frame = X.assign(answer=[kind.upper() for kind in y], outcome=y)
    frame.to_csv(name, index=False)
    return frame


def facts_of(truth, said):
    """What must be said of a rule that catches kind 1."""
    (right, alarms), (missed, caught) = confusion_matrix(truth, said)
    low, high = binomtest(caught, caught + missed).proportion_ci(method="wilson")
    recall, precision = caught / (caught + missed), precision_score(truth, said, pos_label="kind 1")
    return (
        f"recall {recall:.1%} ({100 * low:.1f}–{high:.1%}), precision {precision:.1%}",
        f"kind 0 {right} {alarms} ",
        f"kind 1 {missed} {caught} {precision:.1%} {recall:.1%}",
    )


def test_train_evaluate_and_the_report_agree_with_the_predictions(run):
    train, test = written("train.csv", 160), written("test.csv", 90, seed=1)
    flags = "train.csv --label outcome --min-recall 'kind 1=0.9'"
    evaluated = run(f"evaluate {flags} -o folds.csv")
    trained = run(f"train {flags} --test test.csv -o model.json")
    run(f"report {flags} --test test.csv -o out.pdf")
    report = " ".join(" ".join(page.extract_text() for page in PdfReader("out.pdf").pages).split())
    folds = pd.read_csv("folds.csv")
    assert folds.colour.equals(train.colour)
    for text in evaluated, trained, report:
        assert "age, colour, dose, smokes, town" in text and "kind 0: 80, kind 1: 80" in text
        assert text.index("answer (gives the label away)") < text.index("largest class")
        assert "Each fold places its own threshold." in text
        assert all(fact in text for fact in facts_of(train.outcome, folds.predicted))
    for fact in facts_of(test.outcome, run("predict model.json test.csv").predicted):
        assert fact in trained and fact in report


def test_a_give_away_in_use_is_named_before_the_score(run):
    written("train.csv", 60)
    run("report train.csv --label outcome --features dose answer -o out.pdf")
    for text in (
        run("train train.csv --label outcome --features dose answer"),
        " ".join(PdfReader("out.pdf").pages[0].extract_text().split()),
    ):
        assert text.index("'answer' alone tells the classes apart") < text.index("largest class")


def test_lost_rows_are_counted_by_class_through_renaming_and_saving(run):
    frame, test = written("train.csv", 120), written("test.csv", 90, seed=1)
    lost, lost_tests = (each.outcome[each.age.isna()].value_counts() for each in (frame, test))
    text = run("train train.csv --x age --y dose --label outcome --test test.csv")
    for title, counts in ("rows lost", lost), ("test rows lost", lost_tests):
        assert f"{title} kind 0: {counts['kind 0']}, kind 1: {counts['kind 1']}" in text
    assert f"{lost_tests.sum()} rows of the table could not be used" in text
    columns = read_columns(
        "train.csv", x="age", y="dose", label="outcome", features=None, group=None
    )
    _, document = read_document(*columns, Settings())
    opened = parse_stored(project_text(Project(document.renamed(1, "ill"))).encode()).document
    assert (
        dict(data_facts(opened))["Rows lost"] == f"kind 0: {lost['kind 0']}, ill: {lost['kind 1']}"
    )


def test_many_classes_and_columns_stay_readable(run):
    labels = np.arange(208) % 26
    X = np.random.default_rng(0).normal(size=(208, 40)) + labels[:, None]
    frame = pd.DataFrame(X).add_prefix("band ").assign(kind=[f"class {k}" for k in labels])
    frame.to_csv("wide.csv", index=False)
    text = run("train wide.csv --axes principal")
    assert "and 28 more" in text and "most often taken for" in text
    assert "true \\ said" in run("evaluate wide.csv --axes principal")


def test_a_threshold_is_validated_where_a_fold_picks_a_pair_with_gaps(run):
    random, labels = np.random.default_rng(0), np.arange(120) % 2
    frame = pd.DataFrame(random.normal(size=(120, 6)) + labels[:, None]).add_prefix("dose ")
    frame.mask(random.random(frame.shape) < 0.1).assign(kind=labels).to_csv("d.csv", index=False)
    assert "cross-validated recall" in run("train d.csv --axes pair --min-recall 1=0.9")


def test_evaluate_gives_the_recall_on_a_test_set_and_the_rows_that_it_lost(user, tmp_path):
    columns = ["age", "dose", "outcome"]
    written("train.csv", 120)[columns].dropna().to_csv("train.csv", index=False)
    test = written("test.csv", 90, seed=1)[columns]
    test.to_csv("test.csv", index=False)
    user.drop(tmp_path / "train.csv")
    panel = user.tab("Evaluate")
    user.choose(panel.threshold.wanted, "kind 1")
    user.type(panel.threshold.share, "90%")
    user.press(panel.load)
    user.name_file(tmp_path / "test.csv")
    for dialog in user.dialogs():
        user.press(dialog.go)
    kept = test.dropna()
    said = user.model.classes[user.model.predict(kept[columns[:2]].to_numpy())]
    recall, *_ = facts_of(kept.outcome, said)
    assert recall in panel.summary.text()
    lost = test.outcome[test.age.isna()].value_counts()
    assert (
        f"Test rows lost: kind 0: {lost['kind 0']}, kind 1: {lost['kind 1']}" in panel.data.text()
    )


def test_logarithms_gaps_copies_and_the_threshold_are_stated(run):
    train, test = written("train.csv", 120), written("test.csv", 60, seed=1)
    test = pd.concat([test, train.dropna()[:7]])
    test.to_csv("test.csv", index=False)
    flags = "train.csv --label outcome --log dose --test test.csv"
    run(f"train {flags} -o plain.json")
    flags += " --min-recall 'kind 1=0.95'"
    trained = run(f"train {flags} -o moved.json")
    run(f"report {flags} -o out.pdf")
    report = " ".join(" ".join(page.extract_text() for page in PdfReader("out.pdf").pages).split())
    plain, moved = (load_model(f"{name}.json") for name in ("plain", "moved"))
    shift = moved.machines_[0].bias - plain.machines_[0].bias
    gaps, test_gaps = (each.isna().any(axis=1).sum() for each in (train, test))
    for text in trained.lower(), report.lower():
        assert "logarithms dose" in text and f"threshold is at f = {-shift:+.3g}" in text
        assert f"{gaps} of the training rows and {test_gaps} of the test rows (age, colour)" in text
        assert "7 test rows are copies of training rows" in text


def test_one_last_name_is_not_hidden():
    assert dict(data_facts(mixed_document(), most=4))["Columns used"].endswith("smokes, town")
