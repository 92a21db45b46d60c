"""The loss that a learned plane lowers, and the L-BFGS steps that lower it.

Each class scores a point (a, b) of the plane by a weighted sum of six terms, and a softmax turns
the scores into probabilities. All the unknowns are in one vector: the plane's (2, d) weights, and
then the (classes, 6) coefficients.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import at_any_size, compiled, each, inlined, same_as
from svmgui.runtime.simd import LOG2_E, add_multiple, dot, exp2, log, total

# The terms are 1, a, b, (a² - 1)/√2, ab and (b² - 1)/√2. With the roots of a half, turning the
# plane changes no penalty.
TERMS = 6
_TERM_RIDGES = np.array([0.001, 1, 1, 2, 2, 2])  # a curve needs more evidence than a line
_ROOT_HALF = 0.5**0.5
_ROUNDED = 0.05  # the lasso's corner, so that there is a gradient everywhere


class Objective(NamedTuple):
    """The rows, and the penalties on the unknowns."""

    columns: Floats  # (d, n), standardised
    members: Floats  # (classes, n): each row's weight in its own class, and 0 elsewhere
    weights: Floats  # (n,)
    ridge: float  # on the square of each of the plane's weights
    lasso: float  # on each column's pull, which is the length of its two weights


class Metric(NamedTuple):
    """How far a gradient moves the plane: along each direction, it is shortened by a share."""

    directions: Floats  # (r, d), at right angles and of length 1
    shares: Floats  # (r,)
    reach: float  # where nothing is shortened


@same_as(np.matmul)
@compiled
def combine(factors: Floats, rows: Floats, sums: Floats) -> None:
    """Set two sums of the rows: sums = factors @ rows. Four at a time spare loads and stores."""
    first, second, odd = sums[0], sums[1], len(rows) % 4
    sums.fill(0.0)
    for j in range(odd, len(rows), 4):
        p, q, r, s = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        a0, a1, a2, a3 = factors[0, j], factors[0, j + 1], factors[0, j + 2], factors[0, j + 3]
        b0, b1, b2, b3 = factors[1, j], factors[1, j + 1], factors[1, j + 2], factors[1, j + 3]
        for i in range(len(p)):
            pi, qi, ri, si = p[i], q[i], r[i], s[i]
            first[i] += a0 * pi + a1 * qi + a2 * ri + a3 * si
            second[i] += b0 * pi + b1 * qi + b2 * ri + b3 * si
    for j in range(odd):
        row, in_first, in_second = rows[j], factors[0, j], factors[1, j]
        for i in range(len(row)):
            first[i] += in_first * row[i]
            second[i] += in_second * row[i]


@same_as(lambda pair, rows, products: np.matmul(pair, rows.T, products))
@compiled
def compare(pair: Floats, rows: Floats, products: Floats) -> None:
    """Set the inner products of two vectors with each row: products = pair @ rows.T."""
    first, second, odd = pair[0], pair[1], len(rows) % 4
    for j in range(odd, len(rows), 4):
        p, q, r, s = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = 0.0
        for i in range(len(p)):
            a, b = first[i], second[i]
            a0, a1, a2, a3 = a0 + a * p[i], a1 + a * q[i], a2 + a * r[i], a3 + a * s[i]
            b0, b1, b2, b3 = b0 + b * p[i], b1 + b * q[i], b2 + b * r[i], b3 + b * s[i]
        products[0, j], products[0, j + 1], products[0, j + 2], products[0, j + 3] = a0, a1, a2, a3
        products[1, j], products[1, j + 1], products[1, j + 2], products[1, j + 3] = b0, b1, b2, b3
    for j in range(odd):
        products[0, j], products[1, j] = dot(first, rows[j]), dot(second, rows[j])


@inlined
def plane_of(unknowns: Floats, width: int) -> Floats:
    """Return the part of the unknowns that is the plane's (2, d) weights."""
    return unknowns[: 2 * width].reshape(2, width)


@compiled
def penalised_loss(objective: Objective, unknowns: Floats, gradient: Floats) -> float:
    """Return the log loss with its penalties, and fill in the gradient."""
    loss, width = log_loss(objective, unknowns, gradient), len(objective.columns)
    ridge, lasso = objective.ridge, objective.lasso
    plane, by_plane, costs = plane_of(unknowns, width), plane_of(gradient, width), np.empty(width)
    for j in each(width):
        square = plane[0, j] ** 2 + plane[1, j] ** 2
        pull = math.sqrt(square + _ROUNDED**2)
        costs[j] = ridge * square / 2 + lasso * (pull - _ROUNDED)
        by_plane[0, j] += (ridge + lasso / pull) * plane[0, j]
        by_plane[1, j] += (ridge + lasso / pull) * plane[1, j]
    for j in range(2 * width, len(unknowns)):
        slope = _TERM_RIDGES[(j - 2 * width) % TERMS] * unknowns[j]
        loss += slope * unknowns[j] / 2
        gradient[j] += slope
    return loss + total(costs)


