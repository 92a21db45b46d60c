"""From points on a plane to the optimal machines. `pipeline.py` does the rest."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmgui.core.fitting.axes.choose import duel_rows, learned_duel_planes, planes_cost
from svmgui.core.fitting.dataset import Dataset, class_weights
from svmgui.core.fitting.nu import fit_nu, largest_nu
from svmgui.core.fitting.warm_start import WarmStart, can_resume, refit
from svmgui.core.kernels import (
    FORMULA,
    POLYNOMIAL,
    Kernel,
    farthest_reach,
    kernel_diagonal,
    kernel_matrix,
    kernel_reach,
)
from svmgui.core.machines import REST, Machines, class_pairs, machine_sides
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import Settings
from svmgui.core.solvers.hinge import fit_hinge
from svmgui.core.solvers.joint.weston_watkins import check_size, fit_weston_watkins
from svmgui.core.solvers.problem import Problem
from svmgui.core.solvers.smooth.fit import fit_smooth
from svmgui.core.solvers.working_sets import LARGEST_TERM
from svmgui.core.sums.choice import machine_values
from svmgui.core.tournament import Tournament, duel_settings, tournament_of
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.language import later, refused, tr
from svmgui.runtime.watch import Watch

MAX_FORMULA_POINTS = 20_000  # its sums have no shortcut, and cost support vectors x points
_LARGEST_REACH = 1e50
_LARGEST_VALUE = 1e100
_SAMPLE = 100  # points on which a formula is tried
_ROUNDING = 1e-9  # relative to the largest value
_NOT_FINITE = later("The formula is not finite on these points, or is too large.")
_NOT_ONCE_SCALED = later(
    "The formula is not finite on the standardised points, since that scaling makes some "
    "coordinates negative. Turn standardising off."
)


def checked(kernel: Kernel, X: Floats, x1: Floats, x2: Floats) -> Kernel:
    """Refuse a kernel that cannot be used on these points, and find if a formula is definite.

    `x1` and `x2` are the points `X` in scaled units.
    """
    if kernel.kind == POLYNOMIAL and not farthest_reach(kernel, x1, x2) < _LARGEST_REACH:
        raise refused(
            "The kernel overflows on these points: standardise, or lower gamma or degree."
        )
    if kernel.kind != FORMULA:
        return kernel
    if len(x1) > MAX_FORMULA_POINTS:
        raise refused(
            "A typed kernel takes at most {most:,} points, not {count:,}.",
            most=MAX_FORMULA_POINTS,
            count=len(x1),
        )
    gram, size = _tried(kernel, x1, x2)
    if not size < _LARGEST_VALUE:
        _, unscaled_size = _tried(kernel, X[:, 0].copy(), X[:, 1].copy())
        raise refused(_NOT_ONCE_SCALED if unscaled_size < _LARGEST_VALUE else _NOT_FINITE)
    if np.abs(gram - gram.T).max() > _ROUNDING * size:
        raise refused("The formula is not symmetric: K(x, z) must equal K(z, x).")
    return kernel._replace(
        definite=_is_definite(gram + _ROUNDING * (size or 1) * np.eye(len(gram)))
    )


def _tried(kernel: Kernel, x1: Floats, x2: Floats) -> tuple[Floats, float]:
    """Return a sample's Gram matrix, and the largest value in it or on the whole diagonal."""
    is_tried = np.zeros(len(x1), bool)
    is_tried[np.arange(_SAMPLE) * (len(x1) - 1) // (_SAMPLE - 1)] = True
    is_tried[[x1.argmin(), x1.argmax(), x2.argmin(), x2.argmax()]] = True
    z1, z2 = x1[is_tried], x2[is_tried]
    gram = kernel_matrix(kernel, z1, z2, z1, z2)
    return gram, np.abs(np.append(gram, kernel_diagonal(kernel, x1, x2))).max()


@single_threaded()
def _is_definite(matrix: Floats) -> bool:
    """A symmetric matrix is positive definite if and only if it has a Cholesky factor."""
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def check_values(kernel: Kernel, machines: Machines, x1: Floats, x2: Floats, watch: Watch) -> None:
    """Refuse a formula that fails on a pair of points which `checked` did not try."""
    if kernel.kind == FORMULA:
        every = np.arange(len(machines.bias))
        summed = machines._replace(norm=np.ones(len(every)))
        if not np.isfinite(machine_values(kernel, summed, every, x1, x2, watch.stop)).all():
            raise refused(_NOT_FINITE)


_STAGE = later("Training")


def train(
    data: Dataset, settings: Settings, watch: Watch | None = None, warm: WarmStart | None = None
) -> Model:
    """Find the optimal machines. A `warm` start saves time, and agrees to within `tol`."""
    watch = watch or Watch()
    if data.has_duels:
        return _train_duels(data, settings, watch)
    watch.begin(_STAGE)
    scaling = scaling_for(settings.standardize, data.X, data.weights)
    problem = problem_of(data, settings, scaling)
    classes, is_hard = len(data.classes), settings.is_hard
    strategy = settings.strategy_for(classes)
    sides = machine_sides(classes, strategy.is_pairwise)
    if warm and (warm.model.scaling != scaling or warm.model.plane is not data.plane):
        warm = None

    if not settings.loss_info.has_support_vectors:
        machines = fit_smooth(problem, sides, settings.loss, watch)
    elif settings.nu is not None:
        machines = _fit_all_nu(problem, sides, settings.nu, data, watch)
    elif strategy.is_joint:
        check_size(len(data.X), classes)
        duels = fit_hinge(problem, class_pairs(classes), watch)
        if is_hard:
            _check_separated(problem, duels, data.classes)
        machines = fit_weston_watkins(problem, duels, watch)
    elif warm and can_resume(warm.model, settings, problem, sides):
        machines = refit(problem, settings, warm, watch)
    else:
        machines = fit_hinge(problem, sides, watch)
    # A lone machine's ||w||² has summed f at every point, so it would show any failure.
    if not (classes == 2 and settings.loss == "hinge" and 0 < abs(machines.norm[0]) < math.inf):
        check_values(problem.kernel, machines, problem.x1, problem.x2, watch)
    if is_hard:
        _check_separated(problem, machines, data.classes)
    return Model(settings, data.classes, scaling, machines, plane=data.plane)


def _train_duels(data: Dataset, settings: Settings, watch: Watch) -> Tournament:
    """Train an ordinary model of two classes for each duel, on that duel's own plane."""
    planes = learned_duel_planes(data, watch)
    data, pairs = replace(data, plane=planes), class_pairs(len(data.classes))
    watch.begin(_STAGE)
    watch.count(planes_cost(data))  # also if they were at hand: every fold learns its own
    own_settings = settings_of_duels(data, settings)

    def train_one(m: int) -> Model:
        model = train(duel_rows(data, m, watch), own_settings(m), watch)
        rows = data.members(pairs[m])[model.machines.rows]
        return replace(model, machines=model.machines._replace(rows=rows))

    return tournament_of(settings, data.classes, planes, watch.map(train_one, range(len(pairs))))


def settings_of_duels(data: Dataset, settings: Settings) -> Callable[[int], Settings]:
    """Return a function that gives duel m's settings. A class weighs the same in all its duels."""
    plain, pairs = duel_settings(settings), class_pairs(len(data.classes))
    weights, labels = class_weights(data.classes, data.totals, settings), data.classes.tolist()

    def of_duel(m: int) -> Settings:
        if settings.class_weight is None:
            return plain
        return replace(plain, class_weight={labels[k]: weights[k] for k in pairs[m]})

    return of_duel


def problem_of(data: Dataset, settings: Settings, scaling: Scaling) -> Problem:
    """Scale the points and check the kernel, to give the problem that the solvers take."""
    points = scaling.apply(data.X)
    x1, x2 = points[0], points[1]
    kernel = checked(settings.build_kernel(), data.X, x1, x2)
    return Problem(kernel, x1, x2, data.labels, data.by_class, data.costs(settings), settings.tol)


def _fit_all_nu(problem: Problem, sides: Ints, nu: float, data: Dataset, watch: Watch) -> Machines:
    """Fit each machine under ν. A fold makes do with the nearest ν that it allows."""
    if data.is_subset:
        return fit_nu(problem, sides, nu, watch)[0]
    most = largest_nu(problem.labels, problem.costs, sides)
    if most.min() < nu - 1e-12:
        raise refused(
            "{sides} allow ν up to {most:g}, twice the smaller side's share.",
            sides=_pair_name(data.classes, sides[most.argmin()]),
            most=math.floor(1000 * most.min()) / 1000,
        )
    machines, least = fit_nu(problem, sides, nu, watch)
    if least.max() > 0:
        raise refused(
            "{sides} overlap so much that ν = {nu:g} gives w = 0. Choose a ν of {least:g} or more.",
            sides=_pair_name(data.classes, sides[least.argmax()]),
            nu=nu,
            least=math.ceil(1000 * least.max()) / 1000,
        )
    return machines


def _pair_name(classes: Labels, sides: Ints) -> str:
    positive, negative = sides
    name = str(classes[positive])
    if negative == REST:
        return tr("Class {name!r} and the rest", name=name)
    return tr("Class {name!r} and class {rival!r}", name=name, rival=str(classes[negative]))


def _check_separated(problem: Problem, machines: Machines, classes: Labels) -> None:
    """Refuse a hard margin between classes that overlap: its coefficients have no limit."""
    for m, sides in enumerate(machines.sides):
        span = machines.span(m)
        reach = kernel_reach(problem.kernel, machines.x1[span], machines.x2[span])
        mass = np.abs(machines.coef[span]) @ reach
        huge = mass * reach.max(initial=0.0) >= LARGEST_TERM / 4
        if machines.bounded[span].any() or (huge and not machines.converged[m]):
            raise refused(
                "{sides} cannot be separated with this kernel, or only by a margin too thin "
                "to compute. Choose a finite C.",
                sides=_pair_name(classes, sides),
            )
