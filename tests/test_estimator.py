import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone, is_classifier
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmgui import SVM, SvmguiError, load_model
from tests.problems import blobs

X, y = blobs(90, 3, seed=11, spread=0.5)


def test_importing_loads_neither_qt_nor_numba():
    code = "import sys, svmgui; svmgui.SVM(), svmgui.read_points; "
    code += "print({'numba', 'PySide6', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_machines_have_the_documented_order_and_signs():
    def sides(labels, **more):
        return [(m.positive, m.negative) for m in SVM(**more).fit(X, labels).machines_]

    assert sides(y) == [(0, 1), (0, 2), (1, 2)]
    assert (
        sides(y, strategy="ovr")
        == sides(y, strategy="weston-watkins")
        == [(0, None), (1, None), (2, None)]
    )
    assert sides(np.where(y, 1, -1), strategy="ovr") == [(1, -1)]
    svm = SVM().fit(X, y)
    assert np.array([svm.mean_, svm.scale_]) == pytest.approx(
        np.array([X.mean(axis=0), X.std(axis=0)])
    )
    assert svm.machines_[1].support_vectors * svm.scale_ + svm.mean_ == pytest.approx(
        X[svm.machines_[1].support]
    )
    assert svm.predict(np.empty((0, 2))).shape == (0,)
    assert svm.predict_proba([]).shape == (0, 3)


def test_it_works_inside_scikit_learn():
    svm = SVM(C=3, class_weight={0: 2}, standardize=([0, 0], [2, 2]))
    assert is_classifier(svm)
    assert clone(svm).get_params() == svm.get_params()
    search = GridSearchCV(
        make_pipeline(StandardScaler(), SVM()), {"svm__gamma": [1000, 0.5]}, n_jobs=2
    ).fit(X, y)
    assert search.best_params_ == {"svm__gamma": 0.5}
    shown = DecisionBoundaryDisplay.from_estimator(
        svm.fit(X, y), X, response_method="predict", ax=Figure().subplots()
    )
    assert set(shown.response.ravel()) == {0, 1, 2}


def test_lists_frames_and_pickles(tmp_path):
    words = np.array(["a", "b", "c"])[y]
    frame = pd.DataFrame(X, columns=["u", "v"])
    expected = SVM().fit(X, words).predict_proba(X)
    assert (SVM().fit(X.tolist(), words.tolist()).predict_proba(X.tolist()) == expected).all()
    svm = pickle.loads(pickle.dumps(SVM().fit(frame, pd.Series(words, dtype="category"))))
    assert (svm.predict_proba(frame[["v", "u"]]) == expected).all()
    svm.set_params(C=1e-3).save(tmp_path / "m.json")  # what is saved is the fit, not the controls
    assert load_model(tmp_path / "m.json").C == 10


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: SVM().predict(X), "not fitted"),
        (lambda: SVM(kernel="gauss").fit(X, y), "kernel must be one of linear, poly, rbf, sigmoid"),
        (lambda: SVM(gamma="scale").fit(X, y), "gamma must be a positive number"),
        (lambda: SVM(C=float("nan")).fit(X, y), "C must be"),
        (lambda: SVM(degree=2.5).fit(X, y), "whole number"),
        (lambda: SVM(standardize=((0, 0), (1, 0))).fit(X, y), "positive scale"),
        (lambda: SVM().fit(X[:, :1], y), r"shape \(n, 2\)"),
        (lambda: SVM().fit([["a", "b"]], [1]), "real numbers"),
        (lambda: SVM().fit(X, y[1:]), "90 points but 89 labels"),
        (lambda: SVM().set_params(nu=1), "no setting 'nu'"),
        (lambda: SVM(kernel="poly", degree=9).fit(X, y).predict([[1e100, 0]]), "too far"),
    ],
)
def test_refusals_name_the_cause(call, words):
    with pytest.raises(SvmguiError, match=words):
        call()
