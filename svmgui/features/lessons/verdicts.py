"""Verdicts on a student's line, α's, support vectors, winner or number. Any right one passes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmgui.analysis.explanation import Explanation
from svmgui.analysis.inspection import inspect
from svmgui.analysis.own_line import Contest, Trial, contest_of
from svmgui.analysis.rounding import denoised, number, signed_value
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.core.strategies import LAST_STANDING
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import joined, later, refused, tr, with_plain_signs

LONGEST = 40  # characters of a typed number
EPSILON = 1e-6  # of f: what the solver may leave, which is far less than any slip of the pen
_BY_HAND = 0.05  # the share by which a line that is drawn may miss the best
_LEAST_SHARE = 1e-3  # of the largest α: what counts as a part in holding the line
_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(rf"({_DECIMAL})(?:[eE]([+-]?\d\d?))?")
_FRACTION = re.compile(rf"(?:(\d+) +)?({_DECIMAL}) */ *([+-]?{_DECIMAL})")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")


class Typed(NamedTuple):
    """A number, and how far the one that is meant may be from it, through rounding."""

    value: float
    slack: float = 0.0


def read_number(text: str, name: str) -> Typed:
    """Read a number such as 2, −5/2, 1½, 0.33 or 0,33. A refusal names the field by `name`."""
    if not text.strip():
        raise refused("Type a number for {name}.", name=name)
    plain = with_plain_signs("".join(map(_spelled_out, text))).strip()
    sign = -1 if plain.startswith("-") else 1
    if plain.startswith(("+", "-")):
        plain = plain[1:].strip()
    if len(text) <= LONGEST:
        if _THOUSANDS.search(plain):
            raise refused(
                "The comma in {name} could mark decimals or thousands. Use a point for decimals.",
                name=name,
            )
        if match := _PLAIN.fullmatch(plain):
            digits, exponent = match.groups()
            unit = 10.0 ** int(exponent or 0)
            return Typed(sign * _value(digits) * unit, _slack(digits) * unit)
        if match := _FRACTION.fullmatch(plain):
            whole, above, below = match.groups()
            if not _value(below):
                raise refused("The fraction for {name} divides by zero.", name=name)
            return Typed(sign * (int(whole or 0) + _value(above) / _value(below)))
    raise refused("{name} cannot be read. Type one number, such as 2, −0.75 or 5/2.", name=name)


def _spelled_out(character: str) -> str:
    """The ½ of 1½ becomes a space and 1/2."""
    is_fraction = unicodedata.decomposition(character).startswith("<fraction>")
    return " " + unicodedata.normalize("NFKC", character) if is_fraction else character


def _value(digits: str) -> float:
    return float(digits.replace(",", "."))


def _slack(digits: str) -> float:
    """Return half of the last decimal, or 0 for a number with just one significant digit."""
    whole, _, decimals = digits.replace(",", ".").partition(".")
    if not decimals or len((whole + decimals).lstrip("0")) < 2:
        return 0.0
    return 0.5 * 10.0 ** -len(decimals)


class Verdict(NamedTuple):
    """Whether an answer is right, and a few sentences on why."""

    is_right: bool | None  # None if there is no key to judge by
    text: str

    @property
    def headed(self) -> str:
        """The text, after a word on whether the answer is right."""
        words = {True: tr("Right."), False: tr("Not yet."), None: ""}
        return joined(words[self.is_right], self.text)


def is_same_number(given: Typed, wanted: Typed) -> bool:
    """Whether two numbers agree, to the digits of the one that has fewer."""
    room = max(given.slack, wanted.slack) + 1e-9 * abs(wanted.value)
    return abs(given.value - wanted.value) <= room


def shown(value: float) -> str:
    """Write a number as a verdict shows it."""
    return number(denoised(value), 3)


@dataclass(frozen=True, eq=False)
class SolvedProblem:
    """One machine's problem and a solution. Arrays have an entry for each of its points."""

    model: Model
    contest: Contest
    names: list[str]  # what follows the word "point"
    is_hard: bool
    costs: Floats  # infinite under a hard margin
    alpha: Floats  # one solution
    products: Floats  # w·φ(x), which is f without b

    @property
    def targets(self) -> Floats:
        """The y of each point, which is +1 or −1."""
        return self.contest.targets

    @cached_property
    def gram(self) -> Floats:
        """The kernel matrix of the points."""
        x1, x2 = np.ascontiguousarray(self.contest.points.T)
        return kernel_matrix(self.model.kernel, x1, x2, x1, x2)

    @property
    def support(self) -> Flags:
        """Whether each point has α > 0 in this solution."""
        return self.alpha > EPSILON * self.alpha.max()

    @cached_property
    def biases(self) -> tuple[float, float]:
        """The least and the greatest b: α < C needs y·f ≥ 1, and α > 0 needs y·f ≤ 1."""
        onto_margin = self.targets - self.products
        is_short = self.alpha < self.costs * (1 - EPSILON)
        is_positive = self.targets > 0
        floors = onto_margin[np.where(is_positive, is_short, self.support)]
        ceilings = onto_margin[np.where(is_positive, self.support, is_short)]
        return float(floors.max()), float(ceilings.min())

    @property
    def has_one_bias(self) -> bool:
        """Whether b is unique."""
        least, greatest = self.biases
        return greatest - least < EPSILON

    @cached_property
    def margins(self) -> Floats:
        """The y·f of each point, under the middle b."""
        return self.targets * (self.products + sum(self.biases) / 2)

    @property
    def outside(self) -> Flags:
        """The points beyond their margin, whose α is 0 in every solution."""
        return self.margins > 1 + EPSILON

    @property
    def inside(self) -> Flags:
        """The points short of their margin, whose α is C in every solution."""
        return (self.margins < 1 - EPSILON) & np.isfinite(self.costs)

    @cached_property
    def best_line(self) -> Trial:
        """The solution of a linear problem. If b is not unique, it has the middle b."""
        return self.contest.trial(self.weights(self.alpha), sum(self.biases) / 2)

    def weights(self, alpha: Floats) -> Floats:
        """Return w = Σαyx, which needs the linear kernel."""
        return (alpha * self.targets) @ self.contest.points

    def has_solution_within(self, low: Floats, high: Floats) -> bool:
        """Whether some α between these bounds meets the KKT conditions."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        unit = self.alpha.max()  # the tolerances below are shares of it
        low = np.maximum(low, np.where(self.inside, self.costs, 0.0)) / unit
        high = np.minimum(high, np.where(self.outside, 0.0, self.costs)) / unit
        if (low > high + EPSILON).any():
            return False
        # It must give the same w·φ(x) at every point, and Σαy = 0.
        effects = np.vstack([self.gram / (np.abs(self.gram).max() or 1), np.ones(len(low))])
        effects = effects * self.targets
        wanted = effects @ self.alpha / unit
        same = LinearConstraint(effects, wanted - EPSILON, wanted + EPSILON)
        bounds = Bounds(np.minimum(low, high), high)
        return bool(milp(np.zeros(len(low)), constraints=same, bounds=bounds).success)


def problem_for(model: Model, data: Dataset, m: int, names: list[str]) -> SolvedProblem:
    """Return the problem of machine m, which has the hinge loss and is solved far below EPSILON."""
    found = inspect(model, data, m)
    products = found.f - model.machines.bias[m]
    contest, is_hard = contest_of(model, data, m), model.settings.is_hard
    return SolvedProblem(model, contest, names, is_hard, found.costs, found.alpha, products)


def judge_line(problem: SolvedProblem, first: Floats, second: Floats) -> Verdict:
    """Judge the line through two places, which are in scaled units."""
    yours = problem.contest.line_through(first, second)
    best = problem.best_line
    if problem.is_hard and yours.width >= (1 - _BY_HAND) * best.width:
        text = later("Your margin is {yours:.3g} wide, and the widest is {best:.3g}.")
        return Verdict(True, tr(text, yours=yours.width, best=best.width))
    if not problem.is_hard and yours.objective <= (1 + _BY_HAND) * best.objective:
        text = later("Your objective is {yours:.3g}, and the least is {best:.3g}.")
        return Verdict(True, tr(text, yours=yours.objective, best=best.objective))
    return Verdict(False, _shortfall(problem, yours))


def judge_weights(problem: SolvedProblem, typed: list[Typed]) -> Verdict:
    """Judge a typed w₁, w₂ and b."""
    given, slack = np.array(typed).T
    w = given[:2]
    bias = float(given[2])
    best = problem.best_line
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
    if not problem.is_hard:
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
    return bool(has_bias) and _is_near(given[:2], problem.best_line.w, slack[:2])


def _praise(problem: SolvedProblem, best: Trial) -> str:
    if not problem.has_one_bias:
        return tr("No α lies strictly between 0 and C, so no point fixes b.")
    if problem.is_hard:
        return tr(
            "The nearest points have y·f = 1, and the margin is 2/‖w‖ = {width:.3g} wide.",
            width=best.width,
        )
    return tr(
        "Its objective is {objective}, and no line has a lower one.",
        objective=shown(best.objective),
    )


def _wrong_scale(problem: SolvedProblem, factor: float) -> str:
    if factor < 0:
        text = later("It is the right line, but scaled by {factor}, which also swaps the signs.")
    elif problem.is_hard:
        text = later(
            "It is the right line, but scaled by {factor}: the nearest points must have y·f = 1."
        )
    else:
        text = later(
            "It is the right line, but scaled by {factor}. Use w = Σαyx, with no α above C."
        )
    return tr(text, factor=shown(factor))


def _wrong_bias(problem: SolvedProblem, w: Floats, bias: float) -> str:
    """Name a point whose KKT condition this b breaks."""
    margins = problem.targets * (problem.contest.points @ w + bias)
    if problem.is_hard:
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
    best = problem.best_line
    if not problem.is_hard:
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
        "It separates them, but its margin is {yours:.3g} wide, and the widest is {best:.3g}.",
        yours=yours.width,
        best=best.width,
    )


def judge_alphas(problem: SolvedProblem, typed: list[Typed]) -> Verdict:
    """Judge a typed α for each point."""
    alpha, slack = np.array(typed).T
    if problem.has_solution_within(alpha - slack, alpha + slack):
        return Verdict(True, tr("Σαy = 0, and every point meets its KKT condition."))
    return Verdict(False, next(_faults(problem, alpha, slack + EPSILON * problem.alpha.max())))


def _faults(problem: SolvedProblem, alpha: Floats, slack: Floats) -> Iterator[str]:
    """Yield what is wrong with the α's, in the order of a student's checks. One always comes."""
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
        yield tr(
            "The proportions are right, but every α is scaled by {factor}: the points on "
            "the margin must have y·f = 1.",
            factor=shown(factor),
        )
    if problem.model.settings.kernel_info.is_linear:
        w1, w2 = map(shown, problem.weights(alpha))
        weights = tr("Your w\xa0=\xa0Σαyx is ({w1},\xa0{w2}).", w1=w1, w2=w2)
        yield joined(weights, next(_wrong_margins(problem, alpha, slack)))
    yield from _wrong_margins(problem, alpha, slack)


def _wrong_margins(problem: SolvedProblem, alpha: Floats, slack: Floats) -> Iterator[str]:
    """Yield what is wrong with α's that keep their bounds and balance, but give another w."""
    names = problem.names
    # Each point on the margin gives b = y − w·φ(x), and they must agree.
    biases = problem.targets - problem.gram @ (alpha * problem.targets)
    free = np.flatnonzero((alpha > slack) & (alpha < problem.costs - slack))
    if len(free):
        i = free[biases[free].argmin()]
        j = free[biases[free].argmax()]
        if biases[j] - biases[i] > EPSILON and shown(biases[i]) != shown(biases[j]):
            yield tr(
                "With these α's, y·f = 1 needs b = {bias} at point {point}, but b = "
                "{other_bias} at point {other}. One b must serve both.",
                bias=shown(biases[i]),
                point=names[i],
                other_bias=shown(biases[j]),
                other=names[j],
            )
        margins = 1 + problem.targets * (biases[i] - biases)
        for k in np.flatnonzero((alpha <= slack) & (margins < 1 - EPSILON)):
            yield tr(
                "With these α's point {point} has y·f = {margin}, but α = 0 needs y·f ≥ 1.",
                point=names[k],
                margin=shown(margins[k]),
            )
    yield tr(
        "Σαy = 0 holds, but these α's do not give the best w. Check which points have y·f = 1."
    )


