"""What stands round the stage and the tabs in a presentation, and on a slide."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.gui.presenting.heading import Notice, PresentationHeading
from svmgui.gui.state.results import Results
from svmgui.gui.state.viewing import SMALLEST_PAINTED
from svmgui.gui.widgets.basics import column, holder
from svmgui.gui.widgets.style import presentation_sheet

_LEAST_EM = 18  # pixels: the smallest type that the back of a room can read
_WIDTH_IN_EMS = 64  # on a larger screen, the type grows to keep these
_HEIGHT_IN_EMS = 40
_SIDE_SHARE = 0.38  # of the width
_LEAST_SIDE = 26  # ems


class Frame(QWidget):
    """Outside a presentation it is only `body`, which holds the `stage` and the `side`."""

    def __init__(
        self, results: Results, body: QWidget, stage: QWidget, side: QWidget, foot: QWidget
    ) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self._side = side
        self._foot = foot
        self._usual_side = (side.minimumWidth(), side.maximumWidth())
        self.heading = PresentationHeading(results)
        self.notice = Notice(results, stage)
        self._page = column(self.heading, body, spacing=0)
        self._page.setStretchFactor(body, 1)
        layout = column(holder(self._page), foot, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setObjectName("frame")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.heading.hide()
        foot.hide()
        workspace.theme_changed.connect(self._dress)
        for signal in (workspace.panels_changed, workspace.look_changed, workspace.lesson_changed):
            signal.connect(self._show_side)

    def present(self, presenting: bool) -> None:
        """Begin or end the presentation, and tell every widget."""
        self._workspace.presenting = presenting
        self.heading.setVisible(presenting)
        self._foot.setVisible(presenting)
        # Large type must not hold the window at the size that made it large.
        self.setMinimumSize(*((640, 480) if presenting else (0, 0)))
        self._scale()
        self._show_side()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._workspace.presenting and self._fitting_em() != self._workspace.em:
            self._scale()
        elif self._workspace.presenting:
            self._size_side()

    def _fitting_em(self) -> int:
        return max(min(self.width() // _WIDTH_IN_EMS, self.height() // _HEIGHT_IN_EMS), _LEAST_EM)

    def _scale(self) -> None:
        workspace = self._workspace
        em = self._fitting_em()
        workspace.magnification = em / SMALLEST_PAINTED if workspace.presenting else 1.0
        space = em // 2 if workspace.presenting else 0
        self._page.setContentsMargins(space, space, space, 0)
        self._page.setSpacing(space)
        self.heading.setContentsMargins(2 * space, 0, 2 * space, 0)
        self._dress()
        self._size_side()
        workspace.presentation_changed.emit()

    def _dress(self) -> None:
        workspace = self._workspace
        sheet = presentation_sheet(workspace.theme, workspace.em) if workspace.presenting else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _size_side(self) -> None:
        least, most = self._usual_side
        if self._workspace.presenting:
            least = most = max(round(_SIDE_SHARE * self.width()), _LEAST_SIDE * self._workspace.em)
        self._side.setMinimumWidth(least)
        self._side.setMaximumWidth(most)

    def _show_side(self) -> None:
        workspace = self._workspace
        # Compare's tiles need the whole width to be read from afar.
        has_panel = workspace.panels.shown and workspace.look.view != "compare"
        self._side.setVisible(has_panel or workspace.is_asking or not workspace.presenting)
        if workspace.presents_probe and workspace.probe is None:
            workspace.move_probe(workspace.box.centre)
