"""The preview of a table, and the ways between the preview and the chooser."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from svmgui.core.plane import DuelPlanes
from svmgui.document.document import Document
from svmgui.document.importing import Axes, Import, read_import, with_columns
from svmgui.gui.files.chooser import Chooser, GroupChoice
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import Choice, button, column, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.gui.widgets.plot import Scatter
from svmgui.plot.theme import Theme
from svmgui.runtime.language import tr
from svmgui.tables import ColumnChoice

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
_SHOWN_ROWS = 30
_SHOWN_COLUMNS = 40


class ImportDialog(Dialog):
    """Shows a table's first rows and its points, and calls `chosen` with the accepted reading."""

    chooser_wanted = Signal(object)  # the Import, which is wide

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        title: str,
        reading: Import,
        chosen: Callable[[Import], object],
    ) -> None:
        super().__init__(parent, title, tr("Open"))
        self.reading = reading
        self._runner = Runner(self)
        self.x_column = Choice(tr("x column"), {}, self._choose_columns)
        self.y_column = Choice(tr("y column"), {}, self._choose_columns)
        self.label_column = Choice(tr("Class column"), {}, self._choose_columns)
        self.group_column = GroupChoice(self._choose_group)
        self.logs = [QCheckBox(tr("log")), QCheckBox(tr("log"))]
        for name, box in zip("xy", self.logs, strict=True):
            box.setAccessibleName(tr("Logarithm of {name}", name=name))
            box.clicked.connect(self._choose_columns)
        self.all_columns = button(tr("Make the axes from all columns…"), self._leave, link=True)
        self.sheet = Choice(
            tr("Sheet"), {}, lambda sheet: self._read_again(sheet=sheet, header=None, group=None)
        )
        self.encoding = Choice(
            tr("Encoding"), {}, lambda encoding: self._read_again(encoding=encoding, group=None)
        )
        self.header = QCheckBox(tr("First row is a header"))
        self.header.clicked.connect(
            lambda: self._read_again(header=self.header.isChecked(), group=None)
        )
        self.cells = QTableWidget()
        self.scatter = Scatter(theme)
        self.notes = QPlainTextEdit(readOnly=True)
        self.cells.setAccessibleName(tr("The first rows"))
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setTabKeyNavigation(False)
        self.cells.setFixedHeight(150)
        self.cells.verticalHeader().setDefaultSectionSize(20)
        self.notes.setAccessibleName(tr("What was assumed or skipped"))
        form = QFormLayout()
        for title, choice, box in zip("xy", (self.x_column, self.y_column), self.logs, strict=True):
            line = row(choice, box)
            line.setStretch(0, 1)
            form.addRow(title, line)
            form.setRowVisible(line, self._has_two_features)
            box.setVisible(not reading.names)  # test points go where the training points went
        form.addRow(tr("Class"), self.label_column)
        if not reading.names:  # test points are grouped as the training points are
            form.addRow(tr("Group"), self.group_column)
        if reading.table.sheets:
            form.addRow(tr("Sheet"), self.sheet)
        elif reading.table.encoding:
            form.addRow(tr("Encoding"), self.encoding)
        if reading.table.grid.header is not None:
            form.addRow("", self.header)
        middle = row(column(form, self.notes), self.scatter, spacing=12)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        self.scatter.setHidden(isinstance(reading.plane, DuelPlanes))  # there is no one picture
        footer = row(self.all_columns, None, self.buttons)
        self.setLayout(column(self.cells, middle, footer, margin=12, spacing=10))
        self.resize(860, 600)
        self.accepted.connect(lambda: chosen(self.reading))
        self._show(reading)
        if reading.points is None and not reading.refusal:
            self._choose_columns(None)

    @property
    def _has_two_features(self) -> bool:
        """Whether x and y can be picked. A test set has as many features as the training points."""
        return len(self.reading.names) in (0, 3)

    def _leave(self) -> None:
        self.reject()
        self.chooser_wanted.emit(self.reading)

    def _choose_columns(self, _: object) -> None:
        x, y, label = (
            choice.currentIndex() for choice in (self.x_column, self.y_column, self.label_column)
        )
        reading = self.reading
        self.go.setEnabled(False)
        columns = ColumnChoice((x, y), label)
        if not self._has_two_features:
            columns = replace(reading.columns, label=label)
        ticked = zip((x, y), self.logs, strict=True)
        axes = Axes(log=frozenset(index for index, box in ticked if box.isChecked()))
        self._runner.run(lambda watch: with_columns(reading, columns, axes, watch), self._show)

    def _choose_group(self, column: int | None) -> None:
        self.reading = self.reading.grouped_by(column)
        self._choose_columns(None)

    def _read_again(self, **changes: Any) -> None:
        reading = self.reading
        options = reading.table.form | changes
        self.go.setEnabled(False)
        self._runner.run(
            lambda watch: read_import(
                reading.source, watch, reading.names, reading.plane, **options
            ),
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
        self.group_column.show_group(table, reading.points)
        for axis, index in enumerate((columns.x, columns.y)):
            is_on = index in reading.axes.log
            points = reading.points if self._has_two_features else None
            possible = is_on or (points is not None and bool(points.X[:, axis].min() > 0))
            self.logs[axis].setChecked(is_on)
            self.logs[axis].setEnabled(possible)
            self.logs[axis].setToolTip("" if possible else tr("Some values are not positive."))
        self.all_columns.setVisible(reading.is_wide)
        self.sheet.offer({name: name for name in table.sheets})
        self.sheet.show_value(table.sheet)
        self.encoding.offer(
            {name: name.replace("_", "-") for name in (*_ENCODINGS, table.encoding) if name}
        )
        self.encoding.show_value(table.encoding)
        self.header.setChecked(table.has_header)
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
            size = tr(
                "{points:,} points in {classes} classes.",
                points=len(reading.points.X),
                classes=len(reading.document.classes),
            )
            self.notes.setPlainText("\n\n".join([size, *reading.points.notes]))
        self.go.setEnabled(reading.document is not None)


class TableDialogs(NamedTuple):
    """Leads between the chooser and the preview, either of which calls `chosen` with a reading.

    `current` is the open document, if it was read from this table.
    """

    window: QWidget
    theme: Theme
    name: str
    chosen: Callable[[Import], object]
    current: Document | None = None

    def open(self, reading: Import) -> None:
        """Show the chooser for a wide table, and otherwise the preview."""
        if not reading.is_wide:
            self._preview(reading)
            return
        chooser = Chooser(self.window, self.theme, self.name, reading, self.chosen, self.current)
        # Qt would not keep this object alive for a bound method.
        chooser.preview_wanted.connect(lambda pair: self._preview(pair))
        chooser.open()

    def _preview(self, reading: Import) -> None:
        def back(read: Import) -> None:
            is_same = read.table.sheet == reading.table.sheet
            (self if is_same else self._replace(current=None)).open(read)

        title = tr("Columns of {name}", name=self.name)
        preview = ImportDialog(self.window, self.theme, title, reading, self.chosen)
        preview.chooser_wanted.connect(back)
        preview.open()
