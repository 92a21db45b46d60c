"""The Points tab's table and numbers, as they are copied and saved."""

from PySide6.QtCore import Qt

from svmgui.core.scaling import Scaling
from svmgui.drawing.paper.plate import Legend
from svmgui.drawing.paper.typeset import MOST_ROWS, omitted
from svmgui.formats.latex import LatexTable, Maths, Statement
from svmgui.gui.tabs.point_list.columns import CLASS, ROLE
from svmgui.gui.tabs.point_list.report import MachineFacts, formula_lines
from svmgui.gui.tabs.point_list.table import PointTable
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import joined, tr


def points_table(model: PointTable, places: Ints) -> LatexTable:
    """These rows of the table, with each point's ID, place, class and measures."""
    columns = [c for c in model.shown_columns() if c <= ROLE or model.is_id(c)]

    def title(column: int) -> str:
        name = model.full_title(column)
        return Maths(name) if CLASS < column < ROLE else name

    def cell(place: int, column: int) -> str:
        role = Qt.ItemDataRole.EditRole if column == CLASS else Qt.ItemDataRole.DisplayRole
        text = str(model.data(model.index(place, column), role))  # a class's name is then whole
        if column == ROLE:
            return Statement(text)
        return text if column == CLASS or column > ROLE else Maths(text)

    rows = [[cell(place, column) for column in columns] for place in places[:MOST_ROWS].tolist()]
    return LatexTable([title(column) for column in columns], rows, omitted(len(places)))


def machine_lines(report: MachineFacts, m: int) -> list[str]:
    """Machine m's whole formula, its numbers and their working."""
    formula, meanings = formula_lines(report.fit, m)
    lines = [*report.summary.splitlines(), *report.sums, *report.remarks]
    return [line for line in [Maths(formula), meanings, *map(Statement, lines)] if line]


def legend_of(title: str, report: MachineFacts, m: int) -> Legend:
    """With the signs and the units of machine m."""
    fit = report.fit
    positive, _ = fit.model.machines.sides[m]
    caption = tr("y = +1 is class {name}.", name=fit.infos[positive].name)
    if fit.model.scaling != Scaling():
        caption = joined(caption, tr("w, b, α and the margins are in standardised units."))
    return Legend(title, caption=caption)
