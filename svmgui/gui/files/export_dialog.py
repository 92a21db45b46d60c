"""The Export dialog: every format, with a line on what it is for."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from svmgui.document.document import Document
from svmgui.document.tables.points_files import POINT_FORMATS
from svmgui.drawing.paper.pictures import PICTURE_FORMATS
from svmgui.formats.models.exports import MODEL_FORMATS, refusal
from svmgui.gui.widgets.basics import capitals, column, label
from svmgui.gui.widgets.dialog import Dialog
from svmgui.picture.page import Page
from svmgui.runtime.language import later, tr

_BELOW_THE_LIST = 170  # pixels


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


class Export(NamedTuple):
    """One choice in the dialog. `predictions` concerns only points as CSV, `page` a picture."""

    kind: Kind
    extension: str
    title: str
    predictions: bool = False
    page: Page = Page()


CLASSIFIED_ROWS = Export(Kind.CLASSIFIED, ".csv", "CSV")


class ExportDialog(Dialog):
    """Calls `chosen` with a format, and offers only those that can hold this document."""

    def __init__(
        self, parent: QWidget, document: Document, chosen: Callable[[Export], object]
    ) -> None:
        super().__init__(parent, tr("Export"), tr("Export…"))
        self._document = document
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
        self.obstacle = label(kind="warning")
        self.obstacle.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.formats.currentItemChanged.connect(self._check)
        self.formats.itemDoubleClicked.connect(lambda: self.go.click())
        self.formats.setCurrentItem(next(iter(self.items.values())))
        self.advice = label(tr("To save a chart or a table, right-click it in the window."), "note")
        parts = (self.formats, self.predictions, self.obstacle, self.advice, self.buttons)
        self.setLayout(column(*parts, margin=12))
        rows = len(self.items) + self.formats.topLevelItemCount()
        self.resize(680, rows * self.formats.sizeHintForRow(0) + _BELOW_THE_LIST)
        self.accepted.connect(lambda: (export := self._export()) and chosen(export))

    def _export(self) -> Export | None:
        export = next(
            (key for key, item in self.items.items() if item is self.formats.currentItem()), None
        )
        return export and export._replace(
            predictions=self.predictions.isEnabled() and self.predictions.isChecked()
        )

    def _check(self) -> None:
        export = self._export()
        document = self._document
        has_model = bool(document.training or document.model)
        reason = None
        if export and export.kind is not Kind.POINTS and not has_model:
            reason = tr("There is no model yet: it needs points of two classes.")
        elif export and export.kind is Kind.MODEL:
            classes = document.model.classes if document.model else document.counts.nonzero()[0]
            reason = refusal(document.settings, len(classes), export.extension)
        self.obstacle.setText(reason or "")
        is_points = export is not None and (export.kind, export.extension) == (Kind.POINTS, ".csv")
        self.predictions.setEnabled(has_model and is_points)
        self.go.setEnabled(export is not None and not reason)
