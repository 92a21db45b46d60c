"""Calibration: a sigmoid for each pair of classes, fitted to out-of-fold values of its duel."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.duels import duel_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import NEVER, assign_folds, for_each_fold, train_without
from svmgui.core.fitting.matching import Duels, centres_and_spreads, match
from svmgui.core.fitting.platt import Side, shares, sigmoid_or_shares
from svmgui.core.kernels import Kernel
from svmgui.core.machines import Machines, class_pairs
from svmgui.core.model import Model
from svmgui.core.sums.values import machine_values
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled
from svmgui.runtime.simd import add_multiple
from svmgui.runtime.watch import Watch

_FEW_POINTS = 40  # get ten folds, and the others five
_PLENTY = 2000  # held-out points a class: more would not move a sigmoid
_ANCHORS = 20  # points a class, at which a fold's machines are compared with the model's
_QUICK_DUELS = 1500  # points x classes: fewer are not worth handing to other threads
LEAST_LIKENESS = 0.5  # the correlation of the folds' f with the model's


class HeldOut(NamedTuple):
    """What the folds show. The arrays have an entry [a, b] for each pair of classes."""

    duels: Duels  # each from a machine that never saw the point
    weights: Floats  # of those points
    centres: Floats  # the model's f midway between the two classes
    spreads: Floats  # the root mean square of that f about its centre
    likeness: Floats  # the mean correlation of the folds' f with the model's


def calibrate(data: Dataset, model: Model, watch: Watch | None = None) -> Model:
    """The model with its sigmoids. A pair whose f says nothing gets the two classes' shares."""
    optimum = model.shifted(0.0)
    held = held_out_duels(data, optimum, watch or Watch())
    platt = _sigmoids(held, data.totals.astype(float), class_pairs(len(data.classes)))
    return replace(model, platt=replace(optimum, platt=platt).shifted(model.shift).platt)


@compiled
def _sigmoids(held: HeldOut, totals: Floats, pairs: Ints) -> Floats:
    edges, leads = held.duels
    platt = np.empty((len(pairs), 2))
    for m in range(len(pairs)):
        a, b = pairs[m, 0], pairs[m, 1]
        odds = totals[a] / totals[b]
        if held.likeness[a, b] < LEAST_LIKENESS:  # the folds say nothing about this machine
            platt[m, 0], platt[m, 1] = shares(odds)
            continue
        of_a, of_b = slice(edges[a], edges[a + 1]), slice(edges[b], edges[b + 1])
        first = Side(1.0, leads[b, of_a], held.weights[of_a])
        second = Side(-1.0, leads[a, of_b], held.weights[of_b])
        centre, spread = held.centres[a, b], held.spreads[a, b]
        platt[m, 0], platt[m, 1] = sigmoid_or_shares((first, second), centre, spread, odds)
    return platt


