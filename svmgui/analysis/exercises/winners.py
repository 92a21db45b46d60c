"""Verdicts on the class that was named for a point."""

from collections.abc import Sequence

from svmgui.analysis.exercises.problem import Verdict
from svmgui.analysis.explanation import Explanation, signed
from svmgui.core.strategies import LAST_STANDING
from svmgui.runtime.language import tr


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
                    tr(
                        "{name} loses its duel with {winner} while both are still in, and is out "
                        "for good.",
                        name=name,
                        winner=names[duel.winner],
                    ),
                )
    if named in working.tied:
        if working.tie_sums is None:
            return Verdict(False, tr("{name} is in a tie, and does not come first.", name=name))
        return Verdict(
            False,
            tr(
                "{name} ties on votes, but its sum of f is {total}, and another's is larger.",
                name=name,
                total=signed(working.tie_sums[named]),
            ),
        )
    if working.strategy.can_tie:
        return Verdict(
            False,
            tr(
                "{name} gets {votes:.0f} of the votes, and another class gets {most:.0f}.",
                name=name,
                votes=working.votes[named],
                most=working.votes.max(),
            ),
        )
    return Verdict(
        False,
        tr(
            "The response of {name} is {response}, and another is larger.",
            name=name,
            response=signed(working.scores[named]),
        ),
    )
