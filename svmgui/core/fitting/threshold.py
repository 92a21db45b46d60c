"""An operating point: the shift of the bias that catches a given share of one class."""

import math

import numpy as np

from svmgui.core.fitting.calibration import LEAST_LIKENESS, HeldOut, held_out_duels
from svmgui.core.fitting.dataset import Dataset, class_index
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import plural, refused, tr
from svmgui.runtime.watch import Watch

_BEYOND_THE_LAST = 1e-6  # of f


class KeptFolds:
    """Keeps one set of machines' out-of-fold values, so that moving a threshold is quick."""

    def __init__(self) -> None:
        self._held: HeldOut | None = None

    def duels(self, data: Dataset, model: Model, watch: Watch) -> HeldOut:
        """Return the out-of-fold duels of the model before any threshold was moved."""
        if self._held is None:
            self._held = held_out_duels(data, model.shifted(0.0), watch)
        return self._held


def threshold_aim(settings: Settings) -> str:
    """Return a caption such as "catch 90% of Yes", or nothing if no threshold is moved."""
    if settings.min_recall is None:
        return ""
    label, share = settings.min_recall
    return tr("catch {percent:g}% of {label}", percent=100 * share, label=label)


def threshold_note(settings: Settings) -> str:
    """Say in a sentence what the threshold is moved to catch, or nothing if it is not."""
    if settings.min_recall is None:
        return ""
    label, share = settings.min_recall
    return tr(
        "The threshold is moved to catch {percent:g}% of {label}.", percent=100 * share, label=label
    )


def unsupported_aim(settings: Settings, data: Dataset) -> str:
    """Say so if the class has too few examples to place the threshold. Otherwise say nothing.

    A new example is the hardest of n + 1 once in n + 1 times, and is then missed.
    """
    if settings.min_recall is None:
        return ""
    label, share = settings.min_recall
    known = int(data.group_counts[class_index(data.classes, label, "min_recall")])
    most = known / (known + 1)
    if share <= most + 1e-9:
        return ""
    return plural(
        "With {count:,} independent example of {label}, only {percent:g}% can be expected.",
        "With {count:,} independent examples of {label}, only {percent:g}% can be expected.",
        known,
        label=label,
        percent=math.floor(1000 * most) / 10,
    )


def at_operating_point(
    data: Dataset, model: Model, watch: Watch, folds: KeptFolds | None = None
) -> Model:
    """Shift the bias as `min_recall` asks, going by machines that never saw the points."""
    model = model.shifted(0.0)
    if model.settings.min_recall is None:
        return model
    label, share = model.settings.min_recall
    if len(data.classes) != 2:
        raise refused(
            "min_recall needs two classes, and there are {count}.", count=len(data.classes)
        )
    wanted = class_index(data.classes, label, "min_recall")
    held = (folds or KeptFolds()).duels(data, model, watch)
    if held.likeness[0, 1] < LEAST_LIKENESS:  # f is noise, so only catching all is sure to do
        size = 1 + np.abs(model.values(data.X, watch)).max()
        return model.shifted(size if wanted == 1 else -size)
    rows = slice(held.duels.edges[wanted], held.duels.edges[wanted + 1])
    leads, weights = held.duels.leads[1 - wanted, rows], held.weights[rows]
    least_lead = _least_lead(leads, weights, min(data.group_counts[wanted], len(leads)), share)
    return model.shifted(-least_lead if wanted == 1 else least_lead)


def _least_lead(leads: Floats, weights: Floats, groups: int, share: float) -> float:
    """Find the level that a new point of the class exceeds with at least that probability.

    A new point is as likely to fall in each of the n + 1 gaps between the n known ones. Where
    the points come in groups, n counts the groups.
    """
    order = np.argsort(-leads)
    leads, caught = leads[order], weights[order].cumsum()
    last = min(caught.searchsorted(share * caught[-1] * (1 + 1 / groups) - 1e-9), len(leads) - 1)
    lower = leads[leads < leads[last] - _BEYOND_THE_LAST]
    return float((leads[last] + lower[0]) / 2 if len(lower) else leads[last] - _BEYOND_THE_LAST)
