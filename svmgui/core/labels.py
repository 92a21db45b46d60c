"""Class labels: their checks, and their encoding as indices."""

import math
from typing import Any

import numpy as np

from svmgui.runtime.arrays import Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused

_MOST_FRACTIONAL_CLASSES = 10
_WIDTH_OF_A_FLOAT = np.array(["", 0.0]).itemsize  # as text


def as_labels(given: Any) -> Labels:
    """Return the labels as one column of numbers or text. Refuse any that are missing."""
    labels = np.asarray(given)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise SvmguiError(
            f"The labels must be one column (y should be a 1d array), but their shape is "
            f"{labels.shape}."
        )
    if labels.dtype.kind in "OT":
        values = labels.tolist()
        if not all(isinstance(value, str | int | float | np.generic) for value in values):
            raise SvmguiError("A label is missing, or is neither a number nor text.")
        labels = np.array(values)
    if labels.dtype.kind not in "biufU":
        raise SvmguiError(f"Labels must be numbers or text, not {labels.dtype}.")
    if _has_gaps(labels):
        raise SvmguiError("A label is missing (NaN) or infinite.")
    return labels


def encode_labels(given: Any) -> tuple[Labels, Ints]:
    """Return the classes in the order of `np.unique`, and each label's index among them."""
    labels = as_labels(given)
    ordered = np.array(list(set(labels.tolist()))) if is_text(labels) else labels.copy()
    ordered.sort()
    is_first = np.empty(len(ordered), dtype=bool)
    is_first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    classes = ordered[is_first]
    are_many = len(classes) > min(max(len(labels) / 2, 3), _MOST_FRACTIONAL_CLASSES)
    if are_many and classes.dtype.kind == "f" and (classes % 1).any():
        raise refused(
            "The labels have {count:,} different values with fractions, so they look like a "
            "continuous measurement. If they are classes, pass them as text.",
            count=len(classes),
        )
    return classes, classes.searchsorted(labels)


def listing_order(label: object) -> tuple[float, str]:
    """Return a sort key that puts numbers first, by value even if they are text."""
    text = str(label)
    try:
        number = float(text)
    except ValueError:
        return math.inf, text
    return (number if math.isfinite(number) else math.inf), text


def check_one_each(points: np.ndarray, labels: Labels) -> None:
    """Refuse unless there are points, and each has a label."""
    if len(points) != len(labels) or not len(points):
        raise SvmguiError(f"There are {len(points)} points and {len(labels)} labels.")


def is_text(labels: Labels) -> bool:
    """Whether the labels are text, and not numbers or booleans."""
    return labels.dtype.kind == "U"


def _has_gaps(labels: Labels) -> bool:
    if is_text(labels):  # NumPy spells a NaN among text "nan", and leaves room for any float
        return labels.itemsize >= _WIDTH_OF_A_FLOAT and bool((labels == "nan").any())
    return labels.dtype.kind == "f" and not np.isfinite(labels).all()
