"""What people need who use only a keyboard, or a screen reader."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QAccessible, QAccessibleValueChangeEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import Shiboken


class Voice(QObject):
    """Gives a screen reader a widget's `value` and `description`, whenever it asks for them."""

    def __init__(
        self,
        widget: QWidget,
        role: QAccessible.Role,
        value: Callable[[], str],
        description: Callable[[], str] = str,
    ) -> None:
        super().__init__(widget)
        self._role = role
        self._texts = {QAccessible.Text.Value: value, QAccessible.Text.Description: description}
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Replace Qt's own interface late, since Qt forgets ours at each new slot of the widget."""
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
            present = QAccessible.queryAccessibleInterface(watched)
            if not isinstance(present, _Interface):
                QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(present))
                QAccessible.registerAccessibleInterface(
                    _Interface(watched, self._role, self._texts)
                )
        return False

    def speak(self) -> None:
        """Have a screen reader say the value, which has just changed."""
        if QAccessible.isActive() and (widget := self.parent()):
            change = QAccessibleValueChangeEvent(widget, self._texts[QAccessible.Text.Value]())
            QAccessible.updateAccessibility(change)


class _Interface(QAccessibleWidget):
    # Qt deletes an interface with its widget, and Python must not free it before then.
    _living: "tuple[_Interface, ...]" = ()

    def __init__(
        self, widget: QWidget, role: QAccessible.Role, texts: dict[QAccessible.Text, Callable]
    ) -> None:
        super().__init__(widget, role)
        self._texts = texts
        _Interface._living = (*filter(Shiboken.isValid, _Interface._living), self)

    def text(self, kind: QAccessible.Text) -> str:
        return self._texts.get(kind, str)() or super().text(kind)


class FocusMark(QWidget):
    """An outline over a widget, for as long as the widget has the focus."""

    def __init__(self, focused: QWidget) -> None:
        super().__init__(focused)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(focused.size())
        self.show()
        focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().windowText(), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)


def follow_in_tab_order(first: QWidget, part: QWidget) -> None:
    """Have Tab go from `first` through the controls of a `part` that was added after the rest."""
    controls = [first]
    widget = part
    while widget is part or part.isAncestorOf(widget):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            controls.append(widget)
        if (widget := widget.nextInFocusChain()) is part:  # type: ignore[assignment]
            break
    for one, following in pairwise(controls):
        QWidget.setTabOrder(one, following)


def mark_focus(_: QWidget | None, focused: QWidget | None) -> None:
    """Outline the widget that has just got the focus, once Tab has been used in its window."""
    if focused and focused.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
        FocusMark(focused)
