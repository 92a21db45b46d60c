"""The preview of a table: choose its columns, sheet and encoding, and see the result at once."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from svmgui.document.importing import Import, read_import, with_columns
from svmgui.drawing.theme import Theme
from svmgui.formats.tables import Choice as Columns
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import Choice, column, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.gui.widgets.scatter import Scatter

_ENCODINGS = (
    "utf_8",
    "utf_16",
    "cp1252",
    "cp1250",
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1254",
    "gb18030",
    "big5",
    "shift_jis",
    "euc_jp",
    "euc_kr",
    "mac_roman",
)
_SHOWN_ROWS, _SHOWN_COLUMNS = 30, 40


class ImportDialog(Dialog):
    """Calls `chosen` with the reading that the user accepts."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        title: str,
        reading: Import,
        chosen: Callable[[Import], object],
    ) -> None:
        super().__init__(parent, title, "Open")
        self.reading = reading
        self._runner = Runner(self)
        self.x_column, self.y_column, self.label_column = (
            Choice(f"{name} column", {}, self._choose_columns) for name in ("x", "y", "Class")
        )
        self.sheet = Choice("Sheet", {}, lambda sheet: self._read_again(sheet=sheet))
        self.encoding = Choice("Encoding", {}, lambda encoding: self._read_again(encoding=encoding))
        self.cells = QTableWidget()
        self.scatter = Scatter(theme)
        self.notes = QPlainTextEdit(readOnly=True)
        self.cells.setAccessibleName("The first rows")
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setTabKeyNavigation(False)
        self.cells.setFixedHeight(150)
        self.cells.verticalHeader().setDefaultSectionSize(20)
        self.notes.setAccessibleName("What was assumed or skipped")
        form = QFormLayout()
        for title, choice in (
            ("x", self.x_column),
            ("y", self.y_column),
            ("Class", self.label_column),
        ):
            form.addRow(title, choice)
        if reading.table.sheets:
            form.addRow("Sheet", self.sheet)
        elif reading.table.encoding:
            form.addRow("Encoding", self.encoding)
        middle = row(column(form, self.notes), self.scatter, spacing=12)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        self.setLayout(column(self.cells, middle, self.buttons, margin=12, spacing=10))
        self.resize(860, 600)
        self.accepted.connect(lambda: chosen(self.reading))
        self._show(reading)

    def _choose_columns(self, _: object) -> None:
        x, y, label = (
            choice.currentIndex() for choice in (self.x_column, self.y_column, self.label_column)
        )
        reading = self.reading
        self.go.setEnabled(False)
        self._runner.run(
            lambda watch: with_columns(reading, Columns(x, y, label, False)), self._show
        )

    def _read_again(self, **options: Any) -> None:
        reading = self.reading
        self.go.setEnabled(False)
        self._runner.run(
            lambda watch: read_import(reading.source, watch, reading.names, **options),
            self._show,
            self.notes.setPlainText,
        )

    def _show(self, reading: Import) -> None:
        self.reading = reading
        table = reading.table
        columns = reading.columns
        for choice, index in (
            (self.x_column, columns.x),
            (self.y_column, columns.y),
            (self.label_column, columns.label),
        ):
            choice.offer(dict(enumerate(table.names)))
            choice.show_value(index)
        self.sheet.offer({name: name for name in table.sheets})
        self.sheet.show_value(table.sheet)
        self.encoding.offer(
            {name: name.replace("_", "-") for name in (*_ENCODINGS, table.encoding) if name}
        )
        self.encoding.show_value(table.encoding)
        head = table.head(_SHOWN_ROWS)
        names = table.names[:_SHOWN_COLUMNS]
        self.cells.setRowCount(len(head))
        self.cells.setColumnCount(len(names))
        self.cells.setHorizontalHeaderLabels(names)
        for r, cells in enumerate(head):
            for c, text in enumerate(cells[:_SHOWN_COLUMNS]):
                self.cells.setItem(r, c, QTableWidgetItem(text))
        self.cells.resizeColumnsToContents()
        self.scatter.show_document(reading.document)
        self.notes.setPlainText(reading.refusal)
        if reading.points and reading.document:
            size = f"{len(reading.points.X):,} points in {len(reading.document.classes)} classes."
            self.notes.setPlainText("\n\n".join([size, *reading.points.notes]))
        self.go.setEnabled(reading.document is not None)
