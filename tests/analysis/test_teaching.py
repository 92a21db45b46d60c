"""Explanations, and a machine's numbers and formula."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmgui.analysis.explanation import explain, is_weighted
from svmgui.analysis.formula import formula
from svmgui.analysis.inspection import ROLES, inspect
from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.features.explain.probability import probability_note
from tests.problems import DEFINITE, STRATEGIES, blobs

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
    exact = eval(formula(model, 1, exact=True), {"x1": X[:, 0], "x2": X[:, 1]})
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


@pytest.mark.parametrize("m", range(3))
def test_weston_watkins_scores_duels_and_distances_add_up(m):
    X, y = blobs(90, 3, seed=1)
    data = dataset_of(X, y)
    model = train(data, Settings(kernel="linear", strategy="weston-watkins", standardize=False))

    def scores_at(x, y):
        return np.array([eval(formula(model, k, exact=True), {"x1": x, "x2": y}) for k in range(3)])

    w = np.column_stack([scores_at(1, 0), scores_at(0, 1)]) - scores_at(0, 0)[:, None]
    found = inspect(model, data, m)
    for i, (point, own) in enumerate(zip(X, data.labels, strict=True)):
        scores = scores_at(*point)
        other = max({0, 1, 2} - {m}, key=scores.__getitem__) if own == m else own
        gap = scores[m] - scores[other]
        assert (found.f[i], found.other_score[i]) == pytest.approx((scores[m], scores[other]))
        assert found.duel[i] == pytest.approx(gap / 2)
        distance = (gap if own == m else -gap) / np.linalg.norm(w[m] - w[other])
        assert found.geometric_margin[i] == pytest.approx(distance, rel=1e-5)
    second, best = np.sort(scores_at(*X[m]))[-2:]
    working = explain(model, tuple(X[m]))
    assert f"{best - second:.2f} more than" in working.sentence("PQR")
    closest = min(abs(duel.value) for duel in working.duels if working.label in duel.pair)
    assert closest == pytest.approx((best - second) / 2)


@pytest.mark.parametrize(("strategy", "factor"), [("ovr", 1), ("weston-watkins", 2)])
def test_the_summed_loss_is_the_one_that_is_minimised(strategy, factor):
    data = dataset_of(*blobs(90, 3, seed=1))
    model = train(data, Settings(strategy=strategy, C=2, class_weight={0: 3}))
    found = inspect(model, data, 1)
    squares = model.machines.norm.sum() if factor == 2 else found.norm**2
    assert factor * found.loss + squares / 4 == pytest.approx(found.dual / 2, rel=1e-4)


def rare_class_model(classes, rare, **settings):
    random = np.random.default_rng(0)
    y = random.choice(
        classes, 900, p=np.where(np.arange(classes) == rare, 0.06, 0.94 / (classes - 1))
    )
    data = dataset_of(random.normal(size=(900, 2)) + y[:, None] * [1.8, 0], y)
    return calibrate(data, train(data, Settings(kernel="linear", **settings))), data


LINE = np.column_stack([np.linspace(-3, 6, 300), np.zeros(300)])


@pytest.mark.parametrize("rare", [0, 1])
def test_the_label_turns_at_the_stated_probability(rare):
    model, data = rare_class_model(2, rare, class_weight="balanced")
    assert is_weighted(model, data)
    name = "PQ"[rare]
    notes = [probability_note(explain(model, tuple(point)), "PQ", weighted=True) for point in LINE]
    pattern = rf"he class weights give {name} wherever its probability is over ([\d.]+)%"
    (stated,) = {float(re.search(pattern, note)[1]) / 100 for note in notes}
    chances, labelled = model.probabilities(LINE)[rare], model.predict(LINE) == rare
    assert chances[~labelled].max() < stated < chances[labelled].min() < 0.2
    assert ["more probable" in note for note in notes] == (labelled & (chances < 0.5)).tolist()


def test_with_more_classes_the_weights_are_named_only_if_they_differ():
    model, data = rare_class_model(3, 2, class_weight="balanced")
    found = next(each for point in LINE if (each := explain(model, tuple(point))).likelier == 1)
    assert "Q is more probable" in (note := probability_note(found, "PQR", weighted=True))
    assert "class weights" in note
    assert "weights" not in probability_note(found, "PQR", weighted=False)
    assert is_weighted(model, data)
    assert not is_weighted(model, dataset_of(LINE, np.arange(300) % 3))


def test_a_flat_sigmoid_has_no_turning_point():
    model, _ = rare_class_model(2, 1, class_weight="balanced")
    flat = replace(model, platt=np.array([[0.0, -2.75]]))
    for point in ((-3, 0), (5, 0)):
        note = probability_note(explain(flat, point), "PQ", weighted=True)
        assert "each class's share of the points" in note
        assert "%" not in note
