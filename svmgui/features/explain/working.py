"""The rows that show how a point got its class, on the screen and as tables for LaTeX."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QFontMetricsF, QPainter, QPen

from svmgui.analysis.explanation import Duel, Explanation
from svmgui.analysis.rounding import percentages, short_number, signed_value
from svmgui.core.machines import REST
from svmgui.core.strategies import LAST_STANDING
from svmgui.document.classes import ClassInfo
from svmgui.exports.latex import LatexTable, Maths
from svmgui.plot.markers import marker
from svmgui.plot.scene import colour_of
from svmgui.plot.text import body_font, line_height, short_name
from svmgui.plot.theme import Theme
from svmgui.runtime.language import tr

MARGIN = 14
_LINE = 22
_TALLEST_LINE = 40  # a higher row is a picture, which cannot be squeezed
_TIGHTEST = 0.66  # of a row's usual height
_WIDTHS_SHARE = 0.22  # of a row, for the width of a duel's margin
_MOST_CLASSES = 8  # with more, only the classes and duels that matter are listed


class Pen(NamedTuple):
    """Writes on one row, whose middle is at y = 0."""

    painter: QPainter
    theme: Theme
    width: float
    names: tuple[str, ...]  # of all the classes

    def text(
        self,
        x: float,
        text: str,
        colour: str | None = None,
        *,
        right: bool = False,
        room: float = 1e4,
    ) -> float:
        """Write the text from x, or up to x if `right`. Return the x at which the text ends."""
        metrics = QFontMetricsF(self.painter.font())
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        length = metrics.horizontalAdvance(text)
        self.painter.setPen(QColor(colour or self.theme.ink))
        self.painter.drawText(QPointF(x - length if right else x, metrics.capHeight() / 2), text)
        return x if right else x + length

    def name(
        self, x: float, info: ClassInfo, room: float, *, faded: bool = False, radius: float = 4.6
    ) -> float:
        """A class's marker and name, shortened to `room`. Returns the x at which it ends."""
        marker(info, radius, self.theme, faded=faded).draw(self.painter, x + radius, 0)
        start = 2 * radius + 5
        name = short_name(info.name, self.names, self.painter.font(), room - start)
        return self.text(x + start, name, self.theme.muted if faded else None)

    def bar(self, start: float, end: float, info: ClassInfo) -> None:
        """Draw a bar in the class's colour, between two x in either order."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour_of(info)))
        self.painter.drawRoundedRect(
            QRectF(min(start, end), -5.5, max(abs(end - start), 1), 11), 3, 3
        )

    def restyle(self, scale: float, *, bold: bool = False) -> None:
        """Scale the font for the rest of this row."""
        font = QFont(self.painter.font())
        font.setPixelSize(max(round(font.pixelSize() * scale), 11))
        font.setBold(bold)
        self.painter.setFont(font)


class Row(NamedTuple):
    """A strip of the page, and the function that paints it."""

    draw: Callable[[Pen], object]
    height: int = _LINE
    duel: tuple[int, int] | None = None  # whose boundary lights up under the pointer


def draw_rows(
    painter: QPainter,
    rows: list[Row],
    width: float,
    theme: Theme,
    names: tuple[str, ...],
    lit: tuple[int, int] | None = None,
) -> None:
    """Paint the rows from the top down. `names` has every class, and `lit` is a duel to mark."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    top = 0
    for row in rows:
        if row.duel and row.duel == lit:
            painter.fillRect(QRectF(0, top, width, row.height), QColor(theme.selected))
        painter.save()
        painter.translate(MARGIN, top + row.height / 2)
        row.draw(Pen(painter, theme, width - 2 * MARGIN, names))
        painter.restore()
        top += row.height


def heading_row(*titles: tuple[float, str]) -> Row:
    """Each title comes with its place, as a share of the width. At 1 it ends at the right edge."""

    def draw(pen: Pen) -> None:
        pen.restyle(1, bold=True)
        pen.painter.translate(0, 5)
        for place, title in titles:
            pen.text(place * pen.width, title, right=place == 1, room=pen.width)

    return Row(draw, 32)


def paragraph_row(text: str, width: int, *, warning: bool = False, least_lines: int = 1) -> Row:
    """Text that is wrapped for a page of this width."""
    area = QRect(0, 0, width - 2 * MARGIN, 10_000)
    needed = QFontMetrics(body_font()).boundingRect(area, Qt.TextFlag.TextWordWrap, text).height()
    height = max(needed, least_lines * line_height(body_font())) + 2

    def draw(pen: Pen) -> None:
        pen.painter.setPen(QColor(pen.theme.warning if warning else pen.theme.muted))
        pen.painter.drawText(
            QRectF(0, -height / 2, area.width(), height), Qt.TextFlag.TextWordWrap, text
        )

    return Row(draw, height)


