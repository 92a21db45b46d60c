"""Calibration: a sigmoid for each pair of classes, fitted to out-of-fold values of its duel."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svmgui.core.duels import duel_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import NEVER, assign_folds, for_each_fold, train_without
from svmgui.core.fitting.platt import LEAST_SPREAD, Side, shares, sigmoid_or_shares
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
_LEAST_LIKENESS = 0.5  # the correlation of the folds' f with the model's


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


class HeldOut(NamedTuple):
    """What the folds show. The arrays have an entry [a, b] for each pair of classes."""

    duels: Duels  # each from a machine that never saw the point
    weights: Floats  # of those points
    centres: Floats  # the model's f midway between the two classes
    spreads: Floats  # the root mean square of that f about its centre
    likeness: Floats  # the mean correlation of the folds' f with the model's


class _PairMeans:
    """Means over the points of each pair of classes. The two weigh alike, whatever their sizes.

    Each method takes values [k, i] for point i's duel with class k, at points sorted by class.
    """

    def __init__(self, labels: Ints, edges: Ints, weights: Floats) -> None:
        self._labels, self._starts = labels, edges[:-1]
        self._weights = weights / (2 * np.add.reduceat(weights, self._starts))[labels]

    def of_duels(self, leads: Floats) -> Floats:
        """[a, b]: the mean duel of a with b, positive where a wins."""
        halves = np.add.reduceat(leads * self._weights, self._starts, axis=1)
        return halves.T - halves

    def of_products(self, products: Floats) -> Floats:
        """[a, b]: the mean of a value that is the same from either side, such as a square."""
        halves = np.add.reduceat(products * self._weights, self._starts, axis=1)
        return halves.T + halves

    def centred(self, leads: Floats, centres: Floats) -> Floats:
        """The leads about their pair's centre."""
        return leads + centres[:, self._labels]


def calibrate(data: Dataset, model: Model, watch: Watch | None = None) -> Model:
    """The model with its sigmoids. A pair whose f says nothing gets the two classes' shares."""
    held = held_out_duels(data, model, watch or Watch())
    totals, platt = data.totals.tolist(), []
    weights = [held.weights[start:end] for start, end in pairwise(held.duels.edges.tolist())]
    for a, b in class_pairs(len(totals)).tolist():
        odds = totals[a] / totals[b]
        if held.likeness[a, b] < _LEAST_LIKENESS:  # the folds say nothing about this machine
            platt.append(shares(odds))
        else:
            f_a, f_b = held.duels.of_pair(a, b)
            sides = Side(1.0, f_a, weights[a]), Side(-1.0, f_b, weights[b])
            platt.append(sigmoid_or_shares(sides, held.centres[a, b], held.spreads[a, b], odds))
    return replace(model, platt=np.array(platt))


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
        return _duels(asked, points.compress(chosen, axis=1), labels[chosen], watch)

    # 2. Ask the model itself at the anchors.
    own, anchor_labels = duels_at(anchor, model), labels[anchor]
    leads = np.empty((len(data.classes), len(labels)))
    leads[:, anchor] = own.leads
    same_scaling = replace(model, settings=replace(model.settings, standardize=model.scaling))

    # 3. Ask each fold's model at its held-out points, and at the anchors to match it there.
    def hold_out(held_rows: Flags) -> Floats:
        held = held_rows[order]
        asked = held | anchor
        found = duels_at(asked, train_without(data, held_rows, same_scaling, watch)).leads
        seen = _PairMeans(anchor_labels, own.edges, np.where(held[anchor], 0.0, 1.0))
        scale, shift, likeness = _match(found[:, anchor[asked]], own.leads, seen)
        held_labels = labels[held]
        leads[:, held] = scale[:, held_labels] * found[:, held[asked]] - shift[:, held_labels]
        return likeness

    likenesses = for_each_fold(hold_out, fold, watch, quick=leads.size < _QUICK_DUELS)

    # 4. Measure the model's own f. For its centre, a point beyond the margin is just beyond it.
    means = _PairMeans(anchor_labels, own.edges, np.ones(len(anchor_labels)))
    centres = means.of_duels(own.leads.clip(-1, 1))
    spreads = np.sqrt(means.of_products(means.centred(own.leads, centres) ** 2))
    likeness = np.mean(likenesses, axis=0) if likenesses else np.ones_like(spreads)
    duels = Duels(_edges(labels[used]), leads.compress(used, axis=1))
    return HeldOut(duels, _evidence(data)[order[used]], centres, spreads, likeness)


def _evidence(data: Dataset) -> Floats:
    """The weights, scaled to add up to the number of equal points that they are worth (Kish)."""
    if data.weights is None:
        return np.ones(len(data.labels))
    relative = data.weights / data.weights.max()
    return relative * (relative.sum() / relative.dot(relative))


def _match(found: Floats, own: Floats, means: _PairMeans) -> tuple[Floats, Floats, Floats]:
    """For each pair, the scale and shift that make `found` like `own`, and their correlation."""
    found_centres, own_centres = means.of_duels(found), means.of_duels(own)
    found, own = means.centred(found, found_centres), means.centred(own, own_centres)
    found_spreads = np.sqrt(means.of_products(found * found)) + LEAST_SPREAD
    own_spreads = np.sqrt(means.of_products(own * own)) + LEAST_SPREAD
    scale = own_spreads / found_spreads
    correlation = means.of_products(found * own) / (found_spreads * own_spreads)
    return scale, own_centres - scale * found_centres, correlation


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
