"""How a learned plane treats text columns of many values."""

import numpy as np
import pandas as pd
import pytest

from svmgui import SVM
from svmgui.core.fitting.axes import values
from tests.mixed_table import mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::svmgui.GapWarning")
ROWS = 3000


def table(*value_counts):
    """Three numbers and some codes, all of them noise."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(ROWS, 3)), columns=list("abc"))
    codes = [random.integers(count, size=ROWS) for count in value_counts]
    return X.assign(**{f"t{j}": pd.Categorical(each) for j, each in enumerate(codes)}), codes


def parity(codes):
    """Labels that follow the codes but for one row, or the column would give them away."""
    return (codes + (np.arange(ROWS) == 0)) % 2


def hits(X, y, rows=1000):
    return SVM(probability=False).fit(X[:rows], y[:rows]).predict(X[rows:]) == y[rows:]


def test_many_values_that_mean_nothing_cost_next_to_nothing():
    X, _ = table(50, 50, 50, 200)
    y = np.arange(ROWS) % 2
    X[list("abc")] += 1.2 * y[:, None]
    assert hits(X, y).mean() > hits(X[list("abc")], y).mean() - 0.01


@pytest.mark.parametrize("most", [200, 20])
def test_many_values_can_decide_even_without_an_indicator_each(most, monkeypatch):
    monkeypatch.setattr(values, "MOST_INDICATORS", most)
    X, (codes,) = table(200)
    assert hits(X, parity(codes)).mean() > 0.97


def test_text_can_decide_only_together_with_a_number():
    X, (codes, _) = table(30, 5)
    assert hits(X, (codes % 2) ^ (X.a.to_numpy() > 0)).mean() > 0.95


def test_one_rare_value_among_many_can_decide():
    X, (codes,) = table(100)
    assert hits(X, (X.a.to_numpy() > 1) | (codes == 0), 2000)[codes[2000:] == 0].all()


@pytest.mark.parametrize("axes", ["learned", "principal"])
def test_weights_are_repeated_rows(axes):
    X, y = mixed_table(150, 3)
    weights = np.random.default_rng(0).integers(4, size=150)
    rows = np.arange(150).repeat(weights)
    weighted = SVM(axes=axes, probability=False).fit(X, y, sample_weight=weights)
    repeated = SVM(axes=axes, probability=False).fit(X.iloc[rows], y[rows])
    assert weighted.project(X) == pytest.approx(repeated.project(X), abs=1e-5)


def test_principal_axes_ignore_the_classes():
    X, (codes,) = table(30)
    first, second = (
        SVM(axes="principal", probability=False).fit(X[:300], y[:300]).project(X)
        for y in (parity(codes), np.arange(ROWS) % 2)
    )
    assert first == pytest.approx(second)
