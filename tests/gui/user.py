"""Drives a window as a person would, with mouse and key events.

Tests reach the window's parts through `User`, which finds each part by its class. A part can
therefore move within the window without a change to any test.
"""

import csv
import io
import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QToolBar,
)

from svmgui.core.strategies import STRATEGIES
from svmgui.document.classes import ClassInfo
from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.document.samples import generate, samples
from svmgui.features import TABS, TOPICS
from svmgui.features.compare.view import CompareView
from svmgui.features.duels.view import TriangleView
from svmgui.features.lessons.answering import QuestionPanel
from svmgui.features.lessons.playing import StepHeading
from svmgui.features.lessons.preparing import Desk
from svmgui.features.presenting.bar import Bar
from svmgui.features.presenting.frame import Frame, Notice, PresentationHeading
from svmgui.gui.accuracy import Accuracy
from svmgui.gui.files import autosave
from svmgui.gui.files.autosave import Autosave
from svmgui.gui.files.classifying import Classifying
from svmgui.gui.files.export_dialog import ExportDialog
from svmgui.gui.files.exporting import Exporting
from svmgui.gui.files.gallery import Gallery
from svmgui.gui.files.opening import Opening
from svmgui.gui.files.picture_dialog import PictureDialog
from svmgui.gui.files.saving import Saving
from svmgui.gui.runner import Runner
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.sidebar.controls import AxesBlock, Controls, MoreControls
from svmgui.gui.sidebar.sidebar import Sidebar
from svmgui.gui.stage.banner import Banner
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.stage.stage import Stage
from svmgui.gui.stage.strip import Strip
from svmgui.gui.stage.switches import Switches
from svmgui.gui.stage.welcome import Welcome
from svmgui.gui.status import Status
from svmgui.gui.tabs import Tabs
from svmgui.runtime.language import tr

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


def part(kind):
    """A property for the window's part of this class. It is None until the part is built."""
    return property(lambda user: user.window.findChild(kind))


