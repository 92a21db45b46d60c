"""The Python interface, in scikit-learn's manner: `SVM`, `load_model` and `cross_validate`.

Stored pickles name `SVM` in this module. `figure` holds the picture that `SVM.plot` returns.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from svmgui.analysis.formula import linear_form
from svmgui.core.columns import Columns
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
from svmgui.core.labels import as_labels, check_one_each, is_text, listing_order
from svmgui.core.machines import REST
from svmgui.core.model import NOT_CONVERGED, Model
from svmgui.core.plane import AXES, Plane
from svmgui.core.settings import (
    AUTO,
    DEFAULTS,
    SETTINGS,
    Settings,
    axes_for,
    one_of,
    with_implied_kernel,
)
from svmgui.core.tournament import Tournament
from svmgui.evaluation import validation
from svmgui.evaluation.score import UNCONVERGED_FOLDS
from svmgui.evaluation.validation import FOLDS, CrossValidation
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.errors import ConvergenceWarning, GapWarning, SvmguiError
from svmgui.runtime.watch import Watch
from svmgui.tables.frames import column_names, rows_like, training_rows

if TYPE_CHECKING:
    from svmgui.estimator.figure import NotebookFigure

T = TypeVar("T")


class Unavailable(SvmguiError, AttributeError):
    """A refusal that is also an AttributeError, so that `hasattr(svm, "classes_")` works."""


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = sum(coef * K(support_vectors, scaled x)) + bias; f > 0 means `positive`."""

    positive: Any
    negative: Any  # None is "the rest"
    support: Ints  # training rows
    support_vectors: Floats  # in scaled units
    coef: Floats
    bias: float
    margin: float  # 2 / ||w||, in scaled units; NaN where an indefinite kernel has no ||w||
    converged: bool


def _implying_the_kernel(cls: type[T]) -> type[T]:
    """Let a formula imply its kernel. Only the call shows whether another kernel was named."""
    init = cls.__init__

    @wraps(init)
    def implying(svm: T, **given: Any) -> None:
        init(svm, **with_implied_kernel(given))

    cls.__init__ = implying  # type: ignore[method-assign, assignment]
    return cls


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


