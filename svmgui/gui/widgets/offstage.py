"""Parts of a panel that a presentation does without."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmgui.gui.state.workspace import Workspace


class _StandIn(QWidget):
    """Keeps a part's place in its layout, and the part inside it, out of sight.

    The part's owner goes on showing and hiding it as usual, and it returns as it was left.
    """

    def __init__(self, workspace: Workspace, part: QWidget, stays: Callable[[], bool]) -> None:
        super().__init__(part.parentWidget())
        self._workspace = workspace
        self._part = part
        self._stays = stays
        self.hide()
        workspace.presentation_changed.connect(self._follow)
        workspace.panels_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        part = self._part
        goes = self._workspace.presenting and not self._stays()
        if goes == (part.parentWidget() is self):
            return
        home = self.parentWidget()
        layout = home.layout() if home else None
        assert layout is not None
        was_told = part.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
        is_hidden = was_told and part.isHidden()
        if goes:
            layout.replaceWidget(part, self)
            part.setParent(self)
        else:
            layout.replaceWidget(self, part)
        part.setHidden(is_hidden)


def leave_out(
    workspace: Workspace, *parts: QWidget, unless: Callable[[], bool] = lambda: False
) -> None:
    """Of every presentation. The parts must be laid out already. `unless` may read the Panels."""
    for part in parts:
        _StandIn(workspace, part, unless)
