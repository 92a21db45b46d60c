"""Why a point gets its class. Every number comes from the functions that make the prediction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmgui.analysis.figures import denoised
from svmgui.core.duels import class_scores, count_votes, duel_of, eliminate, signed_sums, winner_of
from svmgui.core.fitting.dataset import Dataset, class_weights
from svmgui.core.fitting.threshold import threshold_aim
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.strategies import FIRST, LAST_STANDING, MOST_VOTES, StrategyInfo
from svmgui.runtime.arrays import Floats


class Duel(NamedTuple):
    """Two classes against each other, at one point."""

    first: int
    second: int
    value: float  # positive for the first
    winner: int | None  # None if it abstains
    played: bool = True  # False if one of the two was already out

    @property
    def pair(self) -> tuple[int, int]:
        """The two classes, in the order of their machine's sides."""
        return self.first, self.second


@dataclass(frozen=True, eq=False)
class Explanation:
    """A model's working at one point. Classes are counted as the model counts them."""

    strategy: StrategyInfo
    label: int
    scores: Floats  # for each class: f, votes, or rounds survived
    votes: Floats
    duels: list[Duel]  # in the order in which they are taken; none for one-vs-rest
    tied: list[int]  # the classes that share the most votes, if several do
    tie_sums: Floats | None  # their sums of f, if those broke the tie
    probabilities: Floats | None
    platt: Floats | None  # as in the model
    shift: float = 0.0  # what a moved threshold adds to f
    aim: str = ""  # of that threshold

    @property
    def likelier(self) -> int | None:
        """The most probable class, if that is not the label."""
        chances = self.probabilities
        if chances is None or chances.max() <= chances[self.label]:
            return None
        return int(chances.argmax())

    def sentence(self, names: Sequence[str]) -> str:
        """How the strategy reaches the label."""
        winner = names[self.label]
        count = len(names)
        if count == 2:
            if not denoised(self.duels[0].value):
                return f"f = 0: the point is on the boundary, and goes to {winner}."
            if self.shift:
                return (
                    f"f = {signed(self.duels[0].value)}, which is the side of {winner}: the "
                    f"optimum's {signed(self.duels[0].value - self.shift)}, and "
                    f"{signed(self.shift)} from the threshold that is moved to {self.aim}."
                )
            side = "positive" if self.label else "not positive"
            return f"f = {signed(self.duels[0].value)} is {side}, which is the side of {winner}."
        if self.strategy.claims:
            claims = int(self.votes.sum())
            if claims == 1:
                return f"Only the machine of {winner} claims it."
            who = f"{claims} machines claim it" if claims else "No machine claims it"
            return f"{who}; {winner} has the largest response."
        if self.strategy.is_joint:
            rivals = (k for k in range(count) if k != self.label)
            second = max(rivals, key=lambda k: self.scores[k])
            lead = self.scores[self.label] - self.scores[second]
            if not denoised(lead):
                return f"{winner} and {names[second]} have the same score; it goes to {winner}."
            duel = duel_of(self.scores[self.label], self.scores[second])
            return (
                f"{winner} has the highest score, {signed(lead).removeprefix('+')} more than "
                f"{names[second]}. Their duel is half of that, {signed(duel)}."
            )
        if self.strategy.method == MOST_VOTES:
            return self._vote_sentence(names)
        assert self.strategy.method == LAST_STANDING
        played = sum(duel.played for duel in self.duels)
        if self.strategy.is_graph:
            return f"The path through {played} duels ends at {winner}."
        if self.tied:
            return f"Abstentions leave {len(self.tied)} classes in, and {winner} is the first."
        return f"{winner} is the last class left, after {played} duels."

    def probability_note(self, names: Sequence[str], *, weighted: bool) -> str:
        """Why the label need not be the most probable class. Empty if there is nothing to say."""
        is_tilted = (weighted or self.shift != 0) and len(names) == 2
        if self.platt is None or (self.likelier is None and not is_tilted):
            return ""
        slope, offset = self.platt[0]
        if not self.platt[:, 0].any():
            cause = "f, which the class weights move" if weighted else "f"
            cause = "f and the moved threshold" if self.shift else cause
            reason = f"the label follows {cause}. P does not: it is each class's share everywhere."
        elif len(names) == 2 and slope > 0:
            # The label turns at f = 0, where the second class has P = sigmoid(offset).
            name = names[1] if offset <= 0 else names[0]
            odds = math.exp(-abs(offset))
            cause = "with the class weights" if weighted else "by the sign of f"
            cause = "with the moved threshold" if self.shift else cause
            reason = f"{cause} it is {name} from P({name}) = {100 * odds / (1 + odds):.3g}%."
        elif weighted:
            reason = "the label follows the class weights and the strategy. P follows the data."
        else:
            reason = "the strategy gives the label."
        if self.likelier is None:
            return reason[0].upper() + reason[1:]
        return f"{names[self.likelier]} is more probable, but {reason}"

    def _vote_sentence(self, names: Sequence[str]) -> str:
        winner = names[self.label]
        votes = int(self.votes[self.label])
        duels = len(names) - 1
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
    value = denoised(value)
    text = f"{value:+.2f}" if 0.005 <= abs(value) < 1e5 else f"{value:+.1e}" if value else "0"
    return text.replace("-", "−")


def is_weighted(model: Model, data: Dataset | None) -> bool:
    """Whether the classes' costs differ. Without the training points, the settings must tell."""
    if data is None:
        return model.settings.class_weight is not None
    return bool(np.ptp(class_weights(data.classes, data.totals, model.settings)) > 0)


def explain(model: Model, point: tuple[float, float]) -> Explanation:
    """The point is in the user's units."""
    rule = model.rule
    values = model.values(np.array([point], dtype=float))
    scores = class_scores(rule, values)[:, 0]
    votes = count_votes(rule, values)[:, 0]
    label = int(model.decide(values)[0])
    duels: list[Duel] = []
    tied: list[int] = []
    if rule.method == LAST_STANDING:
        leaves_at = eliminate(rule, values)[1][:, 0].tolist()
        ordered = zip(rule.sides[rule.order].tolist(), values[rule.order, 0].tolist(), strict=True)
        for place, ((a, b), value) in enumerate(ordered):
            winner = b if leaves_at[a] == place else a if leaves_at[b] == place else None
            duels.append(Duel(a, b, value, winner, min(leaves_at[a], leaves_at[b]) >= place))
        tied = [k for k, place in enumerate(leaves_at) if place == len(duels)]
    elif not rule.claims:
        pairs = zip(
            class_pairs(rule.classes).tolist(), model.duels(values)[:, 0].tolist(), strict=True
        )
        duels = [
            Duel(a, b, f, a if winner_of(f, rule.at_zero) == FIRST else b) for (a, b), f in pairs
        ]
        tied = np.flatnonzero(votes == votes.max()).tolist() if model.strategy.can_tie else []
    tied = tied if len(tied) > 1 else []
    sums = signed_sums(rule, values)[:, 0] if tied and rule.ties_by_score else None
    chances = None if model.platt is None else model.probabilities_from(values)[:, 0]
    return Explanation(
        model.strategy,
        label,
        scores,
        votes,
        duels,
        tied,
        sums,
        chances,
        model.platt,
        model.shift,
        threshold_aim(model.settings),
    )
