"""Each strategy beside a plain version of it, one point at a time."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from svmgui import SVM
from svmgui.core.duels import class_scores, eliminate, first_highest
from svmgui.core.machines import class_pairs
from svmgui.core.strategies import STRATEGIES, Rule
from tests.problems import KERNELS, blobs, plain_values


def plain_vote(f, classes, by_score):
    votes, sums = [0] * classes, [0.0] * classes
    for (a, b), value in f.items():
        votes[a if value > 0 else b] += 1
        sums[a], sums[b] = sums[a] + value, sums[b] - value
    tied = [k for k in range(classes) if votes[k] == max(votes)]
    return max(tied, key=sums.__getitem__) if by_score else tied[0]


def plain_elimination(f, classes, order):
    standing = set(range(classes))
    for a, b in order:
        if {a, b} <= standing and f[a, b] != 0:
            standing.remove(b if f[a, b] > 0 else a)
    return min(standing)


def plain_dag(f, classes):
    first, last = 0, classes - 1
    while first < last:
        first, last = (first, last - 1) if f[first, last] > 0 else (first + 1, last)
    return first


def plain(strategy, tie_break, values, classes, order):
    f = dict(zip(combinations(range(classes), 2), values, strict=False))
    if strategy == "vote":
        return plain_vote(f, classes, tie_break == "score")
    if strategy == "eliminate":
        return plain_elimination(f, classes, order)
    return plain_dag(f, classes) if strategy == "dag" else int(np.argmax(values))


VARIANTS = [
    ("ovr", "first"),
    ("vote", "first"),
    ("vote", "score"),
    ("eliminate", "first"),
    ("dag", "first"),
    ("weston-watkins", "first"),
]


@pytest.mark.parametrize(("strategy", "tie_break"), VARIANTS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_predictions_match_the_plain_version(strategy, tie_break, kernel):
    svm = SVM(kernel=kernel, strategy=strategy, tie_break=tie_break).fit(*blobs(100, 5, seed=1))
    points = np.random.default_rng(0).normal(0, 2, (400, 2))
    width = {
        (m.positive, m.negative): m.margin if np.isfinite(m.margin) else 0 for m in svm.machines_
    }
    order = sorted(width, key=lambda pair: -width[pair])
    values = plain_values(svm, points)
    assert svm.machine_values(points) == pytest.approx(values, rel=1e-9, abs=1e-9)
    assert svm.predict(points).tolist() == [
        plain(strategy, tie_break, row, 5, order) for row in values
    ]
    assert (svm.decision_function(points).argmax(axis=1) == svm.predict(points)).all()
    votes = svm.vote_counts(points)
    assert (votes == (values > 0)).all() if strategy == "ovr" else (votes.sum(axis=1) == 10).all()


@given(
    st.sampled_from(VARIANTS[1:5]),
    st.lists(st.sampled_from([-2.0, -1, 0, 1, 2]), min_size=10, max_size=10),
    st.permutations(range(10)),
)
def test_exact_ties_and_zeros(variant, values, order):
    strategy, tie_break = variant
    pairs = class_pairs(5)
    info = STRATEGIES[strategy]
    order = np.argsort(pairs[:, 0] - pairs[:, 1]) if strategy == "dag" else np.array(order)
    rule = Rule(info.method, 5, pairs, order, tie_break == "score", info.at_zero)
    scores = class_scores(rule, np.array(values, float)[:, None].copy())
    assert first_highest(scores)[0] == plain(strategy, tie_break, values, 5, pairs[order].tolist())


def test_the_worked_example_of_elimination():
    names = ["AB", "AC", "AD", "BC", "BD", "CD"]
    order = np.array([names.index(name) for name in ("AC", "AB", "AD", "BD", "CD", "BC")])
    values = np.array([[{"AC": -1.0, "BD": 1.0, "BC": 1.0}.get(name, -1.0)] for name in names])
    survived, leaves_at = eliminate(
        Rule(STRATEGIES["eliminate"].method, 4, class_pairs(4), order), values
    )
    assert survived[:, 0].tolist() == [0, 3, 2, 1]  # B, after three duels
    assert leaves_at[:, 0].tolist() == [0, 6, 5, 3]


def test_equal_margins_keep_their_order_and_undefined_ones_go_last():
    margins = np.array([np.nan, 1.0, np.inf, 1.0004, 3.0, 0.5])
    machines = SimpleNamespace(margins=lambda: margins)
    assert STRATEGIES["eliminate"].order(machines, 1e-2).tolist() == [4, 1, 3, 5, 0, 2]


def test_voting_and_one_vs_rest_match_scikit_learn():
    X, y = blobs(300, 4, seed=2)
    peer = SVC(C=10, gamma=0.5, tol=1e-6, decision_function_shape="ovo")
    for strategy, theirs in (("vote", peer), ("ovr", OneVsRestClassifier(peer))):
        ours = SVM(strategy=strategy, standardize=False).fit(X, y)
        assert ours.machine_values(X) == pytest.approx(
            theirs.fit(X, y).decision_function(X), abs=2e-3
        )
        assert (ours.predict(X) == theirs.predict(X)).all()
