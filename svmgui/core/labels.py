"""Class labels: their order, and their encoding as indices."""

import math
from typing import Any

import numpy as np

from svmgui.core.arrays import Ints, Labels
from svmgui.core.errors import SvmguiError


def label_order(label: object) -> tuple[float, str]:
    """A sort key: numbers as numbers, even when written as text, and then words."""
    text = str(label)
    try:
        number = float(text)
    except ValueError:
        return math.inf, text
    return (number if math.isfinite(number) else math.inf), text


def encode_labels(labels: Any) -> tuple[Labels, Ints]:
    """The sorted classes, and each label's index among them."""
    labels = np.asarray(labels)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise SvmguiError(f"The labels must be one column, but their shape is {labels.shape}.")
    if labels.dtype.kind == "O":
        if not all(isinstance(label, str | int | float | np.generic) for label in labels):
            raise SvmguiError("A label is missing, or is neither a number nor text.")
        if any(label != label for label in labels):
            raise SvmguiError("A label is missing (NaN).")
        labels = np.array(labels.tolist())
    if labels.dtype.kind not in "biufUT":
        raise SvmguiError(f"Labels must be numbers or text, not {labels.dtype}.")
    ordered = (
        np.sort(labels) if labels.dtype.kind in "biuf" else np.array(sorted({*labels.tolist()}))
    )
    is_first = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    classes = ordered[is_first]
    if classes.dtype.kind == "f" and not np.isfinite(classes).all():
        raise SvmguiError("A label is missing (NaN) or infinite.")
    if classes.dtype.kind != "U":
        return classes, classes.searchsorted(labels)
    order = sorted(range(len(classes)), key=lambda index: label_order(classes[index]))
    return classes[order], np.argsort(order)[classes.searchsorted(labels)]