def class_rows(
    explanation: Explanation, infos: list[ClassInfo], *, with_chances: bool = True
) -> list[Row]:
    """Each class's votes, if the strategy has any, and its probability."""
    chances = explanation.probabilities
    voting = explanation.strategy.can_tie and len(infos) > 2
    if not (voting or with_chances):
        return []
    start = 0.52 if voting else 0.32
    texts = [] if chances is None else percentages(chances.tolist())

    def draw(k: int, pen: Pen) -> None:
        pen.name(0, infos[k], 0.3 * pen.width)
        if voting:
            pen.text(0.39 * pen.width, str(int(explanation.votes[k])), right=True)
        if not with_chances:
            return
        if chances is not None:
            left = start * pen.width
            pen.bar(left, left + chances[k] * (pen.width - left - 44), infos[k])
        pen.text(pen.width, "…" if chances is None else texts[k], right=True)

    shown = _leaders(explanation)
    title = tr("Class") if len(shown) == len(infos) else tr("Top {count}", count=len(shown))
    votes = [(0.3, tr("Votes"))] if voting else []
    probability = [(start, tr("Probability"))] if with_chances else []
    titles = [(0, title), *votes, *probability]
    return [heading_row(*titles), *(Row(partial(draw, k)) for k in shown)]


def working_rows(explanation: Explanation, infos: list[ClassInfo]) -> list[Row]:
    """What follows the classes: responses, the graph, duels and the tie rule, as apply."""
    strategy = explanation.strategy
    duels = explanation.duels
    few = len(infos) <= _MOST_CLASSES
    rows: list[Row] = []
    title = tr("The vote of each pair") if len(duels) > 1 else tr("The classifier")
    eliminates = strategy.method == LAST_STANDING
    if not strategy.is_pairwise:
        rows = _response_rows(explanation, infos)
    if strategy.is_graph:
        rows = [heading_row((0, tr("The graph"))), graph_row(explanation, infos)]
    if strategy.is_graph or (eliminates and not few):
        title = tr("Duels taken")
        duels = [duel for duel in duels if duel.played]
    elif eliminates:
        title = tr("Duels, widest first")
    elif strategy.is_joint:
        title = tr("Half the winner's lead over each class")
        duels = [
            duel.seen_by(explanation.label) for duel in duels if duel.winner == explanation.label
        ]
    elif not few:
        title = tr("The winner's duels")
        duels = [duel for duel in duels if explanation.label in duel.pair]
    if duels:
        has_widths = duels[0].width is not None
        titles = [(0.0, tr("Margin")), (_WIDTHS_SHARE, title)] if has_widths else [(0.0, title)]
        rows.append(heading_row(*titles))
        rows += [Row(partial(_draw_duel, duel, infos), duel=duel.pair) for duel in duels]
    return rows + tie_rows(explanation, infos)


def tie_rows(explanation: Explanation, infos: list[ClassInfo]) -> list[Row]:
    """The sums of f of the tied classes, if those broke a tie."""
    if (sums := explanation.tie_sums) is None:
        return []

    def draw(k: int, pen: Pen) -> None:
        pen.name(0, infos[k], 0.6 * pen.width)
        pen.text(pen.width, signed_value(sums[k]), right=True)

    heading = heading_row((0, tr("Tie rule")), (1, tr("Sum of f")))
    return [heading, *(Row(partial(draw, k)) for k in explanation.tied)]


def graph_row(explanation: Explanation, infos: list[ClassInfo]) -> Row:
    """The decision DAG, with the path that is taken."""
    height = min(34 * len(infos), 220)
    return Row(partial(_draw_graph, explanation, infos, height), height)


def rows_within(room: float, optional: list[Row], rows: list[Row]) -> list[Row]:
    """For a presentation: the rows, after the `optional` ones if those fit, as tight as need be."""
    if _TIGHTEST * sum(row.height for row in optional + rows) <= room:
        rows = optional + rows
    fixed = sum(row.height for row in rows if row.height > _TALLEST_LINE)
    lines = sum(row.height for row in rows) - fixed
    share = min(max((room - fixed) / lines, _TIGHTEST), 1.0)
    return [
        row if row.height > _TALLEST_LINE else row._replace(height=int(share * row.height))
        for row in rows
    ]


def _leaders(explanation: Explanation) -> list[int]:
    classes = range(len(explanation.scores))
    if len(classes) <= _MOST_CLASSES:
        return list(classes)
    merit = explanation.scores if explanation.probabilities is None else explanation.probabilities
    return sorted(classes, key=lambda k: (k != explanation.label, -merit[k]))[:6]


