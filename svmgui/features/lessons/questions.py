"""The kinds of question that a step can ask. Each is one class, and none needs Qt.

To add a kind, derive a class from `Question`, list it in KINDS, and let a project file hold its id
(QUESTIONS in document/lesson.py). The mathematics of the verdicts is in `verdicts.py`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmgui.analysis.explanation import Explanation, explain
from svmgui.analysis.rounding import denoised, number, place, signed, signed_value
from svmgui.core.machines import machine_sides
from svmgui.core.scaling import Scaling
from svmgui.core.strategies import TIE_BREAKS
from svmgui.document.document import FitRequest
from svmgui.document.fit import fit_document
from svmgui.document.lesson import Step
from svmgui.document.look import MOST_NUMBERED, OwnLine, Screen, shows_one_machine
from svmgui.document.shown_settings import cost_text, kernel_text
from svmgui.features.lessons import verdicts
from svmgui.features.lessons.verdicts import SolvedProblem, Typed, Verdict, read_number, shown
from svmgui.runtime.arrays import Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined_names, later, refused, tr, tr_in
from svmgui.runtime.watch import Watch

Answer = tuple[str, ...]  # as a project file stores it; each kind says what its texts are

_MOST_CLICKED = 300  # points among which support vectors are looked for
_MOST_CLASSES = 6  # whose duels can be listed
_TOLERANCE = 1e-9  # of the fit that answers are held against
_FARTHEST = 1e100
_OUT_OF_SIGHT = 100  # views away
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WEIGHTS = ("w₁", "w₂", "b")
_MISFIT = later("This answer does not fit the question.")


class GivenTable(NamedTuple):
    """What a question gives to work from. It may have no rows."""

    titles: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


class Question(ABC):
    """The question of a step as it was prepared. A method with a `watch` may fit a model."""

    title: str
    form: str  # a key of FORMS in forms.py
    table_needs_fit = False

    def __init__(self, step: Step) -> None:
        self.step = step
        self.screen = step.screen
        self.document = step.screen.document
        self._machine = step.screen.look.machine or 0

    def obstacle(self) -> str | None:
        """Say why the screen cannot carry the question. No other method works if it cannot."""
        if self.document.training is None:
            return tr("A question needs points of two classes.")
        if self.document.has_duels:
            return tr("A question needs one plane, and here each duel has its own.")
        if self.screen.look.view == "compare":
            return tr("A question needs one plot, so leave the Compare view.")
        return self._own_obstacle()

    def facts(self) -> list[str]:
        """Return sentences on the settings that the answer depends on."""
        training, names = self._training, self._class_names
        settings = training.settings
        positive, _ = self._sides[self._machine]
        found = [tr("y\xa0=\xa0+1 is class {name}.", name=names[positive])]
        for text in (kernel_text(settings), cost_text(settings)):
            found.append(tr("{statement}.", statement=text))
        if settings.class_weight and not settings.is_hard:
            costs = dict(zip(training.data.labels, training.data.costs(settings), strict=True))
            found += [
                tr("Class {name} has C = {cost}.", name=names[k], cost=number(cost))
                for k, cost in sorted(costs.items())
            ]
        return found

    def table(self, watch: Watch) -> GivenTable:
        """List the machine's points, unless there are too many to work by hand."""
        document, rows = self.document, self.rows
        if len(rows) > MOST_NUMBERED:
            return GivenTable()
        positive, _ = self._sides[self._machine]
        is_positive = document.labels[rows] == self._training.classes[positive]
        cells = tuple(
            (str(row + 1), place(document.coordinates[row]), signed(1 if is_up else -1))
            for row, is_up in zip(rows, is_positive, strict=True)
        )
        return GivenTable((tr_in("numbered", "Point"), "x", "y"), cells)

    def entries(self) -> Sequence[str]:
        """Return the names of the form's fields, or the texts that it offers to pick from."""
        return ()

    @abstractmethod
    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        """Give the verdict on an answer. What cannot be read as an answer is refused."""

    def answer_text(self, answer: Answer) -> str:
        """Write an answer that `judge` can read as one line."""
        pairs = zip(self.entries(), answer, strict=True)
        return ", ".join(f"{name}\xa0=\xa0{text.strip()}" for name, text in pairs)

    @abstractmethod
    def solution(self, watch: Watch) -> str:
        """Give the solution in a sentence."""

    @property
    def rows(self) -> Ints:
        """The document's rows that the machine in question learns from."""
        return self._training.rows[self._training.data.members(self._sides[self._machine])]

    def _own_obstacle(self) -> str | None:
        return None

    @property
    def _training(self) -> FitRequest:
        assert self.document.training is not None
        return self.document.training

    @property
    def _class_names(self) -> list[str]:
        return [self.document.classes[k].name for k in self._training.classes]

    @property
    def _sides(self) -> Ints:
        """The positive and the negative class of each machine."""
        count = len(self._training.classes)
        return machine_sides(count, self.document.settings.strategy_for(count).is_pairwise)


