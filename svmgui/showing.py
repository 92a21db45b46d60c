"""`svmgui.show`: the window, on points from Python. Run as a module, this is its process."""

import sys
from typing import Any

import numpy as np

from svmgui.core.columns import stand_in_names
from svmgui.core.labels import as_labels, check_one_each, is_text
from svmgui.core.limits import check_limits
from svmgui.core.scaling import as_points
from svmgui.core.settings import DEFAULTS, Settings, axes_for
from svmgui.document.document import Document, document_of
from svmgui.plot.display import check_qt
from svmgui.runtime import errand
from svmgui.runtime.arrays import Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.tables import Points
from svmgui.tables.frames import column_names, training_rows
from svmgui.tables.words import listed


def show(X: Any = None, y: Any = None) -> Points:
    """Open the window on these points, wait until it is closed, and return them as they were left.

    With a frame, `y` may name the column of labels; the other columns are the points.
    More than two columns get the axes of `SVM(axes="auto")`. No arguments open a blank canvas.
    """
    if (X is None) != (y is None):
        raise SvmguiError("show takes both X and y, or neither.")
    if X is None:
        document, labels = Document(), np.array([], str)
    else:
        given = _points_given(X, y)
        classes = len(np.unique(given.labels))
        axes = axes_for("auto", given.inputs, classes, DEFAULTS.strategy)
        if axes == "columns":
            as_points(given.X, None)  # which refuses a gap, since it has no place there
        for note in given.notes:
            print(note, file=sys.stderr)
        document, labels = document_of(given, Settings(axes=axes)), given.labels
    return _points_left(errand.ask(__name__, document, "The window"), labels)


def _points_given(X: Any, y: Any) -> Points:
    names = column_names(X)
    label = getattr(y, "name", None)
    if isinstance(y, str):
        if not names or y not in names:
            known = f"the columns are {listed(names)}" if names else "X has no named columns"
            raise SvmguiError(f"There is no column {y!r}: {known}.")
        label, y = y, X[y]
        others = [name for name in names if name != label and not _holds_dates(X[name])]
        if not others:
            raise SvmguiError(f"There is no column of numbers or text besides {label!r}.")
        X = X.select(others) if hasattr(type(X), "select") else X[others]
    rows, inputs, notes = training_rows(X, y)
    # An ID or a give-away has no values, and a single value tells nothing.
    kept = [k for k, values in enumerate(inputs.values) if values is None or len(values) > 1]
    if not kept:
        raise SvmguiError("No column holds numbers, or text whose values differ and repeat.")
    rows, inputs, labels = rows.take(kept, axis=1), inputs.take(kept), as_labels(y)
    check_one_each(rows, labels)
    check_limits(len(rows), len(np.unique(labels)))
    names = inputs.names or stand_in_names(rows.shape[1])
    columns = (*names, label if isinstance(label, str) else "class")
    return Points(rows, labels, notes, columns, np.arange(1, len(rows) + 1), values=inputs.text)


def _holds_dates(column: Any) -> bool:
    return np.asarray(column).dtype.kind in "mM" or "datetime" in str(getattr(column, "dtype", ""))


def _points_left(document: Document, given: Labels) -> Points:
    present, places = np.unique(document.labels, return_inverse=True)
    labels = _like([document.classes[k].name for k in present], given)[places]
    columns = (
        document.columns if document.model else (*document.feature_names, document.columns[-1])
    )
    lines = np.zeros(len(labels), np.int64) if document.lines is None else document.lines
    values = {} if document.model else document.inputs.text
    return Points(document.rows, labels, [], columns, lines, values=values)


def _like(names: list[str], given: Labels) -> Labels:
    """Return the classes in the type that came in, or as text if a new name does not fit it."""
    text = np.array(names, str)
    if is_text(given):
        return text
    if given.dtype.kind == "b":
        return text == "True" if set(names) <= {"True", "False"} else text
    try:
        return text.astype(given.dtype)
    except (ValueError, OverflowError):
        return text


def _host() -> None:
    document = errand.request()
    try:
        check_qt(window=True)
    except SvmguiError as error:
        errand.answer(error)
        return
    from svmgui.gui.guest import host

    host(document)


if __name__ == "__main__":
    _host()
