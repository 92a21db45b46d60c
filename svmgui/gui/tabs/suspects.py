"""The part of Evaluate on single rows: those that are probably mislabelled, and the export."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from svmgui.document.document import Document
from svmgui.document.evaluation import Figures, describe_suspect, out_of_fold_csv, suspect_facts
from svmgui.drawing.paper.plate import Legend
from svmgui.drawing.paper.typeset import MOST_ROWS, omitted
from svmgui.formats.atomic import refuse_to_overwrite, write_atomically
from svmgui.formats.latex import LatexTable, Maths
from svmgui.gui.state.runner import Runner
from svmgui.gui.state.workspace import NO_ROWS, Workspace
from svmgui.gui.widgets.basics import button, column, heading, label, row
from svmgui.gui.widgets.dialog import choose_file, message
from svmgui.gui.widgets.figures.offer import offer_table
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import joined, tr
from svmgui.runtime.watch import Watch

_MOST_LISTED = 200
_LINES_IN_SIGHT = 5


class Suspects(QWidget):
    """Shown only with out-of-fold figures. Picking a row selects its point."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: tuple[Document, Figures] | None = None
        self._rows: Ints = NO_ROWS
        self._writing = Runner(self, patience=None)
        self.note = label(kind="note")
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Rows that are probably mislabelled"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.list.clicked.connect(lambda index: self._select(index.row()))
        self.export = button(
            tr("Export the predictions…"),
            self._choose_file,
            tr("Each row with its out-of-fold class and probabilities, as CSV."),
            link=True,
        )
        offer_table(self.list, workspace, tr("Probably mislabelled"), self.list.count, self._table)
        title = heading(tr("Probably mislabelled"))
        self.setLayout(column(title, self.note, self.list, row(self.export, None)))

    def show_figures(self, document: Document, figures: Figures) -> None:
        """List the suspects among this document's rows."""
        self.setVisible(figures.suspects is not None)
        self.list.clear()
        if figures.suspects is None:
            return
        self._shown = document, figures
        count = len(figures.suspects)
        listed = figures.suspects[:_MOST_LISTED]
        self._rows = figures.rows[listed]
        self.list.addItems([describe_suspect(document, figures, place) for place in listed])
        self.list.setVisible(count > 0)
        lines = min(count, _LINES_IN_SIGHT)
        self.list.setFixedHeight(lines * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth())
        text = tr(
            "A model that never saw the row finds its label this unlikely. Click to select it."
        )
        if count > _MOST_LISTED:
            text = joined(text, tr("The export marks all {count:,}.", count=count))
        self.note.setText(text if count else tr("No row looks mislabelled."))

    def _table(self) -> tuple[Legend, LatexTable]:
        assert self._shown is not None
        document, figures = self._shown
        assert figures.suspects is not None
        facts = (suspect_facts(document, figures, place) for place in figures.suspects[:MOST_ROWS])
        rows = [[title, own, Maths(chance), likeliest] for title, own, chance, likeliest in facts]
        header = [tr("row"), tr("label"), tr("probability"), tr("looks like")]
        caption = tr("The probability is the label's, from a model that never saw the row.")
        legend = Legend(tr("Probably mislabelled"), caption=caption)
        return legend, LatexTable(header, rows, omitted(len(figures.suspects)))

    def _select(self, place: int) -> None:
        if place >= 0:
            self._workspace.select(self._rows[[place]])

    def _choose_file(self) -> None:
        name = f"{Path(self._workspace.name).stem}-out-of-fold.csv"
        choose_file(self.window(), tr("Export the predictions"), "CSV (*.csv)", self._write, name)

    def _write(self, path: Path) -> None:
        assert self._shown is not None
        document, figures = self._shown
        files_read = self._workspace.files_read

        def work(watch: Watch) -> None:
            refuse_to_overwrite(path, *files_read)
            # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
            write_atomically(path, out_of_fold_csv(document, figures).encode("utf-8-sig"))

        self._writing.run(
            work,
            lambda _: self._workspace.tell(tr("Exported {name}.", name=path.name)),
            lambda reason: message(self.window(), tr("Not exported"), reason).open(),
        )
