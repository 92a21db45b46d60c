"""The sheet of shortcuts, and the report of an unexpected error."""

import platform
import re
import traceback

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMainWindow,
    QMenu,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from svmgui import __version__
from svmgui.gui.widgets.basics import ON_A_MAC, column
from svmgui.gui.widgets.dialog import Dialog, message
from svmgui.runtime.language import later, tr

_ACCELERATOR = re.compile(r"\(&.\)|&")  # scripts with no Latin letters add one in brackets
_RIGHT_CLICK = later("Right-click, or Control+click") if ON_A_MAC else later("Right-click")
_MOUSE = [
    (later("Add a point of the picked class"), later("Click")),
    (later("Add a point of the previous class"), _RIGHT_CLICK),
    (later("Move a point"), later("Drag it")),
    (later("Pan"), later("Drag empty space, or with the middle button")),
    (later("Zoom"), later("Pinch, wheel, or ⌘ and scroll") if ON_A_MAC else later("Wheel")),
    (later("Add to the selection"), later("Shift, with the Select tool")),
    (later("Copy or save a chart or a table"), later("Right-click it")),
    (later("Pin the probe"), later("Option+click") if ON_A_MAC else later("Alt+click")),
]


class ShortcutSheet(Dialog):
    """A list of the mouse's gestures, and of the keys of the commands in the parent's menus."""

    def __init__(self, parent: QMainWindow) -> None:
        super().__init__(parent, tr("Shortcuts"))
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setObjectName("choices")
        self.list.setAccessibleName(tr("Shortcuts"))
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self._add_group(tr("Mouse"), [(tr(deed), tr(gesture)) for deed, gesture in _MOUSE])
        native = QKeySequence.SequenceFormat.NativeText
        for menu in parent.menuBar().findChildren(QMenu):
            entries = [
                (action.text(), action.shortcut().toString(native))
                for action in menu.actions()
                if action.shortcuts()
            ]
            if entries:
                self._add_group(_ACCELERATOR.sub("", menu.title()), entries)
        self.list.expandAll()
        self.setLayout(column(self.list, self.buttons, margin=12))
        self.resize(600, 600)

    def _add_group(self, title: str, entries: list[tuple[str, str]]) -> None:
        group = QTreeWidgetItem(self.list, [title])
        for deed, keys in entries:
            QTreeWidgetItem(group, [deed, keys])


def report_error(parent: QWidget, error: BaseException) -> None:
    """Open a message with the traceback to copy, without waiting for it to close."""
    details = f"svmgui {__version__}, Python {platform.python_version()}, {platform.platform()}\n\n"
    details += "".join(traceback.format_exception(error))
    text = tr("Something went wrong inside svmgui. Your points are unharmed: go on, or save them.")
    box = message(parent, tr("Unexpected error"), text, QMessageBox.Icon.Critical)
    box.setDetailedText(details)
    copy = box.addButton(tr("Copy details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.addButton(QMessageBox.StandardButton.Close)
    box.open()