@at_any_size
@compiled
def log_loss(objective: Objective, unknowns: Floats, gradient: Floats) -> float:
    """Return the summed log loss of the rows, and fill in its gradient."""
    columns, members, weights, _, _ = objective
    width, count = columns.shape
    points, by_points = np.empty((2, count)), np.zeros((2, count))
    combine(plane_of(unknowns, width), columns, points)
    coefficients = unknowns[2 * width :].reshape(len(members), TERMS)
    by_coefficients = gradient[2 * width :].reshape(len(members), TERMS)
    if len(members) == 2:
        loss = _loss_of_two(points, members[1], weights, coefficients, by_points, by_coefficients)
    else:
        loss = _loss_on_plane(points, members, weights, coefficients, by_points, by_coefficients)
    compare(by_points, columns, plane_of(gradient, width))
    return loss


@compiled
def _loss_on_plane(
    points: Floats,
    members: Floats,
    weights: Floats,
    coefficients: Floats,
    by_points: Floats,
    by_coefficients: Floats,
) -> float:
    """Return the softmax's log loss. Add to its gradient by the points, and set the other."""
    classes, count = members.shape
    a, b, by_a, by_b = points[0], points[1], by_points[0], by_points[1]
    aa, ab, bb = np.empty(count), np.empty(count), np.empty(count)
    for i in each(count):
        aa[i] = _ROOT_HALF * (a[i] * a[i] - 1)
        ab[i] = a[i] * b[i]
        bb[i] = _ROOT_HALF * (b[i] * b[i] - 1)

    scores, highest, sums = np.empty((classes, count)), np.full(count, -np.inf), np.zeros(count)
    for k in range(classes):
        c0, c1, c2, c3, c4, c5 = coefficients[k]
        score = scores[k]
        for i in each(count):
            score[i] = c0 + c1 * a[i] + c2 * b[i] + c3 * aa[i] + c4 * ab[i] + c5 * bb[i]
            highest[i] = np.maximum(highest[i], score[i])
    loss = dot(weights, highest)
    for k in range(classes):
        score = scores[k]
        loss -= dot(members[k], score)
        for i in each(count):
            score[i] = exp2(LOG2_E * (score[i] - highest[i]))
            sums[i] += score[i]
    for i in each(count):
        highest[i] = log(sums[i])
        sums[i] = weights[i] / sums[i]
    loss += dot(weights, highest)

    for k in range(classes):
        _, c1, c2, c3, c4, c5 = coefficients[k]
        errors, by = scores[k], by_coefficients[k]
        for i in each(count):
            errors[i] = errors[i] * sums[i] - members[k, i]
            by_a[i] += errors[i] * (c1 + 2 * _ROOT_HALF * c3 * a[i] + c4 * b[i])
            by_b[i] += errors[i] * (c2 + 2 * _ROOT_HALF * c5 * b[i] + c4 * a[i])
        by[0], by[1], by[2] = total(errors), dot(errors, a), dot(errors, b)
        by[3], by[4], by[5] = dot(errors, aa), dot(errors, ab), dot(errors, bb)
    return loss


@compiled
def _loss_of_two(
    points: Floats,
    second: Floats,
    weights: Floats,
    coefficients: Floats,
    by_points: Floats,
    by_coefficients: Floats,
) -> float:
    """Do as `_loss_on_plane` does, from the `second` class's lead alone, in half the time."""
    a, b, by_a, by_b, count = points[0], points[1], by_points[0], by_points[1], len(weights)
    c = np.empty(TERMS)
    for j in each(TERMS):
        c[j] = coefficients[1, j] - coefficients[0, j]
    c1, c2, c3, c4, c5 = c[1], c[2], _ROOT_HALF * c[3], c[4], _ROOT_HALF * c[5]
    c0, room = c[0] - c3 - c5, np.empty((4, count))
    leads, errors, times_a, times_b = room[0], room[1], room[2], room[3]
    for i in each(count):
        leads[i] = c0 + a[i] * (c1 + c3 * a[i] + c4 * b[i]) + b[i] * (c2 + c5 * b[i])
        errors[i] = 1 + exp2(-LOG2_E * abs(leads[i]))
    loss = -dot(second, leads)
    for i in each(count):
        chance = 0.5 + math.copysign(1 / errors[i] - 0.5, leads[i])
        leads[i] = np.maximum(leads[i], 0.0) + log(errors[i])
        errors[i] = weights[i] * chance - second[i]
    for i in each(count):
        by_a[i] = errors[i] * (c1 + 2 * c3 * a[i] + c4 * b[i])
        by_b[i] = errors[i] * (c2 + 2 * c5 * b[i] + c4 * a[i])
    for i in each(count):
        times_a[i], times_b[i] = errors[i] * a[i], errors[i] * b[i]
    by = by_coefficients[1]
    by[0], by[1], by[2], by[4] = total(errors), total(times_a), total(times_b), dot(times_a, b)
    by[3], by[5] = _ROOT_HALF * (dot(times_a, a) - by[0]), _ROOT_HALF * (dot(times_b, b) - by[0])
    for j in each(TERMS):
        by_coefficients[0, j] = -by[j]
    return loss + dot(weights, leads)