class _AboutOneMachine(Question):
    """A question about the optimum of one machine with the hinge loss."""

    needs_a_line = False
    is_worked_by_hand = False
    _problem: SolvedProblem | None = None  # kept, since a whole class may be marked against it

    def _own_obstacle(self) -> str | None:
        document, settings = self.document, self._training.settings
        if not shows_one_machine(document, self.screen.look) or self._machine >= len(self._sides):
            return tr("This question needs two classes, or one classifier picked.")
        if not settings.loss_info.has_support_vectors:
            return tr("This question needs the hinge loss.")
        if settings.min_recall:
            return tr("This question is about the optimum, so put the threshold back.")
        if self.needs_a_line and not settings.kernel_info.is_linear:
            return tr("This question needs the linear kernel.")
        if not settings.build_kernel().definite:
            return tr(
                "This question needs the linear or Gaussian kernel, or a polynomial with r ≥ 0."
            )
        if not self.is_worked_by_hand:
            return None
        if len(self.rows) > MOST_NUMBERED:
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

    @property
    def _point_names(self) -> list[str]:
        """The points' numbers, or their places where the plot has too many points to number."""
        if len(self.rows) <= MOST_NUMBERED:
            return [str(row + 1) for row in self.rows]
        return [place(point, 3) for point in self.document.coordinates[self.rows]]

    def _solved(self, watch: Watch) -> SolvedProblem:
        if self._problem is None:
            fit = fit_document(self.document.with_settings(tol=_TOLERANCE), watch)
            assert fit.data is not None
            if not fit.model.converged:
                raise refused("The solver does not converge here, so no answer can be judged.")
            names = self._point_names
            self._problem = verdicts.problem_for(fit.model, fit.data, self._machine, names)
        return self._problem


class _AboutTheLine(_AboutOneMachine):
    """A question whose solution is the best line."""

    needs_a_line = True

    def solution(self, watch: Watch) -> str:
        problem = self._solved(watch)
        mean, scale = self.document.scaling
        w = problem.best_line.w / scale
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


class _DrawTheLine(_AboutTheLine):
    """The answer is x and y of each of the line's two handles."""

    title = later("Draw the line")
    form = "line"

    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        handles = answered_line(answer).handles(self.document.scaling)
        return verdicts.judge_line(self._solved(watch), *handles)

    def answer_text(self, answer: Answer) -> str:
        line = answered_line(answer)
        first, second = (place(np.array(end), 3) for end in (line.first, line.second))
        return tr("The line through {first} and {second}", first=first, second=second)


class _ClickTheSupportVectors(_AboutOneMachine):
    """The answer is the numbers of the chosen points."""

    title = later("Click the support vectors")
    form = "points"

    def _own_obstacle(self) -> str | None:
        reason = super()._own_obstacle()
        if not reason and len(self.rows) > _MOST_CLICKED:
            return tr("This question takes {count} points at most.", count=_MOST_CLICKED)
        return reason

    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        numbers = [str(row + 1) for row in self.rows]
        if not answer:
            raise refused("Click at least one point first.")
        if not set(answer) <= set(numbers):
            raise refused(_MISFIT)
        return verdicts.judge_support(self._solved(watch), np.isin(numbers, answer))

    def answer_text(self, answer: Answer) -> str:
        return tr("Support vectors: {points}", points=joined_names(answer))

    def solution(self, watch: Watch) -> str:
        problem = self._solved(watch)
        names = joined_names(problem.names[i] for i in np.flatnonzero(problem.support))
        return tr("One solution has these support vectors: {points}.", points=names)


