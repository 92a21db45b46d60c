"""Calibration: a sigmoid for each pair of classes, fitted to out-of-fold values of its duel."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.duels import duel_of
from svmgui.core.fitting.axes.choose import QUICK_CELLS, duel_rows
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import folds_share_problem, train_without
from svmgui.core.fitting.groups import NEVER, assign_folds, independent_rows
from svmgui.core.fitting.matching import Duels, centres_and_spreads, match
from svmgui.core.fitting.platt import Side, shares, sigmoid_or_shares
from svmgui.core.fitting.training import settings_of_duels
from svmgui.core.kernels import Kernel
from svmgui.core.losses import LOSSES
from svmgui.core.machines import REST, Machines, class_pairs
from svmgui.core.model import Model
from svmgui.core.solvers.problem import ByClass, Problem
from svmgui.core.solvers.refits import Folds, values_without_each
from svmgui.core.sums.choice import machine_values
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.compiled import compiled, each, inlined
from svmgui.runtime.language import later
from svmgui.runtime.simd import add_multiple
from svmgui.runtime.watch import Watch

_FEW_POINTS = 40  # get ten folds, and the others five
_MANY_CELLS = 15_000  # get three, if each fold has to make its own plane from them
_PLENTY = 2000  # held-out points a class: more would not move a sigmoid
_ANCHORS = 20  # points a class, at which a fold's machines are compared with the model's


class Questions(NamedTuple):
    """Each fold is asked about its own points, and about all the anchors."""

    folds: Folds
    points: ByClass  # those of every fold, and those that are alone in their class
    anchors: ByClass


class Answers(NamedTuple):
    """The folds' duels at the points that they were asked about, laid out as in `Duels`."""

    at_points: Floats  # (classes, points), each from the fold that it is in
    at_anchors: Floats  # (folds + 1, classes, anchors); the model's own are last, at NEVER


def questions_for(data: Dataset, points: Floats, seed: int) -> tuple[Questions, Answers]:
    """Deal the (2, n) scaled points into folds, and make empty arrays for the answers."""
    usual = 3 if _cells_for_axes(data) >= _MANY_CELLS else 5
    folds = 10 if data.group_counts.sum() <= _FEW_POINTS else usual
    order = (points[0] + 0.618 * points[1]).argsort()  # so that the file's order does not matter
    labels, groups = data.labels[order], None if data.groups is None else data.groups[order]
    dealt = np.empty(len(order), np.int64)
    dealt[order] = assign_folds(labels, folds, seed, groups)
    wanted = min(math.ceil(folds * _PLENTY / data.group_counts.min()), folds)
    of_row = np.where(dealt < wanted, dealt, NEVER)  # folds beyond plenty are left out

    ranked = order[np.lexsort((dealt[order], labels))]  # by class, and then by fold
    classes, counts = data.labels[ranked], data.counts
    place_in_class = np.arange(len(ranked)) - data.by_class.edges[classes]
    is_anchor = place_in_class % np.ceil(counts / _ANCHORS)[classes] == 0

    def by_class(chosen: Flags) -> ByClass:
        return ByClass(ranked[chosen], classes[chosen].searchsorted(np.arange(len(counts) + 1)))

    asked, anchors = by_class(dealt[ranked] < wanted), by_class(is_anchor)
    number = int(of_row.max()) + 1
    at_points = np.empty((len(counts), len(asked.order)))
    at_anchors = np.empty((number + 1, len(counts), len(anchors.order)))
    return Questions(Folds(number, of_row), asked, anchors), Answers(at_points, at_anchors)


def _cells_for_axes(data: Dataset) -> int:
    return data.features.size if data.has_chosen_axes and data.features is not None else 0


@compiled
def look_up(values: Floats, are_scores: bool, questions: Questions, answers: Answers) -> None:
    """Fill in all the answers from `values_without_each`."""
    (rows, row_edges), (anchors, anchor_edges) = questions.points, questions.anchors
    of_row, classes = questions.folds.of_row, len(row_edges) - 1
    for own in range(classes):
        for rival in range(classes):
            for place in range(row_edges[own], row_edges[own + 1]):
                row = rows[place]
                lead = _lead(values, are_scores, of_row[row], own, rival, row)
                answers.at_points[rival, place] = lead
            for fold in range(len(values)):
                for place in range(anchor_edges[own], anchor_edges[own + 1]):
                    lead = _lead(values, are_scores, fold, own, rival, anchors[place])
                    answers.at_anchors[fold, rival, place] = lead


@inlined
def _lead(values: Floats, are_scores: bool, fold: int, own: int, rival: int, row: int) -> float:
    if are_scores:  # half their gap, as in `duel_of`
        return float((values[fold, own, row] - values[fold, rival, row]) / 2)
    return float(values[fold, rival, row])


