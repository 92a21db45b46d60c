"""Calibration: a sigmoid for each pair of classes, fitted to out-of-fold values of its duel."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.arrays import Flags, Floats, Ints
from svmgui.core.compiled import compiled
from svmgui.core.folds import NEVER, assign_folds, for_each_fold, train_without
from svmgui.core.kernels import Kernel
from svmgui.core.machines import Machines, class_pairs, machine_values
from svmgui.core.model import Model
from svmgui.core.platt import fit_sigmoid
from svmgui.core.training import Dataset
from svmgui.core.vector import add_multiple
from svmgui.core.watch import Watch

_FEW_POINTS = 40  # get ten folds, and the others five
_PLENTY = 2000  # held-out points a class: more would not move a sigmoid
_ANCHORS = 20  # points a class, at which a fold's machines are compared with the model's


class Duels(NamedTuple):
    """leads[k, i] is the duel of point i's class with class k, positive if its own class wins.

    The points are grouped by class: those of class k are edges[k] : edges[k + 1].
    """

    edges: Ints
    leads: Floats

    def of_pair(self, positive: int, negative: int) -> tuple[Floats, Floats]:
        """The pair's f at the points of its positive class, and at those of its negative class."""
        edges = self.edges
        return (
            self.leads[negative, edges[positive] : edges[positive + 1]],
            -self.leads[positive, edges[negative] : edges[negative + 1]],
        )

    def means(self, weights: Floats | Flags | None = None) -> Floats:
        """[k, j]: the mean lead over class k of class j's points."""
        weights = np.ones(self.edges[-1]) if weights is None else weights.astype(float)
        return np.add.reduceat(self.leads * weights, self.edges[:-1], axis=1) / np.add.reduceat(
            weights, self.edges[:-1]
        )


def calibrate(data: Dataset, model: Model, watch: Watch | None = None) -> Model:
    held, own = held_out_duels(data, model, watch or Watch())
    means = own._replace(leads=own.leads.clip(-1, 1)).means()  # beyond the margin is just beyond
    centres = (means.T - means) / 2  # [a, b]: the f that is midway between the two classes
    squares = own._replace(
        leads=(own.leads + centres.repeat(np.diff(own.edges), axis=1)) ** 2
    ).means()
    spreads = np.sqrt((squares + squares.T) / 2)
    counts = data.counts.tolist()
    platt = [
        fit_sigmoid(*held.of_pair(a, b), centres[a, b], spreads[a, b], counts[a] / counts[b])
        for a, b in class_pairs(len(counts)).tolist()
    ]
    return replace(model, platt=np.array(platt))


def held_out_duels(data: Dataset, model: Model, watch: Watch) -> tuple[Duels, Duels]:
    """The out-of-fold duels, and the model's own at a few points of each class.

    Leaving points out tilts a machine's bias against their class, wildly so at small C. So each
    fold's machine is shifted to agree on average with the model's, at points that both have seen.
    A point that is alone in its class cannot be held out, and keeps the model's own values.
    """
    watch.begin("Calibrating")
    folds = 10 if len(data.labels) <= _FEW_POINTS else 5
    points = model.scaling.apply(data.X)
    order = (points[0] + 0.618 * points[1]).argsort()  # so that the file's order does not matter
    fold = np.empty(len(order), np.int64)
    fold[order] = assign_folds(data.labels[order], folds, model.settings.seed)
    order = order[(16 * data.labels + fold)[order].astype(np.int16).argsort(kind="stable")]
    labels, dealt, points = data.labels[order], fold[order], points.take(order, axis=1)
    used_folds = min(math.ceil(folds * _PLENTY / data.counts.min()), folds)
    fold[fold >= used_folds] = NEVER
    rank = np.arange(len(labels)) - (data.counts.cumsum() - data.counts)[labels]
    anchor = rank % -(-data.counts // _ANCHORS)[labels] == 0

    def duels(machines: Model, chosen: Flags) -> Duels:
        return _duels(machines, points.compress(chosen, axis=1), labels[chosen], watch)

    own = duels(model, anchor)
    leads = np.empty((len(data.classes), len(labels)))
    leads[:, anchor] = own.leads
    fixed = replace(model, settings=replace(model.settings, standardize=model.scaling))

    def fill(held: Flags) -> None:
        inner, held = train_without(data, held, fixed, watch), held[order]
        chosen = held | anchor
        found = duels(inner, chosen).leads
        tilt = own._replace(leads=own.leads - found[:, anchor[chosen]]).means(~held[anchor])
        leads[:, held] = found[:, held[chosen]] + (tilt - tilt.T)[:, labels[held]] / 2

    for_each_fold(fill, fold, watch, quick=len(labels) * len(data.classes) < 1500)
    used = dealt < used_folds
    return Duels(_edges(labels[used]), leads.compress(used, axis=1)), own


def _edges(sorted_labels: Ints) -> Ints:
    return sorted_labels.searchsorted(np.arange(sorted_labels[-1].item() + 2))


def _duels(model: Model, points: Floats, labels: Ints, watch: Watch) -> Duels:
    """At (2, n) scaled points, sorted by class. Each meets only its own class's machines."""
    kernel, machines, (x, y), edges = model.kernel, model.machines, points, _edges(labels)
    if not model.pairwise:
        values = machine_values(kernel, machines, np.arange(len(machines.bias)), x, y, watch.stop)
        return Duels(edges, (values[labels, np.arange(len(labels))] - values) / 2)
    return Duels(edges, _pairwise_leads(kernel, machines, edges, x, y, watch.stop))


@compiled
def _pairwise_leads(
    kernel: Kernel, machines: Machines, edges: Ints, x: Floats, y: Floats, stop: Ints
) -> Floats:
    leads = np.zeros((len(edges) - 1, len(x)))
    for m in range(len(machines.bias)):
        for side in range(2):
            own, rival = machines.sides[m, side], machines.sides[m, 1 - side]
            a, b = edges[own], edges[own + 1]
            values = machine_values(kernel, machines, np.full(1, m), x[a:b], y[a:b], stop)[0]
            add_multiple(-1.0 if side else 1.0, values, leads[rival, a:b])
    return leads
