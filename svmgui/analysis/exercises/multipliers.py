"""Verdicts on the α's, and on which of them are not 0. Any solution of the dual is right."""

from collections.abc import Iterator

import numpy as np

from svmgui.analysis.exercises.problem import EPSILON, SolvedProblem, Verdict, shown
from svmgui.analysis.exercises.reading import Typed
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import joined, tr

_LEAST_SHARE = 1e-3  # of the largest α: what counts as a part in holding the line


def judge_alphas(problem: SolvedProblem, typed: list[Typed]) -> Verdict:
    """Of an α for each point."""
    alpha = np.array([each.value for each in typed])
    slack = np.array([each.slack for each in typed])
    if problem.has_solution_within(alpha - slack, alpha + slack):
        return Verdict(True, tr("Σαy = 0, and every point meets its KKT condition."))
    return Verdict(False, next(_faults(problem, alpha, slack + EPSILON * problem.alpha.max())))


def _faults(problem: SolvedProblem, alpha: Floats, slack: Floats) -> Iterator[str]:
    """In the order in which a student would check them. There is always a last one."""
    names = problem.names
    for i in np.flatnonzero(alpha < 0):
        yield tr(
            "The α of point {point} is negative. No α is: the sign comes from y.", point=names[i]
        )
    for i in np.flatnonzero(alpha > problem.costs + slack):
        yield tr(
            "The α of point {point} is above C = {cost}, and none may be.",
            point=names[i],
            cost=shown(problem.costs[i]),
        )
    if not alpha.any():
        yield tr("If every α is 0 then w = 0, and there is no boundary.")
    if abs(balance := float(alpha @ problem.targets)) > slack.sum():
        yield tr(
            "Σαy is {balance}, not 0: the two classes must pull equally hard.",
            balance=shown(balance),
        )
    for i in np.flatnonzero(problem.outside & (alpha > slack)):
        yield tr("Point {point} is outside the margin, so its α must be 0.", point=names[i])
    for i in np.flatnonzero(problem.inside & (alpha < problem.costs - slack)):
        yield tr("Point {point} is inside the margin, so its α must be C.", point=names[i])
    factor = alpha.sum() / problem.alpha.sum()
    is_scaled = abs(alpha.sum() - problem.alpha.sum()) > slack.sum()
    if is_scaled and problem.has_solution_within(
        (alpha - slack) / factor, (alpha + slack) / factor
    ):
        yield (
            tr(
                "The proportions are right, but every α is scaled by {factor}: the points on "
                "the margin must have y·f = 1.",
                factor=shown(factor),
            )
        )
    if problem.model.settings.kernel_info.is_linear:
        w1, w2 = map(shown, problem.weights(alpha))
        weights = tr("Your w\xa0=\xa0Σαyx is ({w1},\xa0{w2}).", w1=w1, w2=w2)
        yield joined(weights, next(_wrong_margins(problem, alpha, slack)))
    yield from _wrong_margins(problem, alpha, slack)


def _wrong_margins(problem: SolvedProblem, alpha: Floats, slack: Floats) -> Iterator[str]:
    """Of α's that are within their bounds and balance, but give another w."""
    names = problem.names
    # Each point on the margin gives b = y − w·φ(x), and they must agree.
    biases = problem.targets - problem.gram @ (alpha * problem.targets)
    free = np.flatnonzero((alpha > slack) & (alpha < problem.costs - slack))
    if len(free):
        i = free[biases[free].argmin()]
        j = free[biases[free].argmax()]
        if biases[j] - biases[i] > EPSILON and shown(biases[i]) != shown(biases[j]):
            yield (
                tr(
                    "With these α's, y·f = 1 needs b = {bias} at point {point}, but b = "
                    "{other_bias} at point {other}. One b must serve both.",
                    bias=shown(biases[i]),
                    point=names[i],
                    other_bias=shown(biases[j]),
                    other=names[j],
                )
            )
        margins = 1 + problem.targets * (biases[i] - biases)
        for k in np.flatnonzero((alpha <= slack) & (margins < 1 - EPSILON)):
            yield (
                tr(
                    "With these α's point {point} has y·f = {margin}, but α = 0 needs y·f ≥ 1.",
                    point=names[k],
                    margin=shown(margins[k]),
                )
            )
    yield tr(
        "Σαy = 0 holds, but these α's do not give the best w. Check which points have y·f = 1."
    )


def judge_support(problem: SolvedProblem, chosen: Flags) -> Verdict:
    """Right if some solution has α > 0 at just these points."""
    on_margin = ~problem.outside & ~problem.inside
    least = min(_LEAST_SHARE * problem.alpha.max(), problem.alpha[problem.support].min())
    ceiling = np.where(chosen, np.inf, 0.0)
    if problem.has_solution_within(np.where(chosen, least, 0.0), ceiling):
        spare = on_margin & ~chosen
        if spare.any():
            return Verdict(
                True,
                tr(
                    "These hold the boundary. Point {point} is on the margin too, but can have α = "
                    "0.",
                    point=problem.names[spare.argmax()],
                ),
            )
        return Verdict(
            True, tr("These hold the boundary: without the others it would be the same.")
        )
    return Verdict(False, next(_wrong_choices(problem, chosen, ceiling)))


def _wrong_choices(problem: SolvedProblem, chosen: Flags, ceiling: Floats) -> Iterator[str]:
    names = problem.names
    for i in np.flatnonzero(chosen & problem.outside):
        yield (
            tr(
                "Point {point} is outside the margin, with y·f = {margin}, so its α is 0.",
                point=names[i],
                margin=shown(problem.margins[i]),
            )
        )
    if len(set(problem.targets[chosen])) < 2:
        yield tr("Σαy = 0 needs a support vector in each class.")
    for i in np.flatnonzero(~chosen & problem.inside):
        yield tr(
            "Point {point} is inside the margin, so its α is C: it is a support vector too.",
            point=names[i],
        )
    if problem.has_solution_within(np.zeros(len(chosen)), ceiling):
        for i in np.flatnonzero(chosen & ~problem.support):
            yield (
                tr(
                    "Point {point} is on the margin, but the others hold the boundary without it: "
                    "its α is 0.",
                    point=names[i],
                )
            )
    yield tr("Those can all be support vectors, but they are too few to hold this boundary.")
