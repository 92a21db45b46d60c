"""The gallery of samples."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from svmgui.document.fit import fit_document
from svmgui.document.look import Look
from svmgui.document.samples import Sample, sample_document, samples
from svmgui.drawing.pictures import thumbnail
from svmgui.drawing.theme import Theme
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import column, label, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.picture.viewport import box_around
from svmgui.runtime.watch import Watch

_SIZE = QSize(150, 104)


class Gallery(Dialog):
    """Calls `chosen` with a sample. The thumbnails arrive one by one."""

    def __init__(self, parent: QWidget, theme: Theme, chosen: Callable[[Sample], object]) -> None:
        super().__init__(parent, "Samples", "Open")
        self._samples = list(samples().values())
        self.list = QListWidget()
        self.caption = label()
        self.list.setObjectName("choices")
        self.list.setAccessibleName("Samples")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setIconSize(_SIZE)
        self.list.setGridSize(_SIZE + QSize(18, 38))
        blank = QPixmap(_SIZE)
        blank.fill(theme.panel)
        for sample in self._samples:
            item = QListWidgetItem(QIcon(blank), sample.title, self.list)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, sample.caption)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)
        self.caption.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        footer = row(self.caption, self.buttons)
        footer.setStretch(0, 1)
        self.setLayout(column(self.list, footer, margin=12))
        self.resize(5 * (_SIZE.width() + 18) + 52, 3 * (_SIZE.height() + 38) + 78)
        self.accepted.connect(lambda: chosen(self._samples[self.list.currentRow()]))
        ratio = parent.devicePixelRatioF()

        def job(watch: Watch) -> Iterator[tuple[int, QImage]]:
            for index, sample in enumerate(samples().values()):
                document = sample_document(sample)
                box = box_around(document.X, document.scaling)
                yield (
                    index,
                    thumbnail(
                        fit_document(document, watch), Look(), box, theme, _SIZE, ratio, watch
                    ),
                )

        Runner(self).submit(job, self._receive)

    def _describe(self, index: int) -> None:
        sample = self._samples[index]
        self.caption.setText(sample.caption + (f"\nData: {sample.credit}" if sample.credit else ""))

    def _receive(self, result: tuple[int, QImage]) -> None:
        index, image = result
        icon = QIcon()
        picture = QPixmap.fromImage(image)
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            icon.addPixmap(picture, mode)
        self.list.item(index).setIcon(icon)
