"""The optimum's conditions, written out with one machine's numbers as a student would."""

import math

import numpy as np

from svmgui.analysis.inspection import Inspection
from svmgui.analysis.rounding import are_fractions, denoised, number, place, signed
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr

_ON_THE_MARGIN = 1e-6  # of y·f: nearer than the solver's tolerance, since it is stated as a fact
_MOST_ON_THE_MARGIN = 200  # that are searched for other α
_MOST_TERMS = 6  # of w
_MOST_ALPHAS = 7
_DIGITS = 4


def written_sums(model: Model, m: int, found: Inspection, X: Floats) -> list[str]:
    """w = Σαyx, Σαy = 0, and b from a free vector. X has the user's point for each of its rows."""
    support = np.flatnonzero(found.alpha)
    if model.strategy.is_joint or not len(support):
        return []
    coef = (found.alpha * found.targets)[support]
    is_linear = model.settings.kernel_info.is_linear
    shown = support if len(support) <= _MOST_TERMS else support[:1]
    lift = "" if is_linear else "φ"
    points = model.scaling.apply(X[shown]).T
    weights = _sum(coef[: len(shown)], [f"·{lift}{place(point, _DIGITS)}" for point in points])
    if len(shown) < len(support):
        weights += " + … " + tr("({count:,}\xa0terms)", count=len(support))
    balance = coef
    if len(coef) > _MOST_ALPHAS:  # each side's total
        balance = np.array([coef[coef > 0].sum(), coef[coef < 0].sum()])
    total = coef.sum() if abs(coef.sum()) > model.settings.tol * np.abs(coef).sum() else 0.0
    lines = [
        f"w = Σαy{'x' if is_linear else 'φ(x)'} = {weights}",
        f"Σαy = {_sum(balance, [''] * len(balance))} = {number(total, _DIGITS)}",
    ]
    if model.has_support_vectors:
        lines.append(_bias(model, m, found, X))
    return lines


def case_of(model: Model, found: Inspection, i: int) -> str:
    """Which condition holds at the inspection's point i, with its numbers."""
    z = denoised(found.functional_margin[i])
    alpha = number(found.alpha[i], _DIGITS)
    name = tr("y·duel") if model.strategy.is_joint else "y·f"
    f = number(denoised(found.duel[i]), _DIGITS)
    here = f"{name} = ({signed(found.targets[i])})({f}) = {number(z, _DIGITS)}"
    if model.strategy.is_joint:
        return tr("α = {alpha} sums its duels' multipliers.\nHere {here}.", alpha=alpha, here=here)
    if not model.has_support_vectors:
        return tr(
            "Under this loss α = {alpha} is C times the loss's steepness at {here}.",
            alpha=alpha,
            here=here,
        )
    if found.alpha[i] == 0:
        return tr("α = 0, so y·f ≥ 1.\nHere {here}.", here=here)
    if found.is_free[i]:
        bound = "" if math.isinf(found.costs[i]) else f" < C = {number(found.costs[i], _DIGITS)}"
        return tr(
            "0 < α = {alpha}{bound}, so y·f = 1.\nHere {here}.", alpha=alpha, bound=bound, here=here
        )
    slack = number(found.slack[i], _DIGITS)
    return tr(
        "α = C = {alpha}, so y·f ≤ 1.\nHere {here}, and ξ = {slack}.",
        alpha=alpha,
        here=here,
        slack=slack,
    )


def remarks(model: Model, found: Inspection, X: Floats, coordinates: Floats) -> list[str]:
    """Where a student's α may rightly differ. A point is named by its `coordinates`."""
    if model.strategy.is_joint or not model.has_support_vectors or not found.norm > 0:
        return []
    lines = []
    if has_other_alphas(model, found, X):
        lines.append(tr("α is not unique: others give the same w and b."))
    idle = [i for i in _on_the_margin(found) if found.alpha[i] == 0]
    if len(idle) == 1:
        lines.append(tr("{point} is on the margin with α = 0.", point=place(coordinates[idle[0]])))
    elif idle:
        lines.append(
            tr(
                "{point} and {more:,} more are on the margin with α = 0.",
                point=place(coordinates[idle[0]]),
                more=len(idle) - 1,
            )
        )
    return lines


def has_other_alphas(model: Model, found: Inspection, X: Floats) -> bool:
    """Whether the α on the margin can move within their bounds, and leave w and Σαy alone."""
    rows = _on_the_margin(found)[:_MOST_ON_THE_MARGIN]
    if len(rows) < 2:
        return False
    x1, x2 = model.scaling.apply(X[rows])
    if model.settings.kernel_info.is_local:  # only the bumps of equal points can cancel
        gram = ((x1[:, None] == x1) & (x2[:, None] == x2)).astype(float)
    else:
        gram = kernel_matrix(model.kernel, x1, x2, x1, x2)
    effects = np.vstack([gram / (np.abs(gram).max() or 1), np.ones(len(rows))])
    _, sizes, directions = np.linalg.svd(effects * found.targets[rows])
    moves = directions[sizes < 1e-14 * sizes[0]].T
    if not moves.size:
        return False
    # An α at 0 can only rise, and one at C only fall.
    inwards = np.where(found.alpha[rows] == 0, 1.0, -1.0)
    limited = (inwards[:, None] * moves)[~found.is_free[rows]]
    if not len(limited) or np.linalg.matrix_rank(limited, tol=1e-7) < moves.shape[1]:
        return True
    from scipy.optimize import LinearConstraint, milp

    within = LinearConstraint(limited, 0, 1)
    farthest = milp(-limited.sum(axis=0), constraints=within, bounds=(-np.inf, np.inf))
    return bool(farthest.success and farthest.fun < -0.5)


def _on_the_margin(found: Inspection) -> Ints:
    return np.flatnonzero(found.is_free | (np.abs(found.functional_margin - 1) < _ON_THE_MARGIN))


def _bias(model: Model, m: int, found: Inspection, X: Floats) -> str:
    free = np.flatnonzero(found.is_free)
    if not len(free):
        return tr("No α is between 0 and C, so no one point gives b.")
    errors = np.abs(found.functional_margin[free] - 1).round(9)
    i = free[errors.argmin()]
    product = denoised(found.f[i] - model.shifted(0.0).machines.bias[m])
    steps = _sum(np.array([found.targets[i], -product]), ["", ""])
    x = "x" if model.settings.kernel_info.is_linear else "φ(x)"
    b = number(denoised(found.targets[i] - product), _DIGITS)
    point = model.scaling.apply(X[[i]])[:, 0]
    return tr(
        "b = y − w·{x} = {steps} = {b}, at {point}",
        x=x,
        steps=steps,
        b=b,
        point=place(point, _DIGITS),
    )


def _sum(values: Floats, factors: list[str]) -> str:
    """Write a sum such as "1/4·(3, 3) − 1/4·(1, 1)". No line breaks inside a term."""
    fractions = are_fractions(values)
    sizes = [number(abs(value), _DIGITS, fractions=fractions) for value in values]
    terms = [
        f"{'−' if value < 0 else '+'} {size}{factor}".replace(" ", "\xa0")
        for value, size, factor in zip(values, sizes, factors, strict=True)
    ]
    terms[0] = terms[0].replace("\xa0", "", 1).removeprefix("+")
    return " ".join(terms)
