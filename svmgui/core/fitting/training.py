"""From labelled points and settings to a model, before calibration."""

from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import Dataset, class_costs
from svmgui.core.kernels import POLYNOMIAL, kernel_of, kernel_reach
from svmgui.core.limits import MAX_CLASSES
from svmgui.core.machines import REST, Machines, class_pairs, join, machine_sides
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import PAIRWISE, Settings
from svmgui.core.solvers.hinge import Starts, Training, fit_hinge
from svmgui.core.solvers.working_sets import LARGEST_TERM
from svmgui.runtime.arrays import Flags, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch, in_lane, thread_count

_QUICK_POINTS = 1100  # over all machines: less than this is not worth handing to other threads
_QUICK_WORK = 1e7


_COLD = Starts(np.zeros(MAX_CLASSES**2, np.int64), np.empty(0, np.int64), np.empty(0))


class WarmStart(NamedTuple):
    """An earlier model of the same classes, and where each of its rows is now (-1 if gone)."""

    model: Model
    rows: Ints | None = None
    untouched: Flags | None = None  # the classes whose points are all just as they were


def training_of(data: Dataset, settings: Settings, scaling: Scaling) -> Training:
    x, y = scaling.apply(data.X)
    kernel = kernel_of(settings)
    if kernel.kind == POLYNOMIAL and not kernel_reach(kernel, x, y).max() < 1e50:
        raise SvmguiError(
            "The kernel overflows on these points: standardise, or lower gamma or degree."
        )
    return Training(kernel, x, y, data.labels, class_costs(data, settings), settings.tol)


def train(
    data: Dataset, settings: Settings, watch: Watch | None = None, warm: WarmStart | None = None
) -> Model:
    watch = watch or Watch()
    watch.begin("Fitting")
    scaling = scaling_for(settings.standardize, data.X)
    training = training_of(data, settings, scaling)
    sides = machine_sides(len(data.classes), settings.strategy in PAIRWISE)

    if settings.loss != "hinge":
        from svmgui.core.solvers.smooth_losses import fit_smooth

        machines = fit_smooth(training, sides, settings.loss, watch)
    elif settings.strategy == "weston-watkins" and len(data.classes) > 2:
        from svmgui.core.solvers.weston_watkins import check_size, fit_weston_watkins

        check_size(len(data.X), len(data.classes))
        duels = _fit_binary(training, class_pairs(len(data.classes)), _COLD, watch)
        if np.inf == settings.C:
            _check_separated(training, duels, data.classes)
        machines = fit_weston_watkins(training, duels, watch)
    elif warm and _can_resume(warm.model, settings, training, sides):
        machines = _refit(training, settings, warm, watch)
    else:
        machines = _fit_binary(training, sides, _COLD, watch)
    if np.inf == settings.C:
        _check_separated(training, machines, data.classes)
    return Model(settings, data.classes, scaling, machines)


def _fit_binary(training: Training, sides: Ints, starts: Starts, watch: Watch) -> Machines:
    per_point = len(sides) if sides[0, 1] == REST else len(training.costs) - 1
    points = per_point * len(training.x)
    if in_lane() or points < _QUICK_POINTS:
        # Ctrl+C cannot reach compiled code, so on the caller's thread it gets only a moment.
        allowed = np.inf if in_lane() else _QUICK_WORK
        machines, work = fit_hinge(training, sides, starts, allowed, watch.stop)
        watch.check()
        if work < np.inf:
            watch.count(work)
            return machines
    size = -(-len(sides) // (thread_count() * min(1 + points // 15_000, 4)))

    def fit_some(first: int) -> Machines:
        own = starts._replace(start=starts.start[first:])
        machines, work = fit_hinge(training, sides[first : first + size], own, np.inf, watch.stop)
        watch.count(work)
        return machines

    return join(watch.map(fit_some, range(0, len(sides), size)))


def _can_resume(model: Model, settings: Settings, training: Training, sides: Ints) -> bool:
    """Whether the earlier solution helps. Without convexity the start would change the answer."""
    before = model.settings
    return (
        training.kernel.definite
        and training.kernel == model.kernel
        and before.loss == "hinge"
        and (before.strategy != "weston-watkins" or len(sides) == 1)
        and 1 / 20 < settings.C / before.C < 20
        and model.converged
        and model.machines.sides.tobytes() == sides.tobytes()
    )


def _refit(training: Training, settings: Settings, warm: WarmStart, watch: Watch) -> Machines:
    """From the earlier solution; a machine whose problem is the same as before is simply kept."""
    old, before = warm.model.machines, warm.model.settings
    old = old if warm.rows is None else old._replace(rows=warm.rows[old.rows])

    def resume(machines: Machines) -> Machines:
        growth = settings.C / before.C if settings.C != before.C and machines.bounded.any() else 1.0
        starts = Starts(machines.start, machines.rows, machines.coef * growth)
        return _fit_binary(training, machines.sides, starts, watch)

    # Estimated scaling and balanced weights depend on every point.
    alike = (
        settings == before
        and settings.standardize is not True
        and settings.class_weight != "balanced"
    )
    if warm.untouched is None or not alike or not warm.model.pairwise:
        return resume(old)
    stale, order = np.flatnonzero(~warm.untouched[old.sides].all(axis=1)), np.arange(len(old.sides))
    order[stale] = len(order) + np.arange(len(stale))
    return join([old, resume(old.take(stale))]).take(order) if len(stale) else old


def _check_separated(training: Training, machines: Machines, classes: Labels) -> None:
    for m, (positive, negative) in enumerate(machines.sides):
        span = machines.span(m)
        reach = kernel_reach(training.kernel, machines.x[span], machines.y[span])
        mass = np.abs(machines.coef[span]) @ reach
        huge = mass * reach.max(initial=0.0) >= LARGEST_TERM / 4
        if machines.bounded[span].any() or (huge and not machines.converged[m]):
            rival = "the rest" if negative == REST else f"class {str(classes[negative])!r}"
            raise SvmguiError(
                f"Class {str(classes[positive])!r} and {rival} cannot be separated with this "
                "kernel, or only by a margin too thin to compute. Choose a finite C."
            )
