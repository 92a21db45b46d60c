"""Classify a table: rows with no labels come in, and go out with the model's answers."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmgui.document.document import Document
from svmgui.document.rows import with_table_to_classify
from svmgui.gui.files.exporting import CLASSIFIED_ROWS, Exporting
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.dialog import choose_file, message
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import joined, later, tr
from svmgui.runtime.watch import Watch
from svmgui.tables import Advice, read_table
from svmgui.tables.matching import numbers_needed, rows_to_classify
from svmgui.tables.rows import Unlabelled
from svmgui.tables.words import has_own_names

_RENAME = later("Rename the table's columns to match the model's.")
_DRAWN = later("Hollow marks show its rows, in their predicted classes.")
_LISTED = later("Its rows are listed first in the Points tab.")
_SAVE = later(
    "For a file of their predictions, click “Save the classified rows” at the top of Points."
)


class Classifying(QObject):
    """Reads a table to classify, with a trained document or an opened model alike."""

    def __init__(self, window: QWidget, workspace: Workspace, exporting: Exporting) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._exporting = exporting
        self.runner = Runner(self)
        workspace.opened.connect(self.runner.cancel)
        workspace.classified_wanted.connect(self.save)

    def choose(self) -> None:
        """Ask for a table, and `open` it."""
        document = self._workspace.whole
        if document.training or document.model:
            choose_file(self._window, tr("Classify a table"), tr("Tables (*)"), self.open)
        else:
            self._workspace.tell(tr("Classifying needs points of two classes first."), refusal=True)

    def open(self, path: Path) -> None:
        """Show a table's rows on the canvas, in one undo step. Columns are matched by name."""
        document = self._workspace.whole

        def read(watch: Watch) -> tuple[Unlabelled, list[str]]:
            watch.begin(later("Reading"))
            names, plane = _model_columns(document), document.plane
            table = read_table(
                path,
                expected=names,
                check=watch.check,
                advice=Advice(),
                fewest_numbers=numbers_needed(plane),
            )
            rows, (choice, *notes) = rows_to_classify(table, names, plane, advice=tr(_RENAME))
            is_by_name = table.has_header and has_own_names(names)
            return rows, notes if is_by_name else [choice, *notes]

        def show(result: tuple[Unlabelled, list[str]]) -> None:
            workspace = self._workspace
            rows, notes = result
            if workspace.whole.inputs != document.inputs:
                self.open(path)  # the columns changed while it was read
                return
            workspace.open_duel(None)  # the rows are for the whole model
            add = partial(with_table_to_classify, rows=rows, source=path.name)
            if workspace.edit(add, also_of_model=True):
                workspace.work.read_from.add(path)
                workspace.fit_to_data()
                workspace.change_panels(shown=True, tab="points")
                where = joined(tr(_LISTED if workspace.whole.has_duels else _DRAWN), tr(_SAVE))
                workspace.tell(joined(tr("Read {name}.", name=path.name), *notes, where))

        self.runner.run(
            read,
            show,
            lambda reason: message(
                self._window, tr("Cannot classify {name}", name=path.name), reason
            ).open(),
        )

    def save(self) -> None:
        """Ask for a file, and write the rows with their predictions."""
        self._exporting.choose_path(CLASSIFIED_ROWS)


def _model_columns(document: Document) -> tuple[str, ...] | None:
    return document.model.features if document.model else document.feature_names
