"""From the machines' values to a class: the rules for duels, votes and ties.

`values[m, i]` is machine m's f at point i. Each method gives every class a score at each point,
and the first class with the highest score wins. The loop over points is innermost, for speed.
"""

from typing import TypeVar

import numpy as np

from svmgui.core.machines import REST
from svmgui.core.strategies import (
    FIRST,
    HIGHEST,
    LAST_STANDING,
    MOST_VOTES,
    SECOND,
    Rule,
)
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined, same_as

Scores = TypeVar("Scores", float, Floats)


def duel_of(first: Scores, second: Scores) -> Scores:
    """Return half the gap between two classes' scores, so that the margins are at -1 and 1."""
    return (first - second) / 2


def winner_of(duel: float, at_zero: int) -> int:
    """Return FIRST, SECOND or NOBODY. A duel of exactly 0 goes to `at_zero`."""
    return FIRST if duel > 0 else SECOND if duel < 0 else at_zero


_duel_of, _winner_of = inlined(duel_of), inlined(winner_of)
same_as(lambda f, at_zero: np.where(f > 0, FIRST, np.where(f < 0, SECOND, at_zero)))(_winner_of)


@compiled
def class_scores(rule: Rule, values: Floats) -> Floats:
    """(classes, n): the responses, the votes or the rounds survived."""
    if rule.method == HIGHEST:
        return values
    if rule.method == LAST_STANDING:
        return eliminate(rule, values)[0]
    if rule.method != MOST_VOTES:
        raise NotImplementedError("class_scores lacks this method")
    votes = count_votes(rule, values)
    if rule.ties_by_score:
        break_ties(rule, values, votes)
    return votes


@compiled
def first_highest(scores: Floats) -> Ints:
    """The winning class at each point."""
    winner, highest = np.zeros(scores.shape[1], np.int64), scores[0].copy()
    for k in range(1, len(scores)):
        for i in each(len(winner)):
            ahead = scores[k, i] > highest[i]
            winner[i] = k if ahead else winner[i]
            highest[i] = scores[k, i] if ahead else highest[i]
    return winner


@compiled
def count_votes(rule: Rule, values: Floats) -> Floats:
    """The duels that each class wins. Where machines claim points, 1 for a claim."""
    votes = np.zeros((rule.classes, values.shape[1]))
    if rule.method == HIGHEST and not rule.claims:
        for a in range(rule.classes):
            for b in range(a + 1, rule.classes):
                for i in each(values.shape[1]):
                    winner = _winner_of(_duel_of(values[a, i], values[b, i]), rule.at_zero)
                    votes[a, i] += 1.0 if winner == FIRST else 0.0
                    votes[b, i] += 1.0 if winner == SECOND else 0.0
        return votes
    for m in range(len(values)):  # a machine's vote, or its claim, needs f > 0
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        for i in each(values.shape[1]):
            votes[first, i] += 1.0 if _winner_of(values[m, i], SECOND) == FIRST else 0.0
        if second != REST:
            for i in each(values.shape[1]):
                votes[second, i] += 1.0 if _winner_of(values[m, i], SECOND) == SECOND else 0.0
    return votes


@compiled
def signed_sums(rule: Rule, values: Floats) -> Floats:
    """Each class's sum of f over its duels, counted positive in its favour."""
    sums = np.zeros((rule.classes, values.shape[1]))
    for m in range(len(values)):
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        for i in each(values.shape[1]):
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

    Returns the rounds that each class survives, and the place in the list at which it leaves,
    which is the list's length if it never does.
    """
    n, never, at_zero = values.shape[1], len(rule.order), rule.at_zero
    survived = np.full((rule.classes, n), rule.classes - 1.0)
    leaves_at = np.full((rule.classes, n), never)
    rounds = np.zeros(n)
    for place, m in enumerate(rule.order):
        for side in range(2):
            loser, rival = rule.sides[m, side], rule.sides[m, 1 - side]
            rival_wins = FIRST if side else SECOND
            for i in range(n):
                both_in = (leaves_at[loser, i] == never) & (leaves_at[rival, i] == never)
                out = both_in & (_winner_of(values[m, i], at_zero) == rival_wins)
                leaves_at[loser, i] = place if out else leaves_at[loser, i]
                survived[loser, i] = rounds[i] if out else survived[loser, i]
                rounds[i] += 1.0 if out else 0.0
    return survived, leaves_at


@compiled
def closest_duel(rule: Rule, values: Floats, winner: Ints) -> Floats:
    """The smallest of the winner's duels at each point, counted positive in its favour."""
    closest = np.full(len(winner), np.inf)
    if rule.method == HIGHEST:
        for i in range(len(winner)):
            for k in range(rule.classes):
                duel = _duel_of(values[winner[i], i], values[k, i])
                closest[i] = min(closest[i], np.inf if k == winner[i] else duel)
        return closest
    for m in range(len(values)):
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        for i in each(len(winner)):
            duel = values[m, i] if winner[i] == first else -values[m, i]
            takes_part = (winner[i] == first) | (winner[i] == second)
            closest[i] = duel if takes_part & (duel < closest[i]) else closest[i]
    return closest