@compiled
def ask(
    kernel: Kernel,
    machines: Machines,
    fold: int,
    points: Floats,
    questions: Questions,
    answers: Answers,
    stop: Ints,
) -> None:
    """Fill in the answers of one fold's machines, which see all the rows at these `points`.

    NEVER stands for the model itself.
    """
    (rows, row_edges), (anchors, anchor_edges) = questions.points, questions.anchors
    of_row, classes = questions.folds.of_row, len(row_edges) - 1
    at_points, at_anchors = answers
    x1, x2 = np.empty(len(rows) + len(anchors)), np.empty(len(rows) + len(anchors))
    places, edges = np.empty(len(x1), np.int64), np.zeros(classes + 1, np.int64)

    # 1. Class by class, line up the anchors and then the fold's points.
    end = 0
    for k in range(classes):
        for row in anchors[anchor_edges[k] : anchor_edges[k + 1]]:
            x1[end], x2[end] = points[0, row], points[1, row]
            end += 1
        for place in range(row_edges[k], row_edges[k + 1]):
            row = rows[place]
            if of_row[row] == fold:
                x1[end], x2[end], places[end] = points[0, row], points[1, row], place
                end += 1
        edges[k + 1] = end

    # 2. Ask, and file the answers.
    leads = _leads(kernel, machines, edges, x1[:end], x2[:end], stop)
    for k in range(classes):
        size = anchor_edges[k + 1] - anchor_edges[k]
        for i in range(size):
            for rival in each(classes):
                at_anchors[fold, rival, anchor_edges[k] + i] = leads[rival, edges[k] + i]
        for i in range(edges[k] + size, edges[k + 1]):
            for rival in each(classes):
                at_points[rival, places[i]] = leads[rival, i]


@compiled
def _leads(
    kernel: Kernel, machines: Machines, edges: Ints, x1: Floats, x2: Floats, stop: Ints
) -> Floats:
    """At points that are sorted by class. A pair's machine meets only its own two classes."""
    classes = len(edges) - 1
    leads, which = np.zeros((classes, len(x1))), np.arange(len(machines.bias))
    if machines.sides[0, 1] == REST:
        scores = machine_values(kernel, machines, which, x1, x2, stop)
        for own in range(classes):
            a, b = edges[own], edges[own + 1]
            for rival in range(classes):  # half the gap of the scores, as in `duel_of`
                add_multiple(0.5, scores[own, a:b], leads[rival, a:b])
                add_multiple(-0.5, scores[rival, a:b], leads[rival, a:b])
        return leads
    for m in which:
        for side in range(2):
            own, rival = machines.sides[m, side], machines.sides[m, 1 - side]
            a, b = edges[own], edges[own + 1]
            values = machine_values(kernel, machines, which[m : m + 1], x1[a:b], x2[a:b], stop)[0]
            add_multiple(-1.0 if side else 1.0, values, leads[rival, a:b])
    return leads


_STAGE = later("Calibrating")
_QUICK_DUELS = 1500  # points x classes: fewer are not worth handing to other threads
# With this many machines, the threads can share those and not the folds; up to so many points.
_MANY_MACHINES, _MOST_POINTS = 4, 1000
LEAST_LIKENESS = 0.5  # the correlation of the folds' f with the model's
_SURE_LIKENESS = 0.9
_PLENTY_TO_CHECK = 100  # points of a pair


class HeldOut(NamedTuple):
    """What the folds show. The arrays have an entry [a, b] for each pair of classes."""

    duels: Duels  # each from a machine that never saw the point
    weights: Floats  # of those points
    centres: Floats  # the model's f midway between the two classes
    spreads: Floats  # the root mean square of that f about its centre
    likeness: Floats  # the mean correlation of the folds' f with the model's


def calibrate(data: Dataset, model: Model, watch: Watch | None = None) -> Model:
    """Return the model with a sigmoid for each pair. If f says nothing, the shares are used."""
    if data.has_duels:
        return _calibrate_duels(data, model, watch or Watch())
    optimum = model.shifted(0.0)
    held = held_out_duels(data, optimum, watch or Watch())
    pairs = class_pairs(len(data.classes))
    sigmoids = _sigmoids(held, data.totals.astype(float), pairs)
    if held.likeness.min() < _SURE_LIKENESS:
        _drop_misleading(sigmoids, held.likeness, data, optimum, watch or Watch())
    platt: Floats | None = sigmoids
    if model.shift:
        platt = replace(optimum, platt=platt).shifted(model.shift).platt
    return replace(model, platt=platt)


@single_threaded()
def _calibrate_duels(data: Dataset, model: Model, watch: Watch) -> Model:
    """Calibrate each duel as the model of two classes that it is."""
    data, own_settings = replace(data, plane=model.plane), settings_of_duels(data, model.settings)

    def sigmoid(m: int) -> Floats | None:
        duel = replace(model.only(m), settings=own_settings(m))
        return calibrate(duel_rows(data, m, watch), duel, watch).platt

    watch.begin(_STAGE)
    return replace(model, platt=np.concatenate(watch.map(sigmoid, range(len(model.machines.bias)))))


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


