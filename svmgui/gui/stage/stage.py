"""The middle of the window: the banner, then the canvas with its strip, or another view."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from svmgui.features import TRIANGLE, VIEWS, load
from svmgui.gui.results import Results
from svmgui.gui.stage.banner import Banner
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.stage.strip import Strip
from svmgui.gui.stage.switches import Switches
from svmgui.gui.widgets.access import follow_in_tab_order
from svmgui.gui.widgets.basics import bind, column, holder, label
from svmgui.gui.widgets.panel import leave_out
from svmgui.plot.key import ROW
from svmgui.runtime.language import tr


class Stage(QWidget):
    """Arranges the banner, the canvas and the strip, or shows another view in their place."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = workspace = results.workspace
        self.setObjectName("centre")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.banner = Banner(results)
        self.canvas = Canvas(results)
        self.strip = Strip(results)
        self._views: dict[str, Any] = {}  # by place; each is made when it is first shown
        self.switches = Switches(workspace)
        title = bind(workspace, label(kind="note"), text=self._name_strip)
        machines = bind(workspace, holder(column(title, self.strip)), visible=self._has_strip)
        below = column(self.switches, machines)
        below.setContentsMargins(12, 0, 10, 6)
        foot = bind(workspace, holder(below), visible=lambda: not workspace.shows_triangle)
        self._layout = column(self.banner, self.canvas, foot, spacing=0)
        self._layout.setStretchFactor(self.canvas, 1)
        self.setLayout(self._layout)
        leave_out(workspace, self.banner, foot)
        workspace.edited.connect(self._show_view)
        workspace.look_changed.connect(self._show_view)
        workspace.presentation_changed.connect(self._show_view)

    @property
    def view(self) -> Any:
        """The widget that is in the canvas's place, or None."""
        return self._views.get(self._place)

    def put_above(self, part: QWidget) -> None:
        """Put a part above all the others."""
        self._layout.insertWidget(0, part)

    def picture_size(self) -> QSize:
        """Return the size, in points, of an exported picture that looks like the screen."""
        if self.view:
            return self.view.size().expandedTo(QSize(900, 600))
        return self.canvas.size() / self.canvas.magnification + QSize(0, 2 * ROW)

    @property
    def _place(self) -> str:
        """Where the class of the view in use is found. The canvas has no such place."""
        name = self._workspace.look.view
        triangle = TRIANGLE if self._workspace.shows_triangle else ""
        return VIEWS[name].place if name in VIEWS else triangle

    def _show_view(self) -> None:
        workspace, place = self._workspace, self._place
        if place and place not in self._views:
            self._views[place] = load(place)(self._results)
            self._layout.insertWidget(self._layout.indexOf(self.canvas), self.view, 1)
            follow_in_tab_order(self.canvas, self.view)
        self.canvas.magnification = workspace.magnification
        # Here the sidebar does not say which classes are on the canvas.
        self.canvas.dress = "legend" if workspace.presenting or workspace.look.duel else "key"
        views = [self.canvas, *self._views.values()]
        had_focus, shown = any(view.hasFocus() for view in views), self.view or self.canvas
        for view in sorted(views, key=lambda view: view is shown):
            view.setVisible(view is shown)
        if had_focus and place in ("", TRIANGLE):
            shown.setFocus()

    def _has_strip(self) -> bool:
        """The strip comes with a third class, and not with its first point, which is a click."""
        whole = self._workspace.whole
        return len(whole.classes) > 2 and not (self.view or whole.has_duels)

    def _name_strip(self) -> str:
        fit = self._results.fit
        if fit is None:
            return ""
        if self._workspace.look.machine is not None:
            return tr("One classifier is shown alone. Click it again to see them all.")
        if fit.model.pairwise:
            return tr("Each pair of classes has a classifier. Click one to see it.")
        return tr("Each class has a classifier. Click one to see it.")
