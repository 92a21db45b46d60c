"""The ranking of the columns."""

from dataclasses import replace

import numpy as np
import pytest

from svmgui import SVM
from svmgui.cli import main
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.evaluation.validation import cross_validate
from svmgui.exports.rows import csv_text
from svmgui.features.evaluate import ranking
from svmgui.features.evaluate.ranking import rank_by_folds, rank_by_test_set
from svmgui.runtime.watch import Watch
from svmgui.tables import Points


def table(size, classes, width, gap=3.0, seed=0):
    """Column 1 tells the odd classes from the even, and column 3 the first two from the rest."""
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(size, width)), np.arange(size) % classes
    X[:, 1] += gap * (y % 2)
    X[:, 3] += gap * (y // 2)
    return X, y


def document_with(X, y, **settings):
    names = tuple(f"c{j}" for j in range(X.shape[1]))
    return document_of(Points(X, y, [], (*names, "y"), np.arange(len(y)) + 2), Settings(**settings))


def ranked(document):
    found = cross_validate(document.training.data, document.training.settings)
    return rank_by_folds(document, found, Watch()), found


def test_a_loss_is_that_of_a_model_of_the_other_folds_with_the_column_at_its_mean():
    X, y = table(150, 3, 5)
    found, validation = ranked(document_with(X, y, axes="learned"))
    lost = np.zeros((150, 5))
    for k in range(5):
        held = validation.fold == k
        svm = SVM(axes="learned", probability=False).fit(X[~held], y[~held])
        for j in range(5):
            without = np.where(np.arange(5) == j, X[~held].mean(axis=0), X[held])
            right, still_right = (svm.predict(rows) == y[held] for rows in (X[held], without))
            lost[held, j] = right.astype(int) - still_right
    assert found.losses == pytest.approx(lost.mean(axis=0))
    assert found.doubts == pytest.approx(2.5758 * lost.std(axis=0) / 150**0.5, rel=1e-4)


@pytest.mark.parametrize("axes", ["learned", "duels"])
def test_only_the_columns_that_tell_are_beyond_doubt_also_in_a_sample(axes, monkeypatch):
    document = document_with(*table(600, 4, 12), axes=axes)
    whole, validation = ranked(document)
    monkeypatch.setattr(ranking, "_MOST_TERMS", 1)
    monkeypatch.setattr(ranking, "_MOST_VALUES", 2000)
    sample = rank_by_folds(document, validation, Watch())
    for found in (whole, sample):
        assert {j for j in range(12) if found.is_clear(j)} == {*found.leaders[:2]} == {1, 3}
        assert np.delete(np.abs(found.losses) <= found.doubts, [1, 3]).all()
        assert found.doubts.max() < found.losses[[1, 3]].min() / 2
    assert (whole.is_sample, sample.rows) == (False, 300)
    assert "a sample of 300 rows" in sample.note()


def test_no_column_of_pure_noise_is_beyond_doubt_though_the_model_has_learned_it():
    X, y = table(100, 2, 80, gap=0)
    document = document_with(X, y, axes="learned")
    assert fit_document(document, Watch()).score.value > 0.85
    found, _ = ranked(document)
    assert not any(map(found.is_clear, range(80)))
    assert "Every one of these losses could be chance" in found.note()


def test_copies_of_the_rows_do_not_lessen_the_doubt():
    X, y = table(100, 2, 4)
    once, _ = ranked(document_with(X, y, axes="learned"))
    copied, _ = ranked(document_with(np.tile(X, (9, 1)), np.tile(y, 9), axes="learned"))
    assert copied.doubts[1] == pytest.approx(once.doubts[1], rel=0.3)


def test_a_test_set_is_ranked_under_the_weights_and_without_a_class_of_its_own():
    X, y = table(300, 3, 4)
    document = document_with(X, y, axes="learned", class_weight="balanced")
    test = (y == 0) | (np.arange(300) < np.where(y == 1, 30, 150))
    fit = fit_document(replace(document, test=test).with_axes(), Watch())
    svm = SVM(axes="learned", class_weight="balanced", probability=False).fit(X[~test], y[~test])
    without = np.where(np.arange(4) == 3, X[~test].mean(axis=0), X)
    lost = (svm.predict(X) == y).astype(int) - (svm.predict(without) == y)
    wanted = np.mean([lost[test & (y == k)].mean() for k in (1, 2)])
    assert wanted > 0
    assert rank_by_test_set(fit, Watch()).losses[3] == pytest.approx(wanted)


def test_the_command_prints_the_ranking(tmp_path, capsys):
    X, y = table(120, 2, 4)
    (tmp_path / "d.csv").write_text(csv_text([*"abcd", "kind"], [*X.T, y]))
    flags = ["--label", "kind", "--features", *"abcd", "--axes", "learned"]
    assert main(["evaluate", str(tmp_path / "d.csv"), *flags]) == 0
    found, _ = ranked(document_with(X, y, axes="learned"))
    first = capsys.readouterr().out.split("can hide each other.\n")[1].splitlines()[0]
    assert first.split() == ["b", *found.text(1).split()]
