"""What an estimator knows once it is fitted, and how it is pickled."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmgui.analysis.formula import linear_form
from svmgui.core.labels import as_labels, is_text, listing_order
from svmgui.core.model import Model
from svmgui.core.scaling import as_points
from svmgui.core.settings import DEFAULTS
from svmgui.estimator.frames import column_names
from svmgui.estimator.machines import Machine, machines_of
from svmgui.estimator.scikit_learn import Estimator, Unavailable
from svmgui.formats.tables.cells.names import match_columns
from svmgui.runtime.arrays import Floats, Labels
from svmgui.runtime.errors import SvmguiError


class Fitted(Estimator):
    """The model, its attributes in scikit-learn's manner, and the reading of rows for it."""

    _fitted: Model  # absent until `fit`

    @property
    def classes_(self) -> Labels:
        """The labels, sorted as by `np.unique`."""
        return self._by_class(self._model.classes)

    @property
    def mean_(self) -> Floats:
        """Scaled units are (x - mean_) / scale_."""
        return np.array(self._model.scaling.mean)

    @property
    def scale_(self) -> Floats:
        """See `mean_`."""
        return np.array(self._model.scaling.scale)

    @property
    def n_features_in_(self) -> int:
        """The columns of X."""
        return self._model.width

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of those columns. Absent if they had none."""
        if self._model.features is None:
            raise Unavailable("This SVM was fitted on columns that have no names.")
        return np.array(self._model.features, dtype=object)

    @property
    def coef_(self) -> Floats:
        """(len(machines_), d): f = X @ coef_.T + intercept_, in the units of X."""
        weights, _ = self._linear_form("coef_")
        return weights

    @property
    def intercept_(self) -> Floats:
        """See `coef_`. Both are absent unless the kernel is linear and no logarithm is taken."""
        _, intercepts = self._linear_form("intercept_")
        return intercepts

    @property
    def machines_(self) -> list[Machine]:
        """One for each pair of classes, or for each class; with two classes, a single one."""
        return machines_of(self._model)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model file's text, which every later release reads."""
        from svmgui.formats.models.model_file import model_text

        state = dict(vars(self))
        if model := state.pop("_fitted", None):
            state |= {"model_file": model_text(model), "classes_dtype": model.classes.dtype.str}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        from svmgui.formats.migrations import model_from_first_pickles
        from svmgui.formats.models.model_file import parse_model

        state = DEFAULTS.as_dict() | state
        if "model_file" in state:
            model = parse_model(state.pop("model_file").encode())
            classes = model.classes.astype(state.pop("classes_dtype"))
            state["_fitted"] = replace(model, classes=classes)
        elif "_fitted" in state:
            state["_fitted"] = model_from_first_pickles(state["_fitted"])
        vars(self).update(state)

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
        """From the model's order to that of `classes_`, which scikit-learn's scores assume."""
        return rows[::-1] if self._is_swapped else rows

    def _points(self, X: Any) -> Floats:
        """On the plane. A frame's columns go by name."""
        model = self._model
        if names := column_names(X):
            order = match_columns(model.features, names)
            if order != list(range(len(names))):
                X = (
                    X.select(order)
                    if hasattr(type(X), "column_names")
                    else X[[names[k] for k in order]]
                )
        used = model.plane.used if model.plane else None
        return model.project(as_points(X, model.width, used))

    def _labels(self, y: Any) -> Labels:
        """Of the same kind as the classes."""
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
        if model.plane and np.isin(model.plane.log, model.plane.used).any():
            raise Unavailable(
                f"There is no {name}, since a logarithm is not linear in X. "
                "Take the logarithms yourself, and fit without `log`."
            )
        return linear_form(model)
