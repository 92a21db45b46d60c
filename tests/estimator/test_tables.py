"""The estimator on wide tables: scikit-learn's checks, the linear form, and the plot."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from sklearn.datasets import load_iris, load_wine
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from svmgui import SVM, SvmguiError

BY_DESIGN = {
    "check_classifiers_train": "the most probable class need not be the one that is predicted",
    "check_sample_weight_equivalence_on_dense_data": "a weighted row is held out whole",
    "check_sample_weight_equivalence_on_sparse_data": "a weighted row is held out whole",
    "check_estimators_unfitted": "NotFittedError would be a dependency on scikit-learn",
    "check_supervised_y_2d": "so would DataConversionWarning; a column of labels is just accepted",
}
WINE, CULTIVAR = load_wine(return_X_y=True, as_frame=True)


@pytest.mark.filterwarnings("ignore:Estimator SVM does not inherit", "ignore:Skipping check")
@pytest.mark.filterwarnings("ignore::svmgui.GapWarning")
def test_it_passes_scikit_learns_checks():
    results = check_estimator(SVM(), expected_failed_checks=BY_DESIGN)
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize("classes", [2, 3])
def test_the_linear_form_is_svcs(classes):
    X, y = load_iris(return_X_y=True)
    X, y = X[y >= 3 - classes, :2], y[y >= 3 - classes]
    ours = SVM(kernel="linear", C=1, standardize=False, tol=1e-8).fit(X, y)
    theirs = SVC(kernel="linear", C=1, tol=1e-8).fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-3)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-2)


@pytest.mark.parametrize("axes", ["learned", "pair", "principal"])
@pytest.mark.parametrize("min_recall", [None, (1, 0.99)])
def test_the_linear_form_goes_through_the_plane_and_the_shift(axes, min_recall):
    y = (CULTIVAR == 1).astype(int) if min_recall else CULTIVAR
    svm = SVM(kernel="linear", axes=axes, min_recall=min_recall).fit(WINE, y)
    values = WINE.to_numpy() @ svm.coef_.T + svm.intercept_
    np.testing.assert_allclose(values, svm.machine_values(WINE), atol=1e-8)
    assert svm.feature_names_in_.tolist() == list(WINE.columns)


@pytest.mark.parametrize(
    ("settings", "name", "reason"),
    [
        ({}, "coef_", "linear kernel"),
        ({"kernel": "linear", "log": [0]}, "intercept_", "logarithm"),
        ({}, "feature_names_in_", "no names"),
    ],
)
def test_what_is_absent_says_why(settings, name, reason):
    svm = SVM(axes="principal", **settings).fit(WINE.to_numpy(), CULTIVAR)
    assert not hasattr(svm, name)
    with pytest.raises(SvmguiError, match=reason):
        getattr(svm, name)


def test_a_pair_ignores_gaps_in_the_other_columns():
    svm = SVM(kernel="linear", axes="pair").fit(WINE, CULTIVAR)
    used = svm.coef_.any(axis=0)
    gaps = WINE.astype("Float64")
    gaps.loc[:, ~used] = pd.NA
    for rows in (gaps, np.where(used, WINE, np.nan)):
        assert (svm.predict(rows) == svm.predict(WINE)).all()
    with pytest.raises(SvmguiError, match="NaN"):
        svm.predict(np.where(used, np.nan, WINE))


def svg_of(figure, folder):
    figure.save(folder / "f.svg")
    return (folder / "f.svg").read_text("utf-8")


def test_rings_are_for_the_training_rows_only(tmp_path):
    svm = SVM(axes="learned", log=["proline"]).fit(WINE[::2], CULTIVAR[::2])
    assert "support vector" in svg_of(svm.plot(), tmp_path)
    assert "support vector" in svg_of(svm.plot(WINE[::2][::-1], CULTIVAR[::2][::-1]), tmp_path)
    others = svg_of(svm.plot(WINE[1::2], CULTIVAR[1::2].replace(2, 7)), tmp_path)
    assert "support vector" not in others
    assert "misclassified" in others and "learned axis 1" in others


def test_a_figure_shows_itself_in_a_notebook():
    svm = SVM(axes="pair").fit(WINE, CULTIVAR)
    png, shown = svm.plot(WINE, CULTIVAR, view="probability", size=(400, 300))._repr_png_()
    assert QImage.fromData(png).size().toTuple() == (800, 600)
    assert shown == {"width": 400, "height": 300}


def test_plotting_needs_no_display_and_leaves_no_qt(tmp_path):
    code = """if True:
        import os, sys, svmgui
        svmgui.SVM().fit([[0, 0], [1, 1]], ["a", "b"]).plot().save("f.pdf")
        assert "PySide6" not in sys.modules and "QT_QPA_PLATFORM" not in os.environ
    """
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")


def test_bad_plots_are_refused(tmp_path):
    svm = SVM(axes="principal", probability=False).fit(WINE, CULTIVAR)
    for words, call in {
        "view must be": lambda: svm.plot(view="compare"),
        "no probabilities": lambda: svm.plot(view="probability"),
        "both X and y": lambda: svm.plot(WINE),
        "178 points and 3 labels": lambda: svm.plot(WINE, [0, 1, 2]),
        "size must be": lambda: svm.plot(size=500),
        "must end in": lambda: svm.plot().save(tmp_path / "f.gif"),
    }.items():
        with pytest.raises(SvmguiError, match=words):
            call()