@_implying_the_kernel
@dataclass(kw_only=True, eq=False, repr=False)
class SVM:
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
    axes:         how the planes are made. "columns" takes the two columns of X as they are.
                  "learned", "pair" and "principal" make one plane from any number of columns,
                  and "duels" learns a plane for each pair of classes. "auto" means "columns" for
                  two columns, "duels" for over four classes under a pairwise strategy, and
                  otherwise "learned".
    log:          the columns, by index or name, whose logarithm is used.
    min_recall:   (label, share): with two classes, the boundary moves to catch that share.
    nu:           in (0, 1]; it takes the place of C.
    formula:      K(x, z) as text, which is the kernel unless another is named.
    """

    kernel: str = DEFAULTS.kernel
    C: float = DEFAULTS.C
    gamma: float | str = DEFAULTS.gamma
    degree: int = DEFAULTS.degree
    coef0: float = DEFAULTS.coef0
    strategy: str = DEFAULTS.strategy
    loss: str = DEFAULTS.loss
    tie_break: str = DEFAULTS.tie_break
    class_weight: str | Mapping[Any, float] | None = DEFAULTS.class_weight
    standardize: Any = DEFAULTS.standardize
    probability: bool = DEFAULTS.probability
    tol: float = DEFAULTS.tol
    seed: int = DEFAULTS.seed
    axes: str = AUTO
    log: Sequence[int | str] = DEFAULTS.log
    min_recall: tuple[Any, float] | None = DEFAULTS.min_recall
    nu: float | None = DEFAULTS.nu
    formula: str = DEFAULTS.formula
    _fitted: Model = field(init=False)  # absent until `fit`

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> "SVM":
        """Learn from (n, d) rows and their (n,) labels. A row of weight 2 counts as two.

        Rows with the same value in `groups`, such as a patient's ID, stay in one fold when the
        probabilities and a `min_recall` threshold are fitted.
        """
        data, settings, rows = task_of(self, X, y, sample_weight, groups)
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
        """Return the (n,) labels of the rows."""
        return self._model.classes[self._model.predict(self._points(X))]

    @_if_calibrated
    def predict_proba(self, X: Any) -> Floats:
        """Return (n, K) calibrated probabilities. The largest need not be that of `predict`."""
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

    def project(self, X: Any, machine: int | None = None) -> Floats:
        """Return the rows' (n, 2) places on the plane. A logarithm is to base 10.

        If each duel has a plane of its own, this is the plane of `machines_[machine]`.
        """
        model, count = self._model, len(self._model.machines.bias)
        if machine is not None and not (
            isinstance(machine, Integral) and -count <= machine < count
        ):
            raise SvmguiError(f"machine must be an index from 0 to {count - 1}, not {machine!r}.")
        if not isinstance(model, Tournament):
            return self._points(X).copy()
        if machine is None:
            raise SvmguiError(
                "Each duel has a plane of its own, so say which: project(X, machine=m) is for "
                "machines_[m]."
            )
        return model.plane.each[machine].apply(self._rows(X))

    def machine_values(self, X: Any) -> Floats:
        """Return each machine's f at each row, as (n, len(machines_))."""
        return self._model.values(self._points(X)).T

    def vote_counts(self, X: Any) -> Ints:
        """Return the (n, K) duels won; for ovr, 1 where the class's machine claims the row."""
        return self._by_class(self._model.votes(self._points(X))).T.astype(np.int64)

    def predict_grid(self, xs: Any, ys: Any) -> Ints:
        """Return (len(ys), len(xs)) indices into `classes_`. Evenly spaced axes are fastest."""
        from svmgui.plot.regions.grid import predict_grid

        if isinstance(self._model, Tournament):
            raise SvmguiError("predict_grid needs one plane, but each duel here has its own.")
        grid = predict_grid(self._model, xs, ys)
        return 1 - grid if self._is_swapped else grid

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of the rows that are classified correctly, as scikit-learn does."""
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

        With a plane for each duel, this is the triangle of them all, which takes no `limits`.
        `view` is "regions", "votes" or "probability". `size` is in points, of 1/72 inch; or give
        `mm`, or a `preset`: "slide", "column" or "full". `limits` are (x0, x1, y0, y1). `key` is
        "below", "right", "inside" or "none". `grey` is for print without colour.
        """
        from svmgui.estimator.figure import NotebookFigure
        from svmgui.plot.page import page_of

        if (X is None) != (y is None):
            raise SvmguiError("plot takes both X and y, or neither.")
        rows = None if X is None else (self._points(X), self._labels(y))
        page = page_of(preset, mm, font_size, title, limits, key, grey)
        return NotebookFigure(self._model, rows, view, size, page)

    def save(self, path: str | PathLike[str], *, points: bool = True) -> list[str]:
        """Write .json, .html, .py, .js, .onnx or .model (LIBSVM), and return notes on the file.

        `points=False` leaves the support vectors out of the picture in a .html page.
        """
        from svmgui.document.exporting import export

        return export(self._model, path, points=points)

    # What a fit has found.

    @property
    def classes_(self) -> Labels:
        """The labels, sorted as by `np.unique`."""
        return self._by_class(self._model.classes)

    @property
    def mean_(self) -> Floats:
        """Scaled units are (x - mean_) / scale_. Under "duels" there is a row for each machine."""
        return self._scaling()[..., 0, :]

    @property
    def scale_(self) -> Floats:
        """The divisor of the scaling, which has the shape of `mean_`."""
        return self._scaling()[..., 1, :]

    @property
    def n_features_in_(self) -> int:
        """The number of columns of X."""
        return self._model.width

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the columns of X. The attribute is absent if they had no names."""
        if self._model.features is None:
            raise Unavailable("This SVM was fitted on columns that have no names.")
        return np.array(self._model.features, dtype=object)

    @property
    def coef_(self) -> Floats:
        """The (len(machines_), d) weights in f = X @ coef_.T + intercept_, in the units of X."""
        weights, _ = self._linear_form("coef_")
        return weights

    @property
    def intercept_(self) -> Floats:
        """The intercepts that go with `coef_`. Both need the linear kernel and no logarithm."""
        _, intercepts = self._linear_form("intercept_")
        return intercepts

    @property
    def machines_(self) -> list[Machine]:
        """A machine for each pair of classes, or for each class. Two classes have one machine."""
        return _machines_of(self._model)

    # What scikit-learn and pickle ask of an estimator.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return every setting, by its name."""
        return {name: getattr(self, name) for name in SETTINGS}

    def set_params(self, **params: Any) -> Self:
        """Change settings. They are checked, and take effect, at the next `fit`."""
        if unknown := params.keys() - SETTINGS.keys():
            raise SvmguiError(f"SVM has no setting {min(unknown)!r}.")
        vars(self).update(with_implied_kernel(params))
        return self

    def __repr__(self) -> str:
        changed = {
            name: value
            for name, value in self.get_params().items()
            if repr(value) != repr(getattr(SVM, name))
        }
        if "formula" in changed:  # which would otherwise imply its kernel
            changed = {"kernel": self.kernel} | changed
        return f"SVM({', '.join(f'{name}={value!r}' for name, value in changed.items())})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(sparse=True, allow_nan=self.axes not in ("columns", "pair")),
        )

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn's routing which methods want `sample_weight` and `groups`."""
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if hasattr(self, "_metadata_request"):  # under this name, `clone` keeps it
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        request.fit.add_request(param="groups", alias=False)  # they may be for the splitter alone
        return request

    def set_fit_request(self, **wishes: bool | str | None) -> Self:
        """Say whether metadata routing passes `sample_weight` and `groups` to `fit`."""
        return self._request("fit", wishes)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether metadata routing passes weights to `score`."""
        return self._request("score", {"sample_weight": sample_weight})

    def _request(self, method: str, wishes: dict[str, bool | str | None]) -> Self:
        if unknown := wishes.keys() - {"sample_weight", "groups"}:
            raise TypeError(f"{method} takes no {min(unknown)!r}.")
        request = self.get_metadata_routing()
        for name, alias in wishes.items():
            getattr(request, method).add_request(param=name, alias=alias)
        self._metadata_request = request
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model file's text, which every later release reads."""
        from svmgui.exports.model_file import model_text

        state = dict(vars(self))
        if model := state.pop("_fitted", None):
            state |= {"model_file": model_text(model), "classes_dtype": model.classes.dtype.str}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        from svmgui.exports.model_file import parse_model

        state = SVM().get_params() | state
        if "model_file" in state:
            model = parse_model(state.pop("model_file").encode())
            classes = model.classes.astype(state.pop("classes_dtype"))
            state["_fitted"] = replace(model, classes=classes)
        elif old := state.get("_fitted"):  # from release 0.1, whose cached values must be shed
            state["_fitted"] = replace(old, settings=replace(old.settings))
        vars(self).update(state)

    # Reading the arguments, and ordering the results.

    @property
    def _model(self) -> Model:
        if not self.__sklearn_is_fitted__():
            raise Unavailable("This SVM is not fitted yet: call fit first.")
        return self._fitted

    @property
    def _is_swapped(self) -> bool:
        """The window may have made the first of two sorted labels +1, which a model lists last.

        Release 0.1 sorted "9" before "10", which is no swap.
        """
        first, second, *more = self._model.classes.tolist()
        return not more and first > second and listing_order(first) > listing_order(second)

    def _by_class(self, rows: np.ndarray) -> np.ndarray:
        """Put rows that are in the model's order of classes into the order of `classes_`."""
        return rows[::-1] if self._is_swapped else rows

    def _scaling(self) -> Floats:
        model = self._model
        return np.array(model.scalings if isinstance(model, Tournament) else model.scaling)

    def _points(self, X: Any) -> Floats:
        """Return the rows as the model's methods take them."""
        return self._model.project(self._rows(X))

    def _rows(self, X: Any) -> Floats:
        """Return the rows as numbers. A frame's columns are matched by name."""
        model = self._model
        plane = model.plane
        rows = rows_like(X, model.inputs, plane.used if plane else None)
        _refuse_gaps_on_plain_axes(rows, plane, model.inputs)
        if plane and (note := plane.unknowns_note(rows)):
            warnings.warn(note, GapWarning, stacklevel=4)
        return rows

    def _labels(self, y: Any) -> Labels:
        """Return y as labels, and refuse text where the classes are numbers, or the reverse."""
        labels = as_labels(y)
        if len(labels) and is_text(labels) != is_text(self.classes_):
            raise SvmguiError(
                f"The model's classes are like {self.classes_[0].item()!r}, but these labels are "
                f"like {labels[0].item()!r}. Text and numbers never match."
            )
        return labels

    def _linear_form(self, name: str) -> tuple[Floats, Floats]:
        model = self._model
        if not model.settings.kernel_info.is_linear:
            raise Unavailable(f"{name} needs the linear kernel, not {model.settings.kernel}.")
        if model.plane and np.isin([*model.inputs.text], model.plane.used).any():
            raise Unavailable(
                f"There is no {name}, since a text column has a weight for each of its values."
            )
        if model.plane and np.isin(model.inputs.log, model.plane.used).any():
            raise Unavailable(
                f"There is no {name}, since a logarithm is not linear in X. "
                "Take the logarithms yourself, and fit without `log`."
            )
        return linear_form(model)


