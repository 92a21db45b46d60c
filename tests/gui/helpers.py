"""Steps that tests in several folders share."""

import csv
import io
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLineEdit

from svmgui.document.classes import ClassInfo
from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.document.samples import generate, samples
from svmgui.features import TOPICS
from tests.gui.user import LEFT, PLAIN, RIGHT


def open_sample(user, name):
    user.window.opening.open_sample(samples()[name])
    user.wait()


def open_blobs(user, size, classes, **settings):
    document = lettered_document(*generate("blobs", size, classes, 2 / classes, 0))
    user.workspace.open(Project(document.with_settings(**settings)), "blobs")


def open_named_blobs(user, names="ABC", scale=1, seed=0, **settings):
    X, labels = generate("blobs", 60, len(names), 0.9, seed)
    classes = tuple(ClassInfo(name, k) for k, name in enumerate(names))
    document = replace(lettered_document(X * scale, labels), classes=classes)
    user.workspace.open(Project(document.with_settings(**settings)), "blobs")
    user.wait()


def click_cell(panel, row, column=0, modifier=PLAIN):
    spot = panel.table.visualRect(panel.model.index(row, column)).center()
    QTest.mouseClick(panel.table.viewport(), LEFT, modifier, spot)
    return spot


def type_in_cell(user, panel, row, column, text):
    QTest.mouseDClick(panel.table.viewport(), LEFT, pos=click_cell(panel, row, column))
    user.type(panel.table.findChildren(QLineEdit)[-1], text)
    user.wait()


def copied_rows(user, panel):
    user.press(panel.copy)
    user.wait()
    return list(csv.DictReader(io.StringIO(QApplication.clipboard().text())))


def right_click(user, widget):
    """Returns the menu that comes up."""
    target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    spot = target.rect().center()
    QTest.mouseClick(target, RIGHT, pos=spot)
    asked = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, target.mapToGlobal(spot))
    QApplication.sendEvent(target, asked)
    return QApplication.activePopupWidget()


def click_item(menu, text):
    """Returns its submenu, if it has one."""
    (action,) = (action for action in menu.actions() if action.text() == text)
    assert action.isEnabled()
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    if QApplication.activePopupWidget() is menu:  # a submenu would open only after a delay
        QTest.keyClick(menu, Qt.Key.Key_Right)
    return QApplication.activePopupWidget()


def open_lesson(user, name):
    learn = user.tab("Learn")
    user.choose(learn.topics, TOPICS[name].title)
    user.wait()
    return learn.pages.currentWidget()
