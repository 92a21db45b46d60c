"""Typed kernels, beside NumPy and LIBSVM, and in each export's runtime."""

import runpy

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError, load_model
from svmgui.core.formula import FUNCTIONS, NAMES, FormulaError, parse
from svmgui.core.kernels import FORMULAS, kernel_matrix
from svmgui.core.settings import Settings
from tests.core.fitting.test_weights import FORMULATIONS
from tests.problems import blobs

PROBES = np.random.default_rng(1).normal(0, 1.5, (40, 2))
EVERYTHING = (
    "(gamma*dot(x, z) + coef0)^degree / 50 + cos(x1 - z1) + sin(x2)·sin(z2) + tanh(x₁)*tanh(z₁)"
    " + log(2 + x1²)*log(2 + z1^2) + exp(−abs(x2 - z2)) + min(x1, z1) - max(x2, z2) + sqrt(2)"
)
BY_HAND = {
    FORMULAS["Laplacian"]: lambda a, b: np.exp(-0.5 * cdist(a, b)),
    FORMULAS["Cauchy"]: lambda a, b: 1 / (1 + 0.5 * cdist(a, b) ** 2),
    "(1 + gamma·x·z)²": lambda a, b: (1 + 0.5 * a @ b.T) ** 2,
    "-2^2 + 2^3^2 / 512 * dot(x, z)": lambda a, b: a @ b.T - 4,
    EVERYTHING: lambda a, b: (
        (0.5 * a @ b.T + 1) ** 3 / 50
        + np.cos(a[:, :1] - b[:, 0])
        + np.outer(np.sin(a[:, 1]), np.sin(b[:, 1]))
        + np.outer(np.tanh(a[:, 0]), np.tanh(b[:, 0]))
        + np.outer(np.log(2 + a[:, 0] ** 2), np.log(2 + b[:, 0] ** 2))
        + np.exp(-np.abs(a[:, 1:] - b[:, 1]))
        + np.minimum(a[:, :1], b[:, 0])
        - np.maximum(a[:, 1:], b[:, 1])
        + np.sqrt(2)
    ),
}


@pytest.mark.parametrize("formula", BY_HAND, ids=range(len(BY_HAND)))
def test_the_values_and_the_fit_agree_with_numpy_and_libsvm(formula):
    X, y = blobs(300, 3)
    kernel = Settings(kernel="formula", formula=formula).build_kernel()
    found = kernel_matrix(kernel, *PROBES.T.copy(), *X.T.copy())
    assert found == pytest.approx(BY_HAND[formula](PROBES, X), rel=1e-12, abs=1e-12)
    X, y = X[:90], y[:90]
    ours = SVM(kernel="formula", formula=formula, C=1, standardize=False, probability=False).fit(
        X, y
    )
    theirs = SVC(kernel=BY_HAND[formula], tol=1e-7, decision_function_shape="ovo").fit(X, y)
    assert ours.machine_values(PROBES) == pytest.approx(theirs.decision_function(PROBES), abs=5e-3)


@pytest.mark.parametrize(("strategy", "loss"), FORMULATIONS)
def test_a_typed_gaussian_is_the_built_in_one(strategy, loss):
    X, y = blobs(45, 3)
    svm = SVM(strategy=strategy, loss=loss, C=1, tol=1e-6, probability=False)
    expected = svm.fit(X, y).machine_values(PROBES)
    svm.set_params(kernel="formula", formula="exp(-gamma * norm(x - z)^2)")
    assert svm.fit(X, y).machine_values(PROBES) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("formula", [*FORMULAS.values(), EVERYTHING], ids=range(len(FORMULAS) + 1))
def test_the_exports_agree(formula, tmp_path):
    svm = SVM(kernel="formula", formula=formula, gamma=0.3, C=1).fit(*blobs(36, 3))
    for extension in "json", "py", "onnx":
        svm.save(tmp_path / f"model.{extension}")
    module = runpy.run_path(str(tmp_path / "model.py"))
    loaded = load_model(tmp_path / "model.json")
    for labels, chances in [
        (loaded.predict(PROBES), loaded.predict_proba(PROBES)),
        (module["predict"](PROBES.tolist()), module["predict_proba"](PROBES.tolist())),
        onnxruntime.InferenceSession(tmp_path / "model.onnx").run(None, {"X": PROBES}),
    ]:
        assert list(labels) == svm.predict(PROBES).tolist()
        np.testing.assert_allclose(chances, svm.predict_proba(PROBES), atol=1e-9)


