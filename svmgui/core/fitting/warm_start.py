"""Fitting again from an earlier solution, after an edit or a change of C."""

from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.machines import Machines
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.core.solvers.hinge import Starts, fit_hinge
from svmgui.core.solvers.problem import Problem
from svmgui.runtime.arrays import Flags, Ints
from svmgui.runtime.watch import Watch

GONE = -1
_MOST_GROWTH = 20  # of C, either way: beyond that a cold start is as quick


class WarmStart(NamedTuple):
    """An earlier model of the same classes."""

    model: Model
    rows: Ints | None = None  # where each of its rows is now, or GONE; None if none has moved
    untouched: Flags | None = None  # the classes whose points are all just as they were


def after_edit(model: Model, old: Dataset, new: Dataset) -> WarmStart:
    """Start from `model`, which was trained on `old`. Moved points keep their coefficients."""
    rows = _rows_after_edit(old, new)
    rows[new.labels[rows] != old.labels] = GONE
    in_place = (new.X[:, 0][rows] == old.X[:, 0]) & (new.X[:, 1][rows] == old.X[:, 1])
    kept = np.bincount(old.labels[in_place & (rows != GONE)], minlength=len(old.classes))
    return WarmStart(model, rows, untouched=(kept == old.counts) & (kept == new.counts))


def _rows_after_edit(old: Dataset, new: Dataset) -> Ints:
    """Find where each old row is now. An edit keeps the rows' order, and adds at the end."""
    rows, removed = np.arange(len(old.X)), len(old.X) - len(new.X)
    if removed <= 0:
        return rows
    alike_at_start = _leading_run(old.X[:-removed, 0] == new.X[:, 0])
    alike_at_end = _leading_run((old.X[removed:, 0] == new.X[:, 0])[::-1])
    end_starts = max(len(rows) - alike_at_end, alike_at_start + removed)
    rows[alike_at_start:end_starts] = GONE
    rows[end_starts:] -= removed
    return rows


def _leading_run(flags: Flags) -> int:
    """Count the flags that are true before the first one that is false."""
    return int(np.append(flags, False).argmin())


def can_resume(model: Model, settings: Settings, problem: Problem, sides: Ints) -> bool:
    """Whether the earlier solution helps. Without convexity the start would change the answer."""
    old = model.settings
    return (
        problem.kernel.definite
        and (settings.kernel, settings.kernel_parameters) == (old.kernel, old.kernel_parameters)
        and old.nu is None
        and model.has_support_vectors
        and not model.strategy.is_joint
        and 1 / _MOST_GROWTH < settings.C / old.C < _MOST_GROWTH
        and model.converged
        and model.machines.sides.tobytes() == sides.tobytes()
    )


def refit(problem: Problem, settings: Settings, warm: WarmStart, watch: Watch) -> Machines:
    """Fit again from the earlier solution. A machine whose problem is unchanged is kept."""
    old = warm.model.machines
    if warm.rows is not None:
        old = old._replace(rows=warm.rows[old.rows])

    def resume(machines: Machines) -> Machines:
        # Coefficients at the bound C are likely to follow it.
        growth = settings.C / warm.model.settings.C if machines.bounded.any() else 1.0
        starts = Starts(machines.start, machines.rows, machines.coef * growth)
        return fit_hinge(problem, machines.sides, watch, starts)

    if warm.untouched is None or not _pairs_are_independent(warm.model, settings):
        return resume(old)
    stale = np.flatnonzero(~warm.untouched[old.sides].all(axis=1))
    return old.with_some_replaced(stale, resume(old.take(stale))) if len(stale) else old


def _pairs_are_independent(model: Model, settings: Settings) -> bool:
    """Whether only its own two classes' points can have changed a machine's problem."""
    return settings == model.settings and model.pairwise and settings.class_weight != "balanced"
