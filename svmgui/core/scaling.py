"""Between the user's units and the scaled units in which machines work."""

from typing import Any, NamedTuple

import numpy as np

from svmgui.core.settings import Pair
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused

_FARTHEST = 1e150  # squared distances must not overflow


class Scaling(NamedTuple):
    """Scaled units are (point - mean) / scale. Stored pickles name this class."""

    mean: Pair = (0.0, 0.0)
    scale: Pair = (1.0, 1.0)

    def apply(self, X: Floats) -> Floats:
        """Turn (n, 2) points in the user's units into (2, n) scaled coordinates."""
        scaled = np.array(X.T, np.float64, order="C")
        if self != _UNSCALED:
            with np.errstate(over="ignore"):
                for k in range(2):
                    axis = scaled[k]
                    axis -= self.mean[k]
                    axis /= self.scale[k]
        low, high = _extremes(scaled) if len(X) else (0.0, 0.0)
        if not -_FARTHEST < low <= high < _FARTHEST:
            raise refused(
                "Some coordinates are too large to compute with (over 1e150 in scaled units)."
            )
        return scaled

    def undo(self, x: Floats, y: Floats) -> Floats:
        """Turn scaled coordinates into (n, 2) points in the user's units."""
        return np.column_stack([x, y]) * self.scale + self.mean


_UNSCALED = Scaling()


def scaling_for(
    standardize: bool | tuple[Pair, Pair], X: Floats, weights: Floats | None = None
) -> Scaling:
    """Return the scaling that the `standardize` setting gives for these points."""
    if isinstance(standardize, tuple):
        return Scaling(*standardize)
    if not standardize or not len(X):
        return _UNSCALED
    mean_x, scale_x = mean_and_scale(X[:, 0].copy(), weights)
    mean_y, scale_y = mean_and_scale(X[:, 1].copy(), weights)
    return Scaling((mean_x, mean_y), (scale_x, scale_y))


def mean_and_scale(values: Floats, weights: Floats | None) -> Pair:
    """Return one column's mean and spread. A column with no spread gets a scale of 1."""
    low, high = _extremes(values)
    middle, reach = low / 2 + high / 2, high / 2 - low / 2
    if reach <= 4e-16 * abs(middle) + 1e-322:  # no spread beyond rounding
        return low, 1.0
    unit = (values - middle) / reach  # safe to square, even at 1e300 or 1e-300
    total = len(unit) if weights is None else float(weights.sum())
    mean = float(np.add.reduce(unit) if weights is None else unit.dot(weights)) / total
    unit -= mean
    variance = float(unit.dot(unit if weights is None else unit * weights)) / total
    return middle + mean * reach, max(reach * variance**0.5, 5e-324)


def _extremes(values: Floats) -> Pair:
    """Return the lowest and highest value. On few values, `min` and `max` are far slower."""
    return values.item(values.argmin()), values.item(values.argmax())


class NotNumbers(SvmguiError, TypeError):
    """The points are not numbers. It is also a TypeError, which scikit-learn expects."""


def as_points(
    X: Any, width: int | None = 2, used: Ints | None = None, *, gaps: bool = False
) -> Floats:
    """Turn anything array-like into finite (n, width) floats. A width of None allows any.

    If only some columns are `used`, the others may hold anything, and become gaps. With `gaps`,
    NaN is allowed.
    """
    try:
        points = np.asarray(X.toarray() if hasattr(X, "toarray") else X)  # a sparse matrix
        if points.dtype.kind == "c":
            raise TypeError("Complex data not supported")
        if points.dtype.kind in "mM":
            raise TypeError(f"they are {points.dtype}")
        if used is not None and points.shape[1:] == (width,) and len(used) != width:
            given, points = points, np.full(points.shape, np.nan)
            points[:, used] = given[:, used]
        points = points.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbers(f"The points must be rows of real numbers: {error}.") from None
    if points.shape == (0,):
        return points.reshape(0, width or 2)
    check_shape(points.shape, width)
    is_faulty = np.isinf(points) if gaps else ~np.isfinite(points)
    if np.count_nonzero(is_faulty):
        row, fault = is_faulty.any(axis=1).argmax(), "infinite" if gaps else "NaN or infinite"
        raise SvmguiError(f"The point at index {row} has a coordinate that is {fault}.")
    return points


def check_shape(shape: tuple[int, ...], width: int | None) -> None:
    """Refuse anything but rows of this width. A width of None allows any from 1 up."""
    if len(shape) != 2 or shape[1] != (width or max(shape[1], 1)):
        raise SvmguiError(_wrong_shape(shape, width))


def _wrong_shape(shape: tuple[int, ...], width: int | None) -> str:
    """Word the refusal. Its second sentence is the one that scikit-learn's users know."""
    text = f"The points must have shape (n, {width or 'd'}), not {shape}."
    if len(shape) != 2:
        return f"{text} Reshape your data so that each point is a row."
    if width is None:
        return f"{text} X has 0 feature(s) (shape={shape}) while a minimum of 1 is required."
    return f"{text} X has {shape[1]} features, but SVM is expecting {width} features as input."
