"""The machines' values on a coarse, even grid, which is called a field.

The values are smooth, so most points lie in a cell whose class is certain. Only the points near a
boundary need the machines themselves.
"""

import math

import numpy as np

from svmgui.core.duels import class_scores, closest_duel, first_highest
from svmgui.core.kernels import FORMULA, GAUSSIAN, POLYNOMIAL, Kernel
from svmgui.core.machines import Machines
from svmgui.core.strategies import Rule
from svmgui.core.sums.choice import machine_values
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.compiled import compiled
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch

UNSURE = -1
MAX_FIELD_VALUES = 12e6
_MOST_SEPARATED = 1500  # terms a machine: with more, the kernel sum's own feature map is faster


@single_threaded()
def grid_values(kernel: Kernel, machines: Machines, xs: Floats, ys: Floats, watch: Watch) -> Floats:
    """Return each machine's f on a grid of scaled coordinates: (machines, len(ys), len(xs))."""
    count, sizes = len(machines.bias), np.diff(machines.start)
    values = np.empty((count, len(ys), len(xs)))
    if (
        kernel.kind == GAUSSIAN
        and sizes.mean() <= _MOST_SEPARATED
        and sizes.max() <= 10 * _MOST_SEPARATED
        and machines.bias.any()
    ):
        # The Gaussian separates, K = K_x K_y, so a machine's grid is one matrix product.
        start = machines.start.tolist()
        first = end = 0  # the terms whose factors are at hand
        for m in range(count):
            if start[m + 1] > end or m == 0:
                watch.check()
                first, end = start[m], max(start[m] + _MOST_SEPARATED, start[m + 1])
                along = _gaussian_factor(kernel, machines.x1[first:end], xs)
                up = (
                    _gaussian_factor(kernel, machines.x2[first:end], ys)
                    * machines.coef[first:end, None]
                )
            terms = slice(start[m] - first, start[m + 1] - first if machines.norm[m] else 0)
            np.matmul(up[terms].T, along[terms], out=values[m])
        values += machines.bias[:, None, None]
        if len(unbiased := np.flatnonzero(machines.bias == 0)):  # the floor would hide their tails
            values[unbiased] = grid_values(kernel, machines.take(unbiased), xs, ys, watch)
        return values

    x, y = np.tile(xs, len(ys)), np.repeat(ys, len(xs))
    flat, every = values.reshape(count, -1), np.arange(count)
    quick = len(x) * (count if kernel.kind == POLYNOMIAL else len(machines.coef)) < 1e6
    shares: list[tuple[Ints, slice]]  # of the machines, and of the nodes
    if quick:
        shares = [(every, slice(None))]
    elif kernel.kind == GAUSSIAN and count > 2:  # so that each feature map is built once
        shares = [(np.array([m]), slice(None)) for m in np.argsort(-sizes)]
    else:
        size = -(-len(x) // (2 if kernel.kind == GAUSSIAN else 8))
        shares = [(every, slice(start, start + size)) for start in range(0, len(x), size)]

    def fill(share: tuple[Ints, slice]) -> None:
        which, part = share
        flat[which, part] = machine_values(kernel, machines, which, x[part], y[part], watch.stop)

    watch.map(fill, shares, quick=quick)
    if kernel.kind == FORMULA and np.isnan(values).any():  # such as a root, left of 0
        raise refused(
            "The formula has no value in part of this view. Zoom in, or set narrower limits."
        )
    return check_finite(values)


def _gaussian_factor(kernel: Kernel, own: Floats, axis: Floats) -> Floats:
    """Return the Gaussian along one axis, with a floor that keeps products from being subnormal."""
    factor = np.subtract.outer(own, axis)
    with np.errstate(over="ignore"):
        factor *= factor * -kernel.gamma
    return np.exp(np.maximum(factor, -340.0, out=factor), out=factor)


def check_finite(values: Floats) -> Floats:
    """Return the same values, or refuse them if the kernel has overflowed."""
    if not np.abs(values).max(initial=0.0) < 1e300:
        raise refused(
            "Some points are too far from the data: the kernel overflows there, or has no value."
        )
    return values


@compiled
def cell_errors(field: Floats) -> Floats:
    """Return, for each cell, a bound on how far any f strays from its bilinear interpolation.

    That error is an eighth of the second differences. The bound is twice the largest error nearby.
    """
    rows, columns = field.shape[1:]
    bend = np.zeros((rows, columns))
    for f in field:
        for j in range(1, rows - 1):
            above, here, below, worst = f[j - 1], f[j], f[j + 1], bend[j]
            for i in range(columns - 2):
                across = abs(here[i] - 2 * here[i + 1] + here[i + 2])
                down = abs(above[i + 1] - 2 * here[i + 1] + below[i + 1])
                worst[i + 1] = max(worst[i + 1], across + down + 1e-9 * abs(here[i + 1]))
    errors = np.empty((rows - 1, columns - 1))
    for j in range(rows - 1):
        for i in range(columns - 1):
            errors[j, i] = max(bend[j, i], bend[j, i + 1], bend[j + 1, i], bend[j + 1, i + 1]) / 4
            if j == 0 or i == 0 or j == rows - 2 or i == columns - 2:
                errors[j, i] *= 4  # the rim's own bend is unknown
    return errors


@compiled
def agreed_cells(verdicts: Ints, lead: Floats, errors: Floats) -> Ints:
    """Return the verdict that the corners of each cell agree on, or UNSURE.

    Where one class wins all its duels at the four corners, by a `lead` above the error, it wins
    them throughout the cell. That class is then the answer of every strategy.
    """
    rows, columns = errors.shape
    cells = np.empty((rows, columns), np.int64)
    for j in range(rows):
        for i in range(columns):
            first = j * (columns + 1) + i
            sure = True
            for corner in (first, first + 1, first + columns + 1, first + columns + 2):
                sure &= (verdicts[corner] == verdicts[first]) & (lead[corner] > errors[j, i])
            cells[j, i] = verdicts[first] if sure else UNSURE
    return cells


@compiled
def values_at(field: Floats, x: Floats, y: Floats) -> Floats:
    """Return the field's interpolated values at positions (x, y) that are counted in nodes."""
    values = np.empty((len(field), len(x)))
    columns = field.shape[2]
    corner, u, v = np.empty(len(x), np.uint64), np.empty(len(x)), np.empty(len(x))
    for p in range(len(x)):
        i, j = min(int(x[p]), columns - 2), min(int(y[p]), field.shape[1] - 2)
        corner[p], u[p], v[p] = j * columns + i, x[p] - i, y[p] - j
    for m, f in enumerate(field.reshape(len(field), -1)):
        right, below, across = f[1:], f[columns:], f[columns + 1 :]
        for p, node in enumerate(corner):
            upper = f[node] + (right[node] - f[node]) * u[p]
            lower = below[node] + (across[node] - below[node]) * u[p]
            values[m, p] = upper + (lower - upper) * v[p]
    return values


def sure_classes(
    kernel: Kernel, machines: Machines, rule: Rule, smooth: float, points: Floats, watch: Watch
) -> Ints:
    """Return the class of each of the (2, n) points where a grid makes it certain, else UNSURE.

    `smooth` is the distance within which the model's f cannot bend much.
    """
    x, y = points
    left, bottom = x.min(), y.min()
    width, height = max(x.max() - left, 1e-9), max(y.max() - bottom, 1e-9)
    nodes = min(len(x) / 6, MAX_FIELD_VALUES / len(machines.bias), 40_000)
    step = max(math.sqrt(width * height / nodes), max(width, height) / 1000)
    if step > smooth / 4:
        return np.full(len(x), UNSURE)
    step = max(step, min(smooth / 24, max(width, height) / 100))
    xs = left + step * np.arange(int(width / step) + 4)
    ys = bottom + step * np.arange(int(height / step) + 4)
    field = grid_values(kernel, machines, xs, ys, watch)

    def verdicts(values: Floats) -> tuple[Ints, Floats]:
        watch.check()
        winner = first_highest(class_scores(rule, values))
        return winner, closest_duel(rule, values, winner)

    u, v, errors = (x - left) / step, (y - bottom) / step, cell_errors(field)
    cell = v.astype(np.intp) * errors.shape[1] + u.astype(np.intp)
    labels = agreed_cells(*verdicts(field.reshape(len(field), -1)), errors).take(cell)
    unsure, size = np.flatnonzero(labels == UNSURE), 2**18 // len(field)
    for start in range(0, len(unsure), size):  # even near a boundary, most are clear of it
        rows = unsure[start : start + size]
        winner, lead = verdicts(values_at(field, u[rows], v[rows]))
        labels[rows] = np.where(lead > errors.take(cell[rows]), winner, UNSURE)
    return labels
