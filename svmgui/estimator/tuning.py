"""Cross-validation, and the search over C and gamma, for Python."""

from collections.abc import Sequence
from typing import Any

from svmgui.analysis.evaluation import validation
from svmgui.analysis.evaluation.score import UNCONVERGED_FOLDS
from svmgui.analysis.evaluation.tuning import Tuning, empty_grid, search
from svmgui.analysis.evaluation.validation import FOLDS, CrossValidation
from svmgui.estimator import SVM, warn_of_idle, warn_of_no_convergence
from svmgui.runtime.language import in_english
from svmgui.runtime.watch import Watch


def tune(
    svm: SVM,
    X: Any,
    y: Any,
    *,
    C: Sequence[float] | None = None,
    nu: Sequence[float] | None = None,
    gamma: Sequence[float] | None = None,
    degree: Sequence[int] | None = None,
    groups: Any = None,
    sample_weight: Any = None,
    folds: int = FOLDS,
    metric: str | None = None,
) -> Tuning:
    """Cross-validate `svm`'s settings over C and gamma (or degree, for the polynomial kernel).

    ν is searched in C's place if `nu` is given, or if `svm` has one.
    `metric` is "accuracy", "balanced", "auc" or "log-loss"; None is the accuracy under the class
    weights. The result has `scores`, of shape (len(C), len(gamma)); `best`, for `svm.set_params`;
    and `expected`, the best cell's score on new data. `svm` itself is left as it is.
    `groups`, `sample_weight` and `folds` are as in `cross_validate`.
    """
    data, settings, _ = svm._task(X, y, sample_weight, groups)
    if gamma is not None:
        warn_of_idle(["gamma"], settings, stacklevel=2)
    grid = empty_grid(data, settings, C, gamma, degree, metric, nu)
    found = search(data, settings, grid, Watch(), folds)
    if caution := found.caution():
        warn_of_no_convergence(in_english(caution))
    return found


def cross_validate(
    svm: SVM, X: Any, y: Any, groups: Any = None, sample_weight: Any = None, folds: int = FOLDS
) -> CrossValidation:
    """Score each row by a model with `svm`'s settings that never saw it.

    Rows with the same value in `groups`, such as a patient's ID, stay in one fold. Without
    `groups`, the copies of a row do. A row's `sample_weight` counts in the fits and in the score.
    """
    data, settings, weighted = svm._task(X, y, sample_weight, groups)
    found = validation.cross_validate(data, settings, folds=folds, probabilities=True)
    if not found.score.converged:
        warn_of_no_convergence(UNCONVERGED_FOLDS)
    rows = found.rows if weighted is None else weighted[found.rows]
    assert found.outcome.probabilities is not None
    return CrossValidation(
        score=found.score.value,
        interval=found.score.interval,
        baseline=found.score.baseline,
        classes=data.classes,
        rows=rows,
        predictions=data.classes[found.outcome.predicted],
        probabilities=found.outcome.probabilities.T,
        suspects=rows[found.suspects],
        copies=found.score.copies,
    )
