"""The verdict on a step's answer, and its solution. Both are of the step as it was prepared.

An answer is a tuple of texts: x and y of a line's two handles; the numbers of the chosen points;
w₁, w₂ and b; an α for each point; or the name of a class.
"""

import math

import numpy as np

from svmgui.analysis.exercises.lines import best_line, judge_line, judge_weights
from svmgui.analysis.exercises.multipliers import judge_alphas, judge_support
from svmgui.analysis.exercises.problem import SolvedProblem, Verdict, problem_for, shown
from svmgui.analysis.exercises.reading import Typed, read_number
from svmgui.analysis.exercises.winners import judge_class
from svmgui.analysis.explanation import Explanation, explain
from svmgui.analysis.figures import denoised
from svmgui.analysis.kkt import place
from svmgui.document.fit import fit_document
from svmgui.document.lessons.lesson import Step
from svmgui.document.lessons.questions import (
    WEIGHTS,
    alpha_names,
    class_names,
    obstacle,
    point_names,
    rows_in_play,
)
from svmgui.document.look import OwnLine
from svmgui.document.screen import Screen
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined_names, later, refused, tr
from svmgui.runtime.watch import Watch

Answer = tuple[str, ...]
_TOLERANCE = 1e-9  # of the fit that answers are held against
_FARTHEST = 1e100
_OUT_OF_SIGHT = 100  # views away
_MISFIT = later("This answer does not fit the question.")


def line_answer(line: OwnLine) -> Answer:
    """With every digit, so that `answered_line` gives the same line."""
    return tuple(repr(float(value)) for value in (*line.first, *line.second))


def answered_line(answer: Answer) -> OwnLine:
    """Or else a refusal."""
    try:
        x1, y1, x2, y2 = values = [float(text) for text in answer]
    except ValueError:
        raise refused(_MISFIT) from None
    if not all(abs(value) < _FARTHEST for value in values) or (x1, y1) == (x2, y2):
        raise refused(_MISFIT)
    return OwnLine((x1, y1), (x2, y2))


def typed_line(answer: Answer, centre: tuple[float, float], size: float) -> OwnLine | None:
    """Where a typed w·x + b is 0, with its handles in a view of that centre and size.

    None if there is no such line, or it is far out of sight.
    """
    w1, w2, bias = (each.value for each in _numbers(answer, list(WEIGHTS)))
    norm = math.hypot(w1, w2)
    x, y = centre
    f = w1 * x + w2 * y + bias
    if abs(f) >= _OUT_OF_SIGHT * size * norm:
        return None
    normal = np.array([w1, w2]) / norm
    foot = centre - normal * f / norm
    reach = 0.3 * size * np.array([-normal[1], normal[0]])
    first, second = (tuple(end.tolist()) for end in (foot - reach, foot + reach))
    return OwnLine(first, second, norm=norm)


def moved_weights(answer: Answer, line: OwnLine) -> Answer:
    """A typed w and b, once their `typed_line` has been moved to this one. ‖w‖ stays the same."""
    w1, w2, _ = (each.value for each in _numbers(answer, list(WEIGHTS)))
    across, up = np.subtract(line.second, line.first)
    w = np.array([up, -across]) * math.hypot(w1, w2) / math.hypot(across, up)
    return tuple(f"{denoised(value):.4g}" for value in (*w, -w @ line.first))


def judge(step: Step, answer: Answer, watch: Watch) -> Verdict:
    """What cannot be read as an answer is refused. It fits a model, so call it in a worker."""
    screen = _posed(step)
    if step.question == "class":
        names = class_names(screen)
        if not answer:
            raise refused("Pick a class first.")
        if len(answer) > 1 or answer[0] not in names:
            raise refused(_MISFIT)
        return judge_class(_working(screen, watch), names.index(answer[0]), names)
    problem = _problem(screen, watch)
    match step.question:
        case "line":
            handles = answered_line(answer).handles(screen.document.scaling)
            return judge_line(problem, *handles)
        case "support":
            numbers = [str(row + 1) for row in rows_in_play(screen)]
            if not answer:
                raise refused("Click at least one point first.")
            if not set(answer) <= set(numbers):
                raise refused(_MISFIT)
            return judge_support(problem, np.array([each in answer for each in numbers]))
        case "weights":
            return judge_weights(problem, _numbers(answer, list(WEIGHTS)))
        case "alphas":
            return judge_alphas(problem, _numbers(answer, alpha_names(screen)))
    raise NotImplementedError(f"no verdict for the question {step.question!r}")


def headed(verdict: Verdict) -> str:
    """Its text, after a word on whether the answer is right."""
    return (
        tr("Right. {reason}", reason=verdict.text)
        if verdict.is_right
        else tr("Not yet. {reason}", reason=verdict.text)
    )


def answer_text(step: Step, answer: Answer) -> str:
    """An answer that `judge` can read, as one line."""
    match step.question:
        case "line":
            line = answered_line(answer)
            first, second = (place(np.array(end), 3) for end in (line.first, line.second))
            return tr("The line through {first} and {second}", first=first, second=second)
        case "support":
            return tr("Support vectors: {points}", points=joined_names(answer))
        case "class":
            return tr("Class {name}", name=answer[0])
    names = WEIGHTS if step.question == "weights" else alpha_names(step.screen)
    return ", ".join(
        f"{name}\xa0=\xa0{text.strip()}" for name, text in zip(names, answer, strict=True)
    )


def solution(step: Step, watch: Watch) -> str:
    """In a sentence. It fits a model, so call it in a worker."""
    screen = _posed(step)
    if step.question == "class":
        return _working(screen, watch).sentence(class_names(screen))
    problem = _problem(screen, watch)
    if step.question == "alphas":
        return tr(
            "One solution is α\xa0=\xa0({alphas}).", alphas=", ".join(map(shown, problem.alpha))
        )
    if step.question == "support":
        names = joined_names(problem.names[i] for i in np.flatnonzero(problem.support))
        return tr("One solution has these support vectors: {points}.", points=names)
    mean, scale = screen.document.scaling
    w = best_line(problem).w / scale
    weights = ",\xa0".join(map(shown, w))
    least, greatest = (shown(bias - math.fsum(w * mean)) for bias in problem.biases)
    if problem.has_one_bias:
        return tr(
            "The best line has w\xa0=\xa0({weights}) and b\xa0=\xa0{bias}.",
            weights=weights,
            bias=least,
        )
    return tr(
        "The best lines have w\xa0=\xa0({weights}), and any b from {least} to {greatest}.",
        weights=weights,
        least=least,
        greatest=greatest,
    )


def _posed(step: Step) -> Screen:
    if reason := obstacle(step.question or "", step.screen):
        raise SvmguiError(reason)
    return step.screen


def _numbers(answer: Answer, names: list[str]) -> list[Typed]:
    if len(answer) != len(names):
        raise refused(_MISFIT)
    return [read_number(text, name) for text, name in zip(answer, names, strict=True)]


def _working(screen: Screen, watch: Watch) -> Explanation:
    assert screen.probe is not None
    return explain(fit_document(screen.document, watch).model, screen.probe)


def _problem(screen: Screen, watch: Watch) -> SolvedProblem:
    fit = fit_document(screen.document.with_settings(tol=_TOLERANCE), watch)
    assert fit.data is not None
    if not fit.model.converged:
        raise refused("The solver does not converge here, so no answer can be judged.")
    return problem_for(fit.model, fit.data, screen.look.machine or 0, point_names(screen))
