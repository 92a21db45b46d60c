"""The list of mislabelled rows, on tables whose wrong labels are known."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine

from svmgui import SVM, cross_validate


def overlapping(classes, apart, count=2000):
    """Gaussian clouds on a grid, `apart` standard deviations from one to the next."""
    y = np.arange(count) % classes
    return np.random.default_rng(0).normal(size=(count, 2)) + apart * np.c_[y % 4, y // 4], y


def suspects(X, y):
    return cross_validate(SVM(axes="columns" if X.shape[1] == 2 else "learned"), X, y).suspects


def flipped(y, count):
    random, classes = np.random.default_rng(1), y.max() + 1
    rows, y = random.choice(len(y), count, replace=False), y.copy()
    y[rows] = (y[rows] + random.integers(1, classes, count)) % classes
    return y, rows


@pytest.mark.parametrize(
    "table",
    [
        lambda: overlapping(16, 1.5),
        lambda: overlapping(2, 4),
        lambda: load_digits(return_X_y=True),
        lambda: load_wine(return_X_y=True),
    ],
    ids=["16 clouds", "2 clouds", "digits", "wine"],
)
def test_a_model_s_own_mistakes_are_not_listed(table):
    assert len(suspects(*table())) <= 2


def test_most_of_what_a_weak_model_lists_was_flipped():
    X, y = overlapping(16, 2)
    y, rows = flipped(y, 100)
    listed = suspects(X, y)
    assert len(listed) >= 10
    assert np.isin(listed, rows).mean() > 0.75


@pytest.mark.parametrize("count", [1, 3, 6])
@pytest.mark.parametrize("classes", [2, 4])
def test_clear_flips_are_found(classes, count):
    X, y = overlapping(classes, 8, 300)
    y, rows = flipped(y, count)
    listed = suspects(X, y)
    assert set(listed) <= set(rows)
    assert len(listed) >= 0.8 * count  # at the rim of a cloud the Gaussian kernel is unsure