def judge_support(problem: SolvedProblem, chosen: Flags) -> Verdict:
    """Judge a choice of points. It is right if some solution has α > 0 at just those."""
    on_margin = ~problem.outside & ~problem.inside
    least = min(_LEAST_SHARE * problem.alpha.max(), problem.alpha[problem.support].min())
    ceiling = np.where(chosen, np.inf, 0.0)
    if not problem.has_solution_within(np.where(chosen, least, 0.0), ceiling):
        return Verdict(False, next(_wrong_choices(problem, chosen, ceiling)))
    spare = on_margin & ~chosen
    text = (
        later("These hold the boundary. Point {point} is on the margin too, but can have α = 0.")
        if spare.any()
        else later("These hold the boundary: without the others it would be the same.")
    )
    return Verdict(True, tr(text, point=problem.names[spare.argmax()]))


def _wrong_choices(problem: SolvedProblem, chosen: Flags, ceiling: Floats) -> Iterator[str]:
    names = problem.names
    for i in np.flatnonzero(chosen & problem.outside):
        yield tr(
            "Point {point} is outside the margin, with y·f = {margin}, so its α is 0.",
            point=names[i],
            margin=shown(problem.margins[i]),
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
            yield tr(
                "Point {point} is on the margin, but the others hold the boundary without it: "
                "its α is 0.",
                point=names[i],
            )
    yield tr(
        "Each of those can be a support vector, but no α's on them alone give both w = Σαyx and "
        "Σαy = 0. Look for another point on the margin."
    )


def judge_class(working: Explanation, named: int, names: Sequence[str]) -> Verdict:
    """Judge the class that was `named`, which is an index into `names`, the model's classes."""
    if named == working.label or len(names) == 2:
        return Verdict(named == working.label, working.sentence(names))
    return Verdict(False, _why_it_loses(working, named, names))


def _why_it_loses(working: Explanation, named: int, names: Sequence[str]) -> str:
    name = names[named]
    if working.strategy.method == LAST_STANDING:
        for duel in working.duels:
            if named in duel.pair and duel.winner is not None and duel.winner != named:
                return tr(
                    "{name} loses its duel with {winner} while both are still in, and is out "
                    "for good.",
                    name=name,
                    winner=names[duel.winner],
                )
    if named in working.tied:
        if working.tie_sums is None:
            return tr("{name} is in a tie, and does not come first.", name=name)
        return tr(
            "{name} ties on votes, but its sum of f is {total}, and another's is larger.",
            name=name,
            total=signed_value(working.tie_sums[named]),
        )
    if working.strategy.can_tie:
        return tr(
            "{name} gets {votes:.0f} of the votes, and another class gets {most:.0f}.",
            name=name,
            votes=working.votes[named],
            most=working.votes.max(),
        )
    return tr(
        "The response of {name} is {response}, and another is larger.",
        name=name,
        response=signed_value(working.scores[named]),
    )
