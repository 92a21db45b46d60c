"""The middle of the window: the banner, then the canvas with its strip, or the comparison."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.features import VIEWS, load
from svmgui.gui.results import Results
from svmgui.gui.stage.banner import Banner
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.stage.strip import Strip
from svmgui.gui.widgets.basics import capitals, column, holder, label
from svmgui.plot.key import ROW, rows_needed
from svmgui.runtime.language import tr


class Stage(QWidget):
    """Arranges these for the view, and for a presentation."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self.setObjectName("centre")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.banner = Banner(results)
        self.canvas = Canvas(results)
        self.strip = Strip(results)
        self.compare: Any = None  # the Compare view, once it has been shown
        self._title = label(kind="heading")
        below = column(self._title, self.strip, spacing=3)
        below.setContentsMargins(12, 0, 10, 0)
        self._machines = holder(below)
        self._layout = column(self.banner, self.canvas, self._machines, spacing=0)
        self._layout.setStretchFactor(self.canvas, 1)
        self.setLayout(self._layout)
        self._workspace.look_changed.connect(self._arrange)
        self._workspace.revised.connect(self._arrange)
        results.changed.connect(self._name_strip)
        self._workspace.presentation_changed.connect(self._present)
        self._workspace.staged.connect(self._shrink_key)
        self.canvas.repainted.connect(self._grow_key)

    def picture(self) -> tuple[QSize, str | None]:
        """The size of what is shown, and the setting that is compared."""
        if self.compare and self.compare.isVisible():
            return self.compare.size().expandedTo(QSize(900, 600)), self.compare.setting.value
        return self.canvas.size() / self.canvas.magnification + QSize(0, ROW), None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shrink_key()

    def _present(self) -> None:
        presenting = self._workspace.presenting
        self.canvas.magnification = self._workspace.magnification
        self.canvas.dress = "legend" if presenting else "key"
        self._arrange()
        self._shrink_key()

    def _shrink_key(self) -> None:
        self.canvas.key_rows = 1 if self._workspace.presenting else None
        self.canvas.refresh()

    def _grow_key(self) -> None:
        """A presentation has no room to spare. Within a step it only grows, lest the plot bob."""
        canvas = self.canvas
        if canvas.key_rows:
            figure = canvas.figure()
            needed = rows_needed(figure.mark_entries(), figure.plot.width())
            if needed > canvas.key_rows:
                canvas.key_rows = needed
                canvas.refresh()

    def _arrange(self) -> None:
        presenting = self._workspace.presenting
        comparing = self._workspace.look.view == "compare"
        if comparing and self.compare is None:
            self.compare = load(VIEWS["compare"].place)(self._results)
            self._layout.addWidget(self.compare, 1)
        self.canvas.setVisible(not comparing)
        # The strip comes with a third class, and not with its first point, which is a click.
        has_strip = len(self._workspace.document.classes) > 2
        self._machines.setVisible(has_strip and not (comparing or presenting))
        self.banner.setVisible(not presenting)
        if self.compare:
            self.compare.setVisible(comparing)
            self.compare.magnify(self._workspace.magnification)
        self._name_strip()

    def _name_strip(self) -> None:
        fit = self._results.fit
        is_picked = self._workspace.look.machine is not None
        self._title.setText(capitals(_strip_title(fit.model, is_picked)) if fit else "")


def _strip_title(model: Model, is_picked: bool) -> str:
    has_margins = model.has_support_vectors and not model.strategy.is_joint
    is_scaled = model.scaling != Scaling()
    if has_margins and is_scaled:
        title = tr("Machines and their scaled margin widths")
    elif has_margins:
        title = tr("Machines and their margin widths")
    elif is_scaled:
        title = tr("Machines and their scaled 2/‖w‖")
    else:
        title = tr("Machines and their 2/‖w‖")
    if order := model.strategy.order_note:
        title = tr("{title}, {order}", title=title, order=tr(order))
    if is_picked:
        return tr("{title} (click again for all)", title=title)
    return tr("{title} (click one)", title=title)
