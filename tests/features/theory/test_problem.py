"""The problem that is written out is the one that is solved: a QP solver reads it back."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from svmgui.document.fit import fit_document
from svmgui.features.lessons.course.parts import points
from svmgui.features.theory.problem import Problem
from svmgui.plot.formulas import rich_text
from svmgui.runtime.watch import Watch
from tests.gui.user import open_lesson, open_sample
from tests.problems import solve_qp

TERM = re.compile(r"([+-]?)([\d.]*)((?:α_\{\d+\}|w_\d|b)+)(\^2)?")


def problem_of(seed, **settings):
    rng = np.random.default_rng(seed)
    first, second = rng.integers(-3, 1, (3, 2)), rng.integers(-3, 1, (2, 2)) + np.array([4, 1])
    fit = fit_document(points(first, second, tol=1e-9, **settings), Watch())
    return fit.document, Problem(fit.model, fit.data, 0, Watch())


def terms_of(formula):
    for sign, size, names, square in TERM.findall(formula):
        factors = re.findall(r"α_\{\d+\}|w_\d|b", names) * (2 if square else 1)
        yield float(sign + (size or "1")), factors


def numbers_of(line):
    found = re.findall(r"(?<![{\d.])−?\d+(?:[./]\d+)?", line[1])
    return [float(Fraction(text.replace("−", "-"))) for text in found]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("C", [0.05, math.inf])
@pytest.mark.parametrize(
    "kernel", [{"kernel": "linear"}, {"kernel": "poly", "degree": 2, "gamma": 1}]
)
def test_the_written_dual_has_the_written_maximum(seed, C, kernel):
    _, problem = problem_of(seed, C=C, **kernel)
    dual = problem.dual()
    (_, objective), (_, balance) = dual.numbers
    Q, linear = np.zeros((5, 5)), np.zeros(5)
    for size, factors in terms_of(objective):
        places = [int(name[3]) - 1 for name in factors]
        if len(places) == 1:
            linear[places] = size
        else:
            Q[*places] -= size
    y = [size for size, _ in terms_of(balance)]
    _, best = solve_qp(Q + Q.T, linear, [y], np.full(5, min(C, 1e3)))
    maximum, alphas = map(numbers_of, dual.solution)
    assert maximum == approx([best], rel=0.01)
    assert linear @ alphas - alphas @ Q @ alphas == approx(best, rel=0.02)
    assert numbers_of(problem.primal().solution[0]) == maximum


@pytest.mark.parametrize("seed", range(5))
def test_the_written_constraints_are_those_of_the_points(seed):
    document, problem = problem_of(seed, kernel="linear", C=math.inf)
    primal = problem.primal()
    values = dict(zip(("w_1", "w_2", "b"), numbers_of(primal.solution[1]), strict=True))
    for (_, line), point, label in zip(primal.numbers, document.X, document.labels, strict=True):
        factors = {name: size for size, (name,) in terms_of(line.split("≥")[0])}
        assert [factors.get(name, 0) for name in values] == approx(
            np.append(point, 1) * (2 * label - 1)
        )
        margin = sum(size * values[name] for name, size in factors.items())
        assert margin > 0.98
        assert (margin < 1.02) == ("(equal)" in line)


@pytest.mark.parametrize(
    "settings",
    [
        {"loss": "logistic"},
        {"loss": "squared"},
        {"nu": 0.5},
        {"class_weight": "balanced"},
        {"C": 1e-7},
    ],
)
def test_every_kind_of_problem_is_written_in_latex_that_can_be_set(settings):
    _, problem = problem_of(0, **settings)
    for statement in (problem.primal(), problem.dual()):
        lines = [*statement.symbols, *statement.numbers, *statement.solution]
        assert not any("$" in rich_text(formula) for _, formula in lines)
        assert ("C_i" in str(statement.symbols)) == ("class_weight" in settings)


def test_the_topic_shows_either_form_and_refuses_a_joint_problem(user):
    open_sample(user, "four-classes")
    page = open_lesson(user, "problem")
    assert "minimise" in page.symbols.text()
    assert not page.numbers.isVisible()
    user.choose(page.form, "The dual problem")
    assert "K(x<sub>i</sub>" in page.symbols.text()
    user.workspace.change_settings(strategy="weston-watkins")
    user.wait()
    assert not page.symbols.isVisible()
    assert "Choose another strategy" in page.note.text()