def _response_rows(explanation: Explanation, infos: list[ClassInfo]) -> list[Row]:
    scores = explanation.scores
    reach = max(float(np.abs(scores).max()), 1.5)

    def draw(k: int, pen: Pen) -> None:
        pen.name(0, infos[k], 0.3 * pen.width)
        half = (0.68 * pen.width - 56) / 2
        zero = 0.32 * pen.width + half
        pen.bar(zero, zero + half * scores[k] / reach, infos[k])
        pen.painter.setPen(QPen(QColor(pen.theme.muted), 1))
        pen.painter.drawLine(QLineF(zero, -11, zero, 11))
        colour = None if k == explanation.label else pen.theme.muted
        pen.text(pen.width, signed_value(scores[k]), colour, right=True)

    rows = (Row(partial(draw, k), duel=(k, REST)) for k in range(len(infos)))
    if explanation.strategy.claims:
        return [heading_row((0, tr("Each class against the rest")), (1, "f")), *rows]
    return [heading_row((0, tr("Scores"))), *rows]


def _draw_duel(duel: Duel, infos: list[ClassInfo], pen: Pen) -> None:
    value = signed_value(duel.value)
    skipped = not duel.played
    muted = pen.theme.muted
    left = 0.0
    if duel.width is not None:
        left = _WIDTHS_SHARE * pen.width
        pen.text(0, short_number(duel.width), muted, room=left)
    room = (pen.width - left - 52 - max(pen.painter.fontMetrics().horizontalAdvance(value), 40)) / 3
    x = pen.name(left, infos[duel.first], room, faded=skipped)
    x = pen.name(pen.text(x, tr(" vs "), muted), infos[duel.second], room, faded=skipped)
    if skipped:
        pen.painter.drawLine(QLineF(left - 2, 0.5, x + 2, 0.5))
        pen.text(pen.width, tr("skipped"), muted, right=True)
        return
    pen.text(pen.width - room - 22, value, muted, right=True)
    if duel.winner is None:
        pen.text(pen.width, tr("abstains"), muted, right=True)
    else:
        pen.name(pen.text(pen.width - room - 17, "→ ", muted), infos[duel.winner], room)


def _draw_graph(explanation: Explanation, infos: list[ClassInfo], height: int, pen: Pen) -> None:
    """Node (i, j) is the duel of the first and last of the classes i to j that remain."""
    painter = pen.painter
    theme = pen.theme
    count = len(infos)
    pitch = pen.width / count

    def place(first: int, last: int) -> QPointF:
        depth = 1 - (last - first) / (count - 1)
        return QPointF(pitch * (first + last + 1) / 2, (depth - 0.5) * (height - 26))

    nodes = [(i, j) for i in range(count) for j in range(i + 1, count)]
    path = [duel.pair for duel in explanation.duels if duel.played]
    painter.setPen(QPen(QColor(theme.line), 1))
    ends = [(k, end) for k in range(count) for end in ((0, k), (k, count - 1))]
    painter.drawLines([QLineF(place(k, k), place(*end)) for k, end in ends])  # whole diagonals
    painter.setPen(QPen(QColor(theme.accent), 2.5, c=Qt.PenCapStyle.RoundCap))
    painter.drawPolyline([place(*node) for node in [*path, (explanation.label,) * 2]])
    for node in nodes if count <= _MOST_CLASSES else ():
        centre = place(*node)
        lit = node in path
        painter.setPen(QPen(QColor(theme.accent if lit else theme.line), 1.3))
        painter.setBrush(QColor(theme.selected if lit else theme.paper))
        painter.drawRoundedRect(QRectF(-16, -9, 32, 18).translated(centre), 9, 9)
        for k, shift in zip(node, (-6.5, 6.5), strict=True):
            marker(infos[k], 4, theme).draw(painter, centre.x() + shift, centre.y())
    for k, info in enumerate(infos):
        leaf = place(k, k)
        won = k == explanation.label
        marker(info, 7 if won else min(5, pitch / 2.4), theme).draw(painter, leaf.x(), leaf.y())


def working_tables(explanation: Explanation, names: Sequence[str]) -> list[LatexTable]:
    """The working as tables: the classes, then any duels, then any tie."""
    strategy = explanation.strategy
    columns: dict[str, Sequence[str]] = {tr("class"): names}
    if strategy.can_tie and len(names) > 2:
        columns[tr("votes")] = [Maths(int(votes)) for votes in explanation.votes]
    if not strategy.is_pairwise:
        title = tr("score") if strategy.is_joint else Maths("f")
        columns[title] = [Maths(signed_value(score)) for score in explanation.scores]
    if (chances := explanation.probabilities) is not None:
        columns[tr("probability")] = [Maths(text) for text in percentages(chances.tolist())]
    tables = [LatexTable(list(columns), list(zip(*columns.values(), strict=True)))]

    def cells(duel: Duel) -> list[str]:
        winner = tr("abstains") if duel.winner is None else names[duel.winner]
        return [names[duel.first], names[duel.second], Maths(signed_value(duel.value)), winner]

    if rows := [cells(duel) for duel in explanation.duels if duel.played]:
        tables.append(LatexTable([tr("class"), tr("against"), tr("duel"), tr("winner")], rows))
    if (sums := explanation.tie_sums) is not None:
        rows = [[names[k], Maths(signed_value(sums[k]))] for k in explanation.tied]
        tables.append(LatexTable([tr("tied class"), tr("sum of f")], rows))
    return tables
