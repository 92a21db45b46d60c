"""Getting a table into the window: pasted, with other columns, or as a test set."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from svmgui.document.code.recipes import Source
from svmgui.document.lessons.lesson import Lesson
from svmgui.document.project import Project
from svmgui.document.tables.importing import Import, read_import
from svmgui.document.work.columns import (
    Rechosen,
    as_read,
    has_edits,
    own_reading,
    rechoose,
    rechoose_own,
)
from svmgui.gui.files.saving import Saving
from svmgui.gui.files.tables.table_dialogs import TableDialogs
from svmgui.gui.state.own_texts import PASTED
from svmgui.gui.state.runner import Runner
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.dialog import ask, choose_file, message
from svmgui.runtime.language import joined, tr
from svmgui.runtime.watch import Watch

_DISCARD = QMessageBox.StandardButton.Discard


class OpeningTables(QObject):
    """The part of Opening that reads tables, and asks before work is replaced."""

    def __init__(self, window: QWidget, workspace: Workspace, saving: Saving) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._saving = saving
        self.runner = Runner(self)
        self.table: tuple[Source, Import] | None = None

    def paste(self) -> None:
        """Read the clipboard's text as a table, in place of the document."""
        cells = QApplication.clipboard().text().encode(errors="replace")
        name = tr("the pasted cells")

        def show(reading: Import) -> None:
            self._confirm(name, reading, self._use_table)

        self._read(name, lambda watch: read_import(cells, watch), show)

    def choose_columns(self) -> None:
        """Show the open table's chooser or preview again, and ask before anything would be lost."""
        workspace = self._workspace
        if self.table is None or self.table[0] is not workspace.source:
            self._choose_own_columns()
            return
        reading = self.table[1]
        state = workspace.history.state

        def prepare(chosen: Import) -> None:
            self._read(
                workspace.name,
                lambda _: (rechoose(state, reading, chosen), has_edits(state, reading)),
                lambda result: confirm(chosen, *result),
            )

        def confirm(chosen: Import, rechosen: Rechosen, edited: bool) -> None:
            def adopt() -> None:
                is_changed = edited or workspace.path or workspace.history.state is not state
                if is_changed and not workspace.is_adding_steps:
                    self._replace(lambda: self._adopt(chosen, rechosen))
                else:
                    self._adopt(chosen, rechosen)

            if rechosen.losses:
                text = "\n".join(
                    [*rechosen.losses, tr("Change the columns without those test points?")]
                )
                ask(
                    self._window,
                    tr("Test set"),
                    text,
                    {_DISCARD: adopt},
                    {_DISCARD: tr("Drop them")},
                )
            else:
                adopt()

        dialogs = TableDialogs(
            self._window, workspace.theme, workspace.name, prepare, state.document
        )
        dialogs.open(reading.with_log_of(state.document))

    def _choose_own_columns(self) -> None:
        """A project or a sample has no table at hand, but holds every row's cells."""
        workspace = self._workspace
        state = workspace.history.state
        document = state.document
        if document.features is None and not document.other_cells():
            workspace.tell(tr("These points have no other columns."), refusal=True)
            return

        def adopt(rechosen: Rechosen) -> None:
            if workspace.history.state is state and workspace.edit(lambda _: rechosen.document):
                workspace.fit_to_data()
                if document.unlabelled:
                    workspace.tell(tr("The rows to classify are dropped. Undo takes it back."))

        def show(reading: Import) -> None:
            def prepare(chosen: Import) -> None:
                self._read(workspace.name, lambda _: rechoose_own(state, reading, chosen), adopt)

            current = as_read(document, reading)
            dialogs = TableDialogs(self._window, workspace.theme, workspace.name, prepare, current)
            dialogs.open(reading)

        self._read(workspace.name, lambda _: own_reading(document), show)

    def choose_test_set(self) -> None:
        """Ask for a table, and pass it to `open_test_set`."""
        if self._workspace.edit(lambda document: document):  # or it says why not
            choose_file(self._window, tr("Load a test set"), tr("Tables (*)"), self.open_test_set)

    def open_test_set(self, path: Path) -> None:
        """Add its rows as test points, in one undo step. Columns are matched by name."""
        document = self._workspace.document
        names = (*document.feature_names, document.columns[-1])

        def add(reading: Import) -> None:
            points = reading.points
            assert points is not None
            added = self._workspace.edit(lambda d: d.with_test_points(points), test_table=reading)
            self._workspace.work.read_from.add(path)
            if added and len(points.notes) > 1:
                self._workspace.tell(joined(*points.notes[1:]))

        self._read(
            path.name,
            lambda watch: read_import(path, watch, names, document.plane),
            lambda reading: self._confirm(path.name, reading, add),
        )

    def _read(self, name: str, read: Callable[[Watch], object], show: Callable) -> None:
        self.runner.run(
            read,
            show,
            lambda reason: message(
                self._window, tr("Cannot open {name}", name=name), reason
            ).open(),
        )

    def _confirm(self, name: str, reading: Import, use: Callable[[Import], object]) -> None:
        """A plain table needs no questions."""
        has_choices = reading.is_wide or len(reading.table.sheets) > 1
        if has_choices or reading.columns.doubtful or reading.document is None:
            TableDialogs(self._window, self._workspace.theme, name, use).open(reading)
        else:
            use(reading)

    def _replace(self, action: Callable[[], None]) -> None:
        self.runner.cancel()
        self._saving.protect(action)

    def _replace_points(self, action: Callable[[], None]) -> None:
        """Points that join a lesson lose nothing, so nothing is asked."""
        if self._workspace.is_adding_steps:
            self.runner.cancel()
            action()
        else:
            self._replace(action)

    def _show_points(self, project: Project, name: str, source: Source | None = None) -> None:
        workspace = self._workspace
        if workspace.is_adding_steps:
            workspace.replace_points(project, source)
        else:
            was_preparing = workspace.preparing
            workspace.open(project, name, source=source)
            workspace.prepare(was_preparing)

    def _use_table(self, reading: Import) -> None:
        self._replace_points(lambda: self._adopt(reading))

    def _adopt(self, reading: Import, rechosen: Rechosen | None = None) -> None:
        assert reading.document is not None and reading.points is not None
        read = reading.document
        document = rechosen.document if rechosen else read
        path = reading.source if isinstance(reading.source, Path) else None
        source = Source(path, reading.options, read)
        self.table = (source, reading)
        said, *notes = reading.points.notes
        if (width := len(read.feature_names)) > 2:  # their names could fill the window
            said = tr(
                "The axes come from {width:,} columns; the label is {label!r}.",
                width=width,
                label=read.columns[-1],
            )
        project = Project(document, caption=joined(said, *notes))
        name = path.name if path else PASTED
        workspace = self._workspace
        if rechosen is None:
            self._show_points(project, name, source)
        elif workspace.is_adding_steps:
            workspace.replace_points(project, source, rechosen.test_tables)
        else:
            unsaved = document.settings != read.settings or not document.same_points(read)
            unsaved = unsaved or workspace.lesson != Lesson()
            project = project._replace(lesson=workspace.lesson)
            read_from = workspace.work.read_from
            workspace.open(
                project, name, source=source, unsaved=unsaved, test_tables=rechosen.test_tables
            )
            workspace.work.read_from |= read_from
