"""Why a point gets its class. Every number comes from the functions that make the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.rounding import denoised, signed_value
from svmgui.core.duels import class_scores, count_votes, duel_of, eliminate, signed_sums, winner_of
from svmgui.core.fitting.dataset import Dataset, class_weights
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.strategies import FIRST, LAST_STANDING, MOST_VOTES, StrategyInfo
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import joined_names, later, tr


class Duel(NamedTuple):
    """Two classes against each other, at one point."""

    first: int
    second: int
    value: float  # positive for the first
    winner: int | None  # None if it abstains
    played: bool = True  # False if one of the two was already out
    width: float | None = None  # of its margin, if the duels are taken in the order of those

    @property
    def pair(self) -> tuple[int, int]:
        """The two classes, in the order of their machine's sides."""
        return self.first, self.second

    def seen_by(self, k: int) -> "Duel":
        """Return the duel with class k first, so that a positive value is in its favour."""
        if k == self.first:
            return self
        return self._replace(first=self.second, second=self.first, value=-self.value)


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
    min_recall: tuple[Any, float] | None = None  # the setting that has moved it

    @property
    def likelier(self) -> int | None:
        """The most probable class, if that is not the label."""
        chances = self.probabilities
        if chances is None or chances.max() <= chances[self.label]:
            return None
        return int(chances.argmax())

    @property
    def winners_duels(self) -> list[Duel]:
        """The label's duel with each other class, as the label sees it. The closest comes first."""
        k, scores = self.label, self.scores.tolist()
        duels = [duel.seen_by(k) for duel in self.duels if k in duel.pair]
        if self.strategy.claims and not duels:
            rivals = (rival for rival in range(len(scores)) if rival != k)
            duels = [Duel(k, rival, duel_of(scores[k], scores[rival]), k) for rival in rivals]
        return sorted(duels, key=lambda duel: duel.value)

    def sentence(self, names: Sequence[str]) -> str:
        """Say how the strategy reaches the label. `names` are those of the classes."""
        winner = names[self.label]
        count = len(names)
        if count == 2:
            return self._side_sentence(winner)
        if self.strategy.claims:
            claims = int(self.votes.sum())
            if claims == 0:
                return tr(
                    "No classifier claims this place. {winner} wins, since its f is the largest.",
                    winner=winner,
                )
            if claims == 1:
                return tr("Only the classifier of {winner} claims this place.", winner=winner)
            return tr(
                "{claims} classifiers claim this place. {winner} wins, since its f is the largest.",
                claims=claims,
                winner=winner,
            )
        if self.strategy.is_joint:
            rivals = (k for k in range(count) if k != self.label)
            second = max(rivals, key=lambda k: self.scores[k])
            lead = self.scores[self.label] - self.scores[second]
            if not denoised(lead):
                return tr(
                    "{winner} and {second} have the same score; it goes to {winner}.",
                    winner=winner,
                    second=names[second],
                )
            return tr(
                "{winner} has the highest score, {lead} more than {second}.",
                winner=winner,
                lead=signed_value(lead).removeprefix("+"),
                second=names[second],
            )
        if self.strategy.method == MOST_VOTES:
            return self._vote_sentence(names)
        assert self.strategy.method == LAST_STANDING
        played = sum(duel.played for duel in self.duels)
        if self.strategy.is_graph:
            return tr(
                "After {played} duels, the path through the graph ends at {winner}.",
                played=played,
                winner=winner,
            )
        if self.tied:
            return tr(
                "Some duels are drawn, so {count} classes are left. {winner} is the first of them.",
                count=len(self.tied),
                winner=winner,
            )
        return tr(
            "{winner} is the last class left, after {played} duels.", winner=winner, played=played
        )

    def _side_sentence(self, winner: str) -> str:
        value = self.duels[0].value
        f = signed_value(value)
        if not denoised(value):
            return tr("f = 0: the point is on the boundary, and goes to {winner}.", winner=winner)
        if self.shift and self.min_recall:
            label, share = self.min_recall
            return tr(
                "Here f = {f}, which means {winner}. Training gave {optimum}, and {shift} is "
                "added in order to catch {percent:g}% of {label}.",
                f=f,
                winner=winner,
                optimum=signed_value(value - self.shift),
                shift=signed_value(self.shift),
                percent=100 * share,
                label=label,
            )
        if self.label:
            return tr(
                "The classifier gives f = {f} here, and a positive f means {winner}.",
                f=f,
                winner=winner,
            )
        return tr(
            "The classifier gives f = {f} here, and a negative f means {winner}.",
            f=f,
            winner=winner,
        )

    def _vote_sentence(self, names: Sequence[str]) -> str:
        winner = names[self.label]
        votes = int(self.votes[self.label])
        if self.tied:
            *most, last = (names[k] for k in self.tied)
            text = (
                later("{most} and {last} tie on votes. {winner} wins, since it is listed first.")
                if self.tie_sums is None
                else later(
                    "{most} and {last} tie on votes. {winner} wins, since its sum of f is the "
                    "largest."
                )
            )
            return tr(text, most=joined_names(most), last=last, winner=winner)
        if votes < len(names) - 1:
            return tr(
                "{winner} gets {votes} votes, more than any other class.",
                winner=winner,
                votes=votes,
            )
        if votes == 2:
            return tr(
                "{winner} wins the vote against each of the other two classes.", winner=winner
            )
        return tr(
            "{winner} wins the vote against each of the other {votes} classes.",
            winner=winner,
            votes=votes,
        )