def _drop_misleading(
    sigmoids: Floats, likeness: Floats, data: Dataset, model: Model, watch: Watch
) -> None:
    """Replace a sigmoid by the classes' shares if the model's own points speak against it.

    Folds that are only somewhat like the model can mislead. The model's own points flatter it, so a
    sigmoid that loses to the shares even on those is wrong.
    """
    pairs, totals = class_pairs(len(data.classes)), data.totals
    first, second = pairs.T
    is_plenty = data.counts[first] + data.counts[second] >= _PLENTY_TO_CHECK
    doubtful = (likeness[first, second] < _SURE_LIKENESS) & (sigmoids[:, 0] > 0) & is_plenty
    for m in np.flatnonzero(doubtful):
        rows, (a, b) = data.members(pairs[m]), pairs[m]
        which = np.array([m]) if model.pairwise else pairs[m].copy()
        values = model.values(data.X[rows], watch, which)
        f = values[0] if model.pairwise else duel_of(values[0], values[1])
        signs = np.where(data.labels[rows] == a, 1.0, -1.0)
        weights = None if data.weights is None else data.weights[rows]
        plain = (0.0, np.log(totals[a] / totals[b]))
        own_loss, plain_loss = (
            np.average(LOSSES["logistic"].value(signs * (A * f + B)), weights=weights)
            for A, B in (sigmoids[m], plain)
        )
        if own_loss > plain_loss:
            sigmoids[m] = plain


def held_out_duels(data: Dataset, model: Model, watch: Watch) -> HeldOut:
    """Refit the model without each fold in turn, and ask it about that fold's points.

    Leaving points out tilts a machine's bias against their class, wildly so at small C, and
    changes the size of its f. So each fold's f is given the mean and spread of the model's at the
    anchors, a few points that both have seen. A point that is alone in its class cannot be held
    out, and keeps the model's own values.
    """
    watch.begin(_STAGE)
    points = model.scaling.apply(data.X)
    questions, answers = questions_for(data, points, model.settings.seed)
    folds, kernel, stop = questions.folds, model.kernel, watch.stop

    def hold_out(fold: int) -> None:
        refitted, seen = train_without(data, folds.of_row == fold, model, watch), points
        if data.has_chosen_axes:
            assert refitted.plane is not None
            seen = refitted.scaling.apply(data.on(refitted.plane).X)
        ask(kernel, refitted.machines, fold, seen, questions, answers, stop)

    quick = answers.at_points.size < _QUICK_DUELS and _cells_for_axes(data) < QUICK_CELLS
    many_small = len(model.machines.bias) >= _MANY_MACHINES and len(data.X) <= _MOST_POINTS
    if (quick or many_small) and folds.number > 0 and folds_share_problem(data, model):
        costs, tol = data.costs(model.settings), model.settings.tol
        problem = Problem(kernel, points[0], points[1], data.labels, data.by_class, costs, tol)
        values = values_without_each(problem, model.machines, folds, watch)
        look_up(values, not model.pairwise, questions, answers)
    else:
        ask(kernel, model.machines, NEVER, points, questions, answers, stop)
        watch.map(hold_out, range(folds.number), quick=quick)

    centres, spreads, likeness = _match_folds(questions, answers)
    duels = Duels(questions.points.edges, answers.at_points)
    return HeldOut(duels, _evidence(data)[questions.points.order], centres, spreads, likeness)


@compiled
def _match_folds(questions: Questions, answers: Answers) -> tuple[Floats, Floats, Floats]:
    """Make the answers at the points like the model's. Gives the last three of `HeldOut`."""
    folds, (rows, edges), anchors = questions
    leads, at_anchors = answers
    own, classes = Duels(anchors.edges, at_anchors[NEVER]), len(leads)
    likeness, seen = np.ones((classes, classes)), np.empty(len(anchors.order), np.bool_)
    for fold in range(folds.number):
        for i in each(len(seen)):
            seen[i] = folds.of_row[anchors.order[i]] != fold
        scale, shift, alike = match(at_anchors[fold], own, seen)
        for k in range(classes):
            for rival in each(classes):  # a running mean
                likeness[k, rival] += (alike[k, rival] - likeness[k, rival]) / (fold + 1)
            for i in range(edges[k], edges[k + 1]):
                if folds.of_row[rows[i]] == fold:
                    for rival in each(classes):
                        leads[rival, i] = scale[rival, k] * leads[rival, i] - shift[rival, k]
    centres, spreads = centres_and_spreads(own)
    return centres, spreads, likeness


def _evidence(data: Dataset) -> Floats:
    """Return the weights, scaled to add up to the number of equal points that they are worth."""
    if data.weights is None:
        return np.ones(len(data.labels))
    return data.weights * (independent_rows(data.weights, None) / data.weights.sum())
