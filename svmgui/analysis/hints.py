"""What is plainly off about a model, and the one change that is most likely to mend it."""

import math
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.arrays import Ints
from svmgui.core.model import Model
from svmgui.core.scaling import scaling_for
from svmgui.core.training import Dataset


class Hint(NamedTuple):
    text: str
    remedy: str
    changes: dict[str, Any]  # to the settings


def hint_for(model: Model, data: Dataset, predicted: Ints, validated: float | None) -> Hint | None:
    """`predicted` is for the training points, and `validated` the cross-validated accuracy."""
    settings, n = model.settings, len(data.labels)
    finite_C = min(settings.C, 1e4)
    lower_C = ("Lower C", {"C": max(finite_C / 10, 1e-9)})
    raise_C = ("Raise C", {"C": finite_C * 10})
    smoother = lower_C
    if settings.kernel == "rbf" or (settings.kernel == "poly" and settings.gamma > 10):
        smoother = ("Lower γ", {"gamma": max(settings.gamma / 5, 1e-100)})
    elif settings.kernel == "poly" and settings.degree > 2:
        smoother = ("Lower the degree", {"degree": settings.degree - 1})

    if not settings.standardize and n >= 10:
        narrow, wide = sorted(scaling_for(True, data.X).scale)
        if wide > 20 * narrow and np.ptp(data.X, axis=0).all():
            text = (
                f"One axis spreads {wide / narrow:,.0f} times as far as the other, and drowns it."
            )
            return Hint(text, "Standardise", {"standardize": True})
    if not model.converged:
        remedy = smoother if settings.kernel == "poly" else lower_C
        return Hint("The fit did not converge, so this is not the optimum.", *remedy)

    missing = np.flatnonzero(np.bincount(predicted, minlength=len(data.classes)) == 0)
    if len(missing):
        text = f"No point is predicted as {data.classes[missing[0]]}."
        rare = data.counts[missing[0]] * 4 <= data.counts.max()
        if rare and settings.class_weight is None:
            return Hint(text, "Balance the classes", {"class_weight": "balanced"})
        if settings.kernel != "rbf" and (settings.C >= 100 or settings.kernel == "sigmoid"):
            return Hint(text, "Use the Gaussian kernel", {"kernel": "rbf"})
        if settings.C < 1e4:
            return Hint(text, *raise_C)

    accuracy = float(np.mean(predicted == data.labels))
    if validated is not None and n >= 30 and accuracy - validated > max(0.1, 1 / math.sqrt(n)):
        text = (
            f"It does far better on its own points ({accuracy:.0%}) than on new ({validated:.0%})."
        )
        return Hint(text, *smoother)
    if settings.loss == "hinge" and n >= 15 * len(data.classes) and len(model.support) > 0.9 * n:
        text = "Nearly every point is a support vector."
        if model.machines.bounded.mean() < 0.5 or (
            settings.gamma > 20 and settings.kernel == "rbf"
        ):
            return Hint(text, *smoother)
        if settings.C < 100 and (accuracy > 0.7 or settings.kernel == "rbf"):
            return Hint(text, *raise_C)
        if settings.kernel != "rbf":
            return Hint(text, "Use the Gaussian kernel", {"kernel": "rbf"})
    return None
