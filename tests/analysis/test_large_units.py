"""A machine's w in units that make it tiny."""

import numpy as np
import pytest

from svmgui import SVM
from svmgui.analysis.formula import formula
from svmgui.analysis.inspection import norm_of

POINTS = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]])


@pytest.mark.parametrize(("degree", "unit"), [(1, 1e9), (1, 1e12), (2, 1e9), (3, 1e4), (3, 1e9)])
def test_a_small_w_is_not_taken_for_none(degree, unit):
    X = POINTS * unit
    svm = SVM(kernel="poly", degree=degree, gamma=1, coef0=0, standardize=False, probability=False)
    model = svm.fit(X, [1, 1, -1])._model
    # The first and the last point are the support vectors, so 2/‖w‖ is their distance.
    K = (X @ X.T) ** degree
    assert 2 / norm_of(model, 0) == pytest.approx(np.sqrt(K[0, 0] + K[2, 2] - 2 * K[0, 2]))
    written = eval(formula(model, 0, exact=True), {"x1": X[:, 0], "x2": X[:, 1]})
    assert written[[0, 2]] == pytest.approx([1, -1])