def load_model(path: str | PathLike[str]) -> SVM:
    """Return a fitted SVM from a .json model file."""
    from svmgui.exports.model_file import read_model

    model = read_model(path)
    svm = SVM(**model.settings.as_dict())
    svm._fitted = model
    if not model.converged:
        warn_of_no_convergence(NOT_CONVERGED)
    return svm


def cross_validate(
    svm: SVM, X: Any, y: Any, groups: Any = None, sample_weight: Any = None, folds: int = FOLDS
) -> CrossValidation:
    """Score each row by a model with `svm`'s settings that never saw it.

    Rows with the same value in `groups`, such as a patient's ID, stay in one fold. Without
    `groups`, the copies of a row do. A row's `sample_weight` counts in the fits and in the score.
    """
    data, settings, weighted = task_of(svm, X, y, sample_weight, groups)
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


def task_of(
    svm: SVM, X: Any, y: Any, weights: Any, groups: Any
) -> tuple[Dataset, Settings, Ints | None]:
    """Return the rows on their plane, the settings, and the rows whose weight is not 0."""
    params = svm.get_params()
    by_scale = isinstance(svm.gamma, str) and svm.gamma == "scale"
    is_auto = one_of([AUTO, *AXES])("axes", svm.axes) == AUTO
    for_now = {"gamma": by_scale, "axes": is_auto}  # these two wait for the data
    settings = Settings(**{name: params[name] for name in params if not for_now.get(name)})
    given = [name for name in settings.idle if params[name] != getattr(DEFAULTS, name)]
    warn_of_idle(given, settings, stacklevel=3)
    X, inputs, notes = training_rows(X, y, only_numbers=svm.axes in ("columns", "pair"))
    for note in notes:
        warnings.warn(note, stacklevel=3)
    if weights is None:
        data, rows = dataset_of(X, y, None), None
    else:
        data, rows = weighted_dataset_of(X, y, weights, None)
    if groups is not None:
        subjects = as_subjects(groups, len(np.asarray(y)))
        data = replace(data, subjects=subjects if rows is None else subjects[rows])
    axes = axes_for(svm.axes, inputs, len(data.classes), settings.strategy)
    if axes != settings.axes:
        settings = replace(settings, axes=axes)
    given_rows, data = data.X, with_axes(data, settings, inputs, Watch())
    _refuse_gaps_on_plain_axes(given_rows, data.plane, inputs)
    if by_scale:
        settings = replace(settings, gamma=scale_gamma(data, settings))
    return data, settings, rows


