"""The choices for an exported picture, beside a preview."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from svmgui.document.fit import Fit
from svmgui.document.project import Project
from svmgui.evaluation.validation import Validation
from svmgui.features import DRAWINGS
from svmgui.gui.runner import Runner, pause
from svmgui.gui.widgets.basics import Choice, button, column, label, row, translated
from svmgui.gui.widgets.dialog import Dialog, preferences
from svmgui.gui.widgets.number_input import parse_number
from svmgui.plot.page import KEY_PLACES, MM_PER_POINT, PRESETS, Page, limit_texts, page_of
from svmgui.plot.paper.files import RATIO, Drawing, as_image
from svmgui.plot.paper.pictures import is_triangle, project_drawing
from svmgui.plot.viewport import Box
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

_PAUSE = 200  # milliseconds
_CUSTOM = "custom"
_REMEMBERED = ("mm", "font_size", "key", "grey")


class Subject(NamedTuple):
    """What is to be pictured: the work as it was when the user asked."""

    project: Project
    fit: Fit | None  # None if the canvas was still waiting for it
    screen_size: QSize
    validation: Validation | None = None  # of the fit, if it is known

    def size(self, page: Page) -> QSize:
        """Return the page's size in points."""
        return QSize(*page.points) if page.points else self.screen_size

    def drawing(self, page: Page, watch: Watch, ratio: float | None = None) -> Drawing:
        """Prepare the picture, which is slow. A preview gives a `ratio`, for coarser regions."""
        size = self.size(page)
        return project_drawing(
            self.project, size, watch, self.fit, page, ratio, validation=self.validation
        )


def remembered_page() -> Page:
    """Return the user's last choices, without those that belong to particular data."""
    try:
        return page_of(**json.loads(str(preferences().value("picture", "{}"))))
    except (SvmguiError, ValueError, TypeError):  # the file was edited by hand
        return Page()


