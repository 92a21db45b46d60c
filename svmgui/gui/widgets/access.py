"""What people need who use only a keyboard, or a screen reader."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QAccessible, QAccessibleValueChangeEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import Shiboken


class Voice(QAccessibleWidget):
    """Gives a screen reader a widget's `value` and `description`, whenever it asks for them.

    Make it before the widget has a name or a parent, or Qt will have made a voice of its own.
    """

    # Qt deletes a voice with its widget, and Python must not free it before then.
    _living: "tuple[Voice, ...]" = ()

    def __init__(
        self,
        widget: QWidget,
        role: QAccessible.Role,
        value: Callable[[], str],
        description: Callable[[], str] = str,
    ) -> None:
        super().__init__(widget, role)
        self._texts = {QAccessible.Text.Value: value, QAccessible.Text.Description: description}
        Voice._living = (*filter(Shiboken.isValid, Voice._living), self)
        QAccessible.registerAccessibleInterface(self)

    def text(self, kind: QAccessible.Text) -> str:
        return self._texts.get(kind, str)() or super().text(kind)

    def speak(self) -> None:
        """Have a screen reader say the value, which has just changed."""
        if QAccessible.isActive():
            value = self.text(QAccessible.Text.Value)
            QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self.object(), value))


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
