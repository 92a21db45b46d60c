"""Verdicts on the α's, and on which of them are not 0. Any solution of the dual is right."""

from collections.abc import Iterator

import numpy as np

from svmgui.analysis.exercises.problem import EPSILON, Problem, Verdict, shown
from svmgui.analysis.exercises.reading import Typed
from svmgui.runtime.arrays import Flags, Floats

_LEAST_SHARE = 1e-3  # of the largest α: what counts as a part in holding the line


def judge_alphas(problem: Problem, typed: list[Typed]) -> Verdict:
    """Of an α for each point."""
    alpha = np.array([each.value for each in typed])
    slack = np.array([each.slack for each in typed])
    if problem.has_solution_within(alpha - slack, alpha + slack):
        return Verdict(True, "Σαy = 0, and every point meets its KKT condition.")
    return Verdict(False, next(_faults(problem, alpha, slack + EPSILON * problem.alpha.max())))


def _faults(problem: Problem, alpha: Floats, slack: Floats) -> Iterator[str]:
    """In the order in which a student would check them. There is always a last one."""
    names = problem.names
    for i in np.flatnonzero(alpha < 0):
        yield f"The α of point {names[i]} is negative. No α is: the sign comes from y."
    for i in np.flatnonzero(alpha > problem.costs + slack):
        yield f"The α of point {names[i]} is above C = {shown(problem.costs[i])}, and none may be."
    if not alpha.any():
        yield "If every α is 0 then w = 0, and there is no boundary."
    if abs(balance := float(alpha @ problem.targets)) > slack.sum():
        yield f"Σαy is {shown(balance)}, not 0: the two classes must pull equally hard."
    for i in np.flatnonzero(problem.outside & (alpha > slack)):
        yield f"Point {names[i]} is outside the margin, so its α must be 0."
    for i in np.flatnonzero(problem.inside & (alpha < problem.costs - slack)):
        yield f"Point {names[i]} is inside the margin, so its α must be C."
    factor = alpha.sum() / problem.alpha.sum()
    is_scaled = abs(alpha.sum() - problem.alpha.sum()) > slack.sum()
    if is_scaled and problem.has_solution_within(
        (alpha - slack) / factor, (alpha + slack) / factor
    ):
        yield (
            f"The proportions are right, but every α is scaled by {shown(factor)}: "
            "the points on the margin must have y·f = 1."
        )
    # Each point on the margin gives b = y − w·φ(x), and they must agree.
    biases = problem.targets - problem.gram @ (alpha * problem.targets)
    free = np.flatnonzero((alpha > slack) & (alpha < problem.costs - slack))
    if len(free):
        i = free[biases[free].argmin()]
        j = free[biases[free].argmax()]
        if biases[j] - biases[i] > EPSILON and shown(biases[i]) != shown(biases[j]):
            yield (
                f"With these α's, y·f = 1 needs b = {shown(biases[i])} at point {names[i]}, "
                f"but b = {shown(biases[j])} at point {names[j]}. One b must serve both."
            )
        margins = 1 + problem.targets * (biases[i] - biases)
        for k in np.flatnonzero((alpha <= slack) & (margins < 1 - EPSILON)):
            yield (
                f"With these α's point {names[k]} has y·f = {shown(margins[k])}, "
                "but α = 0 needs y·f ≥ 1."
            )
    yield "Σαy = 0 holds, but these α's do not give the best w. Check which points have y·f = 1."


def judge_support(problem: Problem, chosen: Flags) -> Verdict:
    """Right if some solution has α > 0 at just these points."""
    on_margin = ~problem.outside & ~problem.inside
    least = min(_LEAST_SHARE * problem.alpha.max(), problem.alpha[problem.support].min())
    ceiling = np.where(chosen, np.inf, 0.0)
    if problem.has_solution_within(np.where(chosen, least, 0.0), ceiling):
        for i in np.flatnonzero(on_margin & ~chosen):
            return Verdict(
                True,
                f"These hold the boundary. Point {problem.names[i]} is on the margin too, "
                "but can have α = 0.",
            )
        return Verdict(True, "These hold the boundary: without the others it would be the same.")
    return Verdict(False, next(_wrong_choices(problem, chosen, ceiling)))


def _wrong_choices(problem: Problem, chosen: Flags, ceiling: Floats) -> Iterator[str]:
    names = problem.names
    for i in np.flatnonzero(chosen & problem.outside):
        yield (
            f"Point {names[i]} is outside the margin, with y·f = {shown(problem.margins[i])}, "
            "so its α is 0."
        )
    if len(set(problem.targets[chosen])) < 2:
        yield "Σαy = 0 needs a support vector in each class."
    for i in np.flatnonzero(~chosen & problem.inside):
        yield f"Point {names[i]} is inside the margin, so its α is C: it is a support vector too."
    if problem.has_solution_within(np.zeros(len(chosen)), ceiling):
        for i in np.flatnonzero(chosen & ~problem.support):
            yield (
                f"Point {names[i]} is on the margin, but the others hold the boundary without it: "
                "its α is 0."
            )
    yield "Those can all be support vectors, but they are too few to hold this boundary."
