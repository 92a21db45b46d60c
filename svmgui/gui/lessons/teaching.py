"""Gives the window its parts for lessons."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QDockWidget, QMainWindow, QWidget

from svmgui.document.course import Unit
from svmgui.gui.lessons.heading import StepHeading
from svmgui.gui.lessons.welcome import Welcome
from svmgui.gui.stage.stage import Stage
from svmgui.runtime.language import tr

if TYPE_CHECKING:
    from svmgui.gui.lessons.desk import Desk


class Teaching(QObject):
    """The welcome and the heading go above the canvas, and the desk under the window.

    Make it once the window shows its first sample, which is what the welcome belongs to.
    """

    def __init__(
        self,
        window: QMainWindow,
        stage: Stage,
        open_lesson: Callable[[Unit], object],
        present: Callable[[bool], None],
    ) -> None:
        super().__init__(window)
        self._window = window
        self._canvas = stage.canvas
        self._workspace = stage.canvas.workspace
        self._present = partial(present, True)
        self.welcome = Welcome(self._workspace, open_lesson)
        self.heading = StepHeading(self._workspace, self._present)
        self.desk: Desk | None = None  # until it is first needed
        self._dock: QDockWidget | None = None
        layout = stage.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, self.welcome)
        layout.insertWidget(1, self.heading)
        self._workspace.preparing_changed.connect(self._show_desk)
        self._workspace.presentation_changed.connect(self._show_desk)

    def _show_desk(self) -> None:
        if self._workspace.preparing and not self._workspace.presenting:
            self._dock = self._dock or self._build_dock()
            self._dock.show()
        elif self._dock:
            if self._dock.isAncestorOf(self._window.focusWidget()):
                self._canvas.setFocus()
            self._dock.hide()

    def _build_dock(self) -> QDockWidget:
        # Here, since it imports the charts, which would slow the window's start.
        from svmgui.gui.lessons.desk import Desk

        self.desk = Desk(self._workspace, self._present)
        dock = QDockWidget(tr("Steps"))
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        dock.setTitleBarWidget(QWidget())
        dock.toggleViewAction().setVisible(False)
        dock.setWidget(self.desk)
        self._window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, dock)
        return dock
