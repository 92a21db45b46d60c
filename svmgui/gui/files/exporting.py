"""Getting results out of the window. Each is made from the document as it was when asked for."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from svmgui.core.plane import Plane
from svmgui.document import exporting
from svmgui.document.document import Document
from svmgui.document.fit import Fit, fit_document
from svmgui.document.recipes import USUAL_SHELL, as_command, as_python
from svmgui.document.rows import POINT_FORMATS, points_csv, points_libsvm, why_no_points
from svmgui.exports.formats import (
    MODEL_FORMATS,
    PAGE,
    files_written,
    points_note,
    privacy_note,
    refusal,
)
from svmgui.exports.rows import classified, classified_csv, prediction_columns
from svmgui.gui.files.picture_dialog import PictureDialog, Subject, remembered_page
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Line, capitals, column, label, plain_tip
from svmgui.gui.widgets.dialog import Dialog, choose_file, write_in_background
from svmgui.plot.page import Page
from svmgui.plot.paper.files import PICTURE_FORMATS, image_at, picture_bytes
from svmgui.runtime.files import refuse_to_overwrite, write_atomically
from svmgui.runtime.language import joined, later, tr
from svmgui.runtime.watch import Watch
from svmgui.tables.words import listed

_BELOW_THE_LIST = 195  # pixels
_MOST_NAMED = 200  # columns, in a tip


class Kind(Enum):
    """What an export holds."""

    MODEL = auto()
    PICTURE = auto()
    POINTS = auto()
    CLASSIFIED = auto()


_GROUPS = {
    Kind.MODEL: (later("Model"), MODEL_FORMATS),
    Kind.PICTURE: (later("Picture"), PICTURE_FORMATS),
    Kind.POINTS: (later("Points"), POINT_FORMATS),
    Kind.CLASSIFIED: (
        later("Classified rows"),
        {".csv": ("CSV", later("Every cell of the rows with no label, and their predictions."))},
    ),
}
_ENDINGS = {Kind.POINTS: "-points", Kind.CLASSIFIED: "-classified"}  # of the suggested names


class Export(NamedTuple):
    """One choice in the dialog. `predictions` is for points as CSV, and `page` for a picture."""

    kind: Kind
    extension: str
    title: str
    predictions: bool = False
    page: Page = Page()
    points: bool = True  # in the picture of a web page


CLASSIFIED_ROWS = Export(Kind.CLASSIFIED, ".csv", "CSV")


class ExportDialog(Dialog):
    """Lists the formats, says why one cannot hold this document, and calls `chosen` with one."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        plane: Plane | None,
        chosen: Callable[[Export], object],
    ) -> None:
        """`plane` is the model's, and tells which text an export would store."""
        super().__init__(parent, tr("Export"), tr("Export…"))
        self._document, self._plane = document, plane
        self.formats = QTreeWidget(columnCount=2)
        self.formats.setHeaderHidden(True)
        self.formats.setRootIsDecorated(False)
        self.formats.setItemsExpandable(False)
        self.formats.setObjectName("choices")
        self.formats.setAccessibleName(tr("Formats"))
        self.formats.setIndentation(12)
        self.formats.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.items: dict[Export, QTreeWidgetItem] = {}
        for kind, (heading, formats) in _GROUPS.items():
            if kind is Kind.CLASSIFIED and not document.unlabelled:
                continue
            group = QTreeWidgetItem(self.formats, [capitals(tr(heading))])
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            group.setForeground(0, self.palette().placeholderText())
            for extension, (title, purpose) in formats.items():  # type: ignore[attr-defined]
                item = QTreeWidgetItem(group, [f"{tr(title)} ({extension})", tr(purpose)])
                self.items[Export(kind, extension, title)] = item
        self.formats.expandAll()
        self.predictions = QCheckBox(tr("Add each point's predicted class and probabilities"))
        self.points = QCheckBox(tr("Show the training points in the page's picture"))
        self.points.setChecked(True)
        self.points.toggled.connect(self._check)
        self.needs = _needed_columns(document)
        self.obstacle = label(kind="warning")
        self.obstacle.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.formats.currentItemChanged.connect(self._check)
        self.formats.itemDoubleClicked.connect(lambda: self.go.click())
        self.formats.setCurrentItem(next(iter(self.items.values())))
        self.advice = label(tr("To save a chart or a table, right-click it in the window."), "note")
        parts = (
            self.formats,
            self.needs,
            self.predictions,
            self.points,
            self.obstacle,
            self.advice,
        )
        self.setLayout(column(*parts, self.buttons, margin=12))
        rows = len(self.items) + self.formats.topLevelItemCount()
        self.resize(680, rows * self.formats.sizeHintForRow(0) + _BELOW_THE_LIST)
        self.accepted.connect(lambda: (export := self._export()) and chosen(export))

    def _export(self) -> Export | None:
        export = next(
            (key for key, item in self.items.items() if item is self.formats.currentItem()), None
        )
        return export and export._replace(
            predictions=self.predictions.isEnabled() and self.predictions.isChecked(),
            points=self.points.isChecked(),
        )

    def _check(self) -> None:
        export = self._export()
        document = self._document
        has_model = bool(document.training or document.model)
        reason, caution = None, ""
        if export and export.kind is Kind.POINTS:
            reason = why_no_points(document)
        elif export and not has_model:
            reason = tr("There is no model yet: it needs points of two classes.")
        elif export and export.kind is Kind.MODEL:
            classes = document.model.classes if document.model else document.counts.nonzero()[0]
            reason = refusal(document.settings, len(classes), export.extension)
            caution = privacy_note(self._plane)
        is_page = export is not None and export.extension == PAGE
        if is_page:
            count = None if document.model else int(document.counts.sum())
            caution = joined(points_note(count, self.points.isChecked()), caution)
        self.obstacle.setText(reason or caution)
        self.points.setVisible(is_page)
        self.predictions.setVisible(not is_page)
        is_points = export is not None and (export.kind, export.extension) == (Kind.POINTS, ".csv")
        self.predictions.setEnabled(has_model and is_points)
        self.go.setEnabled(export is not None and not reason)


