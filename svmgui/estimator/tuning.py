"""The search over C and gamma, for Python."""

from collections.abc import Sequence
from typing import Any

from svmgui.analysis.tuning import Tuning, empty_grid, search
from svmgui.analysis.validation import FOLDS
from svmgui.estimator import SVM
from svmgui.runtime.watch import Watch


def tune(
    svm: SVM,
    X: Any,
    y: Any,
    *,
    C: Sequence[float] | None = None,
    gamma: Sequence[float] | None = None,
    degree: Sequence[int] | None = None,
    folds: int = FOLDS,
) -> Tuning:
    """Cross-validate `svm`'s settings over C and gamma (or degree, for the polynomial kernel).

    The result has `accuracy`, of shape (len(C), len(gamma)), and `best`, for `svm.set_params`.
    `svm` itself is left as it is.
    """
    data, settings, _ = svm._task(X, y, None)
    return search(data, settings, empty_grid(data, settings, C, gamma, degree), Watch(), folds)