def is_weighted(model: Model, data: Dataset | None) -> bool:
    """Say whether the classes' costs differ. With no training `data`, the settings decide."""
    if data is None:
        return model.settings.class_weight is not None
    return bool(np.ptp(class_weights(data.classes, data.totals, model.settings)) > 0)


def duel_values(model: Model, X: Floats, first: int, second: int) -> Floats:
    """Return the duel of two classes at these points. It is positive for the first."""
    if not model.pairwise:
        return duel_of(*model.values(X, which=np.array([first, second])))
    m = machine_between(model, first, second)
    (f,) = model.values(X, which=np.array([m]))
    return f if model.machines.sides[m, 0] == first else -f


def machine_between(model: Model, one: int, other: int) -> int:
    """Return a pairwise model's machine for these two classes, which may come in either order."""
    return int(np.isin(model.machines.sides, (one, other)).all(axis=1).argmax())


def duel_at(model: Model, point: Floats, first: int, second: int) -> Duel:
    """Return the duel of two classes at one point."""
    (value,) = duel_values(model, point[None], first, second).tolist()
    return Duel(first, second, value, first if value > 0 else second)


def explain(model: Model, point: tuple[float, float] | Floats) -> Explanation:
    """Work out how the model classifies one point, as `Model.project` gives it."""
    rule = model.rule
    values = model.values(np.array([point], dtype=float))
    scores = class_scores(rule, values)[:, 0]
    votes = count_votes(rule, values)[:, 0]
    label = int(model.decide(values)[0])
    duels: list[Duel] = []
    tied: list[int] = []
    if rule.method == LAST_STANDING:
        leaves_at = eliminate(rule, values)[1][:, 0].tolist()
        widths = model.machines.margins()[rule.order]
        ordered = zip(rule.sides[rule.order].tolist(), values[rule.order, 0].tolist(), strict=True)
        for place, ((a, b), value) in enumerate(ordered):
            winner = b if leaves_at[a] == place else a if leaves_at[b] == place else None
            is_played = min(leaves_at[a], leaves_at[b]) >= place
            width = None if model.strategy.is_graph else float(widths[place])
            duels.append(Duel(a, b, value, winner, is_played, width))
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
        model.settings.min_recall,
    )
