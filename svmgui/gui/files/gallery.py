"""The gallery of lessons and samples, and the generator of synthetic points."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QFocusEvent, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QSpinBox, QWidget

from svmgui.core.limits import MAX_CLASSES, MAX_POINTS
from svmgui.document.document import Document, lettered_document
from svmgui.document.duels import duel_document, duels_of
from svmgui.document.fit import fit_document
from svmgui.document.look import Look, Screen
from svmgui.document.project import Project
from svmgui.document.samples import PATTERNS, Sample, generate, sample_document, samples
from svmgui.features import NAMED_PROJECTS, load
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import Choice, column, heading, label, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.gui.widgets.number_input import DecimalSpinBox
from svmgui.gui.widgets.plot import Scatter
from svmgui.gui.workspace import GENERATED
from svmgui.plot.paper.pictures import thumbnail
from svmgui.plot.text import text_height
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import box_around
from svmgui.runtime.language import later, tr, tr_in
from svmgui.runtime.watch import Watch

_SIZE = QSize(126, 84)
_CELL = _SIZE + QSize(10, 48)
_ACROSS = 7  # thumbnails on a shelf
_GAP = 2  # between the duels of one thumbnail
_TITLES = {
    "blobs": later("Blobs"),
    "moons": later("Moons"),
    "rings": later("Rings"),
    "spirals": later("Spirals"),
    "checkerboard": later("Checkerboard"),
}
_USUAL_NOISE = {"blobs": 0.55, "moons": 0.2, "rings": 0.15, "spirals": 0.08, "checkerboard": 0.0}


class Unit(Protocol):
    """A bundled lesson, as the table of features lists it in NAMED_PROJECTS."""

    @property
    def title(self) -> str: ...
    @property
    def summary(self) -> str: ...
    def project(self) -> Project: ...


class Exhibit(NamedTuple):
    """A lesson or a sample, as the gallery has it."""

    title: str
    caption: str
    cover: Callable[[], Screen]  # what its thumbnail shows
    open: Callable[[], object]


class Shelf(QListWidget):
    """Thumbnails with titles. Tabbing to the shelf picks one of them."""

    def __init__(self, name: str, exhibits: list[Exhibit], theme: Theme) -> None:
        super().__init__()
        self.exhibits = exhibits
        self.setObjectName("choices")
        self.setAccessibleName(name)
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setIconSize(_SIZE)
        self.setGridSize(_CELL)
        blank = QPixmap(_SIZE)
        blank.fill(theme.panel)
        for exhibit in exhibits:
            item = QListWidgetItem(QIcon(blank), exhibit.title, self)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, exhibit.caption)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.setCurrentRow(max(self.currentRow(), 0))


class Gallery(Dialog):
    """Shelves of lessons and samples, whose thumbnails arrive one by one. Opens what is picked."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        open_sample: Callable[[Sample], object],
        open_lesson: Callable[[Unit], object],
        new: Callable[[], object],
        generate: Callable[[], object],
    ) -> None:
        super().__init__(parent, tr("Samples and lessons"), tr("Open"))
        units = [
            _of_lesson(unit, open_lesson)
            for place in NAMED_PROJECTS
            for unit in load(place).values()
        ]
        self.lessons = Shelf(tr("Lessons"), units, theme)
        self.own = Shelf(tr("Your own"), _own_exhibits(new, generate), theme)
        self.own.setFixedWidth(2 * _CELL.width() + 8)
        for shelf in (self.lessons, self.own):
            shelf.setFixedHeight(_CELL.height() + 6)
            shelf.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list = Shelf(
            tr("Samples"), [_of_sample(s, open_sample) for s in samples().values()], theme
        )
        self._shelves = (self.lessons, self.own, self.list)
        exhibits = [exhibit for shelf in self._shelves for exhibit in shelf.exhibits]
        self._picked = exhibits[0]
        self.caption = label()
        for shelf in self._shelves:
            shelf.itemSelectionChanged.connect(partial(self._pick, shelf))
            shelf.itemDoubleClicked.connect(self.accept)
        self.lessons.setCurrentRow(0)

        footer = row(self.caption, self.buttons)
        footer.setStretch(0, 1)
        lessons = column(heading(tr("Lessons")), self.lessons)
        top = row(lessons, column(heading(tr("Your own")), self.own))
        layout = column(top, 2, heading(tr("Samples")), self.list, footer, margin=12)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self._take_room([exhibit.caption for exhibit in exhibits])
        self.accepted.connect(lambda: self._picked.open())
        ratio = parent.devicePixelRatioF()
        self._items = [shelf.item(k) for shelf in self._shelves for k in range(shelf.count())]

        def job(watch: Watch) -> Iterator[tuple[int, QImage]]:
            for index, exhibit in enumerate(exhibits):
                yield index, _picture(exhibit.cover(), theme, _SIZE, ratio, watch)

        Runner(self).submit(job, self._receive)

    def _take_room(self, captions: list[str]) -> None:
        """Make room for the longest caption, so that the shelves stand still."""
        width = _ACROSS * _CELL.width() + 50
        room = width - self.buttons.sizeHint().width() - 36
        tallest = max(text_height(caption, self.caption.font(), room) for caption in captions)
        self.caption.setMinimumHeight(tallest + 4)
        height = 4 * _CELL.height() + tallest + 106
        self.resize(width, min(height, self.screen().availableSize().height() - 40))

    def _pick(self, shelf: Shelf) -> None:
        for item in shelf.selectedItems():
            self._picked = shelf.exhibits[shelf.row(item)]
            self.caption.setText(self._picked.caption)
            for other in self._shelves:
                if other is not shelf:
                    other.clearSelection()

    def _receive(self, result: tuple[int, QImage]) -> None:
        index, image = result
        icon = QIcon()
        picture = QPixmap.fromImage(image)
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            icon.addPixmap(picture, mode)
        self._items[index].setIcon(icon)


