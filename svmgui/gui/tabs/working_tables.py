"""The Explain tab's working as tables, for LaTeX."""

from collections.abc import Sequence

from svmgui.analysis.explanation import Duel, Explanation, signed
from svmgui.analysis.figures import percentages
from svmgui.formats.latex import LatexTable, Maths
from svmgui.runtime.language import tr


def working_tables(explanation: Explanation, names: Sequence[str]) -> list[LatexTable]:
    """The classes, then any duels, then any tie."""
    strategy = explanation.strategy
    columns: dict[str, Sequence[str]] = {tr("class"): names}
    if strategy.can_tie and len(names) > 2:
        columns[tr("votes")] = [Maths(int(votes)) for votes in explanation.votes]
    if not strategy.is_pairwise:
        title = tr("score") if strategy.is_joint else Maths("f")
        columns[title] = [Maths(signed(score)) for score in explanation.scores]
    if (chances := explanation.probabilities) is not None:
        columns[tr("probability")] = [Maths(text) for text in percentages(chances.tolist())]
    tables = [LatexTable(list(columns), list(zip(*columns.values(), strict=True)))]

    def outcome(duel: Duel) -> str:
        return tr("abstains") if duel.winner is None else names[duel.winner]

    if duels := [duel for duel in explanation.duels if duel.played]:
        rows = [
            [names[duel.first], names[duel.second], Maths(signed(duel.value)), outcome(duel)]
            for duel in duels
        ]
        tables.append(LatexTable([tr("class"), tr("against"), tr("duel"), tr("winner")], rows))
    if (sums := explanation.tie_sums) is not None:
        rows = [[names[k], Maths(signed(sums[k]))] for k in explanation.tied]
        tables.append(LatexTable([tr("tied class"), tr("sum of f")], rows))
    return tables