class User:
    toolbar = part(QToolBar)
    stage = part(Stage)
    strip = part(Strip)
    comparison = part(CompareView)
    triangle = part(TriangleView)
    sidebar = part(Sidebar)
    class_list = part(ClassList)
    axes = part(AxesBlock)
    more = part(MoreControls)
    tabs = part(Tabs)
    status = part(Status)
    accuracy = part(Accuracy)
    switches = part(Switches)
    opening = part(Opening)
    saving = part(Saving)
    autosave = part(Autosave)
    exporting = part(Exporting)
    classifying = part(Classifying)
    welcome = part(Welcome)
    step_heading = part(StepHeading)
    question = part(QuestionPanel)
    desk = part(Desk)
    frame = part(Frame)
    headline = part(PresentationHeading)
    notice = part(Notice)
    presenting_bar = part(Bar)

    def __init__(self, window):
        self.window, self.workspace, self.results = window, window.workspace, window.results
        self.canvas, self.controls, self.banner = map(window.findChild, (Canvas, Controls, Banner))
        window.resize(1280, 720)
        window.show()
        assert QTest.qWaitForWindowExposed(window)
        self.wait()

    @property
    def document(self):
        return self.workspace.document

    @property
    def model(self):
        self.wait()
        return self.results.current.model

    @property
    def actions(self):
        """The actions of the menus, by the names of their commands."""
        return self.window.commands.actions

    @property
    def side(self):
        """The column on the right, which holds the tabs and any question."""
        return self.window.side

    @property
    def panel(self):
        """The panel of the tab that is in front."""
        return self.tabs.current_panel()

    def figures(self):
        """Returns what the status bar says about the fit."""
        return self.status.figures.text()

    def score(self):
        """Returns the large figure of accuracy, and the words beside it."""
        self.wait()
        parts = (self.accuracy.figure, self.accuracy.meaning, self.accuracy.caveats)
        return " ".join(each.text() for each in parts).strip()

    def wait(self, until=None):
        """Lets the window work until the condition holds, or else until it is at rest."""
        deadline = time.monotonic() + 120
        alarm = QTimer(interval=10)  # a condition may come true with no event to tell of it
        alarm.start()
        QApplication.processEvents()
        while not (until() if until else self.window.idle):
            assert time.monotonic() < deadline
            if until or not self._skip_a_pause():
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.processEvents()

    def _skip_a_pause(self):
        """If the window only waits for time to pass, ends the pause that would end first."""
        pauses = [timer for timer in self.window.findChildren(QTimer, "pause") if timer.isActive()]
        if not pauses or any(runner.busy for runner in self.window.findChildren(Runner)):
            return False
        first = min(pauses, key=QTimer.remainingTime)
        first.stop()
        first.timeout.emit()
        return True

    def keys(self, *sequences, on=None):
        QApplication.processEvents()
        deadline = time.monotonic() + 60
        while QApplication.focusWindow() is not self.window.windowHandle():  # no window manager
            assert time.monotonic() < deadline, "The window never got the focus."
            self.window.activateWindow()
            QTest.qWait(5)
        if on:
            on.setFocus()
        for sequence in sequences:
            combination = QKeySequence(sequence)[0]
            QTest.keyClick(
                self.window.windowHandle(), combination.key(), combination.keyboardModifiers()
            )

    def press(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def type(self, field, text):
        QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        for letter in text:
            QApplication.sendEvent(field, QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, letter))
        QTest.keyClick(field, Qt.Key.Key_Return)
        for _ in range(2):  # an item view's editor reports by way of the event queue
            QApplication.processEvents()

    def choose(self, box, text):
        wanted = box.findText(text)
        assert wanted >= 0
        self.press(box)
        QTest.keyClick(box.view(), Qt.Key.Key_Home)
        for _ in range(box.count()):
            if box.view().currentIndex().row() != wanted:
                QTest.keyClick(box.view(), Qt.Key.Key_Down)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        assert box.currentText() == text

    def tab(self, title):
        self.pick_tab(self.tabs.tabBar(), [tab.title for tab in TABS.values()].index(title))
        return self.panel

    def pick_tab(self, bar, index):
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.wait()

    def spot(self, point, plot=None):
        plot = plot or self.canvas
        return (
            (plot.place_of(point) + QPointF(plot.figure().plot.topLeft())) * plot.magnification
        ).toPoint()

    def click(self, *points, button=LEFT, modifier=PLAIN):
        for point in points:
            QTest.mouseClick(self.canvas, button, modifier, self.spot(point))

    def hover(self, widget, spot):
        for place in (spot + QPoint(1, 0), spot):
            QTest.mouseMove(self.window.windowHandle(), widget.mapTo(self.window, place))
        self.wait()

    def drag(self, start, end, plot=None, *, release=True):
        plot = plot or self.canvas
        first, last = self.spot(start, plot), self.spot(end, plot)
        QTest.mousePress(plot, LEFT, PLAIN, first)
        for step in range(1, 5):
            QTest.mouseMove(plot, first + (last - first) * (step / 4))
        if release:
            QTest.mouseRelease(plot, LEFT, PLAIN, last)

    def wheel(self, point, notches, plot=None):
        place = QPointF(self.spot(point, plot))
        turn = QWheelEvent(
            place,
            place,
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(plot or self.canvas, turn)

    def drop(self, path, *, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(
                self.window, kind(QPoint(500, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            )
        if wait:
            self.wait()

    def dialogs(self, kind=QDialog):
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

    def dialog(self, kind):
        self.wait()
        (found,) = self.dialogs(kind)
        return found

    def answer(self, button=QMessageBox.StandardButton.Ok):
        """Returns what the message said."""
        box = self.dialog(QMessageBox)
        text = box.text()
        self.press(box.button(button))
        self.wait()
        return text

    def dismiss(self):
        for dialog in self.dialogs():
            dialog.reject()

    def leave(self):
        """Closes the window with no question, waits for its workers, and deletes it."""
        self.dismiss()
        self.window.close_unasked()
        for runner in self.window.findChildren(Runner):
            runner.close(wait=True)
        QApplication.processEvents()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def name_file(self, path):
        field = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setCompleter(None)  # with keys this quick, its list may still be up, and take Enter
        self.type(field, str(path))

    def menu(self, command):
        """Clicks through the menus to the command that has this id."""
        action, bar = self.actions[command], self.window.menuBar()
        (menu,) = (each for each in bar.findChildren(QMenu) if action in each.actions())
        assert bar.isVisible()
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(menu.menuAction()).center())
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        menu.close()  # which stays open if the command is greyed out

    def pick_item(self, choices, place):
        choices.scrollToItem(item := choices.item(place))
        QTest.mouseClick(choices.viewport(), LEFT, pos=choices.visualItemRect(item).center())

    def pick_format(self, words):
        """Opens Export, and picks the first format with this extension or title."""
        self.keys("Ctrl+E")
        dialog = self.dialog(ExportDialog)
        group, place = next(
            (group, place)
            for group, formats in enumerate(dialog.grouped)
            for place, (_, title, *_) in enumerate(formats)
            if title.endswith(f"({words})") or title.partition(" (")[0] == words
        )
        self.pick_item(dialog.groups, group)
        self.pick_item(dialog.formats, place)
        return dialog

    def start_export(self, words):
        self.press(self.pick_format(words).go)

    def export(self, path, words=None):
        """Returns what the closing message said."""
        self.start_export(words or path.suffix)
        for dialog in self.dialogs(PictureDialog):
            self.press(dialog.go)
        self.name_file(path)
        return self.answer()

    def take_lesson(self, number):
        self.keys("Ctrl+Shift+O")
        gallery = self.dialog(Gallery)
        self.pick_item(gallery.lessons, number - 1)
        self.press(gallery.go)
        self.wait()

    def hand_out(self, path):
        """Returns what the closing message said."""
        self.menu("hand-out")
        self.name_file(path)
        return self.answer()

    def layers(self):
        """The switches of the layers that are offered, or their items under More, by title."""
        switches = [each for each in self.switches.switches.values() if each.isVisible()]
        others = [each for each in self.switches.more.menu().actions() if each.isVisible()]
        return {each.text(): each for each in (*switches, *others)}

    def toggle_layer(self, title):
        if isinstance(switch := self.layers()[title], QAction):
            menu = self.switches.more.menu()
            QTimer.singleShot(0, lambda: click_item(menu, title))  # the button waits for its menu
            switch = self.switches.more
        self.press(switch)
        self.wait()

    def generate(self):
        """Opens the generator of points from the gallery."""
        self.keys("Ctrl+Shift+O")
        gallery = self.dialog(Gallery)
        self.pick_item(gallery.own, 1)
        self.press(gallery.go)

    def load_test_set(self):
        self.press(self.tab("Evaluate").load)

    def use_strategy(self, name):
        self.choose(self.controls.strategy, tr(STRATEGIES[name].title))

    def use_nu(self, is_wanted=True):
        if not self.more.isVisible():
            self.press(self.sidebar.unfold)
            self.wait()
        if self.more.nu.isChecked() != is_wanted:
            self.press(self.more.nu)

    def shown_classes(self, points):
        """The names of the classes whose regions the canvas shows at these points."""
        self.wait()
        backdrop = self.canvas.backdrop
        columns, rows = backdrop.scene.picture.viewport.to_pixels(np.array(points, float)).astype(
            int
        )
        return [
            backdrop.fit.infos[code & 63].name
            for code in backdrop.scene.picture.classes[rows, columns]
        ]


def autosaves():
    return list(autosave.folder().glob("*.svmgui"))


def open_sample(user, name):
    user.opening.open_sample(samples()[name])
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
    learn = user.tab("Theory")
    user.choose(learn.topics, TOPICS[name].title)
    user.wait()
    return learn.pages.currentWidget()
