"""Platt scaling: a sigmoid for each pair of classes, fitted to out-of-fold values of its duel."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.arrays import Flags, Floats, Ints
from svmgui.core.compiled import compiled, in_place
from svmgui.core.folds import NEVER, assign_folds, for_each_fold, train_without
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.training import Dataset
from svmgui.core.vector import sigmoid
from svmgui.core.watch import Watch

FOLDS = 5
_PLENTY = 2000  # held-out points a class: more would not move a sigmoid


class HeldOut(NamedTuple):
    """leads[k, i] is the duel of point i's class with class k, positive if its own class wins."""

    labels: Ints
    leads: Floats

    def of_pair(self, positive: int, negative: int) -> tuple[Floats, Floats]:
        """The pair's f at the points of its positive class, and at those of its negative class."""
        return (
            self.leads[negative, self.labels == positive],
            -self.leads[positive, self.labels == negative],
        )


def calibrate(data: Dataset, model: Model, watch: Watch | None = None) -> Model:
    held = held_out_duels(data, model, watch or Watch())
    return replace(
        model, platt=fit_sigmoids(held.labels, held.leads, class_pairs(len(data.classes)))
    )


def held_out_duels(data: Dataset, model: Model, watch: Watch) -> HeldOut:
    """A point that is alone in its class cannot be held out, and gets the full model's values."""
    watch.begin("Calibrating")
    fold = assign_folds(data.labels, FOLDS, model.settings.seed)
    lone = fold == NEVER
    fold[fold >= math.ceil(FOLDS * _PLENTY / data.counts.min())] = NEVER
    leads = np.zeros((len(data.classes), len(fold)))
    fixed = replace(model, settings=replace(model.settings, standardize=tuple(model.scaling)))

    def fill(held: Flags) -> None:
        leads[:, held] = _leads(train_without(data, held, fixed, watch), data.subset(held), watch)

    for_each_fold(fill, fold, watch)
    if lone.any():
        leads[:, lone] = _leads(model, data.subset(lone), watch)
    used = lone | (fold != NEVER)
    return HeldOut(data.labels[used], leads.compress(used, axis=1))


def _leads(model: Model, data: Dataset, watch: Watch) -> Floats:
    if not model.pairwise:
        values = model.values(data.X, watch)
        return (values[data.labels, np.arange(len(data.labels))] - values) / 2
    sides = model.machines.sides
    leads = np.zeros((len(data.classes), len(data.labels)))
    for own in np.flatnonzero(data.counts):
        which, side = np.nonzero(sides == own)
        points = np.flatnonzero(data.labels == own)
        values = model.values(data.X[points], watch, which.copy())
        leads[sides[which, 1 - side][:, None], points] = values * (1 - 2 * side)[:, None]
    return leads


@compiled
def fit_sigmoids(labels: Ints, leads: Floats, pairs: Ints) -> Floats:
    platt = np.empty((len(pairs), 2))
    f, positive = np.empty(len(labels)), np.empty(len(labels), np.bool_)
    for m in range(len(pairs)):
        count = 0
        for i, label in enumerate(labels):
            if label == pairs[m, 0] or label == pairs[m, 1]:
                positive[count] = label == pairs[m, 0]
                f[count] = leads[pairs[m, 1], i] if positive[count] else -leads[pairs[m, 0], i]
                count += 1
        platt[m, 0], platt[m, 1] = fit_sigmoid(f[:count], positive[:count])
    return platt


@in_place
def fit_sigmoid(f: Floats, positive: Flags) -> tuple[float, float]:
    n = len(f)
    positives = squares = 0.0
    for i in range(n):
        positives, squares = positives + positive[i], squares + f[i] ** 2
    spread = math.sqrt(squares / n)
    high, low = 1 - 0.25 / (positives + 2), 0.25 / (n - positives + 2)
    if spread < 1e-12:
        return 0.0, math.log(positives / (n - positives))
    a = b = 0.0
    for _ in range(100):
        ga, gb, haa, hab, hbb = (a - 2), 4 * b, 1.0, 0.0, 4.0
        for i in range(n):
            z = f[i] / spread
            p = sigmoid(a * z + b)
            e, w = p - (high if positive[i] else low), p * (1 - p)
            ga, gb, haa, hab, hbb = ga + e * z, gb + e, haa + w * z * z, hab + w * z, hbb + w
        det = haa * hbb - hab * hab
        da, db = (hbb * ga - hab * gb) / det, (haa * gb - hab * ga) / det
        a, b = a - da, b - db
        if abs(da) + abs(db) < 1e-9:
            break
    return max(a, 0.0) / spread, b
