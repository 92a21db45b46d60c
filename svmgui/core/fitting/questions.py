"""The points that calibration asks each fold's machines about, and their answers."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import NEVER, assign_folds
from svmgui.core.kernels import Kernel
from svmgui.core.machines import REST, Machines
from svmgui.core.solvers.problem import ByClass
from svmgui.core.solvers.refits import Folds
from svmgui.core.sums.values import machine_values
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined
from svmgui.runtime.simd import add_multiple

_FEW_POINTS = 40  # get ten folds, and the others five
_PLENTY = 2000  # held-out points a class: more would not move a sigmoid
_ANCHORS = 20  # points a class, at which a fold's machines are compared with the model's


class Questions(NamedTuple):
    """Each fold is asked about its own points, and about all the anchors."""

    folds: Folds
    points: ByClass  # those of every fold, and those that are alone in their class
    anchors: ByClass


class Answers(NamedTuple):
    """Leads, as in `Duels`."""

    at_points: Floats  # (classes, points), each from the fold that it is in
    at_anchors: Floats  # (folds + 1, classes, anchors); the model's own are last, at NEVER


def questions_for(data: Dataset, points: Floats, seed: int) -> tuple[Questions, Answers]:
    """Deal the (2, n) scaled points into folds. Also gives the room for the answers."""
    folds = 10 if data.group_counts.sum() <= _FEW_POINTS else 5
    order = (points[0] + 0.618 * points[1]).argsort()  # so that the file's order does not matter
    labels, groups = data.labels[order], None if data.groups is None else data.groups[order]
    dealt = assign_folds(labels, folds, seed, groups)
    wanted = min(math.ceil(folds * _PLENTY / data.group_counts.min()), folds)
    return _lay_out(order, labels, dealt, folds, wanted, data.counts)


@compiled
def _lay_out(
    order: Ints, labels: Ints, dealt: Ints, folds: int, wanted: int, counts: Ints
) -> tuple[Questions, Answers]:
    """Row order[i] has labels[i], and is in fold dealt[i]. Only the first `wanted` are used."""
    n, classes = len(order), len(counts)

    # 1. Sort the rows by class and fold, by counting.
    next_place = np.zeros(classes * (folds + 1) + 1, np.int64)
    for i in range(n):
        next_place[labels[i] * (folds + 1) + dealt[i] - NEVER + 1] += 1
    for key in range(1, len(next_place)):
        next_place[key] += next_place[key - 1]
    ranked = np.empty(n, np.int64)
    for i in range(n):
        key = labels[i] * (folds + 1) + dealt[i] - NEVER
        ranked[next_place[key]] = i
        next_place[key] += 1

    # 2. List the points of the wanted folds, and evenly spaced anchors.
    of_row, rows, anchors = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    edges, anchor_edges = np.zeros(classes + 1, np.int64), np.zeros(classes + 1, np.int64)
    first = used = anchored = number = 0
    for k in range(classes):
        for i in ranked[first : first + counts[k]]:
            of_row[order[i]] = dealt[i] if dealt[i] < wanted else NEVER
            if dealt[i] < wanted:
                rows[used] = order[i]
                used += 1
                number = max(number, dealt[i] + 1)
        for place in range(first, first + counts[k], math.ceil(counts[k] / _ANCHORS)):
            anchors[anchored] = order[ranked[place]]
            anchored += 1
        edges[k + 1], anchor_edges[k + 1] = used, anchored
        first += counts[k]
    questions = Questions(
        Folds(number, of_row),
        ByClass(rows[:used], edges),
        ByClass(anchors[:anchored], anchor_edges),
    )
    return questions, Answers(np.empty((classes, used)), np.empty((number + 1, classes, anchored)))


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
