"""The Python interface, in scikit-learn's manner. Stored pickles name `SVM` here."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from os import PathLike
from typing import TYPE_CHECKING, Any, ParamSpec

import numpy as np

from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import (
    Dataset,
    as_subjects,
    as_weights,
    dataset_of,
    weighted_dataset_of,
)
from svmgui.core.fitting.pipeline import described, fit_model, scale_gamma
from svmgui.core.fitting.threshold import unsupported_aim
from svmgui.core.labels import check_one_each
from svmgui.core.model import NOT_CONVERGED
from svmgui.core.settings import DEFAULTS, Settings, with_implied_kernel
from svmgui.estimator.fitted import Fitted
from svmgui.estimator.frames import column_names
from svmgui.estimator.scikit_learn import Unavailable
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.errors import ConvergenceWarning, SvmguiError
from svmgui.runtime.watch import Watch

if TYPE_CHECKING:
    from svmgui.estimator.figure import NotebookFigure

P = ParamSpec("P")


def _implying_the_kernel(init: Callable[P, None]) -> Callable[P, None]:
    """Only the call shows whether a kernel was named: inside, the default looks the same."""

    @wraps(init)
    def wrapped(*svm: P.args, **given: P.kwargs) -> None:
        given.update(with_implied_kernel(given))
        init(*svm, **given)

    return wrapped


def warn_of_idle(names: Iterable[str], settings: Settings, stacklevel: int) -> None:
    """Of those among the named settings that have no effect."""
    idle = settings.idle
    for name in names:
        if cause := idle.get(name):
            text = f"{name} has no effect with {cause}={getattr(settings, cause)!r}."
            warnings.warn(text, stacklevel=stacklevel + 1)


def warn_of_no_convergence(text: str) -> None:
    """At the line that called the caller."""
    advice = "Standardise the points, or lower C, gamma or the degree."
    warnings.warn(f"{text} {advice}", ConvergenceWarning, stacklevel=3)


class _if_calibrated:
    """A method that exists only with probabilities: scikit-learn looks for it, and then uses it."""

    def __init__(self, method: Callable[["SVM", Any], Floats]) -> None:
        self._method = method

    def __get__(self, svm: "SVM | None", owner: type) -> Callable[..., Floats]:
        if svm is not None:
            fitted = svm.__sklearn_is_fitted__()
            if not (svm._model.platt is not None if fitted else svm.probability):
                raise Unavailable("This SVM has no probabilities, since probability=False.")
        return self._method.__get__(svm, owner)


class SVM(Fitted):
    """A support vector classifier on a plane.

    kernel:       "linear", "poly", "rbf" or "sigmoid", with `gamma`, `degree` and `coef0`.
                  gamma may be "scale", as in scikit-learn.
    C:            the cost of the loss; `math.inf` is the hard margin.
    strategy:     "ovr", "vote", "eliminate", "dag" or "weston-watkins".
    loss:         "hinge", "logistic" or "squared".
    tie_break:    a tied vote goes to the "first" class, or to the best "score" (sum of f).
    class_weight: None, "balanced" or {label: weight}; it multiplies C.
    standardize:  True scales each axis by its mean and standard deviation; False leaves the
                  points alone; (mean, scale) gives the scaling.
    probability:  False skips calibration.
    tol:          the largest violation of the KKT conditions that is left.
    seed:         for the calibration's folds.
    axes:         "columns" if X has the two axes; or, from any number of columns, "learned",
                  "pair" or "principal".
    log:          the columns, by index or name, whose logarithm is used.
    min_recall:   (label, share): with two classes, the boundary moves to catch that share.
    nu:           in (0, 1]; it takes the place of C.
    formula:      K(x, z) as text, which is the kernel unless another is named.
    """

    @_implying_the_kernel
    def __init__(
        self,
        *,
        kernel: str = DEFAULTS.kernel,
        C: float = DEFAULTS.C,
        gamma: float | str = DEFAULTS.gamma,
        degree: int = DEFAULTS.degree,
        coef0: float = DEFAULTS.coef0,
        strategy: str = DEFAULTS.strategy,
        loss: str = DEFAULTS.loss,
        tie_break: str = DEFAULTS.tie_break,
        class_weight: str | Mapping[Any, float] | None = DEFAULTS.class_weight,
        standardize: Any = DEFAULTS.standardize,
        probability: bool = DEFAULTS.probability,
        tol: float = DEFAULTS.tol,
        seed: int = DEFAULTS.seed,
        axes: str = DEFAULTS.axes,
        log: Sequence[int | str] = DEFAULTS.log,
        min_recall: tuple[Any, float] | None = DEFAULTS.min_recall,
        nu: float | None = DEFAULTS.nu,
        formula: str = DEFAULTS.formula,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.strategy = strategy
        self.loss = loss
        self.tie_break = tie_break
        self.class_weight = class_weight
        self.standardize = standardize
        self.probability = probability
        self.tol = tol
        self.seed = seed
        self.axes = axes
        self.log = log
        self.min_recall = min_recall
        self.nu = nu
        self.formula = formula

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> "SVM":
        """Learn from (n, d) rows and their (n,) labels. A row of weight 2 counts as two.

        Rows with the same value in `groups`, such as a patient's ID, stay in one fold when the
        probabilities and a `min_recall` threshold are fitted.
        """
        data, settings, rows = self._task(X, y, sample_weight, groups)
        names = column_names(X)
        titles = data.plane.titles if data.plane else (names[0], names[1]) if names else None
        model = described(fit_model(data, settings, Watch()), data, titles)
        if settings.probability:
            model = calibrate(data, model)
        if rows is not None:  # those of weight 0 were left out
            model = replace(model, machines=model.machines._replace(rows=rows[model.machines.rows]))
        self._fitted = model
        if doubt := unsupported_aim(settings, data):
            warnings.warn(doubt, stacklevel=2)
        if not model.converged:
            warn_of_no_convergence(NOT_CONVERGED)
        return self

    def predict(self, X: Any) -> Labels:
        """(n,) labels."""
        return self._model.classes[self._model.predict(self._points(X))]

    @_if_calibrated
    def predict_proba(self, X: Any) -> Floats:
        """(n, K) probabilities, true to the data. The largest need not be that of `predict`."""
        return self._by_class(self._model.probabilities(self._points(X))).T

    def decision_function(self, X: Any) -> Floats:
        """Two classes: (n,), positive for `classes_[1]`. More: (n, K), whose argmax is `predict`.

        The K scores are f (ovr, weston-watkins), votes (with half a vote for winning a tie by
        score), or rounds survived (eliminate, dag).
        """
        if len(self._model.classes) == 2:
            (f,) = self._model.values(self._points(X))
            return -f if self._is_swapped else f
        return self._model.scores(self._points(X)).T

    def project(self, X: Any) -> Floats:
        """(n, 2): the rows' places on the plane. A logarithm is to base 10."""
        return self._points(X).copy()

    def machine_values(self, X: Any) -> Floats:
        """(n, len(machines_)): each machine's f."""
        return self._model.values(self._points(X)).T

    def vote_counts(self, X: Any) -> Ints:
        """(n, K) duels won; for ovr, 1 where the class's machine claims the point."""
        return self._by_class(self._model.votes(self._points(X))).T.astype(np.int64)

    def predict_grid(self, xs: Any, ys: Any) -> Ints:
        """(len(ys), len(xs)) indices into `classes_`. Evenly spaced axes are fastest."""
        from svmgui.picture.regions.grid import predict_grid

        grid = predict_grid(self._model, xs, ys)
        return 1 - grid if self._is_swapped else grid

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the points that are classified correctly, as scikit-learn counts it."""
        predicted, labels = self.predict(X), self._labels(y)
        check_one_each(predicted, labels)
        weights = None if sample_weight is None else as_weights(sample_weight, labels)
        return float(np.average(predicted == labels, weights=weights))

    def plot(
        self,
        X: Any = None,
        y: Any = None,
        *,
        view: str = "regions",
        size: tuple[int, int] | None = None,
        preset: str | None = None,
        mm: tuple[float, float] | None = None,
        font_size: float | None = None,
        title: str = "",
        limits: tuple[float, float, float, float] | None = None,
        key: str = "below",
        grey: bool = False,
    ) -> "NotebookFigure":
        """A picture of this model, with these rows on it, or else its support vectors.

        `view` is "regions", "votes" or "probability". `size` is in points, of 1/72 inch; or give
        `mm`, or a `preset`: "slide", "column" or "full". `limits` are (x0, x1, y0, y1). `key` is
        "below", "right", "inside" or "none". `grey` is for print without colour.
        """
        from svmgui.estimator.figure import figure_of
        from svmgui.picture.page import page_of

        if (X is None) != (y is None):
            raise SvmguiError("plot takes both X and y, or neither.")
        rows = None if X is None else (self._points(X), self._labels(y))
        page = page_of(preset, mm, font_size, title, limits, key, grey)
        return figure_of(self._model, rows, view, size, page)

    def save(self, path: str | PathLike[str]) -> list[str]:
        """Write .json, .onnx, .py or .model (LIBSVM). Returns notes on how to use the file."""
        from svmgui.formats.models.exports import export_model

        return export_model(self._model, path)

    def _task(
        self, X: Any, y: Any, weights: Any, groups: Any
    ) -> tuple[Dataset, Settings, Ints | None]:
        """The rows on their plane, the settings, and which rows have a weight."""
        params = self.get_params()
        by_scale = isinstance(self.gamma, str) and self.gamma == "scale"
        settings = Settings(**params | {"gamma": DEFAULTS.gamma} if by_scale else params)
        given = [name for name in settings.idle if params[name] != getattr(DEFAULTS, name)]
        warn_of_idle(given, settings, stacklevel=3)
        if weights is None:
            data, rows = dataset_of(X, y, None), None
        else:
            data, rows = weighted_dataset_of(X, y, weights, None)
        if groups is not None:
            subjects = as_subjects(groups, len(np.asarray(y)))
            data = replace(data, subjects=subjects if rows is None else subjects[rows])
        data = with_axes(data, settings, column_names(X), Watch())
        if by_scale:
            settings = replace(settings, gamma=scale_gamma(data, settings))
        return data, settings, rows


def load_model(path: str | PathLike[str]) -> SVM:
    """A fitted SVM from a .json model file."""
    from svmgui.formats.models.model_file import read_model

    model = read_model(path)
    svm = SVM(**model.settings.as_dict())
    svm._fitted = model
    if not model.converged:
        warn_of_no_convergence(NOT_CONVERGED)
    return svm
