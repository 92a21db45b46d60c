"""The models that are trained without one fold each."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.axes.choose import with_own_axes
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import GONE, WarmStart
from svmgui.core.kernels import FORMULA
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Flags
from svmgui.runtime.watch import Watch


class Split(NamedTuple):
    """One fold. The held-out rows have had no part in the plane that both sides are on."""

    rest: Dataset
    held: Dataset

    def settings(self, usual: Settings) -> Settings:
        """Return the settings for this fold."""
        return _on_own_plane(usual) if self.rest.has_chosen_axes else usual


def _on_own_plane(usual: Settings) -> Settings:
    """Drop a scaling that was fixed for another plane."""
    return replace(usual, standardize=True) if isinstance(usual.standardize, tuple) else usual


def split(data: Dataset, held: Flags, watch: Watch) -> Split:
    """Part the data into the `held` rows and the rest, on a plane made from the rest alone."""
    rest, others = with_own_axes(data.subset(~held), watch), data.subset(held)
    return Split(rest, others.on(rest.plane) if rest.plane and data.has_chosen_axes else others)


def train_without(data: Dataset, held: Flags, model: Model, watch: Watch) -> Model:
    """Train the model again without the `held` points, starting from its solution."""
    if data.has_chosen_axes:
        return train(with_own_axes(data.subset(~held), watch), _on_own_plane(model.settings), watch)
    rows = np.where(held, GONE, np.cumsum(~held) - 1)
    settings = replace(model.settings, standardize=model.scaling)
    return train(data.subset(~held), settings, watch, WarmStart(model, rows))


def folds_share_problem(data: Dataset, model: Model) -> bool:
    """Whether each fold is just the model's hinge problem with fewer rows, and needs no checks."""
    settings = model.settings
    is_hinge = model.has_support_vectors and settings.nu is None and not model.strategy.is_joint
    needs_checks = settings.is_hard or model.kernel.kind == FORMULA
    is_fixed = not data.has_chosen_axes and settings.class_weight != "balanced"
    return is_hinge and is_fixed and model.converged and not needs_checks
