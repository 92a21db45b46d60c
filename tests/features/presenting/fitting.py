"""Starting a presentation, and checking that all of it fits."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from svmgui.document.lesson import Lesson
from svmgui.document.project import project_at
from svmgui.gui.widgets.basics import Paragraph


def present(user, *steps, size=(1024, 768)):
    if steps:
        user.workspace.open(project_at(Lesson(steps), 0), "lesson")
    user.keys("F5")
    user.window.showNormal()  # the test's screen has another size
    user.window.resize(*size)
    settle(user)
    assert user.window.size().toTuple() == size
    return user.presenting_bar


def settle(user):
    for _ in range(4):  # each layout tells the next through the event queue
        user.wait()


def has_room(widget):
    """Whether it can show the whole of its text."""
    if isinstance(widget, QAbstractItemView):
        return not widget.horizontalScrollBar().maximum()
    if isinstance(widget, Paragraph):
        return widget.height_at(widget.width()) <= widget.height()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return not widget.text() or widget.heightForWidth(widget.width()) <= widget.height()
    return isinstance(widget, QLineEdit) or widget.sizeHint().width() <= widget.width()


def faults(user, least):
    """Whatever is too small, cut off, overprinted or in need of scrolling."""
    kinds = QLabel | QAbstractButton | QComboBox | QLineEdit | QAbstractItemView
    window, places = user.window, []
    for widget in user.frame.findChildren(QWidget):
        if not (isinstance(widget, kinds) and widget.isVisible() and widget.width()):
            continue
        if isinstance(widget.parentWidget(), QAbstractItemView):
            continue
        name = widget.text() if hasattr(widget, "text") else widget.accessibleName()
        if QFontInfo(widget.font()).pixelSize() < least:
            yield "small", name
        place = QRect(widget.mapTo(window, QPoint()), widget.size())
        if not (has_room(widget) and window.rect().contains(place)):
            yield "cut", name
        if any(place.intersects(other) for other in places):
            yield "overprinted", name
        places.append(place)
    for page in user.side.findChildren(QScrollArea):
        if page.isVisible() and page.widget().size() != page.viewport().size():
            yield "scrolls", page.widget().size() - page.viewport().size()