_MEMORY = 8  # the steps from which L-BFGS judges the curvature
_ENOUGH = 1e-4  # of the fall that the gradient promises
_SETTLED = 3e-4  # a gain, as a share of the loss
_SHORTEST = 1e-6  # share of a step


@at_any_size
@compiled
def descend(
    objective: Objective, metric: Metric, unknowns: Floats, steps: int, stop: Ints
) -> float:
    """Move the unknowns by L-BFGS, until a step gains next to nothing. Return the loss."""
    size = len(unknowns)
    gradient, eased, tried = np.empty(size), np.empty(size), np.empty(size)
    new_gradient, new_eased, step = np.empty(size), np.empty(size), np.empty(size)
    # For each remembered step: the move, and the change in the gradient, plain and eased.
    moves, changes = np.empty((_MEMORY, size)), np.empty((_MEMORY, size))
    eased_changes, bends, parts = np.empty((_MEMORY, size)), np.empty(_MEMORY), np.empty(_MEMORY)

    loss = penalised_loss(objective, unknowns, gradient)
    _ease(metric, gradient, eased)
    kept, length = 0, 1 / math.sqrt(dot(gradient, eased) + 1e-12)
    for _ in range(steps):
        # 1. The two loops of L-BFGS turn the gradient into a step.
        for j in each(size):
            tried[j], step[j] = gradient[j], length * eased[j]
        oldest = max(kept - _MEMORY, 0)
        for past in range(kept - 1, oldest - 1, -1):
            m = past % _MEMORY
            parts[m] = dot(moves[m], tried) / bends[m]
            add_multiple(-parts[m], changes[m], tried)
            add_multiple(-parts[m] * length, eased_changes[m], step)
        for past in range(oldest, kept):
            m = past % _MEMORY
            add_multiple(parts[m] - dot(changes[m], step) / bends[m], moves[m], step)

        # 2. Shorten it until the loss falls.
        share, promised = 1.0, dot(gradient, step)
        while True:
            if stop[0] or share < _SHORTEST or not promised > 1e-12 * loss:
                return loss
            for j in each(size):
                tried[j] = unknowns[j] - share * step[j]
            gain = loss - penalised_loss(objective, tried, new_gradient)
            if gain > _ENOUGH * share * promised:
                break
            share *= 0.3

        # 3. Take it, and remember it if the loss curves upwards along it.
        _ease(metric, new_gradient, new_eased)
        bend = share * (promised - dot(new_gradient, step))
        if bend > _ENOUGH * share * promised:
            m, kept = kept % _MEMORY, kept + 1
            for j in each(size):
                moves[m, j] = -share * step[j]
                changes[m, j] = new_gradient[j] - gradient[j]
                eased_changes[m, j] = new_eased[j] - eased[j]
            bends[m], length = bend, bend / dot(changes[m], eased_changes[m])
        else:
            length *= 2
        for j in each(size):
            unknowns[j], gradient[j], eased[j] = tried[j], new_gradient[j], new_eased[j]
        loss -= gain
        if gain < _SETTLED * loss:
            break
    return loss


@compiled
def _ease(metric: Metric, gradient: Floats, eased: Floats) -> None:
    """Undo the columns' correlations in a gradient, which saves most of the steps."""
    directions, shares, reach = metric
    rank, width = directions.shape
    along = np.empty((2, rank))
    compare(plane_of(gradient, width), directions, along)
    for k in each(rank):
        along[0, k] *= shares[k]
        along[1, k] *= shares[k]
    combine(along, directions, plane_of(eased, width))
    for j in each(2 * width):
        eased[j] = reach * (gradient[j] - eased[j])
    for j in range(2 * width, len(gradient)):
        eased[j] = gradient[j]