class _TypeTheWeights(_AboutTheLine):
    """The answer is w₁, w₂ and b, as they were typed."""

    title = later("Type w and b")
    form = "weights"
    is_worked_by_hand = True

    def entries(self) -> Sequence[str]:
        return _WEIGHTS

    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        return verdicts.judge_weights(self._solved(watch), _numbers(answer, _WEIGHTS))


class _TypeTheAlphas(_AboutOneMachine):
    """The answer is an α for each point, as it was typed."""

    title = later("Type the α's")
    form = "numbers"
    is_worked_by_hand = True

    def entries(self) -> Sequence[str]:
        return ["α" + name.translate(_SUBSCRIPTS) for name in self._point_names]

    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        return verdicts.judge_alphas(self._solved(watch), _numbers(answer, self.entries()))

    def solution(self, watch: Watch) -> str:
        alphas = ", ".join(map(shown, self._solved(watch).alpha))
        return tr("One solution is α\xa0=\xa0({alphas}).", alphas=alphas)


class _NameTheClass(Question):
    """The answer is a class's name. With three classes or more it is worked from the duels."""

    title = later("Name the class at the cross")
    form = "choice"

    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self._machine = 0  # the class is the whole model's, whichever machine is picked
        self.table_needs_fit = self.document.training is not None and len(self._class_names) > 2

    def _own_obstacle(self) -> str | None:
        if self.screen.probe is None:
            return tr("Pin the cross at the place to ask about.")
        if len(self._class_names) > _MOST_CLASSES:
            return tr(
                "This question can list the duels of {count} classes at most.", count=_MOST_CLASSES
            )
        return None

    def facts(self) -> list[str]:
        count, settings = len(self._class_names), self._training.settings
        if count == 2:
            where = place(np.array(self.screen.probe), 4)
            return [*super().facts(), tr("The cross is at {place}.", place=where)]
        strategy = settings.strategy_for(count)
        found = [tr(strategy.note, classes=count, pairs=len(self._sides))]
        if strategy.is_pairwise:
            found.append(tr("f > 0 favours the first of a pair."))
        if strategy.can_tie:
            found.append(tr("Tie rule: {rule}.", rule=tr(TIE_BREAKS[settings.tie_break])))
        return found

    def table(self, watch: Watch) -> GivenTable:
        """List each machine's f at the probe, in the order in which they duel, and no winner."""
        if not self.table_needs_fit:
            return super().table(watch)
        fit = fit_document(self.document, watch)
        model, names = fit.model, fit.machine_names()
        values = model.values(np.array([self.screen.probe]))[:, 0]
        widths = model.machines.margins()
        rows = [(names[m], signed_value(values[m]), f"{widths[m]:.3g}") for m in model.rule.order]
        if model.settings.strategy == "eliminate":
            return GivenTable((tr("Classifier"), "f", tr("Margin width")), tuple(rows))
        return GivenTable((tr("Classifier"), "f"), tuple((name, value) for name, value, _ in rows))

    def entries(self) -> Sequence[str]:
        return sorted(self._class_names)

    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        names = self._class_names
        if not answer:
            raise refused("Pick a class first.")
        if len(answer) > 1 or answer[0] not in names:
            raise refused(_MISFIT)
        return verdicts.judge_class(self._working(watch), names.index(answer[0]), names)

    def answer_text(self, answer: Answer) -> str:
        return tr("Class {name}", name=answer[0])

    def solution(self, watch: Watch) -> str:
        return self._working(watch).sentence(self._class_names)

    def _working(self, watch: Watch) -> Explanation:
        assert self.screen.probe is not None
        return explain(fit_document(self.document, watch).model, self.screen.probe)


