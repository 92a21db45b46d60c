"""The multiclass strategies: the table of them, and the rule that each gives for a model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmgui.core.machines import Machines
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import later

# How the machines' values decide, in `duels.py`.
HIGHEST, MOST_VOTES, LAST_STANDING = range(3)
# Who wins a duel.
FIRST, NOBODY, SECOND = 1, 0, -1

TIE_BREAKS = {"first": later("First class"), "score": later("Largest sum of f")}


class Rule(NamedTuple):
    """A strategy for one model, as compiled code takes it. Stored pickles name this class."""

    method: int
    classes: int
    sides: Ints  # each machine's two classes
    order: Ints  # the machines, in the order in which they duel
    ties_by_score: bool = False
    at_zero: int = SECOND
    claims: bool = False


def _as_listed(machines: Machines, tol: float) -> Ints:
    return np.arange(len(machines.bias))


def _first_against_last(machines: Machines, tol: float) -> Ints:
    return np.argsort(machines.sides[:, 0] - machines.sides[:, 1], kind="stable")


def _widest_first(machines: Machines, tol: float) -> Ints:
    """Order the machines by margin. Near ties keep their order, and undefined ones go last."""
    margins = machines.margins()
    widths = np.where(np.isfinite(margins), margins, 0.0)
    level = np.inf
    for m in np.argsort(-widths):
        level = level if widths[m] >= level * (1 - tol / 10) else widths[m]
        widths[m] = level
    return np.argsort(-widths, kind="stable")


class StrategyInfo(NamedTuple):
    """All that the rest of the program needs to know of a strategy."""

    title: str
    short_title: str
    note: str  # one sentence; it may hold {classes} and {pairs}
    method: int
    at_zero: int = SECOND  # who wins a duel whose value is exactly 0
    order: Callable[[Machines, float], Ints] = _as_listed  # from the machines and `tol`
    is_joint: bool = False  # one problem gives all the scores, and none means anything alone
    is_graph: bool = False  # its possible runs are drawn as a graph

    @property
    def is_pairwise(self) -> bool:
        """Whether it has a machine for each pair of classes, rather than one for each class."""
        return self.method != HIGHEST

    @property
    def claims(self) -> bool:
        """Whether each class's own machine says yes or no, so that none or several may say yes."""
        return not self.is_pairwise and not self.is_joint

    @property
    def can_tie(self) -> bool:
        """Whether a vote can end in a tie, so that `tie_break` matters."""
        return self.method == MOST_VOTES

    def rule(self, classes: int, machines: Machines, tie_break: str, tol: float) -> Rule:
        """Return this strategy for the given machines, in the form that compiled code takes."""
        by_score = self.can_tie and tie_break == "score"
        order = self.order(machines, tol)
        return Rule(
            self.method, classes, machines.sides, order, by_score, self.at_zero, self.claims
        )


STRATEGIES = {
    "ovr": StrategyInfo(
        title=later("One vs rest: largest response"),
        short_title=later("One vs rest"),
        note=later(
            "Each of the {classes} classes is set against all the others. The class with "
            "the strongest answer wins."
        ),
        method=HIGHEST,
        at_zero=FIRST,
    ),
    "vote": StrategyInfo(
        title=later("One vs one: voting"),
        short_title=later("One vs one: voting"),
        note=later(
            "Each of the {pairs} pairs of classes casts a vote. The class with most votes wins."
        ),
        method=MOST_VOTES,
    ),
    "eliminate": StrategyInfo(  # Wang and Ou, 2003
        title=later("One vs one: elimination"),
        short_title=later("One vs one: elimination"),
        note=later(
            "Pairs of classes meet in turn, starting with the widest margin. Each loser is out."
        ),
        method=LAST_STANDING,
        at_zero=NOBODY,
        order=_widest_first,
    ),
    "dag": StrategyInfo(  # Platt, Cristianini and Shawe-Taylor, 2000
        title=later("DAGSVM"),
        short_title=later("DAGSVM"),
        note=later(
            "The first class meets the last, and the loser is out. This goes on until one "
            "class is left."
        ),
        method=LAST_STANDING,
        order=_first_against_last,
        is_graph=True,
    ),
    "weston-watkins": StrategyInfo(  # 1999
        title=later("Weston–Watkins"),
        short_title=later("Weston–Watkins"),
        note=later(
            "A score for each of the {classes} classes is learned in one go. The highest "
            "score wins."
        ),
        method=HIGHEST,
        at_zero=FIRST,
        is_joint=True,
    ),
}


def strategy_for(name: str, classes: int) -> StrategyInfo:
    """Return the strategy in effect. With two classes, each is a single machine's vote."""
    return STRATEGIES["vote" if classes <= 2 else name]