def _refuse_gaps_on_plain_axes(X: Floats, plane: Plane | None, inputs: Columns) -> None:
    """A row with a gap has no place where each axis is one column."""
    if plane and plane.is_mixed:
        return
    columns = plane.used if plane else np.arange(2)
    if np.count_nonzero(gaps := np.isnan(X if plane is None else X[:, columns])):
        row, place = np.argwhere(gaps)[0]
        raise SvmguiError(
            f"The point at index {row} has a gap (NaN) in {inputs.name(columns[place])!r}, which "
            'is an axis, so it has no place. With axes="learned", a row may have gaps.'
        )


def _machines_of(model: Model) -> list[Machine]:
    """Unpack the model's machines, in the model's order."""
    packed, names = model.machines, dict(enumerate(model.classes.tolist())) | {REST: None}
    machines = []
    for m, ((positive, negative), margin) in enumerate(
        zip(packed.sides, packed.margins(), strict=True)
    ):
        span = packed.span(m)
        terms = span.start + packed.rows[span].argsort()
        machines.append(
            Machine(
                names[positive],
                names[negative],
                packed.rows[terms],
                np.column_stack([packed.x1[terms], packed.x2[terms]]),
                packed.coef[terms],
                float(packed.bias[m]),
                float(margin),
                bool(packed.converged[m]),
            )
        )
    return machines


def warn_of_idle(names: Iterable[str], settings: Settings, stacklevel: int) -> None:
    """Warn of each of the named settings that has no effect."""
    idle = settings.idle
    for name in names:
        if cause := idle.get(name):
            text = f"{name} has no effect with {cause}={getattr(settings, cause)!r}."
            warnings.warn(text, stacklevel=stacklevel + 1)


def warn_of_no_convergence(text: str) -> None:
    """Warn at the line of the user's program that called the caller."""
    advice = "Standardise the points, or lower C, gamma or the degree."
    warnings.warn(f"{text} {advice}", ConvergenceWarning, stacklevel=3)