def held_out_duels(data: Dataset, model: Model, watch: Watch) -> HeldOut:
    """Refit the model without each fold in turn, and ask it about that fold's points.

    Leaving points out tilts a machine's bias against their class, wildly so at small C, and
    changes the size of its f. So each fold's f is given the mean and spread of the model's at the
    anchors, a few points that both have seen. A point that is alone in its class cannot be held
    out, and keeps the model's own values.
    """
    watch.begin("Calibrating")

    # 1. Deal the points into folds, sort them by class, and pick the anchors.
    points = model.scaling.apply(data.X)
    fold, wanted_folds, order = _deal(data, points, model.settings.seed)
    labels, points = data.labels[order], points.take(order, axis=1)
    used = fold[order] < wanted_folds
    fold[fold >= wanted_folds] = NEVER
    anchor = _anchors(labels, data.counts)

    def duels_at(chosen: Flags, asked: Model) -> Duels:
        if asked is model or not data.has_chosen_axes:
            return _duels(asked, points.compress(chosen, axis=1), labels[chosen], watch)
        assert data.features is not None
        on_its_plane = asked.scaling.apply(asked.project(data.features[order[chosen]]))
        return _duels(asked, on_its_plane, labels[chosen], watch)

    # 2. Ask the model itself at the anchors.
    own = duels_at(anchor, model)
    leads = np.empty((len(data.classes), len(labels)))
    leads[:, anchor] = own.leads

    # 3. Ask each fold's model at its held-out points, and at the anchors to match it there.
    def hold_out(held_rows: Flags) -> Floats:
        held = held_rows[order]
        asked = held | anchor
        found = duels_at(asked, train_without(data, held_rows, model, watch)).leads
        scale, shift, likeness = match(found.compress(anchor[asked], 1), own, ~held[anchor])
        theirs, found = labels[held], found.compress(held[asked], 1)
        leads[:, held] = scale.take(theirs, 1) * found - shift.take(theirs, 1)
        return likeness

    likenesses = for_each_fold(hold_out, fold, watch, quick=leads.size < _QUICK_DUELS)

    # 4. Measure the model's own f.
    centres, spreads = centres_and_spreads(own)
    likeness = np.mean(likenesses, axis=0) if likenesses else np.ones_like(spreads)
    duels = Duels(_edges(labels[used]), leads.compress(used, axis=1))
    return HeldOut(duels, _evidence(data)[order[used]], centres, spreads, likeness)


def _evidence(data: Dataset) -> Floats:
    """The weights, scaled to add up to the number of equal points that they are worth (Kish)."""
    if data.weights is None:
        return np.ones(len(data.labels))
    relative = data.weights / data.weights.max()
    return relative * (relative.sum() / relative.dot(relative))


def _deal(data: Dataset, points: Floats, seed: int) -> tuple[Ints, int, Ints]:
    """Each row's fold, how many folds give plenty of points, and the rows by class and fold."""
    folds = 10 if len(data.labels) <= _FEW_POINTS else 5
    order = (points[0] + 0.618 * points[1]).argsort()  # so that the file's order does not matter
    fold = np.empty(len(order), np.int64)
    fold[order] = assign_folds(data.labels[order], folds, seed)
    class_and_fold = ((folds + 1) * data.labels + fold).astype(np.int16)  # short keys sort sooner
    order = order[class_and_fold[order].argsort(kind="stable")]
    return fold, min(math.ceil(folds * _PLENTY / data.counts.min()), folds), order


def _anchors(sorted_labels: Ints, counts: Ints) -> Flags:
    """Evenly spaced points of each class."""
    place_in_class = np.arange(len(sorted_labels)) - (counts.cumsum() - counts)[sorted_labels]
    stride = (counts + _ANCHORS - 1) // _ANCHORS
    return place_in_class % stride[sorted_labels] == 0


def _edges(sorted_labels: Ints) -> Ints:
    return sorted_labels.searchsorted(np.arange(sorted_labels[-1].item() + 2))


def _duels(model: Model, points: Floats, labels: Ints, watch: Watch) -> Duels:
    """At (2, n) scaled points, sorted by class. Each meets only its own class's machines."""
    kernel, machines, (x1, x2), edges = model.kernel, model.machines, points, _edges(labels)
    if not model.pairwise:
        values = machine_values(kernel, machines, np.arange(len(machines.bias)), x1, x2, watch.stop)
        return Duels(edges, duel_of(values[labels, np.arange(len(labels))], values))
    return Duels(edges, _pairwise_leads(kernel, machines, edges, x1, x2, watch.stop))


@compiled
def _pairwise_leads(
    kernel: Kernel, machines: Machines, edges: Ints, x1: Floats, x2: Floats, stop: Ints
) -> Floats:
    leads = np.zeros((len(edges) - 1, len(x1)))
    for m in range(len(machines.bias)):
        for side in range(2):
            own, rival = machines.sides[m, side], machines.sides[m, 1 - side]
            a, b = edges[own], edges[own + 1]
            values = machine_values(kernel, machines, np.full(1, m), x1[a:b], x2[a:b], stop)[0]
            add_multiple(-1.0 if side else 1.0, values, leads[rival, a:b])
    return leads
