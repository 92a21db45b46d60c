"""What is plainly off about a model, and the one change that is most likely to mend it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.nu import highest_nu, matching_C
from svmgui.core.fitting.axes.choose import on_one_plane
from svmgui.core.fitting.dataset import Dataset, class_index
from svmgui.core.fitting.training import problem_of
from svmgui.core.model import NOT_CONVERGED, Model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.evaluation.score import Score, score_of
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import joined, later, tr

_FAR = 10  # times as far from the middle as any other point
_FAR_AMONG_FEW = 30
_MOST_FAR_POINTS = 0.05  # as a share: more are a cluster
STRETCH = 3  # of an axis by its far points, beyond which the others are crowded together
FEW = 10  # points: among fewer, one axis alone has wide gaps by chance
_LARGEST_C = 1e4  # that a remedy starts from
_DROWNED = 20  # the ratio of the two axes' spreads
_FEW_TO_MISS = 5  # points in a class: with fewer, a miss says little
_RARE = 4  # times as many points in the largest class: balance before anything else
_UNEVEN = 1.5  # the same ratio, at which balancing is still worth a try
_HIGH_C = 100  # raising it further changes little
_C_STEP = 10
_NU_STEP = 2
_GAMMA_STEP = 5
_FEW_TO_VALIDATE = 30  # points: with fewer, a cross-validated score is mostly noise
_OVERFIT_GAP = 0.1  # between the training score and the cross-validated one
_ROWS_PER_COLUMN = 10  # with fewer, it is the learned axes that overfit, and no setting helps
_FEW_PER_CLASS = 15  # points: with fewer, it is usual that all are support vectors
_NEARLY_ALL = 0.9
_NARROW_BUMP = 20  # a local kernel's gamma
_STEEP_POLYNOMIAL = 10  # its gamma
_DECENT_SCORE = 0.7


class Remedy(NamedTuple):
    """What one click does. With no title, nothing simple is likely to help."""

    title: str = ""
    changes: Mapping[str, Any] = {}  # to the settings
    done: str = ""  # a sentence on what has changed, for afterwards
    dropped: tuple[int, ...] = ()  # training rows to leave out, before the changes are made


class Hint(NamedTuple):
    """One sentence on what is off."""

    text: str
    remedy: Remedy


def hint_for(
    model: Model, data: Dataset, predicted: Ints, validated: Score | None, lines: Ints | None = None
) -> Hint | None:
    """The first fault that is found: causes come before their symptoms.

    `predicted` and `lines` have an entry for each training point; line 0 is in no file.
    """
    if (nu := model.settings.nu) is not None:  # give the hint for the C that ν amounts to
        C = matching_C(model, data)
        under_C = replace(model, settings=replace(model.settings, nu=None, C=C))
        hint = hint_for(under_C, data, predicted, validated, lines)
        if hint is None or "C" not in hint.remedy.changes:
            return hint
        higher = min(_NU_STEP * nu, highest_nu(data, model.settings))
        wanted = hint.remedy.changes["C"]
        # The points may not allow a lower ν, and they allow any C.
        return Hint(hint.text, _raise_nu(higher) if wanted < C and higher > nu else _use_C(wanted))
    trained = score_of(data, predicted, model.settings)
    of_the_plane = None
    if not data.has_duels:
        of_the_plane = _far_points(model.settings, data, lines) or _poor_scaling(model, data)
    return (
        of_the_plane
        or _not_converged(model)
        or _missed_class(model, data, predicted)
        or _overfitted(model.settings, data, trained, validated)
        or _all_support_vectors(model, data, trained)
    )


def _far_points(settings: Settings, data: Dataset, lines: Ints | None) -> Hint | None:
    """A far point is often a slip of the keyboard, or a code for "missing" such as 9999."""
    rows = far_rows(data.X)
    in_each_class = np.bincount(data.labels[rows], minlength=len(data.classes))
    if not len(rows) or (2 * in_each_class > data.counts).any():  # a far class is no slip
        return None
    plane = data.plane
    x, y = plane.undo(data.X[rows[0]]) if plane and not plane.is_mixed else data.X[rows[0]]
    line = 0 if lines is None else lines[rows[0]]
    if len(rows) == 1:
        text = (
            later(
                "The point ({x:g}, {y:g}) on line {line:,} is far from all others, and distorts "
                "the fit."
            )
            if line
            else later("The point ({x:g}, {y:g}) is far from all others, and distorts the fit.")
        )
        title = tr("Leave it out")
        done = tr("The far point is left out.")
    else:
        text = (
            later(
                "The point ({x:g}, {y:g}) on line {line:,} and {more:,} more are far from all "
                "others, and distort the fit."
            )
            if line
            else later(
                "The point ({x:g}, {y:g}) and {more:,} more are far from all others, and distort "
                "the fit."
            )
        )
        title = tr("Leave them out")
        done = tr("The {count:,} far points are left out.", count=len(rows))
    text = tr(text, x=x, y=y, line=line, more=len(rows) - 1)
    rescale = {"standardize": bool(settings.standardize)}
    return Hint(text, Remedy(title, rescale, done, tuple(rows.tolist())))


def far_rows(X: Floats) -> Ints:
    """The few of these (n, 2) points that lie far from all the others."""
    if len(X) < FEW:
        return _lone_far_row(X)
    return np.union1d(_far_on_axis(X[:, 0]), _far_on_axis(X[:, 1]))


def _lone_far_row(X: Floats) -> Ints:
    """The one point, if any, that is far beyond three or more others on the plane."""
    distances = np.hypot(*(X / 4 - np.median(X, axis=0) / 4).T)  # quartered, so as not to overflow
    *others, farthest = np.sort(distances)
    is_far = len(others) >= 3 and 0 < others[-1] < farthest / _FAR_AMONG_FEW
    return np.flatnonzero(distances == farthest) if is_far else np.empty(0, np.int64)


def _far_on_axis(values: Floats) -> Ints:
    """The few values that lie beyond a wide gap, if they stretch the axis."""
    none = np.empty(0, np.int64)
    most = int(_MOST_FAR_POINTS * len(values)) + 1
    distances = np.abs(values / 2 - np.median(values) / 2)
    farthest = np.sort(distances)[::-1][: most + 1]
    gaps = np.flatnonzero((farthest[:-1] / _FAR > farthest[1:]) & (farthest[1:] > 0))
    if not len(gaps):
        return none
    far = distances >= farthest[gaps[-1]]
    relative = distances / farthest[0]  # safe to square
    stretch_squared = np.mean(relative**2) / max(np.mean(relative[~far] ** 2), 1e-300)
    return np.flatnonzero(far) if stretch_squared > STRETCH**2 else none


def _poor_scaling(model: Model, data: Dataset) -> Hint | None:
    if len(data.X) < FEW or not np.ptp(data.X, axis=0).all():
        return None
    spreads = zip(scaling_for(True, data.X).scale, model.scaling.scale, strict=True)
    narrow, wide = sorted(spread / scale for spread, scale in spreads)
    if model.settings.standardize:
        if narrow * STRETCH**2 < 1:
            text = tr(
                "The axes were scaled for other points, and that scaling crowds these points "
                "together."
            )
            done = tr("The scaling is estimated from these points.")
            return Hint(text, Remedy(tr("Standardise again"), {"standardize": True}, done))
    elif wide > _DROWNED * narrow:
        text = tr(
            "One axis spreads {ratio:,.0f} times as far as the other, so the model hardly "
            "sees the other.",
            ratio=wide / narrow,
        )
        done = tr("Both axes are scaled to the same spread.")
        return Hint(text, Remedy(tr("Standardise"), {"standardize": True}, done))
    return None


def _not_converged(model: Model) -> Hint | None:
    if model.converged:
        return None
    remedy = _smoother if "degree" in model.settings.kernel_parameters else _lower_C
    return Hint(tr(NOT_CONVERGED), remedy(model.settings))


def _costly_threshold(settings: Settings, data: Dataset, predicted: Ints) -> Hint | None:
    """A moved threshold makes errors by choice, unless equal weights leave f blind to a class."""
    assert settings.min_recall is not None
    label, share = settings.min_recall
    wanted = class_index(data.classes, label, "min_recall")
    others = data.counts[1 - wanted]
    alarms = np.count_nonzero((predicted == wanted) & (data.labels != wanted))
    is_neglected = settings.class_weight is None and _RARE * data.counts[wanted] <= others
    if not is_neglected or 2 * alarms < others:
        return None
    text = tr(
        "To catch {percent:g}% of {label}, {alarms:,} of the {others:,} other training points are "
        "taken for it.",
        percent=100 * share,
        label=label,
        alarms=alarms,
        others=others,
    )
    return Hint(text, _balance())


def _missed_class(model: Model, data: Dataset, predicted: Ints) -> Hint | None:
    settings = model.settings
    if settings.min_recall:
        return _costly_threshold(settings, data, predicted)
    classes = len(data.classes)
    counts = data.counts
    hits = np.bincount(predicted[predicted == data.labels], minlength=classes)
    never = np.bincount(predicted, minlength=classes) == 0
    missed = never | ((2 * hits < counts) & (counts >= _FEW_TO_MISS))
    if not missed.any():
        return None
    k = min(np.flatnonzero(missed), key=lambda k: hits[k] / counts[k])
    text = tr(
        "{missed:,} of the {count:,} points of {name} are missed.",
        missed=counts[k] - hits[k],
        count=counts[k],
        name=data.classes[k],
    )
    if never[k]:
        text = tr("No point is predicted as {name}.", name=data.classes[k])

    if _RARE * counts[k] <= counts.max() and settings.class_weight is None:
        return Hint(text, _balance())
    if (_LARGEST_C if never[k] else 1) > settings.C and not _is_stuck(model, data):
        return Hint(text, _raise_C(settings))
    if not settings.kernel_info.is_local:
        return Hint(text, _gaussian())
    can_balance = settings.class_weight is None and _UNEVEN * counts[k] <= counts.max()
    return Hint(text, _balance() if can_balance else Remedy())


def _is_stuck(model: Model, data: Dataset) -> bool:
    """Whether the kernel, and no longer C, is what holds the model back."""
    if data.has_duels:
        model, data = model.only(0), on_one_plane(data)
    settings = model.settings
    is_stiff = not settings.kernel_info.is_local and settings.C >= _HIGH_C
    return is_stiff or not problem_of(data, settings, model.scaling).kernel.definite


def _overfitted(
    settings: Settings, data: Dataset, trained: Score, validated: Score | None
) -> Hint | None:
    n = len(data.labels)
    if validated is None or n < _FEW_TO_VALIDATE:
        return None
    if settings.min_recall:  # each fold places its own threshold, and that alone can open a gap
        return None
    if trained.value - validated.value <= max(_OVERFIT_GAP, 1 / math.sqrt(n)):
        return None
    text = tr(
        "The model does far better on its own points ({trained:.0%}) than on new ones "
        "({validated:.0%}).",
        trained=trained.value,
        validated=validated.value,
    )
    plane = data.plane
    rows = 2 * n / len(data.classes) if data.has_duels else n  # on each plane
    is_learned = plane and plane.kind in ("learned", "duels")
    if plane and is_learned and rows < _ROWS_PER_COLUMN * len(plane.weights):
        cause = tr(
            "With so few rows, the learned axes part the classes better than they would "
            "part new rows."
        )
        return Hint(joined(text, cause), Remedy())
    return Hint(text, _smoother(settings))


def _all_support_vectors(model: Model, data: Dataset, trained: Score) -> Hint | None:
    settings = model.settings
    n = len(data.labels)
    if not model.has_support_vectors or n < _FEW_PER_CLASS * len(data.classes):
        return None
    share = len(model.support) / n
    if data.has_duels:  # among many duels, most rows support one or another
        share = len(model.machines.rows) / (n * (len(data.classes) - 1))
    if share <= _NEARLY_ALL:
        return None
    text = tr("Nearly every point is a support vector.")
    is_local = settings.kernel_info.is_local
    if model.machines.bounded.mean() < 0.5 or (is_local and settings.gamma > _NARROW_BUMP):
        return Hint(text, _smoother(settings))
    if settings.C < _HIGH_C and (is_local or trained.value > _DECENT_SCORE):
        return Hint(text, _raise_C(settings))
    return None if is_local else Hint(text, _gaussian())


def _balance() -> Remedy:
    done = tr("Small classes weigh more, so that all count alike.")
    return Remedy(tr("Balance the classes"), {"class_weight": "balanced"}, done)


def _gaussian() -> Remedy:
    done = tr("The kernel is Gaussian.")
    return Remedy(tr("Use the Gaussian kernel"), {"kernel": "rbf"}, done)


def _lower_C(settings: Settings) -> Remedy:
    C = max(min(settings.C, _LARGEST_C) / _C_STEP, 1e-9)
    return Remedy(tr("Lower C"), {"C": C}, tr("C is lowered to {C:g}.", C=C))


def _raise_C(settings: Settings) -> Remedy:
    C = min(settings.C, _LARGEST_C) * _C_STEP
    return Remedy(tr("Raise C"), {"C": C}, tr("C is raised to {C:g}.", C=C))


def _raise_nu(higher: float) -> Remedy:
    return Remedy(tr("Raise ν"), {"nu": higher}, tr("ν is raised to {higher:g}.", higher=higher))


def _use_C(C: float) -> Remedy:
    done = tr("C = {C:g} takes ν's place.", C=C)
    return Remedy(tr("Use C = {C:g} in place of ν", C=C), {"nu": None, "C": C}, done)


def _smoother(settings: Settings) -> Remedy:
    has_degree = "degree" in settings.kernel_parameters
    if settings.kernel_info.is_local or (has_degree and settings.gamma > _STEEP_POLYNOMIAL):
        gamma = max(settings.gamma / _GAMMA_STEP, 1e-100)
        done = tr("γ is lowered to {gamma:g}.", gamma=gamma)
        return Remedy(tr("Lower γ"), {"gamma": gamma}, done)
    if has_degree and settings.degree > 2:
        done = tr("The degree is lowered to {degree}.", degree=settings.degree - 1)
        return Remedy(tr("Lower the degree"), {"degree": settings.degree - 1}, done)
    return _lower_C(settings)
