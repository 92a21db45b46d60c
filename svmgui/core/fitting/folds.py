"""Stratified, seeded folds, and the models that are trained on them."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from svmgui.core.fitting.axes.choose import with_own_axes
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import GONE, WarmStart
from svmgui.core.kernels import FORMULA
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Flags, Ints
from svmgui.runtime.compiled import compiled
from svmgui.runtime.watch import Watch

R = TypeVar("R")
NEVER = -1


def assign_folds(labels: Ints, folds: int, seed: int) -> Ints:
    """The fold in which each point is held out.

    Each class is shuffled and dealt round the folds, so every class is in every training set. The
    only point of a class is NEVER held out.
    """
    shuffled = np.random.Generator(np.random.PCG64(_seeded(seed))).permutation(len(labels))
    return _deal_round(np.ascontiguousarray(labels, np.int64), shuffled, int(folds))


@lru_cache(maxsize=16)
def _seeded(seed: int) -> np.random.SeedSequence:
    """Mixing a seed's bits takes longer than shuffling a few hundred points."""
    return np.random.SeedSequence(seed)


@compiled
def _deal_round(labels: Ints, shuffled: Ints, folds: int) -> Ints:
    classes = 0
    for label in labels:
        classes = max(classes, label + 1)
    counts = np.zeros(classes, np.int64)
    for label in labels:
        counts[label] += 1
    fold, next_card, cards = np.empty(len(labels), np.int64), np.zeros(classes, np.int64), 0
    for row in shuffled:
        label = labels[row]
        if counts[label] == 1:
            fold[row] = NEVER
            continue
        # The classes take turns as they first come up, so that their names make no difference.
        if next_card[label] == 0:  # cards count from 1
            next_card[label] = cards + 1
            cards += counts[label]
        fold[row] = (next_card[label] - 1) % folds
        next_card[label] += 1
    return fold


class Split(NamedTuple):
    """One fold. The held-out rows have had no part in the plane that both sides are on."""

    rest: Dataset
    held: Dataset

    def settings(self, usual: Settings) -> Settings:
        """A scaling that was fixed for another plane means nothing on this one."""
        if self.rest.has_chosen_axes and isinstance(usual.standardize, tuple):
            return replace(usual, standardize=True)
        return usual


def split(data: Dataset, held: Flags, watch: Watch) -> Split:
    """Hold these rows out."""
    rest, others = with_own_axes(data.subset(~held), watch), data.subset(held)
    return Split(rest, others.on(rest.plane) if rest.plane and data.has_chosen_axes else others)


def train_without(data: Dataset, held: Flags, model: Model, watch: Watch) -> Model:
    """`model` again, but without the held points. Its solution is at most the starting point."""
    if data.has_chosen_axes:
        fold = split(data, held, watch)
        return train(fold.rest, fold.settings(model.settings), watch)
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


def for_each_fold(
    work: Callable[[Flags], R], fold: Ints, watch: Watch, *, quick: bool = False
) -> list[R]:
    """Call `work` with the held-out points of each fold."""
    return watch.map(lambda index: work(fold == index), range(fold.max() + 1), quick=quick)
