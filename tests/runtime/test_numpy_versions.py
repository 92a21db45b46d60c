"""What NumPy does at once is what the loop's source does turn by turn."""

import copy

import numpy as np
import pytest

from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.solvers import dual, newton, smo, working_sets
from svmgui.runtime.compiled import each, interpreted
from svmgui.runtime.native.at_once import code_at_once
from svmgui.runtime.simd import room_for


def every_form(x, places):
    total, count, best, least = 1.0, 0, -np.inf, 0.0
    for i in each(len(x) - 1):
        kept = x[i] if x[i] > 0 else 0.0
        total -= min(kept, 0.5)
        count += kept > 0
        best = max(best, x[i] * i)
        least = min(least, x[places[i]])
        x[i] = max(x[i], x[i + 1])
    return total, count, best, least


@pytest.mark.parametrize("size", [1, 2, 50])
def test_all_turns_at_once_give_what_one_after_another_does(size):
    x, places = np.random.default_rng(size).normal(size=size), np.arange(size)
    at_once = type(every_form)(code_at_once(every_form), {"np": np})  # which has no `each`
    assert at_once(changed := x.copy(), places) == pytest.approx(every_form(x, places))
    assert (changed == x).all()


def turn_by_turn(loop):
    return loop.calling(turn_by_turn)


def half_solved(seed, n=400, nu=0.0):
    random = np.random.default_rng(seed)
    sign, (x1, x2) = random.choice([-1.0, 1.0], n), random.normal(size=(2, n))
    lower, upper, coef = np.minimum(sign, 0), np.maximum(sign, 0), random.choice([0, 0.5, 1], n)
    gradient = random.normal(size=n).round(1) + 0.0  # with ties
    return dual.Dual(x1, x2, sign, sign, lower, upper, sign * coef, gradient, nu)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("nu", [0.0, 0.5])
def test_the_solver_chooses_the_same_points(seed, nu):
    problem = half_solved(seed, nu=nu)
    with interpreted():
        for loop in dual.worst_pair, dual.bias_of, working_sets._working_set:
            assert loop(problem) == pytest.approx(turn_by_turn(loop)(problem))
        i = dual.worst_pair(problem)[0]
        side = problem.sign[i] if nu else dual.BOTH_SIDES
        pairing = problem, np.ones(400), i, np.exp(-abs(problem.x1 - problem.x1[i])), side
        assert smo.best_partner(*pairing) == turn_by_turn(smo.best_partner)(*pairing)


def test_the_gradient_follows_the_coefficients():
    problem, counted = half_solved(0, 60), half_solved(1, 60).coef
    before = copy.deepcopy(problem)
    K = np.exp(-sum(np.subtract.outer(x, x) ** 2 for x in problem[:2]))
    expected = before.gradient - K @ (problem.coef - counted)
    with interpreted():
        gram = dual.new_gram(Kernel(GAUSSIAN), problem, np.empty(room_for(60, 60)))
        dual.follow(problem, gram, counted)
    assert problem.gradient == pytest.approx(expected)
    assert (counted == before.coef).all()


@pytest.mark.parametrize(("size", "index"), [(2, 1), (9, 0), (110, 30)])
def test_a_factor_that_lost_a_row_solves_the_smaller_system(size, index):
    random = np.random.default_rng(size)
    root, vector = random.normal(size=(size, 2 * size)), random.normal(size=size - 1)
    H = root @ root.T
    expected = np.linalg.solve(np.delete(np.delete(H, index, 0), index, 1), vector)
    factor = np.where(np.tri(size, k=-1), np.nan, H)  # what is under the diagonal is never read
    with interpreted():
        assert newton.factorise(factor, size, 0.0, np.zeros(1, np.int64)) == size
        newton._remove(factor, size, index)
        newton.solve_lower(factor, size - 1, vector)
        newton.solve_upper(factor, size - 1, vector)
    assert vector == pytest.approx(expected)
