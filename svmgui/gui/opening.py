"""Getting work into the window: tables, projects, models, samples and pasted cells."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from svmgui.core.errors import SvmguiError
from svmgui.core.watch import Watch
from svmgui.formats.atomic import read_bytes
from svmgui.formats.document import Document
from svmgui.formats.exports import MODEL_FORMATS
from svmgui.formats.project import Project, parse_stored
from svmgui.formats.recipes import Source
from svmgui.formats.samples import Sample, sample_document
from svmgui.gui.dialogs.dialog import choose_file, message
from svmgui.gui.dialogs.gallery import Gallery
from svmgui.gui.dialogs.generating import GeneratorDialog
from svmgui.gui.dialogs.importing import Import, ImportDialog, read_import
from svmgui.gui.runner import Runner
from svmgui.gui.saving import Saving, remember
from svmgui.gui.workspace import Workspace
from svmgui.picture.viewport import Box


class Opening(QObject):
    """The open document stays as it is until the new one has been read."""

    def __init__(self, window: QWidget, workspace: Workspace, saving: Saving) -> None:
        super().__init__(window)
        self._window, self._workspace, self._saving = window, workspace, saving
        self.runner = Runner(self)
        self._table: tuple[Source, Import] | None = None

    def new(self) -> None:
        self._replace(
            lambda: self._workspace.open(Project(Document(), box=tuple(Box())), "Untitled")
        )

    def choose(self) -> None:
        choose_file(self._window, "Open", "Tables, projects and models (*)", self.open)

    def choose_sample(self) -> None:
        Gallery(self._window, self._workspace.theme, self.open_sample).open()

    def open_sample(self, sample: Sample) -> None:
        document = sample_document(sample)
        source = Source(sample.path, {}, document, is_sample=True)
        self._replace(
            lambda: self._workspace.open(
                Project(document), sample.title, caption=sample.caption, source=source
            )
        )

    def open(self, path: Path) -> None:
        path = path.absolute()

        def read(watch: Watch) -> Project | Import:
            watch.begin("Reading")
            if path.suffix.lower() in MODEL_FORMATS.keys() - {".json"}:
                raise SvmguiError("This export is for other programs. svmgui opens .json models.")
            return parse_stored(read_bytes(path)) or read_import(path, watch)

        def show(result: Project | Import) -> None:
            if isinstance(result, Import):
                self._confirm(
                    path.name, result, lambda reading: self._replace(lambda: self._adopt(reading))
                )
            elif result.document.model:
                caption = "An opened model. The points are its support vectors."
                self._replace(lambda: self._workspace.open(result, path.name, caption=caption))
            else:
                self._replace(lambda: self._workspace.open(result, path.stem, path=path))
            remember(path)

        self._read(path.name, read, show)

    def paste(self) -> None:
        cells = QApplication.clipboard().text().encode(errors="replace")

        def show(reading: Import) -> None:
            self._confirm(
                "the pasted cells",
                reading,
                lambda chosen: self._replace(lambda: self._adopt(chosen)),
            )

        self._read("the pasted cells", lambda watch: read_import(cells, watch), show)

    def choose_columns(self) -> None:
        workspace = self._workspace
        if self._table is None or self._table[0] is not workspace.source:
            workspace.tell("The points did not come from a table with other columns.", refusal=True)
            return
        source, reading = self._table

        def adopt(chosen: Import) -> None:
            document, read = workspace.document, source.document
            if (
                document.same_points(read)
                and document.classes == read.classes
                and not workspace.path
            ):
                self._adopt(chosen, keep_settings=True)  # only settings can have changed
            else:
                self._replace(lambda: self._adopt(chosen, keep_settings=True))

        ImportDialog(
            self._window, workspace.theme, f"Columns of {workspace.name}", reading, adopt
        ).open()

    def choose_test_set(self) -> None:
        if self._workspace.edit(lambda document: document):  # or it says why not
            choose_file(self._window, "Load a test set", "Tables (*)", self.open_test_set)

    def open_test_set(self, path: Path) -> None:
        names = self._workspace.document.columns

        def add(reading: Import) -> None:
            points = reading.points
            assert points is not None
            if self._workspace.edit(lambda d: d.with_test_points(points)) and len(points.notes) > 1:
                self._workspace.tell(" ".join(points.notes[1:]))

        self._read(
            path.name,
            lambda watch: read_import(path, watch, names),
            lambda reading: self._confirm(path.name, reading, add),
        )

    def generate(self) -> None:
        def use(generated: Document) -> None:
            def change(document: Document) -> Document:
                return replace(
                    generated,
                    settings=replace(document.settings, standardize=False, class_weight=None),
                )

            if self._workspace.edit(change):
                self._workspace.caption = ""
                self._workspace.fit_to_data()

        GeneratorDialog(self._window, self._workspace.theme, use).open()

    def _read(self, name: str, read: Callable[[Watch], object], show: Callable) -> None:
        self.runner.run(
            read, show, lambda reason: message(self._window, f"Cannot open {name}", reason).open()
        )

    def _confirm(self, name: str, reading: Import, use: Callable[[Import], object]) -> None:
        """A plain table needs no questions."""
        if reading.columns.doubtful or reading.document is None or len(reading.table.sheets) > 1:
            ImportDialog(self._window, self._workspace.theme, f"Open {name}", reading, use).open()
        else:
            use(reading)

    def _replace(self, action: Callable[[], None]) -> None:
        self.runner.cancel()
        self._saving.protect(action)

    def _adopt(self, reading: Import, *, keep_settings: bool = False) -> None:
        assert reading.document is not None and reading.points is not None
        document, workspace = reading.document, self._workspace
        path = reading.source if isinstance(reading.source, Path) else None
        source = Source(path, reading.options, document)
        self._table = (source, reading)
        name, caption = path.name if path else "Pasted cells", " ".join(reading.points.notes)
        settings = replace(
            workspace.document.settings,
            standardize=document.settings.standardize,
            class_weight=None,
        )
        workspace.open(Project(document), name, caption=caption, source=source)
        if keep_settings:
            workspace.change_settings(**settings.as_dict())
