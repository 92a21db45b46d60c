"""The working for one row of the user's table: its duels, and the columns that decide one."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPen

from svmgui.analysis.cells import cell_words, statement, unknowns_of_row
from svmgui.analysis.explanation import Duel
from svmgui.analysis.pulls import duel_shares
from svmgui.analysis.rounding import signed_value
from svmgui.core.columns import Columns
from svmgui.core.model import Model
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.verdict import Mistake, Verdict
from svmgui.features.explain.working import Pen, Row, heading_row
from svmgui.plot.text import body_font, short_name
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import joined, later, plural, tr

_MOST_DUELS = 9
MOST_COLUMNS = 6
_VALUE_ROOM = 48  # pixels, at the right of a bar
_LONGEST_NAME = 58  # pixels, of a class in a heading
_BARS_START = 0.52  # as a share of the width
_LOST_ELSEWHERE = later("{label} beats {said}, but loses to {rival} with f\xa0=\xa0{f}.")
_HELD_OUT = later(
    "A model that never saw it took it for {said}, with f = {f} for {label} against {said}."
)
_HELD_OUT_ELSEWHERE = later(
    "The model that held it out took it for {said}. There {label} beat {said}, but lost to {rival} "
    "with f\xa0=\xa0{f}."
)


def row_near(
    document: Document, point: tuple[float, float], reach: float, clicked: int | None = None
) -> int | None:
    """Number a point or row to classify within `reach`: the `clicked` one, or else the nearest."""
    if not document.has_mixed_axes:
        return None
    places = np.concatenate([document.X, document.unlabelled_places])
    distances = np.hypot(*((places - point) / document.scaling.scale).T)
    if document.model:  # its support vectors have no columns
        distances[: len(document.X)] = np.inf
    if clicked in np.flatnonzero(distances <= reach):
        return clicked
    return int(np.nanargmin(distances)) if (distances <= reach).any() else None


def mistake_note(fit: Fit, number: int, verdict: Verdict, names: list[str]) -> str:
    """Say so if the row's label is another class, and if the row is wrong out of fold."""
    document, held_out = fit.document, verdict.held_out
    is_right = verdict.label == verdict.explanation.label
    notes = []
    if number < len(document.X) and not is_right:
        label = document.classes[document.labels[number]].name
        notes.append(tr("But its label is {label}.", label=label))
    if (mistake := verdict.mistake) and mistake.lost.second != mistake.said:
        notes.append(_tell(_LOST_ELSEWHERE, mistake, names))
    if held_out and is_right:
        notes.append(tr("But this model has seen the row."))
    if held_out:
        is_direct = held_out.lost.second == held_out.said
        notes.append(_tell(_HELD_OUT if is_direct else _HELD_OUT_ELSEWHERE, held_out, names))
    return joined(*notes)


def unknowns_note(fit: Fit, row: Floats) -> str:
    """Say so if the row's class rests on gaps, or on values that the model never saw."""
    plane = fit.model.plane
    assert plane is not None
    return unknowns_of_row(plane.inputs, plane.gaps_in(row[None])[0], plane.unseen_in(row[None])[0])


def _tell(words: str, mistake: Mistake, names: list[str]) -> str:
    label, rival, said = (names[k] for k in (*mistake.lost.pair, mistake.said))
    return tr(words, label=label, rival=rival, said=said, f=signed_value(mistake.lost.value))


def duel_rows(verdict: Verdict, infos: list[ClassInfo]) -> list[Row]:
    """The predicted class's closest duels, among them always the one that matters most."""
    duels, telling = verdict.duels, verdict.telling_duel
    shown = duels[:_MOST_DUELS]
    if telling in duels and telling not in shown:
        shown[-1] = telling
    values = np.array([duel.value for duel in shown])

    def draw(duel: Duel, pen: Pen) -> None:
        pen.restyle(1, bold=duel == telling)
        x = pen.text(0, tr("against") + " ", pen.theme.muted)
        pen.name(x, infos[duel.second], _BARS_START * pen.width - x - 6)
        _draw_bar(pen, duel.value, values, infos[duel.first], infos[duel.second])

    rows = [heading_row((0, tr("Its duels, the closest first")))]
    rows += [Row(partial(draw, duel), duel=_sides(duel, infos)) for duel in shown]
    if rest := [duel.value for duel in duels if duel not in shown]:
        text = plural(
            "{count:,} more, from {least}",
            "{count:,} more, from {least} up",
            len(rest),
            least=signed_value(rest[0]),
        )
        rows.append(Row(lambda pen: pen.text(0, text, pen.theme.muted)))
    return rows


