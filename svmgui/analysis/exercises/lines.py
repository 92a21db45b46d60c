"""Verdicts on a line, whether it was drawn or given as w and b."""

import numpy as np

from svmgui.analysis.exercises.problem import EPSILON, SolvedProblem, Verdict, shown
from svmgui.analysis.exercises.reading import Typed
from svmgui.analysis.teaching.own_line import Trial
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

_BY_HAND = 0.05  # the share by which a line that is drawn may miss the best


def best_line(problem: SolvedProblem) -> Trial:
    """Of a linear problem. If b is not unique, it has the middle one."""
    return problem.contest.trial(problem.weights(problem.alpha), sum(problem.biases) / 2)


def judge_line(problem: SolvedProblem, first: Floats, second: Floats) -> Verdict:
    """Of the line through two places, in scaled units."""
    yours = problem.contest.line_through(first, second)
    best = best_line(problem)
    if problem.contest.costs is None:
        if yours.width < (1 - _BY_HAND) * best.width:
            return Verdict(False, _shortfall(problem, yours))
        return Verdict(
            True,
            tr(
                "Your street is {yours:.3g} wide, and the widest is {best:.3g}.",
                yours=yours.width,
                best=best.width,
            ),
        )
    if yours.objective > (1 + _BY_HAND) * best.objective:
        return Verdict(False, _shortfall(problem, yours))
    return Verdict(
        True,
        tr(
            "Your objective is {yours:.3g}, and the least is {best:.3g}.",
            yours=yours.objective,
            best=best.objective,
        ),
    )


def judge_weights(problem: SolvedProblem, typed: list[Typed]) -> Verdict:
    """Of w₁, w₂ and b."""
    given = np.array([each.value for each in typed])
    slack = np.array([each.slack for each in typed])
    w = given[:2]
    bias = float(given[2])
    best = best_line(problem)
    if _is_optimal(problem, given, slack):
        return Verdict(True, _praise(problem, best))
    if not w.any():
        return Verdict(False, tr("With w = 0, f is the same everywhere, so there is no line."))
    factor = float(w @ best.w / (best.w @ best.w)) if best.norm > EPSILON else 0.0
    if _is_optimal(problem, -given, slack):
        return Verdict(False, tr("The signs are swapped: f must be positive on the side of +1."))
    if abs(factor) > EPSILON and _is_optimal(problem, given / factor, slack / abs(factor)):
        return Verdict(False, _wrong_scale(problem, factor))
    if _is_near(w, best.w, slack[:2]):
        return Verdict(False, _wrong_bias(problem, w, bias))
    if problem.contest.costs is not None:
        return Verdict(False, _shortfall(problem, problem.contest.trial(w, bias)))
    nearest = (problem.targets * (problem.contest.points @ w + bias)).min()
    scale = nearest if nearest > 0 else 1.0
    return Verdict(False, _shortfall(problem, problem.contest.trial(w / scale, bias / scale)))


def _is_near(given: Floats, wanted: Floats, slack: Floats) -> bool:
    return bool((np.abs(given - wanted) <= slack + EPSILON * np.abs(wanted).max() + 1e-12).all())


def _is_optimal(problem: SolvedProblem, given: Floats, slack: Floats) -> bool:
    least, greatest = problem.biases
    room = slack[2] + EPSILON * max(abs(least), 1)
    has_bias = least - room <= given[2] <= greatest + room
    return bool(has_bias) and _is_near(given[:2], best_line(problem).w, slack[:2])


def _praise(problem: SolvedProblem, best: Trial) -> str:
    least, greatest = problem.biases
    if not problem.has_one_bias:
        return tr(
            "No α lies between 0 and C, so any b from {least} to {greatest} is as good.",
            least=shown(least),
            greatest=shown(greatest),
        )
    if problem.contest.costs is None:
        return tr(
            "The nearest points have y·f = 1, and the street is 2/‖w‖ = {width:.3g} wide.",
            width=best.width,
        )
    return tr(
        "No line has a lower objective than this one's {objective}.",
        objective=shown(best.objective),
    )


def _wrong_scale(problem: SolvedProblem, factor: float) -> str:
    if factor < 0:
        return tr(
            "It is the right line, but scaled by {factor}, which also swaps the signs.",
            factor=shown(factor),
        )
    if problem.contest.costs is None:
        return tr(
            "It is the right line, but scaled by {factor}: the nearest points must have y·f = 1.",
            factor=shown(factor),
        )
    return tr(
        "It is the right line, but scaled by {factor}. Use w = Σαyx, with no α above C.",
        factor=shown(factor),
    )


def _wrong_bias(problem: SolvedProblem, w: Floats, bias: float) -> str:
    """Names a point whose KKT condition this b breaks."""
    margins = problem.targets * (problem.contest.points @ w + bias)
    if problem.contest.costs is None:
        i = int(margins.argmin())
        return tr(
            "w is right, but b is not: point {point} has y·f = {margin}, and needs at least 1.",
            point=problem.names[i],
            margin=shown(margins[i]),
        )
    too_far = np.where(problem.support, margins - 1, -np.inf)
    i = int(too_far.argmax())
    if too_far[i] <= EPSILON:
        return tr("w is right, but b is not: a point with α < C must have y·f ≥ 1.")
    return tr(
        "w is right, but b is not: point {point} has α > 0, so it needs y·f ≤ 1, and has {margin}.",
        point=problem.names[i],
        margin=shown(margins[i]),
    )


def _shortfall(problem: SolvedProblem, yours: Trial) -> str:
    best = best_line(problem)
    if problem.contest.costs is not None:
        return tr(
            "Your objective ½‖w‖² + C Σξ is {yours:.4g}, and the least is {best:.4g}.",
            yours=yours.objective,
            best=best.objective,
        )
    if yours.wrong.all():
        return tr("Every point is on the wrong side: f must be positive on the side of +1.")
    if yours.wrong.any():
        name = problem.names[int(yours.wrong.argmax())]
        return tr(
            "It does not separate the classes: point {point} is not on its own side.", point=name
        )
    if f"{yours.width:.3g}" == f"{best.width:.3g}":
        return tr("It is very close to the best line. Give fractions, or more digits.")
    return tr(
        "It separates them, but its street is {yours:.3g} wide, and the widest is {best:.3g}.",
        yours=yours.width,
        best=best.width,
    )