class _Preview(QWidget):
    """Shows a page as large as fits. The page is faint while the choices cannot be drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName(tr("Preview"))
        self.setMinimumSize(360, 300)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        area = QRectF(room)
        area.setSize(
            QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        area.moveCenter(room.center())
        pixels = (area.size() * self.devicePixelRatioF()).toSize()
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.3)
            smoothly = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(area.toRect(), self.image.scaled(pixels, mode=smoothly))
            painter.setPen(self.palette().placeholderText().color())
            painter.drawRect(area.toRect())


class PictureDialog(Dialog):
    """Lets the user change a `page`, and ends by calling `save` or `copy` with the result."""

    def __init__(
        self,
        parent: QWidget,
        subject: Subject,
        page: Page,
        save: Callable[[Page], object],
        copy: Callable[[Page], object],
    ) -> None:
        super().__init__(parent, tr("Export the picture"), tr("Save…"))
        self._subject = subject
        self._deliver = save
        self.page = page
        self._runner = Runner(self)
        self._pause = pause(self, _PAUSE, self._draw)
        sizes = {name: tr(preset.title) for name, preset in PRESETS.items()} | {
            _CUSTOM: tr("Custom")
        }
        self.preset = Choice(tr_in("picture", "Size"), sizes, self._use_preset)
        self.sides = [self._field(tr("Width in mm")), self._field(tr("Height in mm"))]
        self.font_size = self._field(tr("Font size in points"))
        self.font_size.setPlaceholderText(tr("Automatic"))
        self.title = self._field(tr("Title"))
        self.title.setPlaceholderText(tr("None"))
        self.limited = QCheckBox(tr("Set the axis limits"))
        self.limits = [
            self._field(name) for name in (tr("x from"), tr("x to"), tr("y from"), tr("y to"))
        ]
        places = translated(KEY_PLACES)
        self._has_axes = not is_triangle(subject.project)
        if not self._has_axes or (subject.project.look and subject.project.look.view in DRAWINGS):
            del places["inside"]  # there are several plots
        self.key = Choice(tr_in("picture", "Key"), places, lambda _: self._read())
        self.grey = QCheckBox(tr("For grey print"))
        self.obstacle = label(kind="warning")
        self.preview = _Preview()
        self.copy = button(tr("Copy"), lambda: self._finish_with(copy))
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self._arrange()
        self._show_page(page)
        self.limited.toggled.connect(self._read)
        self.grey.toggled.connect(self._read)
        self.accepted.connect(self._finish)
        self._read()

    def _field(self, name: str) -> QLineEdit:
        field = QLineEdit()
        field.setAccessibleName(name)
        field.textEdited.connect(self._read)
        return field

    def _arrange(self) -> None:
        width, height = self.sides
        x0, x1, y0, y1 = self.limits
        form = QFormLayout()
        form.setVerticalSpacing(8)
        form.addRow(tr_in("picture", "Size"), self.preset)
        form.addRow("", row(width, label("×", wrap=False), height, label("mm", wrap=False)))
        form.addRow(tr("Font size"), row(self.font_size, label("pt", wrap=False)))
        form.addRow(tr("Title"), self.title)
        form.addRow(tr_in("picture", "Key"), self.key)
        form.addRow("", self.grey)
        form.addRow("", self.limited)
        form.addRow("x", row(x0, label("–", wrap=False), x1))
        form.addRow("y", row(y0, label("–", wrap=False), y1))
        for place in range(form.rowCount() - 3, form.rowCount()):
            form.setRowVisible(place, self._has_axes)
        self.obstacle.setAlignment(Qt.AlignmentFlag.AlignTop)
        controls = column(form, self.obstacle, spacing=12)
        controls.setStretch(1, 1)
        top = row(controls, self.preview, spacing=16)
        top.setStretch(0, 1)
        top.setStretch(1, 2)
        self.setLayout(column(top, self.buttons, margin=12, spacing=12))
        self.resize(900, 540)

    def _show_page(self, page: Page) -> None:
        self.preset.show_value("screen" if page.mm is None else _CUSTOM)
        self._show_size(page.mm, page.font_size)
        self.title.setText(page.title)
        self.limited.setChecked(self._has_axes and page.limits is not None)
        project = self._subject.project
        texts = limit_texts(Box(*project.box or ()), project.document.log_axes)
        if page.limits:
            texts = [f"{limit:.15g}" for limit in page.limits]
        for field, text in zip(self.limits, texts, strict=True):
            field.setText(text)
        self.key.show_value(page.key)
        self.grey.setChecked(page.grey)

    def _show_size(self, mm: Sequence[float] | None, font_size: float | None) -> None:
        screen = self._subject.screen_size
        mm = mm or [round(side * MM_PER_POINT) for side in (screen.width(), screen.height())]
        for field, side in zip(self.sides, mm, strict=True):
            field.setText(f"{side:g}")
            field.setModified(False)
        self.font_size.setText(f"{font_size:g}" if font_size else "")

    def _use_preset(self, name: str) -> None:
        if name == _CUSTOM:
            self._read(custom=True)
        else:
            self._show_size(PRESETS[name].mm, PRESETS[name].font_size)
            self._read()

    def _read(self, *_: object, custom: bool = False) -> None:
        """Take the choices from the controls, and have them previewed."""
        mm = tuple(parse_number(field.text()) for field in self.sides)
        if self.preset.value != "screen" or any(field.isModified() for field in self.sides):
            name = next((name for name, preset in PRESETS.items() if preset.mm == mm), _CUSTOM)
            self.preset.show_value(_CUSTOM if custom else name)
        is_limited = self.limited.isChecked()
        for field in self.limits:
            field.setEnabled(is_limited)
        font_size = self.font_size.text().strip()
        self._runner.cancel()
        self._pause.stop()
        try:
            self.page = page_of(
                mm=None if self.preset.value == "screen" else mm,
                font_size=parse_number(font_size) if font_size else None,
                title=self.title.text(),
                limits=[parse_number(each.text()) for each in self.limits] if is_limited else None,
                key=self.key.value,
                grey=self.grey.isChecked(),
            )
        except SvmguiError as error:
            self._show_obstacle(str(error))
        else:
            self._show_obstacle("")
            self._pause.start()

    def _draw(self) -> None:
        page = self.page
        subject = self._subject
        size = subject.size(page)
        pixels = RATIO * max(self.preview.width(), self.preview.height())
        ratio = pixels / max(size.width(), size.height())
        self._runner.run(
            lambda watch: as_image(subject.drawing(page, watch, RATIO), size, ratio),
            self._show_preview,
            self._show_obstacle,
        )

    def _show_preview(self, image: QImage) -> None:
        self.preview.image = image
        self.preview.update()

    def _show_obstacle(self, reason: str) -> None:
        self.obstacle.setText(reason)
        for widget in (self.go, self.copy, self.preview):
            widget.setEnabled(not reason)

    def _finish_with(self, deliver: Callable[[Page], object]) -> None:
        self._deliver = deliver
        self.accept()

    def _finish(self) -> None:
        choices = {name: getattr(self.page, name) for name in _REMEMBERED}
        preferences().setValue("picture", json.dumps(choices))
        self._deliver(self.page)
