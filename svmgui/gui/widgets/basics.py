"""The kit that panels are built from: `bind`, small widgets, layouts and the names of keys.

None of the widgets reads a user's text as markup.
"""

import sys
from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAction,
    QHideEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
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
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from svmgui.gui.widgets.access import Voice
from svmgui.gui.widgets.style import icon
from svmgui.gui.workspace import Workspace
from svmgui.plot.text import draw_text, flow, line_height, text_height
from svmgui.runtime.language import tr

Item = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
L = TypeVar("L", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget | QAction)

ON_A_MAC = sys.platform == "darwin"
_GAP = 6  # between the parts of a Flow

# There Del and the function keys need fn, and Option with a digit types a sign such as [.
_MAC_KEYS = {
    "Del": ["Backspace", "Del"],
    "Shift+Del": ["Shift+Backspace", "Shift+Del"],
    "F1": ["Ctrl+/", "F1"],
    "F2": ["Ctrl+Return", "F2"],
    "F5": ["Ctrl+Shift+Return", "F5"],
    **{f"Alt+{digit}": [f"Ctrl+Alt+{digit}"] for digit in range(1, 10)},
}


def bind(
    workspace: Workspace,
    widget: W,
    *,
    visible: Callable[[], object] | None = None,
    enabled: Callable[[], object] | None = None,
    checked: Callable[[], object] | None = None,
    text: Callable[[], str] | None = None,
    tip: Callable[[], str] | None = None,
    options: Callable[[], Mapping] | None = None,
    why_not: Callable[[Any], str | None] | None = None,
    value: Callable[[], object] | None = None,
) -> W:
    """Keep a widget or an action true to the workspace for as long as it lives, and return it.

    Each function is asked now and at every `workspace.changed`, so it must be cheap. While
    `visible` is false the others are not asked. `value` is for anything with a `show_value`
    method, such as a Choice or a NumberInput. A Choice also takes `options`, and `why_not`, which
    gives the reason that an option is greyed out. For example:

        self.ties = bind(
            workspace,
            Choice(tr("Tie rule"), rules, lambda rule: workspace.change_settings(tie_break=rule)),
            value=lambda: workspace.document.settings.tie_break,
            visible=lambda: workspace.has_many_classes,
        )

    After changing state of your own that these functions read, call `workspace.announce()`. A
    widget that needs more than this connects one of its own methods to `workspace.changed`.
    """

    def refresh(target: Any) -> None:
        if visible:
            is_visible = bool(visible())
            if not is_visible or target.parent():  # or Qt would open it as a window of its own
                target.setVisible(is_visible)
            if not is_visible:
                return
        if enabled:
            target.setEnabled(bool(enabled()))
        if checked:
            target.setChecked(bool(checked()))
        if text:
            target.setText(text())
        if tip:
            target.setToolTip(tip())
        if options:
            target.offer(options())
        if why_not:
            for option in target.options:
                target.forbid(option, why_not(option))
        if value:
            target.show_value(value())

    _Binding(workspace, widget, refresh)
    return widget


class _Binding(QObject):
    """As a child of its widget it is deleted with the widget, and Qt then disconnects it."""

    def __init__(
        self, workspace: Workspace, widget: QObject, refresh: Callable[[Any], None]
    ) -> None:
        super().__init__(widget)
        self._refresh = refresh
        workspace.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._refresh(self.parent())


def label(text: str = "", kind: str = "", *, wrap: bool = True) -> QLabel:
    """A label of plain text. `kind` names a style, such as "note", "warning" or "heading"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(kind)
    if wrap:
        widget.setMinimumWidth(40)  # or one long word would widen the window
    return widget


def formula_label(kind: str = "") -> QLabel:
    """A label for what `plot.formulas.rich_text` returns, and for no other text."""
    widget = label(kind=kind)
    widget.setTextFormat(Qt.TextFormat.RichText)
    return widget


def bound_note(workspace: Workspace, text: Callable[[], str]) -> QLabel:
    """A note in grey that follows the workspace. It takes no room while its text is empty."""
    return bind(workspace, label(kind="note"), visible=text, text=text)


def steady_label(lines: int) -> QLabel:
    """A label that is at least so many lines high, so that its neighbours stay put."""
    widget = label()
    widget.setAlignment(Qt.AlignmentFlag.AlignTop)
    widget.setMinimumHeight(lines * line_height(widget.font()))
    return widget


def plain_tip(*paragraphs: str) -> str:
    """Return a tool tip that wraps, and that shows a user's text as it is and never as markup."""
    return "".join(f"<p>{escape(text)}</p>" for text in paragraphs if text).replace("\n", "<br>")


def heading(text: str) -> QLabel:
    """A section's title."""
    return label(text, "heading")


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


class Paragraph(Line):
    """Plain text that is never cut. Its parent places it, with the height that it needs."""

    def __init__(self, parent: QWidget, kind: str = "note") -> None:
        super().__init__(kind=kind)
        self.setParent(parent)

    def height_at(self, width: int) -> int:
        """The height that the whole text needs at this width."""
        self.ensurePolished()
        return text_height(self.text(), self.font(), width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_text(painter, self.rect(), self.text(), self.font())


class _Button(QPushButton):
    """Gives up the focus when it is hidden or disabled.

    Qt would pass the focus to the next widget, and a text field there would take the shortcuts.
    """

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a window that is minimised keeps its focus
            self.clearFocus()

    def focusNextPrevChild(self, next: bool) -> bool:
        return self.isEnabled() and super().focusNextPrevChild(next)


def button(
    text: str, action: Callable[[], object], tip: str = "", *, link: bool = False
) -> QPushButton:
    """A button that calls `action` with no arguments. A `link` has no frame, and is coloured."""
    widget = _Button(text, autoDefault=False)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda: action())
    if link:
        widget.setObjectName("link")
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    return widget


