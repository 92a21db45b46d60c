"""The rows and settings from which a fresh fit gives the model that a document shows."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.settings import Settings
from svmgui.document.document import Document
from svmgui.runtime.arrays import Floats, Labels
from svmgui.runtime.language import refused

_FIXED_PAIR = (
    "# A fresh choice would not give the pair of columns on screen, so it is named here.",
    "# The machines are the same. Probabilities and a min_recall threshold may differ a little.",
)
_STALE_PLANE = (
    "# The axes on screen were made before the rows were edited. This makes them again from the",
    "# rows as they are, so its model differs from the one on screen until that is done there too.",
)
_OTHER_SIGN = (
    "# Here the class that sorts last is +1, so f, w and b have the opposite sign to the window's.",
    "# The boundary and the predictions are the same.",
)


class Recipe(NamedTuple):
    """What *Copy as Python* and *Copy as command* spell out."""

    X: Floats  # (n, d) training rows in the user's units
    labels: Labels
    names: tuple[str, ...]  # of the d columns
    settings: Settings  # `log` holds indices
    comments: tuple[str, ...] = ()  # where the model will not be the very same
    has_fixed_pair: bool = False  # the two columns are picked from more

    def reading(self, of_file: dict[str, Any]) -> dict[str, Any]:
        """For `read_points` to find these columns in a table that was read with `of_file`."""
        if self.settings.axes == "columns" and not self.has_fixed_pair and "x" in of_file:
            return of_file
        features = of_file.get("features") or [of_file["x"], of_file["y"]]
        if features == "all" or len(features) != len(self.names):
            features = self.names
        others = {name: value for name, value in of_file.items() if name not in ("x", "y")}
        return others | {"features": list(features)}


def recipe_of(document: Document) -> Recipe:
    """It makes the plane once more, to see whether that gives the one on screen."""
    recipe = _recipe_for_the_axes(document)
    if document.with_sorted_signs() is document:
        return recipe
    return recipe._replace(comments=recipe.comments + _OTHER_SIGN)


def _recipe_for_the_axes(document: Document) -> Recipe:
    if document.training is None:
        raise refused("There is nothing to copy: training needs points of two classes.")
    data, settings = document.training.data, document.training.settings
    labels, names, plane = data.classes[data.labels], document.feature_names, document.plane
    if plane is None:
        return Recipe(data.X, labels, names, settings)
    rows = document.rows[document.training.rows]
    settings = replace(settings, log=plane.log)
    if not document.has_gaps and np.allclose(
        document.with_axes(rank=0).X, document.X, rtol=1e-9, atol=0
    ):
        return Recipe(rows, labels, names, settings)
    if plane.is_mixed:
        settings = replace(settings, standardize=bool(settings.standardize))
        return Recipe(rows, labels, names, settings, _STALE_PLANE)
    log = tuple(axis for axis, is_log in enumerate(plane.log_axes) if is_log)
    settings = replace(settings, axes="columns", log=log)
    return Recipe(rows[:, plane.pair], labels, plane.titles, settings, _FIXED_PAIR, True)