def column_rows(
    fit: Fit,
    row: Floats,
    title: str,
    duel: Duel,
    most: int = MOST_COLUMNS,
    fold: Model | None = None,
) -> list[Row]:
    """The sum that leads from a typical row's duel to this row's, with its `most` largest terms.

    With `fold`, the sum is that model's, which never saw the row.
    """
    typical, shares = duel_shares(fold or fit.model, row, *duel.pair)
    first, second = (fit.infos[k] for k in duel.pair)
    order = np.argsort(-np.abs(shares), kind="stable")
    named, others = order[:most], order[most:]
    terms: list[tuple[str, str | None, float]] = [(tr("a typical row"), None, typical)]
    terms += [(*_name_and_cell(fit.model.inputs, j, row[j]), shares[j]) for j in named.tolist()]
    if len(others):
        text = plural("{count:,} other column", "{count:,} other columns", len(others))
        terms.append((text, None, shares[others].sum()))
    total = typical + shares.sum()
    values = np.array([total, *(share for _, _, share in terms)])

    def draw(name: str, cell: str | None, share: float, pen: Pen) -> None:
        metrics = pen.painter.fontMetrics()
        room = _BARS_START * pen.width - 6 - metrics.horizontalAdvance(cell or "")
        name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, int(room))
        pen.text(pen.text(0, name, pen.theme.muted if cell is None else None), cell or "")
        _draw_bar(pen, share, values, first, second)

    def draw_total(pen: Pen) -> None:
        pen.painter.setPen(QPen(QColor(pen.theme.line), 1))
        pen.painter.drawLine(QLineF(0, -9.5, pen.width, -9.5))  # clear of a squeezed row too
        pen.restyle(1, bold=True)
        pen.text(0, title, room=_BARS_START * pen.width - 6)
        _draw_bar(pen, total, values, first, second)

    classes = tuple(info.name for info in fit.infos)
    one, other = (short_name(classes[k], classes, body_font(), _LONGEST_NAME) for k in duel.pair)
    heading = tr("What decides {first} against {second}", first=one, second=other)
    if fold:
        heading = tr("Why {first} lost to {second} when held out", first=one, second=other)
    rows = [Row(partial(draw, *term)) for term in terms]
    top = heading_row((0, heading))
    return [top, *rows, Row(draw_total, 26, _sides(duel, fit.infos))]


def _name_and_cell(inputs: Columns, column: int, value: float) -> tuple[str, str]:
    """A column's words, which may be cut short, and its number, which never is."""
    if column in inputs.text or np.isnan(value):
        return statement(inputs, column, value), ""
    number = cell_words(inputs, column, value, digits=4 if abs(value) < 1000 else 7)
    return inputs.name(column), " = " + number.replace("-", "−")


def _draw_bar(pen: Pen, value: float, among: Floats, first: ClassInfo, second: ClassInfo) -> None:
    """A value and its bar, in the colour of the class that it favours. `among` sets the scale."""
    low, high = min(among.min(), 0.0), max(among.max(), 1e-9)
    start = _BARS_START * pen.width
    unit = (pen.width - _VALUE_ROOM - start) / (high - low)
    zero = start - low * unit
    pen.bar(zero, zero + value * unit, first if value > 0 else second)
    pen.text(pen.width, signed_value(round(value, 2)), right=True)


def _sides(duel: Duel, infos: list[ClassInfo]) -> tuple[int, int]:
    """The duel's classes in the order that `class_pairs` gives them."""
    low, high = sorted(duel.pair)
    return (high, low) if len(infos) == 2 else (low, high)
