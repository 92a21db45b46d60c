"""Explanations, a machine's numbers and formula, feature space and the replay."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import KernelPCA

from svmgui import SVM, SvmguiError
from svmgui.analysis import replay
from svmgui.analysis.explanation import explain
from svmgui.analysis.feature_space import remaining_direction
from svmgui.analysis.formula import formula
from svmgui.analysis.inspection import ROLES, inspect
from svmgui.core.settings import Settings
from svmgui.core.training import dataset_of, train
from svmgui.core.watch import Watch
from tests.problems import DEFINITE, STRATEGIES, blobs, gram

seeds = st.integers(0, 10**6)


@given(
    seeds,
    st.integers(2, 6),
    st.sampled_from(STRATEGIES),
    st.sampled_from(["first", "score"]),
    st.booleans(),
)
def test_the_working_leads_to_the_prediction(seed, classes, strategy, ties, constant):
    random = np.random.default_rng(seed)
    model = train(
        dataset_of(*blobs(30, classes, seed)),
        Settings(kernel="linear", strategy=strategy, tie_break=ties),
    )
    if constant:  # machines that say -1, 0 or 1 everywhere: exact ties and abstentions
        bias = random.integers(-1, 2, len(model.machines.bias)).astype(float)
        model = replace(model, machines=model.machines._replace(bias=bias, norm=0 * bias))
    points = random.normal(0, 2, (20, 2))
    for point, label in zip(points, model.predict(points), strict=True):
        found = explain(model, tuple(point))
        assert found.label == label == found.scores.argmax()
        assert "PQRSTU"[label] in found.sentence("PQRSTU"[:classes])
        if strategy in ("eliminate", "dag") and classes > 2:
            standing = set(range(classes))
            for duel in found.duels:
                assert duel.played == ({duel.first, duel.second} <= standing)
                standing -= (
                    {duel.first, duel.second} - {duel.winner} if duel.winner is not None else set()
                )
            assert min(standing) == label
        elif found.duels:
            votes = np.bincount([duel.winner for duel in found.duels], minlength=classes)
            assert (votes == found.votes).all()
            assert votes[label] == votes.max()
            if found.tie_sums is not None:
                assert label == max(found.tied, key=found.tie_sums.__getitem__)


@given(
    seeds,
    st.sampled_from(["linear", "poly"]),
    st.integers(1, 5),
    st.sampled_from([0, 1, -0.5]),
    st.sampled_from([0, 3, -40, 1e9]),
    st.booleans(),
)
def test_the_formula_evaluates_to_f(seed, kernel, degree, coef0, offset, standardize):
    X, y = blobs(30, 3, seed)
    X = X * (7, 0.2) + offset if standardize else X
    model = train(
        dataset_of(X, y),
        Settings(kernel=kernel, degree=degree, coef0=coef0, standardize=standardize),
    )
    f = model.values(X)[1]
    exact = eval(formula(model, 1, exact=True), {"x": X[:, 0], "y": X[:, 1]})
    assert exact == pytest.approx(f, abs=1e-7 * np.abs(f).max())
    assert "*" not in formula(model, 1)


@pytest.mark.parametrize("kernel", DEFINITE)
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"strategy": "ovr", "class_weight": {0: 3}},
        {"strategy": "weston-watkins"},
        {"loss": "logistic"},
        {"loss": "squared"},
    ],
    ids=str,
)
def test_primal_and_dual_meet_and_roles_follow_the_margin(kernel, more):
    data = dataset_of(*blobs(90, 3, seed=1))
    found = inspect(train(data, Settings(kernel=kernel, **more)), data, 1)
    assert found.primal == pytest.approx(found.dual, rel=1e-5)
    z, roles = found.functional_margin, np.array(ROLES)[found.roles]
    assert (z[roles == "outside the margin"] > 0.999).all()
    assert (z[roles == "inside the margin"] < 1).all()
    assert ((z < 0) == (roles == "misclassified")).all()
    assert z[roles == "on the margin"] == pytest.approx(1, abs=1e-3)
    assert found.slack == pytest.approx(np.maximum(1 - z, 0), abs=1e-3)


def test_the_remaining_direction_is_kernel_pca_without_w():
    X, y = blobs(80, 2)
    svm = SVM(standardize=False).fit(X, y)
    along = svm.decision_function(X) * svm.machines_[0].margin / 2
    expected = KernelPCA(1, kernel="precomputed").fit_transform(
        gram(svm, X, X) - np.outer(along, along)
    )[:, 0]
    found = remaining_direction(svm._model.kernel, *X.T.copy(), along, Watch())
    assert found * np.sign(found @ expected) == pytest.approx(expected, abs=5e-3)


@settings(max_examples=40)
@given(
    seeds,
    st.sampled_from(DEFINITE),
    st.sampled_from(["vote", "ovr"]),
    st.sampled_from([0.1, 10, 300]),
)
def test_a_replay_climbs_to_the_fitted_objective(seed, kernel, strategy, C):
    data = dataset_of(*blobs(60, 3, seed))
    model = train(data, Settings(kernel=kernel, strategy=strategy, C=C))
    run = replay.record(model, data, 2, Watch())
    duals, primals = (
        np.array([getattr(frame, name) for frame in run.frames]) for name in ("dual", "primal")
    )
    assert run.finished
    assert len(run.frames) <= replay.MAX_FRAMES
    assert duals[-1] == pytest.approx(inspect(model, data, 2).dual, rel=1e-4)
    assert (np.diff(duals) >= -1e-9 * duals[-1]).all()
    assert primals.min() >= duals[-1] * (1 - 1e-9)
    for before, after in zip(run.frames[:50], run.frames[1:], strict=False):
        assert set(run.rows[before.coef != after.coef]) == set(after.pair)


def test_a_replay_is_bounded():
    data = dataset_of(*blobs(3001, 2))
    with pytest.raises(SvmguiError, match="at most 3,000"):
        replay.record(train(data, Settings()), data, 0, Watch())