@pytest.mark.parametrize(
    ("formula", "part", "cause"),
    [
        ("x1^2 * y", "y", "cannot use 'y'"),
        ("γ * __import__(x)", "__import__", "cannot use"),
        ("x1.real", ".", "cannot use"),
        ("exp(x1 * (z1 + 1)", "(", "never closed"),
        ("  x1 * z1)", ")", "closes nothing"),
        ("x1^2 +", "+", "ends too soon"),
        ("1 + x * z", "1 + x * z", "vector"),
        ("x1² + norm(x1)", "norm(x1)", "for vectors"),
        ("dot(x)", "dot(x)", "two values"),
        ("2(x1)", "2", "write \\*"),
        ("exp + 1", "exp", "needs brackets"),
        ("1e999", "1e999", "too large"),
    ],
)
def test_a_mistake_is_pointed_at(formula, part, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        parse(formula)
    assert formula[caught.value.span] == part


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("x1 * z2", "not symmetric"),
        ("1 / norm(x - z)", "not finite"),
        ("log(x1 * z1)", "not finite"),
    ],
)
def test_what_is_no_use_on_the_points_is_refused(formula, cause):
    with pytest.raises(SvmguiError, match=cause):
        SVM(kernel="formula", formula=formula).fit(*blobs(30, 2))


PIECES = [
    *NAMES,
    *FUNCTIONS,
    *"+-*/^(),. ²γ·'\n\0[",
    "2",
    "0.5",
    "1e3",
    "**",
    "//",
    "9" * 150,
    "(" * 120,
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12))
def test_any_text_gives_steps_or_a_pointed_refusal(text):
    try:
        steps = parse(text)
    except FormulaError as error:
        assert text[error.span] or not text.strip()
        assert len(str(error).splitlines()) == 1
    else:
        assert all(earlier < place for place, step in enumerate(steps) for earlier in step.inputs)


EXPRESSIONS = st.recursive(
    st.sampled_from(["x1", "x2", "z1", "z2", "gamma", "2", "0.5"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("{}({})".format, st.sampled_from(["-", "abs", "sin", "tanh"]), inner)
    ),
    max_leaves=10,
)


@given(EXPRESSIONS)
def test_any_expression_has_the_value_that_python_gives_it(text):
    kernel = Settings(kernel="formula", formula=text).build_kernel()
    found = kernel_matrix(kernel, *np.array([[0.3], [-1.2], [0.7], [2.5]]))
    names = {
        "z1": 0.3,
        "z2": -1.2,
        "x1": 0.7,
        "x2": 2.5,
        "gamma": 0.5,
        "sin": np.sin,
        "tanh": np.tanh,
    }
    assert found[0, 0] == pytest.approx(eval(text, names), abs=1e-12)


def test_a_formula_that_is_zero_on_the_diagonal_gives_no_nan():
    X, y = blobs(155, 2, spread=0.5)
    distance = {"kernel": "formula", "formula": "norm(x - z)", "class_weight": "balanced"}
    assert np.isfinite(SVM(C=1, **distance).fit(X, y).decision_function(X)).all()
    with pytest.raises(SvmguiError, match="Choose a ν"):
        SVM(nu=0.5, **distance).fit(X, y)


def test_a_refusal_names_the_scaling_only_if_that_is_the_cause():
    shares = np.random.default_rng(0).uniform(size=(40, 2))
    labels = shares[:, 0] > shares[:, 1]
    svm = SVM(formula="sqrt(x1*z1) + sqrt(x2*z2)")
    with pytest.raises(SvmguiError, match="standardised"):
        svm.fit(shares, labels)
    with pytest.raises(SvmguiError, match="not finite on these points, or"):
        svm.fit(shares - 0.5, labels)
    assert svm.set_params(standardize=False).fit(shares, labels).score(shares, labels) > 0.9


def test_a_chinese_keyboards_signs_are_read_and_a_fault_keeps_its_place():
    assert parse("（０。５＊dot（x，z）－１）＾3") == parse("(0.5*dot(x, z) - 1)^3")
    with pytest.raises(FormulaError) as refusal:
        parse("dot（x，y）")
    assert refusal.value.span == slice(6, 7)
    with pytest.raises(FormulaError):
        parse("dot(x, z)^½")  # as ^1/2, it would halve
