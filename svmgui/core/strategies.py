"""The multiclass strategies: from the machines' values to a class.

`values[m, i]` is machine m's f at point i. Each strategy gives every class a score at each point,
and the first class with the highest score wins. The loop over points is innermost, for speed.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.machines import REST, Machines
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled

ONE_VS_REST, WESTON_WATKINS, VOTE, ELIMINATE, DAG = range(5)
_KINDS = {
    "ovr": ONE_VS_REST,
    "weston-watkins": WESTON_WATKINS,
    "vote": VOTE,
    "eliminate": ELIMINATE,
    "dag": DAG,
}


class Rule(NamedTuple):
    kind: int
    classes: int
    sides: Ints  # each machine's two classes
    order: Ints  # the machines, in the order in which they duel
    ties_by_score: bool


def rule_of(settings: Settings, classes: int, machines: Machines) -> Rule:
    """With two classes, every strategy is the vote of a single machine."""
    kind = VOTE if classes == 2 else _KINDS[settings.strategy]
    sides = machines.sides
    if kind == ELIMINATE:
        order = widest_first(machines.margins(), settings.tol / 10)
    elif kind == DAG:  # first against last of those that remain
        order = np.argsort(sides[:, 0] - sides[:, 1], kind="stable")
    else:
        order = np.arange(len(sides))
    return Rule(kind, classes, sides, order, kind == VOTE and settings.tie_break == "score")


def widest_first(margins: Floats, tol: float) -> Ints:
    """Margins that agree to within `tol` keep their order; infinite and undefined ones go last."""
    widths = np.where(np.isfinite(margins), margins, 0.0)
    level = np.inf
    for m in np.argsort(-widths):
        level = level if widths[m] >= level * (1 - tol) else widths[m]
        widths[m] = level
    return np.argsort(-widths, kind="stable")


@compiled
def class_scores(rule: Rule, values: Floats) -> Floats:
    """(classes, n): the responses, the votes or the rounds survived."""
    if rule.kind in (ONE_VS_REST, WESTON_WATKINS):
        return values
    if rule.kind in (ELIMINATE, DAG):
        return eliminate(rule, values)[0]
    votes = count_votes(rule, values)
    if rule.ties_by_score:
        break_ties(rule, values, votes)
    return votes


@compiled
def first_highest(scores: Floats) -> Ints:
    """The winning class at each point."""
    winner, highest = np.zeros(scores.shape[1], np.int64), scores[0].copy()
    for k in range(1, len(scores)):
        for i in range(len(winner)):
            ahead = scores[k, i] > highest[i]
            winner[i] = k if ahead else winner[i]
            highest[i] = scores[k, i] if ahead else highest[i]
    return winner


@compiled
def count_votes(rule: Rule, values: Floats) -> Floats:
    """The duels that each class wins. For one-vs-rest, 1 where its machine claims the point."""
    votes = np.zeros((rule.classes, values.shape[1]))
    if rule.kind == WESTON_WATKINS:  # the duel of a and b is f_a - f_b
        for a in range(rule.classes):
            for b in range(a + 1, rule.classes):
                for i in range(values.shape[1]):
                    votes[a, i] += values[a, i] >= values[b, i]
                    votes[b, i] += values[a, i] < values[b, i]
        return votes
    for m in range(len(values)):
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        for i in range(values.shape[1]):
            votes[first, i] += 1.0 if values[m, i] > 0 else 0.0
        if second != REST:
            for i in range(values.shape[1]):
                votes[second, i] += 0.0 if values[m, i] > 0 else 1.0
    return votes


@compiled
def signed_sums(rule: Rule, values: Floats) -> Floats:
    """Each class's sum of f over its duels, counted positive in its favour."""
    sums = np.zeros((rule.classes, values.shape[1]))
    for m in range(len(values)):
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        for i in range(values.shape[1]):
            sums[first, i] += values[m, i]
            sums[second, i] -= values[m, i]
    return sums


@compiled
def break_ties(rule: Rule, values: Floats, votes: Floats) -> None:
    """Among classes that share the most votes, half a vote goes to the largest sum of f."""
    sums = signed_sums(rule, values)
    for i, leader in enumerate(first_highest(votes)):
        best, tied = leader, False
        for k in range(leader + 1, rule.classes):
            if votes[k, i] == votes[leader, i]:
                best, tied = (k if sums[k, i] > sums[best, i] else best), True
        if tied:
            votes[best, i] += 0.5


@compiled
def eliminate(rule: Rule, values: Floats) -> tuple[Floats, Ints]:
    """Go down the list of machines. A duel between two classes that are still in puts one out.

    In Wang and Ou's elimination (2003) f = 0 abstains; in the DAG of Platt, Cristianini and
    Shawe-Taylor (2000) it counts for the second class. Returns the rounds that each class survives,
    and the place in the list at which it leaves, which is the list's length if it never does.
    """
    n, never = values.shape[1], len(rule.order)
    survived = np.full((rule.classes, n), rule.classes - 1.0)
    leaves_at = np.full((rule.classes, n), never)
    rounds = np.zeros(n)
    for place, m in enumerate(rule.order):
        for side in range(2):
            loser, rival = rule.sides[m, side], rule.sides[m, 1 - side]
            zero_loses = rule.kind == DAG and side == 0
            for i in range(n):
                lead = -values[m, i] if side else values[m, i]
                both_in = (leaves_at[loser, i] == never) & (leaves_at[rival, i] == never)
                out = both_in & ((lead < 0) | (zero_loses & (lead == 0)))
                leaves_at[loser, i] = place if out else leaves_at[loser, i]
                survived[loser, i] = rounds[i] if out else survived[loser, i]
                rounds[i] += 1.0 if out else 0.0
    return survived, leaves_at


@compiled
def closest_duel(rule: Rule, values: Floats, winner: Ints) -> Floats:
    """The smallest of the winner's duels at each point, counted positive in its favour."""
    closest = np.full(len(winner), np.inf)
    if rule.kind in (ONE_VS_REST, WESTON_WATKINS):
        for i in range(len(winner)):
            for k in range(rule.classes):
                duel = (values[winner[i], i] - values[k, i]) / 2
                closest[i] = min(closest[i], np.inf if k == winner[i] else duel)
        return closest
    for m in range(len(values)):
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        for i in range(len(winner)):
            duel = values[m, i] if winner[i] == first else -values[m, i]
            takes_part = (winner[i] == first) | (winner[i] == second)
            closest[i] = duel if takes_part & (duel < closest[i]) else closest[i]
    return closest
