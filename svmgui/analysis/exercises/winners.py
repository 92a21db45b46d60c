"""Verdicts on the class that was named for a point."""

from collections.abc import Sequence

from svmgui.analysis.exercises.problem import Verdict
from svmgui.analysis.explanation import Explanation, signed
from svmgui.core.strategies import LAST_STANDING


def judge_class(working: Explanation, named: int, names: Sequence[str]) -> Verdict:
    """`named` counts the model's classes, as `names` does."""
    reason = working.sentence(names)
    if named == working.label:
        return Verdict(True, reason)
    if len(names) == 2:
        return Verdict(False, reason)
    name = names[named]
    if working.strategy.method == LAST_STANDING:
        for duel in working.duels:
            if named in duel.pair and duel.winner is not None and duel.winner != named:
                return Verdict(
                    False,
                    f"{name} loses its duel with {names[duel.winner]} while both are still in, "
                    "and is out for good.",
                )
    if named in working.tied:
        if working.tie_sums is not None:
            reason += f" The sum of {name} is only {signed(working.tie_sums[named])}."
        return Verdict(False, reason)
    if working.strategy.can_tie:
        return Verdict(
            False,
            f"{name} gets {working.votes[named]:.0f} of the votes, "
            f"and another class gets {working.votes.max():.0f}.",
        )
    return Verdict(
        False, f"The response of {name} is {signed(working.scores[named])}, and another is larger."
    )
