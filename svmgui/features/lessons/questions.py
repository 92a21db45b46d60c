"""Which screens can carry a question, what the student is told, and how an answer is marked."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.analysis.explanation import Explanation, explain
from svmgui.analysis.rounding import denoised, number, place, signed, signed_value
from svmgui.core.machines import machine_sides
from svmgui.core.scaling import Scaling
from svmgui.core.strategies import TIE_BREAKS
from svmgui.document.document import Document
from svmgui.document.fit import Fit, fit_document
from svmgui.document.lesson import QUESTIONS, Step
from svmgui.document.look import MOST_NUMBERED, OwnLine, Screen, shows_one_machine
from svmgui.document.shown_settings import cost_text, kernel_text
from svmgui.features.lessons.verdicts import (
    SolvedProblem,
    Typed,
    Verdict,
    best_line,
    judge_alphas,
    judge_class,
    judge_line,
    judge_support,
    judge_weights,
    problem_for,
    read_number,
    shown,
)
from svmgui.runtime.arrays import Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined_names, later, refused, tr, tr_in
from svmgui.runtime.watch import Watch

_MOST_CLICKED = 300  # points among which support vectors are looked for
_MOST_CLASSES = 6  # whose duels can be listed
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
WEIGHTS = ("w₁", "w₂", "b")


class GivenTable(NamedTuple):
    """What a question gives to work from. It may have no rows."""

    titles: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


def obstacle(question: str, screen: Screen) -> str | None:
    """Why this screen cannot carry this one of QUESTIONS, if it cannot. It fits nothing."""
    document = screen.document
    if question not in QUESTIONS:
        return tr("There is no such question.")
    if document.training is None:
        return tr("A question needs points of two classes.")
    if screen.look.view == "compare":
        return tr("A question needs one plot, so leave the Compare view.")
    if question != "class":
        return _obstacle_to_one_machine(question, screen)
    if screen.probe is None:
        return tr("Pin the probe at the place to ask about.")
    if len(document.training.classes) > _MOST_CLASSES:
        return tr(
            "This question can list the duels of {count} classes at most.", count=_MOST_CLASSES
        )
    return None


def _obstacle_to_one_machine(question: str, screen: Screen) -> str | None:
    document = screen.document
    assert document.training is not None
    settings = document.training.settings
    is_machine = (screen.look.machine or 0) < len(_all_sides(document))
    if not (shows_one_machine(document, screen.look) and is_machine):
        return tr("This question needs two classes, or one machine picked.")
    if not settings.loss_info.has_support_vectors:
        return tr("This question needs the hinge loss.")
    if settings.min_recall:
        return tr("This question is about the optimum, so put the threshold back.")
    if question in ("line", "weights") and not settings.kernel_info.is_linear:
        return tr("This question needs the linear kernel.")
    if not settings.build_kernel().definite:
        return tr("This question needs the linear or Gaussian kernel, or a polynomial with r ≥ 0.")
    count = len(rows_in_play(screen))
    if question == "support" and count > _MOST_CLICKED:
        return tr("This question takes {count} points at most.", count=_MOST_CLICKED)
    if question in ("weights", "alphas"):
        if count > MOST_NUMBERED:
            return tr(
                "To be worked by hand, this question takes {count} points at most.",
                count=MOST_NUMBERED,
            )
        if document.scaling != Scaling() or document.plane:
            return tr(
                "To be worked by hand, this question needs plain axes that are not standardised."
            )
        if settings.nu is not None:
            return tr("To be worked by hand, this question needs C in place of ν.")
    return None


def _all_sides(document: Document) -> Ints:
    assert document.training is not None
    count = len(document.training.classes)
    return machine_sides(count, document.settings.strategy_for(count).is_pairwise)


def _sides(screen: Screen) -> Ints:
    return _all_sides(screen.document)[screen.look.machine or 0]


def rows_in_play(screen: Screen) -> Ints:
    """The document's rows that the shown machine learns from."""
    training = screen.document.training
    assert training is not None
    return training.rows[training.data.members(_sides(screen))]


