"""What the status line and the hints say, and what they offer."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from svmgui import SVM, load_model
from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.document.samples import samples
from svmgui.exports.rows import csv_text
from tests.features.compare.test_compare import assert_whole
from tests.gui.stage.test_editing import rename
from tests.problems import blobs, rare_class


def open_table(user, path, X, y):
    path.write_text(csv_text(["u", "v", "class"], [*X.T, y]))
    user.drop(path)


def test_one_click_leaves_a_far_point_out(user, tmp_path):
    X, y = blobs(150, 3, 11, 0.5)
    X[40] = 1e6
    open_table(user, tmp_path / "slip.csv", X, y)
    assert "(1e+06, 1e+06) on line 42" in user.banner.text.text()
    user.press(user.banner.remedy)
    user.wait()
    assert (np.delete(X, 40, axis=0) == user.document.X).all()
    assert user.results.validation.score.value > 0.9
    assert user.workspace.box.width < 100
    user.keys("Ctrl+Z")
    assert (user.document.X == X).all()


def test_a_missed_class_is_balanced_and_then_scored_so(user, tmp_path):
    X, y = rare_class(2000, 2.2)
    open_table(user, tmp_path / "rare.csv", X, y)
    assert f"of the {y.sum()} points of 1 are missed" in user.banner.text.text()
    user.press(user.banner.remedy)
    assert user.banner.text.text() == (
        "Small classes weigh more, so that all count alike. Undo takes it back."
    )
    expected = balanced_accuracy_score(y, user.model.predict(X))
    assert f"its own points: {expected:.1%} (balanced)" in user.figures()
    assert "Every class counts alike." in user.score()
    assert user.results.validation.score.in_full() in user.tab("Evaluate").summary.text()


def test_work_is_put_off_only_while_the_model_is_large(user):
    X, y = blobs(60_000, 8)
    document = lettered_document(X, y).with_settings(gamma=300)
    user.workspace.open(Project(document), "many")
    user.wait()
    assert user.accuracy.validate.isVisible()
    user.workspace.select(np.arange(60, len(X)))
    user.keys("Del")
    user.wait()
    assert len(user.results.validation.rows) == 60


def test_a_renamed_class_keeps_its_place_and_the_model_is_pythons(user, tmp_path):
    rename(user, "1", "Z")
    assert [info.name for info in user.document.classes] == ["Z", "B", "C", "D"]
    assert user.shown_classes([(-1.8, 1.3)]) == ["Z"]
    user.export(tmp_path / "m.json")
    X, names = user.document.X, np.array(list("ZBCD"))[user.document.labels]
    exported, own = load_model(tmp_path / "m.json"), SVM(standardize=False).fit(X, names)
    assert exported.classes_.tolist() == ["B", "C", "D", "Z"]
    assert np.allclose(exported.machine_values(X), own.machine_values(X), atol=1e-3)


def test_a_sample_shows_its_caption_until_it_is_changed(user):
    user.window.resize(1024, 768)
    for sample in samples().values():
        user.opening.open_sample(sample)
        user.wait()
        assert sample.caption in user.banner.text.text()
        assert_whole(user.banner.text)
    user.opening.open_sample(samples()["overfitting"])
    user.wait()
    user.type(user.controls.inputs["C"].field, "999")
    user.wait()
    assert "far better" in user.banner.text.text()


def test_a_long_hint_wraps_beside_its_remedy(user, tmp_path):
    user.window.resize(1024, 768)
    X, y = blobs(150, 3, 11, 0.5)
    X[40] = 123456
    open_table(user, tmp_path / "slip.csv", X, y)
    text, remedy = user.banner.text, user.banner.remedy
    assert_whole(text)
    assert remedy.text() == "Leave it out"
    assert user.banner.rect().contains(remedy.geometry())
    assert not text.geometry().intersects(remedy.geometry())


@pytest.mark.parametrize(("y", "is_far"), [(500, True), (5, False)])
def test_a_far_point_is_named_among_few(user, y, is_far):
    X = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [2, y]], float)
    document = lettered_document(X, np.array([0, 0, 0, 1, 0])).with_settings(kernel="linear", C=1e3)
    user.workspace.open(Project(document), "five")
    user.wait()
    assert (f"(2, {y}) is far from all others" in user.banner.text.text()) == is_far


def test_a_threshold_placed_by_three_rows_is_not_called_overfitting(user):
    rare = [[1.801, 0.899], [1.526, -0.291], [1.345, -0.392]]
    X = np.vstack([rare, np.random.default_rng(7).normal(size=(100, 2))[3:]])
    document = lettered_document(X, np.repeat([0, 1], [3, 97]))
    user.workspace.open(Project(document.with_settings(C=10, min_recall=("A", 0.9))), "rare")
    user.wait()
    assert user.results.fit.score.value - user.results.validation.score.value > 0.1
    assert "only 75% can be expected" in user.banner.text.text()
