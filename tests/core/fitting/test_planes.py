"""A plane is part of the model: in folds, files and exports."""

import runpy

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError, load_model
from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import Settings
from svmgui.estimator import task_of
from svmgui.evaluation.validation import cross_validate
from svmgui.runtime.watch import Watch
from tests.problems import blobs, rare_class

KINDS = ["learned", "pair", "principal"]


def wide(rows=90, classes=3, width=6):
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    X = random.normal(size=(rows, width)) + 1.5 * random.normal(size=(classes, width))[y]
    X[:, 0] = 10 ** X[:, 0]
    return X * np.geomspace(1, 1e4, width), y


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("axes", "width"), [("columns", 2), *((k, d) for k in KINDS for d in (1, 6))]
)
@pytest.mark.parametrize("log", [(), (0,)])
def test_every_export_agrees_in_its_runtime(axes, width, log, kernel, tmp_path):
    X, y = wide(width=width)
    svm = SVM(axes=axes, log=log, kernel=kernel).fit(X, y)
    for extension in "json", "py", "onnx":
        svm.save(tmp_path / f"model.{extension}")
    module = runpy.run_path(str(tmp_path / "model.py"))
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    loaded = load_model(tmp_path / "model.json")
    for labels, chances in [
        (loaded.predict(X), loaded.predict_proba(X)),
        (module["predict"](X.tolist()), module["predict_proba"](X.tolist())),
        session.run(None, {"X": X}),
    ]:
        assert list(labels) == svm.predict(X).tolist()
        np.testing.assert_allclose(chances, svm.predict_proba(X), atol=1e-9)
    if axes != "columns" or log:
        with pytest.raises(SvmguiError, match=r"no place for the map.*\.json, \.py or \.onnx"):
            svm.save(tmp_path / "svm.model")


@pytest.mark.parametrize("axes", KINDS)
def test_the_model_is_the_ordinary_one_on_its_plane(axes):
    X, y = wide()
    svm = SVM(axes=axes, log=[0], standardize=False, tol=1e-6).fit(X, y)
    peer = SVC(C=10, gamma=0.5, tol=1e-6, decision_function_shape="ovo").fit(svm.project(X), y)
    assert svm.machine_values(X) == pytest.approx(peer.decision_function(svm.project(X)), abs=1e-3)


def test_a_frame_s_columns_go_by_name():
    X, y = wide()
    frame = pd.DataFrame(X, columns=list("abcdef"))
    svm = SVM(axes="learned", log=["a"]).fit(frame, y)
    shuffled = frame[list("fedcba")].assign(remark="text")
    assert (svm.project(shuffled) == SVM(axes="learned", log=[0]).fit(X, y).project(X)).all()
    with pytest.raises(SvmguiError, match=r"^These points lack the model's columns 'c'"):
        svm.predict(frame.drop(columns="c"))
    with pytest.raises(SvmguiError, match="'a' has no logarithm"):
        svm.predict(-frame)


@pytest.mark.parametrize("axes", KINDS)
def test_noise_gives_no_signal(axes):
    scores, claims = [], []
    for seed in range(8):
        X, y = np.random.default_rng(seed).normal(size=(1060, 50)), np.arange(60) % 2
        svm = SVM(axes=axes)
        data, settings, _ = task_of(svm, X[:60], y, None, None)
        scores.append(cross_validate(data, settings).score.value)
        claims.append(svm.fit(X[:60], y).predict_proba(X[60:]).max(axis=1).mean())
    assert abs(np.mean(scores) - 0.5) < 0.07
    assert np.mean(claims) < 0.56


@pytest.mark.parametrize("label", [0, 1])
def test_min_recall_catches_that_share_of_new_points(label, tmp_path):
    X, y = rare_class(24_000, share=0.2)
    plain = SVM(kernel="linear", class_weight="balanced").fit(X[:4000], y[:4000])
    svm = SVM(**plain.get_params() | {"min_recall": (label, 0.9)}).fit(X[:4000], y[:4000])
    X, y = X[4000:], y[4000:]
    assert np.mean(svm.predict(X[y == label]) == label) == pytest.approx(0.9, abs=0.03)
    assert svm.predict_proba(X) == pytest.approx(plain.predict_proba(X), abs=1e-9)
    svm.save(tmp_path / "model.onnx")
    found = onnxruntime.InferenceSession(tmp_path / "model.onnx").run(None, {"X": X})[0]
    assert (found == svm.predict(X)).all()


def test_gamma_may_be_scale():
    X, y = blobs(100, 2)
    ours = SVM(gamma="scale", standardize=False).fit(5 * X, y)
    theirs = SVC(C=10, gamma="scale", tol=1e-6).fit(5 * X, y)
    assert ours.decision_function(5 * X) == pytest.approx(theirs.decision_function(5 * X), abs=2e-3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"axes": "columns"}, 'set axes to "auto"'),
        ({"axes": "learned", "log": ["a"]}, "none of the columns"),
        ({"axes": "learned", "log": [1]}, "'column 2' has no logarithm"),
        ({"axes": "learned", "min_recall": (0, 0.9)}, "needs two classes"),
        ({"axes": "learned", "min_recall": 0.9}, r"must be \(label, share\)"),
    ],
)
def test_refusals(settings, cause):
    with pytest.raises(SvmguiError, match=cause):
        SVM(**settings).fit(*wide())


def test_the_limit_on_columns():
    with pytest.raises(SvmguiError, match="limit is 1,000"):
        SVM(axes="learned").fit(np.eye(4, 1001), [0, 0, 1, 1])


def test_min_recall_holds_even_where_f_is_noise():
    X, y = rare_class(9000, shift=0.5)
    svm = SVM(kernel="linear", min_recall=(1, 0.9)).fit(X[:3000], y[:3000])
    assert np.mean(svm.predict(X[3000:][y[3000:] == 1])) >= 0.87


def test_duels_that_would_take_too_long_are_refused_before_any_is_learned():
    rows = Dataset(np.broadcast_to(0.0, (30_000, 1000)), np.arange(30_000) % 64, np.arange(64))
    with pytest.raises(SvmguiError, match=r'2,016 duels would take too long.*axes "learned"'):
        with_axes(rows, Settings(axes="duels"), Columns.of_numbers(rows.X.shape[1]), Watch())
