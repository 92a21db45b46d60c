"""A model's answers as further columns of a table."""

from typing import Any

import numpy as np

from svmgui.core.model import Model
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch


def prediction_columns(model: Model, X: Floats, watch: Watch) -> dict[str, Any]:
    """The predicted class and each probability. A row of X that is NaN stays, and is empty."""
    usable = np.isfinite(X).all(axis=1)
    predicted = np.full(len(X), None, dtype=object)
    predicted[usable] = model.classes[model.predict(X[usable], watch)].tolist()
    columns: dict[str, Any] = {"predicted": predicted}
    if model.platt is not None:
        chances = np.full((len(model.classes), len(X)), np.nan)
        chances[:, usable] = model.probabilities(X[usable], watch)
        columns |= {
            f"P({name})": row for name, row in zip(model.classes.tolist(), chances, strict=True)
        }
    return columns
