"""The row of links to the bundled lessons, on the first screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.document.course import COURSE, Unit
from svmgui.document.lessons.lesson import Lesson
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import button, label
from svmgui.runtime.language import tr

_SIDE = 12  # margin
_TOP = 5
_GAP = 6
_LINK_PADDING = 3  # between a link's edge and its text


class Welcome(QWidget):
    """It stays while the window has the points that it has now. The row wraps if it must."""

    def __init__(self, workspace: Workspace, open_lesson: Callable[[Unit], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self._origin = workspace.origin
        self.links = {
            name: button(tr(unit.title), partial(open_lesson, unit), tr(unit.summary), link=True)
            for name, unit in COURSE.items()
        }
        self._parts: list[QWidget] = [
            label(tr("Lessons:"), "note", wrap=False),
            *self.links.values(),
        ]
        for part in self._parts:
            part.setParent(self)
        self._lay_out()
        workspace.revised.connect(self._refresh)
        workspace.presentation_changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        """If one line is too short, the links begin under their label, and not beside it."""
        height = max(part.sizeHint().height() for part in self._parts)
        is_narrow = _SIDE + sum(p.sizeHint().width() + _GAP for p in self._parts) > self.width()
        first_link = self._parts[1]
        x = _SIDE
        y = _TOP
        for part in self._parts:
            width = part.sizeHint().width()
            if (is_narrow and part is first_link) or (x > _SIDE and x + width > self.width()):
                x = _SIDE - _LINK_PADDING
                y += height
            part.setGeometry(x, y, width, height)
            x += width + _GAP
        self.setFixedHeight(y + height)

    def _refresh(self) -> None:
        """It outlasts an edit, or the plot would jump under the pointer."""
        workspace = self._workspace
        is_busy = workspace.lesson != Lesson() or workspace.preparing or workspace.presenting
        self.setVisible(workspace.origin is self._origin and not is_busy)
