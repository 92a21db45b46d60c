"""Small widgets that many places use. None of them reads a user's text as markup."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from svmgui.runtime.language import tr

Item = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
L = TypeVar("L", bound=QBoxLayout)


def label(text: str = "", kind: str = "", *, wrap: bool = True) -> QLabel:
    """`kind` names a style: "note", "warning" or "heading"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(kind)
    if wrap:
        widget.setMinimumWidth(40)  # or one long word would widen the window
    return widget


def capitals(text: str) -> str:
    """For a heading. The symbols f and w stay as they are."""
    return re.sub(r"\b[FW]\b", lambda symbol: symbol[0].lower(), text.upper(), flags=re.ASCII)


def heading(text: str) -> QLabel:
    """A section's title, in small grey capitals."""
    return label(capitals(text), "heading")


class Line(QLabel):
    """One line that is cut short rather than ask for more room."""

    def __init__(self, text: str = "", kind: str = "note") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(kind)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def button(
    text: str, action: Callable[[], object], tip: str = "", *, link: bool = False
) -> QPushButton:
    """`action` gets no arguments. A `link` looks like one, and takes no more room than its text."""
    widget = QPushButton(text, autoDefault=False)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda: action())
    if link:
        widget.setObjectName("link")
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    return widget


def translated(titles: Mapping[str, str]) -> dict[str, str]:
    """A table of texts that `later` has marked, as options for a Choice."""
    return {value: tr(title) for value, title in titles.items()}


class Choice(QComboBox):
    """A drop-down list of values. `chosen` hears from the user only, never from `show_value`."""

    def __init__(
        self, name: str, options: Mapping, chosen: Callable[..., object], tip: str = ""
    ) -> None:
        super().__init__()
        self._options: dict = {}
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # the wheel does not give it the focus
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        """The key of the option in sight, or None if there are no options."""
        return list(self._options)[self.currentIndex()] if self._options else None

    def paintEvent(self, event: QPaintEvent) -> None:
        """A long text loses its middle. Qt would cut it off, with no sign of that."""
        option = QStyleOptionComboBox()
        box = QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        area = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        cut = Qt.TextElideMode.ElideMiddle
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), cut, area.width() - 2
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and never chooses."""
        event.ignore()

    def offer(self, options: Mapping) -> None:
        """Map each value to its text. Offering the same again keeps the choice."""
        if options != self._options:
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def show_value(self, value: object) -> None:
        """A value that is not on offer shows the first option."""
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else 0)

    def forbid(self, value: object, reason: str | None) -> None:
        """Grey an option out, with the reason as its tip. None allows it again."""
        item = self.model().item(list(self._options).index(value))  # type: ignore[attr-defined]
        item.setEnabled(not reason)
        item.setToolTip(reason or "")


class Slider(QSlider):
    """A horizontal slider."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and never slides."""
        event.ignore()


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """From left to right. A number is a gap in pixels, and None takes up the slack."""
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    """From top to bottom, with items as for `row`."""
    return _filled(QVBoxLayout(), items, margin, spacing)


def holder(layout: QLayout, name: str = "") -> QWidget:
    """A widget round a layout, so that it can be hidden whole. `name` is for the style sheet."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down only: the content is given the area's width."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def _filled(layout: L, items: tuple[Item, ...], margin: int, spacing: int) -> L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
