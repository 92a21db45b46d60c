"""Getting results out of the window. Each is made from the document as it was when asked for."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QApplication,
    QWidget,
)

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
from svmgui.gui.files.export_dialog import ExportDialog, Format, Option
from svmgui.gui.files.picture_dialog import PictureDialog, Subject, remembered_page
from svmgui.gui.results import Results
from svmgui.gui.widgets.dialog import choose_file, write_in_background
from svmgui.gui.widgets.offer import FigureOffer
from svmgui.plot.page import Page
from svmgui.plot.paper.files import PICTURE_FORMATS, image_at, picture_bytes
from svmgui.runtime.files import refuse_to_overwrite, write_atomically
from svmgui.runtime.language import joined, later, tr
from svmgui.runtime.watch import Watch
from svmgui.tables.words import listed

_MOST_NAMED = 6  # columns


class Kind(Enum):
    """What an export holds."""

    MODEL = auto()
    PICTURE = auto()
    POINTS = auto()
    CLASSIFIED = auto()


_CSV = ("CSV", later("Every cell of the rows with no label, and their predictions."))
_MODEL_USAGE = {
    ".json": later(
        "Open the file in svmgui to see the model again.\n"
        "To classify new rows with it, choose File → Classify a table."
    ),
    PAGE: later(
        "Double-click the file to open it in a browser.\n"
        "It works offline, so you can send it to anyone."
    ),
    ".py": later(
        "Put the file beside your own script, and import it.\n"
        "Its function predict takes a list of rows, such as [[1.5, 2]], and returns their classes."
    ),
    ".js": later(
        "Import the file as a module, in a web page or in Node.\n"
        "Its function predict takes an array of rows, and returns their classes."
    ),
    ".onnx": later(
        "Load the file with ONNX Runtime.\n"
        "Its input X takes rows of numbers, and its output label gives their classes."
    ),
}
_USAGE = {
    Kind.PICTURE: later("You can insert the picture into slides or a document."),
    Kind.POINTS: later("The file has a line for each point. svmgui can open it again."),
    Kind.CLASSIFIED: later("Open the file in a spreadsheet. The predictions are its last columns."),
}
_ENDINGS = {Kind.POINTS: "-points", Kind.CLASSIFIED: "-classified"}  # of the suggested names


class Export(NamedTuple):
    """A file to write. `predictions` is for points as CSV, and `page` for a picture."""

    kind: Kind
    extension: str
    title: str
    predictions: bool = False
    page: Page = Page()
    points: bool = True  # in the picture of a web page


CLASSIFIED_ROWS = Export(Kind.CLASSIFIED, ".csv", "CSV")


def _needed_columns(document: Document) -> str:
    """Say which columns an exported model takes."""
    names = document.feature_names
    text = later("The model takes these {count:,} columns, in this order: {names}")
    return tr(text, count=len(names), names=listed(names, _MOST_NAMED))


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
        self.runner = self._workspace.writing
        self._last_title = ""  # of the format that was chosen last
        self._points = Option(later("Show the training points in the page's picture"), True)
        self._predictions = Option(later("Add each point's predicted class and probabilities"))
        # Each gives formats for the work as it is at the moment. A feature may add its own.
        self.sources: list[Callable[[], Iterable[Format]]] = [
            self._models,
            self._pictures,
            self._tables,
            self._code,
        ]

    def choose(self) -> None:
        """Ask for a format, and start its export."""
        formats = [each for source in self.sources for each in source()]
        dialog = ExportDialog(self._window, formats, self._last_title)
        dialog.accepted.connect(lambda: setattr(self, "_last_title", dialog.chosen.title))
        dialog.open()

    def why_no_model(self) -> str:
        """Return the reason that nothing can be made from a model, or else ""."""
        document = self._workspace.whole
        has_model = document.training or document.model
        return "" if has_model else tr("There is no model yet: it needs points of two classes.")

    def _models(self) -> Iterator[Format]:
        document, duels = self._workspace.whole, self._results.of_all_duels
        plane = duels.model.plane if duels and duels.document is document else document.plane
        classes = len(document.model.classes) if document.model else document.class_count
        count = None if document.model else int(document.counts.sum())

        def caution(extension: str) -> str:
            shown = points_note(count, self._points.is_on) if extension == PAGE else ""
            return joined(shown, privacy_note(plane))

        for extension, words in MODEL_FORMATS.items():
            yield self._format("model", Kind.MODEL, extension, words)._replace(
                obstacle=self.why_no_model() or refusal(document.settings, classes, extension),
                note=_needed_columns(document),
                caution=partial(caution, extension),
                option=self._points if extension == PAGE else None,
            )

    def _pictures(self) -> Iterator[Format]:
        for extension, words in PICTURE_FORMATS.items():
            plot = self._format("picture", Kind.PICTURE, extension, words)
            yield plot._replace(obstacle=self.why_no_model())
        purpose = tr("This figure from the panel, as PNG. Its own button has more formats.")
        for offer in self._window.findChildren(FigureOffer):
            if offer.is_open:
                yield Format("picture", offer.name, purpose, offer.save_picture)

    def _tables(self) -> Iterator[Format]:
        document = self._workspace.whole
        for extension, words in POINT_FORMATS.items():
            can_predict = extension == ".csv" and not self.why_no_model()
            yield self._format("points", Kind.POINTS, extension, words)._replace(
                obstacle=why_no_points(document), option=self._predictions if can_predict else None
            )
        if document.unlabelled:
            rows = self._format("points", Kind.CLASSIFIED, ".csv", _CSV)
            yield rows._replace(
                title=tr("Classified rows") + " (.csv)", obstacle=self.why_no_model()
            )

    def _code(self) -> Iterator[Format]:
        if not self._workspace.whole.model:
            script = tr("Copy a script that trains this model again.")
            command = tr("Copy a command for the terminal that trains this model again.")
            yield Format("code", "Python", script, self.copy_python, self.why_no_model())
            yield Format("code", tr("Command"), command, self.copy_command, self.why_no_model())

    def _format(self, group: str, kind: Kind, extension: str, words: tuple[str, str]) -> Format:
        title, purpose = words

        def start() -> None:
            predicts = self._predictions.is_on and not self.why_no_model()
            export = Export(kind, extension, title, predicts, points=self._points.is_on)
            (self._choose_page if kind is Kind.PICTURE else self.choose_path)(export)

        return Format(group, f"{tr(title)} ({extension})", tr(purpose), start)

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
            usage = tr(_USAGE.get(export.kind) or _MODEL_USAGE.get(export.extension, ""))
            notes: list[str] = []
            content: bytes | str
            if export.kind is Kind.MODEL:
                for file in files_written(path):
                    refuse_to_overwrite(file, *files_read)
                warned = privacy_note(document.plane)  # by the dialog, before anything is written
                notes = exporting.export(fit(watch), path, watch, validation, points=export.points)
                return [note for note in (usage, *notes) if note not in (warned, "")]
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
            return [usage, *notes]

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
