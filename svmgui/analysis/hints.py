"""What is plainly off about a model, and the one change that is most likely to mend it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.score import Score, score_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.model import Model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints

_LARGEST_C = 1e4  # that a remedy starts from
_FAR = 10  # times as far from the middle as any other point
_MOST_FAR_POINTS = 0.05  # as a share: more are a cluster
_STRETCH = 3  # of an axis by its far points, beyond which the others are crowded together
_DROWNED = 20  # the ratio of the two axes' spreads
_FEW_TO_MISS = 5  # points in a class: with fewer, a miss says little


class Remedy(NamedTuple):
    """What one click does. With no title, nothing simple is likely to help."""

    title: str = ""
    changes: Mapping[str, Any] = {}  # to the settings
    dropped: tuple[int, ...] = ()  # training rows to leave out, before the changes are made


class Hint(NamedTuple):
    """One sentence on what is off."""

    text: str
    remedy: Remedy


_BALANCE = Remedy("Balance the classes", {"class_weight": "balanced"})
_GAUSSIAN = Remedy("Use the Gaussian kernel", {"kernel": "rbf"})


def hint_for(
    model: Model, data: Dataset, predicted: Ints, validated: Score | None, lines: Ints | None = None
) -> Hint | None:
    """The first fault that is found: causes come before their symptoms.

    `predicted` and `lines` have an entry for each training point; line 0 is in no file.
    """
    trained = score_of(data.labels, predicted, data.classes, model.settings)
    return (
        _far_points(model.settings, data, lines)
        or _poor_scaling(model, data)
        or _not_converged(model)
        or _missed_class(model.settings, data, predicted)
        or _overfitted(model.settings, len(data.labels), trained, validated)
        or _all_support_vectors(model, data, trained)
    )


def _far_points(settings: Settings, data: Dataset, lines: Ints | None) -> Hint | None:
    """A slip of the keyboard, or a code for "missing" such as 9999."""
    rows = np.union1d(*map(_far_rows, data.X.T))
    in_each_class = np.bincount(data.labels[rows], minlength=len(data.classes))
    if not len(rows) or (2 * in_each_class > data.counts).any():  # a far class is no slip
        return None
    x, y = data.X[rows[0]]
    where = f" on line {lines[rows[0]]:,}" if lines is not None and lines[rows[0]] else ""
    first = f"The point ({x:g}, {y:g}){where}"
    if len(rows) == 1:
        text, title = f"{first} is far from all others, and distorts the fit.", "Leave it out"
    else:
        text = f"{first} and {len(rows) - 1:,} more are far from all others, and distort the fit."
        title = "Leave them out"
    rescale = {"standardize": bool(settings.standardize)}
    return Hint(text, Remedy(title, rescale, tuple(rows.tolist())))


def _far_rows(values: Floats) -> Ints:
    """The few values that lie beyond a wide gap, if they stretch the axis."""
    none, most = np.empty(0, np.int64), int(_MOST_FAR_POINTS * len(values)) + 1
    if len(values) < 10:
        return none
    distances = np.abs(values / 2 - np.median(values) / 2)
    farthest = np.sort(distances)[::-1][: most + 1]
    gaps = np.flatnonzero((farthest[:-1] / _FAR > farthest[1:]) & (farthest[1:] > 0))
    if not len(gaps):
        return none
    far = distances >= farthest[gaps[-1]]
    relative = distances / farthest[0]  # safe to square
    stretch_squared = np.mean(relative**2) / max(np.mean(relative[~far] ** 2), 1e-300)
    return np.flatnonzero(far) if stretch_squared > _STRETCH**2 else none


def _poor_scaling(model: Model, data: Dataset) -> Hint | None:
    if len(data.X) < 10 or not np.ptp(data.X, axis=0).all():
        return None
    spreads = zip(scaling_for(True, data.X).scale, model.scaling.scale, strict=True)
    narrow, wide = sorted(spread / scale for spread, scale in spreads)
    if model.settings.standardize:
        if narrow * _STRETCH**2 < 1:
            text = "The scaling was estimated from other points, and crowds these together."
            return Hint(text, Remedy("Standardise again", {"standardize": True}))
    elif wide > _DROWNED * narrow:
        text = f"One axis spreads {wide / narrow:,.0f} times as far as the other, and drowns it."
        return Hint(text, Remedy("Standardise", {"standardize": True}))
    return None


def _not_converged(model: Model) -> Hint | None:
    if model.converged:
        return None
    remedy = _smoother if "degree" in model.settings.kernel_info.parameters else _lower_C
    return Hint("The fit did not converge, so this is not the optimum.", remedy(model.settings))


def _missed_class(settings: Settings, data: Dataset, predicted: Ints) -> Hint | None:
    classes, counts = len(data.classes), data.counts
    hits = np.bincount(predicted[predicted == data.labels], minlength=classes)
    never = np.bincount(predicted, minlength=classes) == 0
    missed = never | ((2 * hits < counts) & (counts >= _FEW_TO_MISS))
    if not missed.any():
        return None
    k = min(np.flatnonzero(missed), key=lambda k: hits[k] / counts[k])
    text = f"{counts[k] - hits[k]:,} of the {counts[k]:,} points of {data.classes[k]} are missed."
    if never[k]:
        text = f"No point is predicted as {data.classes[k]}."

    if 4 * counts[k] <= counts.max() and settings.class_weight is None:
        return Hint(text, _BALANCE)
    if (_LARGEST_C if never[k] else 1) > settings.C and not _is_stuck(settings):
        return Hint(text, _raise_C(settings))
    if not settings.kernel_info.is_local:
        return Hint(text, _GAUSSIAN)
    can_balance = settings.class_weight is None and 1.5 * counts[k] <= counts.max()
    return Hint(text, _BALANCE if can_balance else Remedy())


def _is_stuck(settings: Settings) -> bool:
    """Whether the kernel, and no longer C, is what holds the model back."""
    is_stiff = not settings.kernel_info.is_local and settings.C >= 100
    return is_stiff or not settings.build_kernel().definite


def _overfitted(settings: Settings, n: int, trained: Score, validated: Score | None) -> Hint | None:
    if validated is None or n < 30 or trained.value - validated.value <= max(0.1, 1 / math.sqrt(n)):
        return None
    text = f"It does far better on its own points ({trained.value:.0%}) than on new"
    return Hint(f"{text} ({validated.value:.0%}).", _smoother(settings))


def _all_support_vectors(model: Model, data: Dataset, trained: Score) -> Hint | None:
    settings, n = model.settings, len(data.labels)
    if not model.has_support_vectors or n < 15 * len(data.classes) or len(model.support) <= 0.9 * n:
        return None
    text, is_local = "Nearly every point is a support vector.", settings.kernel_info.is_local
    if model.machines.bounded.mean() < 0.5 or (is_local and settings.gamma > 20):
        return Hint(text, _smoother(settings))
    if settings.C < 100 and (is_local or trained.value > 0.7):
        return Hint(text, _raise_C(settings))
    return None if is_local else Hint(text, _GAUSSIAN)


def _lower_C(settings: Settings) -> Remedy:
    return Remedy("Lower C", {"C": max(min(settings.C, _LARGEST_C) / 10, 1e-9)})


def _raise_C(settings: Settings) -> Remedy:
    return Remedy("Raise C", {"C": min(settings.C, _LARGEST_C) * 10})


def _smoother(settings: Settings) -> Remedy:
    has_degree = "degree" in settings.kernel_info.parameters
    if settings.kernel_info.is_local or (has_degree and settings.gamma > 10):
        return Remedy("Lower γ", {"gamma": max(settings.gamma / 5, 1e-100)})
    if has_degree and settings.degree > 2:
        return Remedy("Lower the degree", {"degree": settings.degree - 1})
    return _lower_C(settings)