class _Keyed(Question):
    """A question in its author's own words, with the author's own key. A handout lacks the key."""

    def obstacle(self) -> str | None:
        return None

    def facts(self) -> list[str]:
        return super().facts() if self._lists_points else []

    def table(self, watch: Watch) -> GivenTable:
        return super().table(watch) if self._lists_points else GivenTable()

    def judge(self, answer: Answer, watch: Watch) -> Verdict:
        is_right = self._matches_key(answer)
        if self.step.key:
            return Verdict(is_right, "")
        return Verdict(None, tr("Your answer is noted, and your lecturer will mark it."))

    def answer_text(self, answer: Answer) -> str:
        return answer[0].strip()

    def solution(self, watch: Watch) -> str:
        key = self.step.key
        return tr("The answer is: {key}", key=joined_names(key)) if key else ""

    @abstractmethod
    def _matches_key(self, answer: Answer) -> bool:
        """Whether the answer is right. What cannot be read as an answer is refused."""

    @property
    def _lists_points(self) -> bool:
        """With the boundary hidden, the student has to work from the points of one machine."""
        is_one = self.document.class_count == 2 and super().obstacle() is None
        return self.screen.look.hidden and is_one


class _TypeANumber(_Keyed):
    """The answer is a number, as it was typed."""

    title = later("Type a number")
    form = "number"

    def entries(self) -> Sequence[str]:
        return [tr("Answer")]

    def solution(self, watch: Watch) -> str:
        self._keys()  # so that the author hears of a key that is no number
        return super().solution(watch)

    def _matches_key(self, answer: Answer) -> bool:
        (given,) = _numbers(answer, self.entries())
        return any(verdicts.is_same_number(given, wanted) for wanted in self._keys())

    def _keys(self) -> list[Typed]:
        return [read_number(text, tr("The answer key")) for text in self.step.key]


class _ChooseAText(_Keyed):
    """The answer is one of the step's choices."""

    title = later("Choose an answer")
    form = "lettered"

    def entries(self) -> Sequence[str]:
        return self.step.choices

    def _matches_key(self, answer: Answer) -> bool:
        if not answer:
            raise refused("Choose an answer first.")
        if len(answer) > 1 or answer[0] not in self.step.choices:
            raise refused(_MISFIT)
        return answer[0] in self.step.key


KINDS: dict[str, type[Question]] = {
    "line": _DrawTheLine,
    "support": _ClickTheSupportVectors,
    "weights": _TypeTheWeights,
    "alphas": _TypeTheAlphas,
    "class": _NameTheClass,
    "number": _TypeANumber,
    "choice": _ChooseAText,
}


def obstacle(kind: str, screen: Screen) -> str | None:
    """Say why the screen cannot carry a question of this kind, if it cannot."""
    return KINDS[kind](Step("", "", screen)).obstacle()


def question_of(step: Step) -> Question:
    """Return the question of a step that has one, or refuse it if its screen cannot carry it."""
    assert step.question is not None
    question = KINDS[step.question](step)
    if reason := question.obstacle():
        raise SvmguiError(reason)
    return question


def line_answer(line: OwnLine) -> Answer:
    """Write a line with every digit, so that `answered_line` gives the same line back."""
    return tuple(repr(float(value)) for value in (*line.first, *line.second))


def answered_line(answer: Answer) -> OwnLine:
    """Read the line that `line_answer` wrote. Any other answer is refused."""
    try:
        x1, y1, x2, y2 = values = [float(text) for text in answer]
    except ValueError:
        raise refused(_MISFIT) from None
    if not all(abs(value) < _FARTHEST for value in values) or (x1, y1) == (x2, y2):
        raise refused(_MISFIT)
    return OwnLine((x1, y1), (x2, y2))


def typed_line(answer: Answer, centre: tuple[float, float], size: float) -> OwnLine | None:
    """Return the line where a typed w·x + b is 0, with its handles in a view of that place.

    The result is None if there is no such line, or if it is far out of sight.
    """
    w1, w2, bias = (each.value for each in _numbers(answer, _WEIGHTS))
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


def weights_of(line: OwnLine, norm: float) -> Answer:
    """Write the w and b of a `typed_line` that has been moved, with a w of this length."""
    across, up = np.subtract(line.second, line.first)
    w = np.array([up, -across]) * norm / math.hypot(across, up)
    return tuple(f"{denoised(value):.4g}" for value in (*w, -w @ line.first))


def _numbers(answer: Answer, names: Sequence[str]) -> list[Typed]:
    if len(answer) != len(names):
        raise refused(_MISFIT)
    return [read_number(text, name) for text, name in zip(answer, names, strict=True)]