def point_names(screen: Screen) -> list[str]:
    """Of `rows_in_play`: their numbers, or where the plot has too many to number, their places."""
    rows = rows_in_play(screen)
    if len(rows) <= MOST_NUMBERED:
        return [str(row + 1) for row in rows]
    return [place(point, 3) for point in screen.document.coordinates[rows]]


def alpha_names(screen: Screen) -> list[str]:
    """α₁, α₂ and so on, by the points' numbers."""
    return ["α" + name.translate(_SUBSCRIPTS) for name in point_names(screen)]


def class_names(screen: Screen) -> list[str]:
    """In the model's order."""
    document = screen.document
    assert document.training is not None
    return [document.classes[k].name for k in document.training.classes]


def is_about_duels(question: str, screen: Screen) -> bool:
    """Whether it is worked from the machines' values at the probe, and not from the points."""
    return question == "class" and len(class_names(screen)) > 2


def facts(question: str, screen: Screen) -> list[str]:
    """The settings that the answer depends on."""
    training = screen.document.training
    assert training is not None
    settings = training.settings
    names = class_names(screen)
    if is_about_duels(question, screen):
        strategy = settings.strategy_for(len(names))
        found = [tr(strategy.note, classes=len(names), pairs=len(_all_sides(screen.document)))]
        if strategy.is_pairwise:
            found.append(tr("f > 0 favours the first of a pair."))
        if strategy.can_tie:
            found.append(tr("Tie rule: {rule}.", rule=tr(TIE_BREAKS[settings.tie_break])))
        return found
    positive, _ = _sides(_whole(question, screen))
    found = [tr("y\xa0=\xa0+1 is class {name}.", name=names[positive])]
    found += [
        tr("{statement}.", statement=text) for text in (kernel_text(settings), cost_text(settings))
    ]
    if settings.class_weight and not settings.is_hard:
        costs = dict(zip(training.data.labels, training.data.costs(settings), strict=True))
        found += [
            tr("Class {name} has C = {cost}.", name=names[k], cost=number(cost))
            for k, cost in sorted(costs.items())
        ]
    if question == "class" and screen.probe:
        found.append(tr("The probe is at {place}.", place=place(np.array(screen.probe), 4)))
    return found


def _whole(question: str, screen: Screen) -> Screen:
    """The class at the probe is the whole model's, whichever machine is picked."""
    if question != "class":
        return screen
    return screen._replace(look=screen.look._replace(machine=None))


def points_table(question: str, screen: Screen) -> GivenTable:
    """A row for each of `rows_in_play`, unless there are too many to work by hand."""
    screen = _whole(question, screen)
    document = screen.document
    assert document.training is not None
    rows = rows_in_play(screen)
    if len(rows) > MOST_NUMBERED:
        return GivenTable()
    positive, _ = _sides(screen)
    is_positive = document.labels[rows] == document.training.classes[positive]
    cells = tuple(
        (str(row + 1), place(document.coordinates[row]), signed(1 if is_up else -1))
        for row, is_up in zip(rows, is_positive, strict=True)
    )
    return GivenTable((tr_in("numbered", "Point"), "x", "y"), cells)


def duels_table(fit: Fit, probe: tuple[float, float]) -> GivenTable:
    """Each machine's f at the probe, in the order in which they duel, and no winner."""
    model = fit.model
    values = model.values(np.array([probe]))[:, 0]
    names = fit.machine_names()
    widths = model.machines.margins()
    rows = [(names[m], signed_value(values[m]), f"{widths[m]:.3g}") for m in model.rule.order]
    if model.settings.strategy == "eliminate":
        return GivenTable((tr("Machine"), "f", tr("Margin width")), tuple(rows))
    return GivenTable((tr("Machine"), "f"), tuple((name, value) for name, value, _ in rows))


# The verdict on a step's answer, and its solution. Both are of the step as it was prepared.
#
# An answer is a tuple of texts: x and y of a line's two handles; the numbers of the chosen points;
# w₁, w₂ and b; an α for each point; or the name of a class.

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
