"""Getting work into the window: files, samples, lessons and generated points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from svmgui.document.document import Document
from svmgui.document.importing import Import, read_import
from svmgui.document.lesson import Lesson
from svmgui.document.project import Project, parse_project, parse_stored
from svmgui.document.rechoosing import (
    Rechosen,
    as_read,
    has_edits,
    own_reading,
    rechoose,
    rechoose_own,
)
from svmgui.document.recipes import Source
from svmgui.document.samples import Sample, sample_document
from svmgui.exports.formats import MODEL_FORMATS
from svmgui.gui.files.autosave import Autosave, orphan_of
from svmgui.gui.files.gallery import Gallery, GeneratorDialog, Unit
from svmgui.gui.files.import_dialog import TableDialogs
from svmgui.gui.files.saving import Saving, remember
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.dialog import ask, choose_file, message
from svmgui.gui.workspace import PASTED, UNTITLED, Workspace
from svmgui.plot.viewport import Box
from svmgui.runtime.files import fingerprint, read_bytes
from svmgui.runtime.language import joined, later, refused, tr
from svmgui.runtime.watch import Watch


@dataclass
class _LatestTable:
    """The table that was opened last, as it was read. Choose columns starts from it."""

    source: Source | None = None
    reading: Import | None = None


class Opening(QObject):
    """Opens work. The open document stays until the new one has been read, and is safe to drop."""

    def __init__(
        self, window: QWidget, workspace: Workspace, saving: Saving, autosave: Autosave
    ) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._saving = saving
        self._autosave = autosave
        self.runner = Runner(self)
        self._latest = workspace.kept(_LatestTable)

    def new(self) -> None:
        """Start with no points, once any unsaved work is saved or given up."""
        self._replace_points(
            lambda: self._show_points(Project(Document(), box=tuple(Box())), UNTITLED)
        )

    def choose(self) -> None:
        """Ask for a file, and `open` it."""
        choose_file(self._window, tr("Open"), tr("Tables, projects and models (*)"), self.open)

    def choose_sample(self) -> None:
        """Show the gallery, and open what is picked there."""
        starts = (self.open_sample, self.open_lesson, self.new, self.generate)
        Gallery(self._window, self._workspace.theme, *starts).open()

    def open_lesson(self, unit: Unit) -> None:
        """Open a bundled lesson at its first step. It has no file, so Save asks for one."""
        self._read(
            tr(unit.title),
            lambda _: unit.project(),
            lambda project: self._replace(lambda: self._workspace.open(project, unit.title)),
        )

    def open_sample(self, sample: Sample) -> None:
        """Open a sample with its caption and settings, once unsaved work is saved or given up."""
        document = sample_document(sample)
        source = Source(sample.path, {}, document, is_sample=True)
        project = Project(document, caption=sample.caption)
        self._replace_points(lambda: self._show_points(project, sample.title, source))

    def open(self, path: Path) -> None:
        """Open a table, a model, or a project with any work that a killed window left on it."""
        path = path.absolute()
        if window := window_recovering(path):
            self.runner.cancel()
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.raise_()
            window.activateWindow()
            self._workspace.tell(
                tr(
                    "That project is already open here, with recovered work. File → Revert to "
                    "saved opens the file as it was saved."
                )
                if window is self._window
                else tr("{name} is open in another window, with recovered work.", name=path.name)
            )
            return

        def read(watch: Watch) -> tuple[Project, str] | Import:
            watch.begin(later("Reading"))
            if path.suffix.lower() in MODEL_FORMATS.keys() - {".json"}:
                raise refused("This export is for other programs. svmgui opens .json models.")
            content = read_bytes(path)
            if project := parse_stored(content):
                return project, fingerprint(content)
            return read_import(path, watch)

        def show(result: tuple[Project, str] | Import) -> None:
            if isinstance(result, Import):
                self._confirm(path.name, result, self._use_table)
            else:
                self._replace(partial(use, *result, self._workspace.work.fingerprint))
            remember(path)

        def use(project: Project, known: str, last_saved: str | None) -> None:
            if self._workspace.work.fingerprint == last_saved:
                self._open_stored(path, project, known)
            else:  # the question led to a save, which may have been to this very file
                self.open(path)

        self._read(path.name, read, show)

    def revert(self) -> None:
        """Go back to the project's file as it is on disk, once that is known to be readable."""
        workspace = self._workspace
        path = self._workspace.path
        assert path is not None

        def read(_: Watch) -> tuple[Project, str]:
            content = read_bytes(path)
            return parse_project(content), fingerprint(content)

        def show(result: tuple[Project, str]) -> None:
            project, known = result
            go_back = partial(workspace.open, project, path.stem, path=path, fingerprint=known)
            if workspace.modified:
                text = tr("Drop your unsaved changes, and go back to {name}?", name=path.name)
                self._ask_to_drop(tr("Revert to saved"), text, tr("Revert"), go_back)
            else:
                go_back()

        self._read(path.name, read, show)

    def generate(self) -> None:
        """Ask for a pattern, whose points come in one undo step, under the present settings."""
        workspace = self._workspace

        def use(generated: Document, name: str) -> None:
            settings = replace(workspace.whole.settings, class_weight=None, min_recall=None)
            settings = replace(settings, standardize=False, axes="columns", log=())
            project = Project(replace(generated, settings=settings))
            if workspace.is_adding_steps:
                workspace.replace_points(project, None)
            else:
                self._replace(lambda: workspace.open_with_undo(project, name))

        GeneratorDialog(self._window, self._workspace.theme, use).open()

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
        reading = self._latest.reading
        if reading is None or self._latest.source is not workspace.source:
            self._choose_own_columns()
            return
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
                text = "\n".join([*rechosen.losses, tr("Change the columns without those rows?")])
                self._ask_to_drop(tr("Choose columns"), text, tr("Drop them"), adopt)
            else:
                adopt()

        dialogs = TableDialogs(
            self._window, workspace.theme, workspace.name, prepare, state.document
        )
        dialogs.open(reading.with_log_of(state.document))

    def choose_test_set(self) -> None:
        """Ask for a table, and pass it to `open_test_set`."""
        if self._workspace.edit(lambda document: document):  # or it says why not
            choose_file(self._window, tr("Load a test set"), tr("Tables (*)"), self.open_test_set)

    def open_test_set(self, path: Path) -> None:
        """Add a table's rows as test points, in one undo step. Columns are matched by name."""
        document = self._workspace.whole
        names = (*document.feature_names, document.columns[-1])

        def add(reading: Import) -> None:
            points = reading.points
            assert points is not None
            self._workspace.open_duel(None)
            added = self._workspace.edit(lambda d: d.with_test_points(points), test_table=reading)
            self._workspace.work.read_from.add(path)
            if added and len(points.notes) > 1:
                self._workspace.tell(joined(*points.notes[1:]))

        self._read(
            path.name,
            lambda watch: read_import(path, watch, names, document.plane),
            lambda reading: self._confirm(path.name, reading, add),
        )

    def _choose_own_columns(self) -> None:
        """Choose among the cells that a project or a sample holds, with no table at hand."""
        workspace = self._workspace
        state = workspace.history.state
        document = state.document
        if document.features is None and not document.other_cells():
            workspace.tell(tr("These points have no other columns."), refusal=True)
            return

        def adopt(rechosen: Rechosen) -> None:
            workspace.open_duel(None)
            if workspace.history.state is state and workspace.edit(lambda _: rechosen.document):
                workspace.fit_to_data()
                if len(rechosen.document.unlabelled or ()) < len(document.unlabelled or ()):
                    workspace.tell(tr("The rows to classify are dropped. Undo takes it back."))

        def show(reading: Import) -> None:
            def prepare(chosen: Import) -> None:
                self._read(workspace.name, lambda _: rechoose_own(state, reading, chosen), adopt)

            current = as_read(document, reading)
            dialogs = TableDialogs(self._window, workspace.theme, workspace.name, prepare, current)
            dialogs.open(reading)

        self._read(workspace.name, lambda _: own_reading(document), show)

    def _read(self, name: str, read: Callable[[Watch], object], show: Callable) -> None:
        self.runner.run(
            read,
            show,
            lambda reason: message(
                self._window, tr("Cannot open {name}", name=name), reason
            ).open(),
        )

    def _ask_to_drop(self, title: str, text: str, verb: str, drop: Callable[[], object]) -> None:
        discard = QMessageBox.StandardButton.Discard
        ask(self._window, title, text, {discard: drop}, {discard: verb})

    def _confirm(self, name: str, reading: Import, use: Callable[[Import], object]) -> None:
        """Have the user confirm how a table is read, unless it is plain, and then `use` it."""
        has_choices = reading.is_wide or len(reading.table.sheets) > 1
        if has_choices or reading.columns.doubtful or reading.document is None:
            TableDialogs(self._window, self._workspace.theme, name, use).open(reading)
        else:
            use(reading)

    def _replace(self, action: Callable[[], None]) -> None:
        """Do something that drops the work, once its changes are saved or given up."""
        self.runner.cancel()
        self._saving.protect(action)

    def _replace_points(self, action: Callable[[], None]) -> None:
        """As `_replace`, but ask nothing where the points join a lesson, since nothing is lost."""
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
        """Show a table that has been read. With `rechosen`, it is the open table on other axes."""
        assert reading.document is not None and reading.points is not None
        read = reading.document
        document = rechosen.document if rechosen else read
        path = reading.source if isinstance(reading.source, Path) else None
        source = Source(path, reading.options, read)
        self._latest.source, self._latest.reading = source, reading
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

    def _open_stored(self, path: Path, project: Project, known: str) -> None:
        if project.document.model:
            remark = later("An opened model. The points are its support vectors.")
            self._workspace.open(project, path.name, remark=remark)
            self._workspace.work.read_from.add(path)
        elif slot := orphan_of(path):
            self._autosave.recover(slot)
        else:
            self._workspace.open(project, path.stem, path=path, fingerprint=known)


def window_recovering(path: Path) -> QWidget | None:
    """Find the open window that holds recovered work on this project."""
    for window in QApplication.topLevelWidgets():
        workspace = window.findChild(Workspace)
        if window.isVisible() and workspace and workspace.work.is_recovery_of(path):
            return window
    return None
