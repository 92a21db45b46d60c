"""Getting work into the window: files, samples, lessons and generated points."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from svmgui.document.code.recipes import Source
from svmgui.document.course import Unit
from svmgui.document.document import Document
from svmgui.document.examples.samples import Sample, sample_document
from svmgui.document.project import Project, parse_project, parse_stored
from svmgui.document.tables.importing import Import, read_import
from svmgui.formats.atomic import fingerprint, read_bytes
from svmgui.formats.models.exports import MODEL_FORMATS
from svmgui.gui.files.autosave import Autosave, orphan_of
from svmgui.gui.files.gallery import Gallery
from svmgui.gui.files.generator_dialog import GeneratorDialog
from svmgui.gui.files.opening_tables import OpeningTables
from svmgui.gui.files.saving import Saving, remember
from svmgui.gui.state.own_texts import UNTITLED
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.dialog import ask, choose_file
from svmgui.picture.viewport import Box
from svmgui.runtime.language import later, refused, tr
from svmgui.runtime.watch import Watch

_DISCARD = QMessageBox.StandardButton.Discard


def window_recovering(path: Path) -> QWidget | None:
    """The open window that holds recovered work on this project."""
    for window in QApplication.topLevelWidgets():
        workspace = window.findChild(Workspace)
        if window.isVisible() and workspace and workspace.work.is_recovery_of(path):
            return window
    return None


class Opening(OpeningTables):
    """The open document stays as it is until the new one has been read."""

    def __init__(
        self, window: QWidget, workspace: Workspace, saving: Saving, autosave: Autosave
    ) -> None:
        super().__init__(window, workspace, saving)
        self._autosave = autosave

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
        Gallery(self._window, self._workspace.theme, self.open_sample, self.open_lesson).open()

    def open_lesson(self, unit: Unit) -> None:
        """A bundled lesson, at its first step. It has no file, so Save asks for one."""
        self._read(
            tr(unit.title),
            lambda _: unit.project(),
            lambda project: self._replace(lambda: self._workspace.open(project, unit.title)),
        )

    def open_sample(self, sample: Sample) -> None:
        """With its caption and settings, once any unsaved work is saved or given up."""
        document = sample_document(sample)
        source = Source(sample.path, {}, document, is_sample=True)
        project = Project(document, caption=sample.caption)
        self._replace_points(lambda: self._show_points(project, sample.title, source))

    def open(self, path: Path) -> None:
        """A table, a model, or a project, with any unsaved work that a killed window left on it."""
        path = path.absolute()
        if window := window_recovering(path):
            self.runner.cancel()
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.raise_()
            window.activateWindow()
            self._workspace.tell(
                tr("This is that project. File → Revert to saved opens its file.")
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
                ask(
                    self._window,
                    tr("Revert to saved"),
                    text,
                    {_DISCARD: go_back},
                    {_DISCARD: tr("Revert")},
                )
            else:
                go_back()

        self._read(path.name, read, show)

    def generate(self) -> None:
        """Ask for a pattern, whose points come in one undo step, under the present settings."""
        workspace = self._workspace

        def use(generated: Document, name: str) -> None:
            settings = replace(workspace.document.settings, class_weight=None, min_recall=None)
            settings = replace(settings, standardize=False, axes="columns", log=())
            project = Project(replace(generated, settings=settings))
            if workspace.is_adding_steps:
                workspace.replace_points(project, None)
            else:
                self._replace(lambda: workspace.open_with_undo(project, name))

        GeneratorDialog(self._window, self._workspace.theme, use).open()

    def _open_stored(self, path: Path, project: Project, known: str) -> None:
        if project.document.model:
            remark = later("An opened model. The points are its support vectors.")
            self._workspace.open(project, path.name, remark=remark)
            self._workspace.work.read_from.add(path)
        elif slot := orphan_of(path):
            self._autosave.recover(slot)
        else:
            self._workspace.open(project, path.stem, path=path, fingerprint=known)