def _picture(cover: Screen, theme: Theme, size: QSize, ratio: float, watch: Watch) -> QImage:
    """Draw a thumbnail. Where each duel has a plane, only four of the duels are fitted."""
    document = cover.document
    if document.training is None:
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(theme.panel)
        return image
    if not document.has_duels:
        box = box_around(document.X, document.scaling)
        return thumbnail(fit_document(document, watch), cover.look, box, theme, size, ratio, watch)
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(theme.paper)
    duels, tile = duels_of(document), (size - QSize(_GAP, _GAP)) / 2
    with QPainter(image) as painter:
        for place in range(4):
            duel = Screen(duel_document(document, duels[place * len(duels) // 4]))
            down, across = divmod(place, 2)
            corner = QPoint(across * (tile.width() + _GAP), down * (tile.height() + _GAP))
            painter.drawImage(corner, _picture(duel, theme, tile, ratio, watch))
    return image


def _own_exhibits(new: Callable[[], object], make: Callable[[], object]) -> list[Exhibit]:
    def pattern() -> Screen:
        return Screen(lettered_document(*generate("checkerboard", 200, 2, 0.0, 0)))

    blank = tr("Start with a blank plot, and draw your own points.")
    random = tr("Make random points in a pattern of your choice.")
    return [
        Exhibit(tr("Blank"), blank, lambda: Screen(Document()), new),
        Exhibit(tr("Generate…"), random, pattern, make),
    ]


def _of_sample(sample: Sample, open_sample: Callable[[Sample], object]) -> Exhibit:
    caption = tr(sample.caption)
    if sample.credit:
        caption += "\n" + tr("Data: {credit}", credit=tr(sample.credit))
    return Exhibit(
        tr(sample.title),
        caption,
        lambda: Screen(sample_document(sample)),
        partial(open_sample, sample),
    )


def _of_lesson(unit: Unit, open_lesson: Callable[[Unit], object]) -> Exhibit:
    def cover() -> Screen:
        """Show a later step, since the first often only poses the problem."""
        steps = unit.project().lesson.steps
        screen = steps[2 * len(steps) // 3].screen
        return Screen(screen.document, Look(hidden=screen.look.hidden))

    return Exhibit(tr(unit.title), tr(unit.summary), cover, partial(open_lesson, unit))


class GeneratorDialog(Dialog):
    """Previews synthetic points, and calls `chosen` with them and with a name for them."""

    def __init__(
        self, parent: QWidget, theme: Theme, chosen: Callable[[Document, str], object]
    ) -> None:
        super().__init__(parent, tr("Generate points"), tr("Replace the points"))
        self.pattern = Choice(
            tr("Pattern"), {name: tr(_TITLES[name]) for name in PATTERNS}, self._use_pattern
        )
        self.points = QSpinBox(minimum=2, maximum=MAX_POINTS, value=200, singleStep=50)
        self.classes = QSpinBox(minimum=2, maximum=MAX_CLASSES, value=3)
        self.noise = DecimalSpinBox(maximum=5, singleStep=0.05, value=_USUAL_NOISE["blobs"])
        self.seed = QSpinBox(maximum=10**6)
        self.scatter = Scatter(theme)
        form = QFormLayout()
        form.addRow(tr("Pattern"), self.pattern)
        for title, box in (
            (tr_in("how many", "Points"), self.points),
            (tr_in("how many", "Classes"), self.classes),
            (tr("Noise"), self.noise),
            (tr("Seed"), self.seed),
        ):
            form.addRow(title, box)
            box.setAccessibleName(title)
            box.valueChanged.connect(self._generate)
        top = row(form, self.scatter, spacing=12)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.buttons, margin=12))
        self.accepted.connect(
            lambda: (
                self.scatter.document
                and chosen(self.scatter.document, GENERATED[self.pattern.value])
            )
        )
        self._generate()

    def _use_pattern(self, pattern: str) -> None:
        self.noise.setValue(_USUAL_NOISE[pattern])
        self._generate()

    def _generate(self) -> None:
        classes = self.classes.value()
        size = max(self.points.value(), classes)
        X, labels = generate(
            str(self.pattern.value), size, classes, self.noise.value(), self.seed.value()
        )
        self.scatter.show_document(lettered_document(X.round(4), labels))
