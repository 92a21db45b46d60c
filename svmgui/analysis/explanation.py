"""Why a point gets its class. Every number comes from the functions that make the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmgui.core.arrays import Floats
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.strategies import (
    DAG,
    ELIMINATE,
    ONE_VS_REST,
    VOTE,
    WESTON_WATKINS,
    class_scores,
    count_votes,
    eliminate,
    signed_sums,
)


class Duel(NamedTuple):
    first: int
    second: int
    value: float  # positive for the first
    winner: int | None  # None if it abstains
    played: bool = True  # False if one of the two was already out


@dataclass(frozen=True, eq=False)
class Explanation:
    kind: int  # as in `strategies`
    label: int
    scores: Floats  # for each class: f, votes, or rounds survived
    votes: Floats
    duels: list[Duel]  # in the order in which they are taken; none for one-vs-rest
    tied: list[int]  # the classes that share the most votes, if several do
    tie_sums: Floats | None  # their sums of f, if those broke the tie
    probabilities: Floats | None

    def sentence(self, names: Sequence[str]) -> str:
        winner, count = names[self.label], len(names)
        if count == 2:
            side = "positive" if self.label else "not positive"
            return f"f = {signed(self.duels[0].value)} is {side}, which is the side of {winner}."
        if self.kind == ONE_VS_REST:
            claims = int(self.votes.sum())
            if claims == 1:
                return f"Only the machine of {winner} claims it."
            who = f"{claims} machines claim it" if claims else "No machine claims it"
            return f"{who}; {winner} has the largest response."
        if self.kind == WESTON_WATKINS:
            lead = self.scores[self.label] - np.delete(self.scores, self.label).max()
            return f"{winner} has the highest score, by {lead:.2f}."
        if self.kind == VOTE:
            return self._vote_sentence(names)
        played = sum(duel.played for duel in self.duels)
        if self.kind == DAG:
            return f"The path through {played} duels ends at {winner}."
        if self.tied:
            return f"Abstentions leave {len(self.tied)} classes in, and {winner} is the first."
        return f"{winner} is the last class left, after {played} duels."

    def _vote_sentence(self, names: Sequence[str]) -> str:
        winner, votes, duels = names[self.label], int(self.votes[self.label]), len(names) - 1
        if not self.tied:
            won = f"all {duels}" if votes == duels > 2 else "both" if votes == duels else f"{votes}"
            return f"{winner} wins {won} of its duels" + (
                "." if votes == duels else ", more than any other."
            )
        *most, last = (names[k] for k in self.tied)
        rule = "comes first" if self.tie_sums is None else "has the largest sum of f"
        return f"{', '.join(most)} and {last} tie on votes; {winner} {rule}."


def signed(value: float) -> str:
    """Two decimals, or more where the sign would otherwise have nothing to stand on."""
    text = f"{value:+.2f}" if 0.005 <= abs(value) < 1e5 else f"{value:+.1e}" if value else "0"
    return text.replace("-", "−")


def explain(model: Model, point: tuple[float, float]) -> Explanation:
    rule = model.rule
    values = model.values(np.array([point], dtype=float))
    scores, votes = class_scores(rule, values)[:, 0], count_votes(rule, values)[:, 0]
    label = int(model.decide(values)[0])
    duels: list[Duel] = []
    tied: list[int] = []
    if rule.kind in (ELIMINATE, DAG):
        leaves_at = eliminate(rule, values)[1][:, 0].tolist()
        ordered = zip(rule.sides[rule.order].tolist(), values[rule.order, 0].tolist(), strict=True)
        for place, ((a, b), value) in enumerate(ordered):
            winner = b if leaves_at[a] == place else a if leaves_at[b] == place else None
            duels.append(Duel(a, b, value, winner, min(leaves_at[a], leaves_at[b]) >= place))
        tied = [k for k, place in enumerate(leaves_at) if place == len(duels)]
    elif rule.kind != ONE_VS_REST:
        pairs = zip(
            class_pairs(rule.classes).tolist(), model.duels(values)[:, 0].tolist(), strict=True
        )
        level_wins = rule.kind == WESTON_WATKINS
        duels = [Duel(a, b, f, a if f > 0 or (level_wins and f == 0) else b) for (a, b), f in pairs]
        tied = np.flatnonzero(votes == votes.max()).tolist() if rule.kind == VOTE else []
    tied = tied if len(tied) > 1 else []
    sums = signed_sums(rule, values)[:, 0] if tied and rule.ties_by_score else None
    chances = None if model.platt is None else model.probabilities_from(values)[:, 0]
    return Explanation(rule.kind, label, scores, votes, duels, tied, sums, chances)