def _needed_columns(document: Document) -> Line:
    """Say which columns an exported model takes. The tip lists more of them."""
    names = document.feature_names
    words = tr(
        "A row for the model has these {count:,} columns, in order: {names}",
        count=len(names),
        names=listed(names, 4),
    )
    line = Line(words, "note")
    line.setToolTip(plain_tip(listed(names, _MOST_NAMED)))
    return line


class Exporting(QObject):
    """Writes files and fills the clipboard in the background, in the order asked."""

    def __init__(
        self, window: QWidget, results: Results, picture_size: Callable[[], QSize]
    ) -> None:
        """`picture_size` gives the size of the picture on screen."""
        super().__init__(window)
        self._window = window
        self._results = results
        self._workspace = results.workspace
        self._picture_size = picture_size
        self._last_picture: tuple[object, Page] = (None, Page())  # which data it was of
        self._shows_points = True  # in a page, as last chosen
        self.runner = self._workspace.writing

    def choose(self) -> None:
        """Ask for a format and then for a file, and write it."""
        document, duels = self._workspace.whole, self._results.of_all_duels
        plane = duels.model.plane if duels and duels.document is document else document.plane
        dialog = ExportDialog(self._window, document, plane, self._follow)
        dialog.points.setChecked(self._shows_points)
        dialog.open()

    def _follow(self, export: Export) -> None:
        self._shows_points = export.points
        if export.kind is Kind.PICTURE:
            self._choose_page(export)
        else:
            self.choose_path(export)

    def _choose_page(self, export: Export) -> None:
        """Ask how a picture should look. The last title and limits return only on the same axes."""
        workspace = self._workspace
        document = workspace.document
        data = (workspace.name, document.columns, document.log_axes)
        last_data, last = self._last_picture
        page = remembered_page()
        if data == last_data:
            page = page._replace(title=last.title, limits=last.limits)

        def save(chosen: Page) -> None:
            self._last_picture = (data, chosen)
            self.choose_path(export._replace(page=chosen))

        def copy(chosen: Page) -> None:
            self._last_picture = (data, chosen)
            self._copy_page(chosen)

        PictureDialog(self._window, self._subject(), page, save, copy).open()

    def choose_path(self, export: Export) -> None:
        """Ask for a file, and write this export to it."""
        stem = Path(self._workspace.name).stem + _ENDINGS.get(export.kind, "")
        kinds = f"{tr(export.title)} (*{export.extension})"
        name = stem + export.extension
        choose_file(
            self._window,
            tr("Export"),
            kinds,
            partial(self.write, export),
            name,
            self._workspace.files_read,
        )

    def write(self, export: Export, path: Path) -> None:
        """Write an export in the background, and then tell the user the outcome."""
        document = self._workspace.whole
        before = self._results.of_all_duels if document.has_duels else self._results.current
        files_read = self._workspace.files_read
        subject = self._subject()

        current = self._results.current
        validation = self._results.validation if current and current.document is document else None

        def fit(watch: Watch) -> Fit:
            return fit_document(document, watch, before).calibrated(watch)

        def write(path: Path, watch: Watch) -> list[str]:
            notes: list[str] = []
            content: bytes | str
            if export.kind is Kind.MODEL:
                for file in files_written(path):
                    refuse_to_overwrite(file, *files_read)
                warned = privacy_note(document.plane)  # by the dialog, before anything is written
                notes = exporting.export(fit(watch), path, watch, validation, points=export.points)
                return [note for note in notes if note != warned]
            if export.kind is Kind.PICTURE:
                page = export.page
                drawing = subject.drawing(page, watch)
                content = picture_bytes(drawing, subject.size(page), export.extension, page.dpi)
            elif export.kind is Kind.CLASSIFIED:
                assert document.unlabelled is not None
                found = classified(fit(watch).model, document.unlabelled, watch)
                content = for_excel(classified_csv(found, watch))
            elif export.extension == ".csv":
                answers = None
                if export.predictions:
                    fitted, X = fit(watch).model, document.X
                    answers = prediction_columns(fitted, X, fitted.predict(X, watch), watch)
                content = for_excel(points_csv(document, answers))
            elif export.extension == ".libsvm":
                content, notes = points_libsvm(document)
            else:
                raise NotImplementedError(export)
            write_atomically(path, content)
            return notes

        write_in_background(self._window, self._workspace, path, write)

    def copy_picture(self) -> None:
        """Copy the picture as an export would draw it, at the size that it has on screen."""
        self._copy_page(Page())

    def _copy_page(self, page: Page) -> None:
        subject = self._subject()
        self._copy(
            tr("Copied the picture."),
            lambda watch: image_at(subject.drawing(page, watch), subject.size(page), page.dpi),
        )

    def copy_python(self) -> None:
        """Put a script that trains the same model on the clipboard."""
        document = self._workspace.whole
        source = self._workspace.source
        self._copy(
            tr("Copied Python that trains this model."), lambda _: as_python(document, source)
        )

    def copy_command(self) -> None:
        """Put a shell command that trains the same model on the clipboard."""
        document = self._workspace.whole
        source = self._workspace.source
        self._copy(
            tr("Copied a {shell} command that trains this model.", shell=USUAL_SHELL),
            lambda _: as_command(document, source),
        )

    def _copy(self, done: str, make: Callable[[Watch], QImage | str]) -> None:
        def copy(content: QImage | str) -> None:
            if isinstance(content, str):
                QApplication.clipboard().setText(content)
            else:
                QApplication.clipboard().setImage(content)
            self._workspace.tell(done)

        self.runner.run(make, copy, lambda reason: self._workspace.tell(reason, refusal=True))

    def _subject(self) -> Subject:
        results, size = self._results, self._picture_size()
        return Subject(self._workspace.project, results.current, size, results.validation)


def for_excel(text: str) -> bytes:
    """Encode a CSV file with a byte-order mark, without which Excel does not take it for UTF-8."""
    return text.encode("utf-8-sig", errors="backslashreplace")