def icon_button(name: str, picture: str, action: Callable[[], object]) -> QToolButton:
    """A small button with only an icon. Its `name` is its tip."""
    widget = QToolButton()
    widget.setObjectName("corner")
    widget.setIcon(icon(picture))
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    widget.clicked.connect(lambda: action())
    return widget


def unfolder(text: str, part: QWidget, tip: str = "") -> QPushButton:
    """A link that shows and hides a part, which starts hidden. `setChecked` does the same."""

    def show(is_shown: bool) -> None:
        part.setVisible(is_shown)
        link.setIcon(icon("down" if is_shown else "right"))

    link = button(text, lambda: None, tip, link=True)
    link.setCheckable(True)
    link.setIconSize(QSize(12, 12))
    link.toggled.connect(show)
    show(False)
    return link


def tick_box(text: str, ticked: Callable[[bool], object], tip: str = "") -> QCheckBox:
    """A tick box that passes its new state to `ticked`, for the user's clicks only."""
    box = QCheckBox(text)
    box.setToolTip(tip)
    box.clicked.connect(lambda: ticked(box.isChecked()))
    return box


def translated(titles: Mapping[str, str]) -> dict[str, str]:
    """Translate a table of texts that `later` has marked, to be the options of a Choice."""
    return {value: tr(title) for value, title in titles.items()}


class Choice(QComboBox):
    """A drop-down list of values. `chosen` hears from the user only, never from `show_value`."""

    def __init__(
        self, name: str, options: Mapping, chosen: Callable[..., object], tip: str = ""
    ) -> None:
        super().__init__()
        self.options: dict = {}
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(30)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # the wheel does not give it the focus
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        """The key of the option in sight, or None if there are no options."""
        return list(self.options)[self.currentIndex()] if self.options else None

    def paintEvent(self, event: QPaintEvent) -> None:
        """Shorten a long text in its middle. Qt would cut off its end, with no sign of that."""
        option = QStyleOptionComboBox()
        box = QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        area = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, area.width() - 2
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and never chooses."""
        event.ignore()

    def offer(self, options: Mapping) -> None:
        """Offer these values, each under its text. Offering the same again keeps the choice."""
        if options != self.options:
            self.options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def show_value(self, value: object) -> None:
        """Show the option with this value, or the first option if none has it."""
        self.setCurrentIndex(list(self.options).index(value) if value in self.options else 0)

    def forbid(self, value: object, reason: str | None) -> None:
        """Grey an option out, with the reason as its tip. An empty reason allows it again."""
        item = self.model().item(list(self.options).index(value))  # type: ignore[attr-defined]
        item.setEnabled(not reason)
        item.setToolTip(reason or "")


class Slider(QSlider):
    """A horizontal slider from `low` to `high`, which calls `moved` with each new position.

    If the positions stand for other values, set `spoken` to give a screen reader the real one.
    """

    def __init__(self, name: str, low: int, high: int, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.spoken: Callable[[], str] = lambda: str(self.value())
        voice = Voice(self, QAccessible.Role.Slider, lambda: self.spoken())
        self.setRange(low, high)
        self.setAccessibleName(name)
        self.valueChanged.connect(moved)
        self.valueChanged.connect(lambda: voice.speak())

    def show_value(self, value: int) -> None:
        """Move the handle, and emit no signal."""
        with QSignalBlocker(self):
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and never slides."""
        event.ignore()


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """Lay items out left to right. A number is a gap in pixels, and None takes up the slack."""
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    """Lay items out from top to bottom. The items are as for `row`."""
    return _filled(QVBoxLayout(), items, margin, spacing)


def holder(layout: QLayout, name: str = "") -> QWidget:
    """A widget round a layout, so that it can be hidden whole. `name` is for the style sheet."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


class Flow(QWidget):
    """Sets its parts side by side, in as many rows as they need. `last` keeps to the right edge."""

    def __init__(self, *parts: QWidget, last: QWidget | None = None) -> None:
        super().__init__()
        self._parts = [*parts, last] if last else list(parts)
        self._last = last
        for part in self._parts:
            part.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            self._lay_out()
        return super().event(event)

    def _lay_out(self) -> None:
        sizes = {part: part.sizeHint() for part in self._parts if not part.isHidden()}
        height = max(part.sizeHint().height() for part in self._parts)  # even of a hidden one
        top = 0
        for parts in flow(sizes, lambda part: sizes[part].width(), self.width(), _GAP):
            left = 0
            for part in parts:
                width = sizes[part].width()
                left = self.width() - width if part is self._last else left
                part.setGeometry(left, top, width, height)
                left += width + _GAP
            top += height + _GAP
        self.setFixedHeight(max(top - _GAP, 0))


def scrolling(content: QWidget) -> QScrollArea:
    """An area that scrolls up and down only, and gives the content its own width."""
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


def shortcuts(keys: str) -> list[QKeySequence]:
    """The shortcuts that a text such as "F; Ctrl+0" stands for. Menus show the first."""
    names = keys.split("; ") if keys else []
    if ON_A_MAC:
        names = [mac_name for name in names for mac_name in _MAC_KEYS.get(name, [name])]
    return [QKeySequence(name) for name in dict.fromkeys(names)]


def key_name(keys: str) -> str:
    """The name that the first of these shortcuts has on this system."""
    return shortcuts(keys)[0].toString(QKeySequence.SequenceFormat.NativeText)
