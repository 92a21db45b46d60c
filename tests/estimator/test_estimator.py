import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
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


NAMES = [["9", "10", "11"], ["-1", "+1", "0"], ["b", "a", "C"], [25, -1, 10], ["1e1", "2", "é"]]


@settings(max_examples=30)
@given(
    st.integers(0, 10**6),
    st.integers(2, 3),
    st.sampled_from(NAMES),
    st.sampled_from(["rbf", "linear"]),
)
def test_renaming_the_labels_changes_no_score(seed, classes, names, kernel):
    """One-vs-rest has no ties."""
    X, y = blobs(150, classes, seed)
    scoring = ["accuracy", "f1_macro", "neg_log_loss", "roc_auc" + "_ovr" * (classes > 2)]
    plain, renamed = (
        cross_validate(SVM(kernel=kernel, strategy="ovr"), X, labels, scoring=scoring, cv=KFold(3))
        for labels in (y, np.array(names)[y])
    )
    for name in scoring:
        assert renamed[f"test_{name}"] == pytest.approx(plain[f"test_{name}"], abs=1e-5)


def test_numbers_as_text_can_be_recalibrated():
    labels = np.where(y, "9", "10")
    named, plain = (CalibratedClassifierCV(SVM()).fit(X, each) for each in (labels, y > 0))
    assert named.predict_proba(X) == pytest.approx(plain.predict_proba(X))


def test_ensembles_see_whether_there_are_probabilities():
    plain = SVM(probability=False)
    assert hasattr(SVM(), "predict_proba")
    for ensemble in (
        BaggingClassifier(plain, 3, random_state=0),
        StackingClassifier([("svm", plain)]),
    ):
        assert (ensemble.fit(X, y).predict(X) == SVM().fit(X, y).predict(X)).mean() > 0.75


def test_metadata_routing():
    weights, expected = np.where(y == 0, 50.0, 1.0), SVM().fit(X, y).score(X, y)
    with sklearn.config_context(enable_metadata_routing=True):
        svm = clone(SVM(C=0.01).set_score_request(sample_weight=True))
        assert make_pipeline(StandardScaler(), SVM()).fit(X, y).score(X, y) == expected
        pipeline = make_pipeline(StandardScaler(), svm).fit(X, y)
        found = pipeline.score(X, np.minimum(y, 1), sample_weight=weights)
    assert found == np.average(pipeline.predict(X) == np.minimum(y, 1), weights=weights)


def test_arrow_tables_sparse_matrices_and_string_dtypes():
    expected = SVM().fit(X, y).decision_function(X)
    table = pyarrow.table({"u": X[:, 0], "v": X[:, 1]})
    svm = SVM().fit(table, y.astype(np.dtypes.StringDType()))
    assert svm.classes_.tolist() == ["0", "1", "2"]
    assert (svm.decision_function(pd.DataFrame({"v": X[:, 1], "u": X[:, 0]})) == expected).all()
    assert (SVM().fit(sparse.csr_array(X), y).decision_function(X) == expected).all()


def test_other_columns_are_refused_if_the_model_has_names():
    other = pd.DataFrame(X, columns=["v", "w"])
    named = SVM().fit(pd.DataFrame(X, columns=["u", "v"]), y)
    with pytest.raises(SvmguiError, match=r"lack .* 'u'\. They have 'v', 'w'"):
        named.predict(other)
    assert (named.predict(pd.DataFrame(X)) == named.predict(X)).all()
    for nameless in (X, pd.DataFrame(X), pd.DataFrame(X, columns=["x", "y"])):
        assert (SVM().fit(nameless, y).predict(other) == named.predict(X)).all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: SVM().predict(X), "not fitted"),
        (lambda: SVM(kernel="gauss").fit(X, y), "kernel must be one of linear, poly, rbf, sigmoid"),
        (lambda: SVM(gamma="wide").fit(X, y), "gamma must be a positive number"),
        (lambda: SVM(C=float("nan")).fit(X, y), "C must be"),
        (lambda: SVM(degree=2.5).fit(X, y), "whole number"),
        (lambda: SVM(standardize=((0, 0), (1, 0))).fit(X, y), "positive scale"),
        (lambda: SVM(axes="columns").fit(X[:, :1], y), r"shape \(n, 2\)"),
        (lambda: SVM(axes="columns").fit([["a", 1], ["b", 2]], [1, 2]), "holds text"),
        (lambda: SVM().fit(X, y[1:]), "90 points but 89 labels"),
        (lambda: SVM().fit(X, y).score(X, y.astype(str)), "Text and numbers never match"),
        (lambda: SVM().set_params(momentum=1), "no setting 'momentum'"),
        (lambda: SVM(kernel="poly", degree=9).fit(X, y).predict([[1e100, 0]]), "too far"),
    ],
)
def test_refusals_name_the_cause(call, words):
    with pytest.raises(SvmguiError, match=words):
        call()
