"""Playing a lesson: the step's heading, the row of bundled lessons, and the Lesson menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QDockWidget, QMainWindow, QPushButton, QWidget

from svmgui.document.lesson import Lesson
from svmgui.features.lessons.course import COURSE, Unit
from svmgui.features.lessons.preparing import OwnPointsLink, add_step, own_points_menu, update_step
from svmgui.gui.commands import Command, Entries, WindowParts
from svmgui.gui.stage.stage import Stage
from svmgui.gui.widgets.basics import bind, button, column, holder, key_name, label, row, scrolling
from svmgui.gui.workspace import Workspace
from svmgui.plot.text import flow, with_whole_formulas
from svmgui.runtime.language import tr

if TYPE_CHECKING:
    from svmgui.features.lessons.preparing import Desk


_SIDE = 12  # margin
_MOST_OF_THE_WINDOW = 0.3  # a text that needs more than this scrolls


class StepHeading(QWidget):
    """In sight while a project with steps is played in the window. The buttons never move."""

    def __init__(self, workspace: Workspace, present: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self.previous = self._arrow("‹", -1, tr("Previous step"), "PgUp")
        self.next = self._arrow("›", 1, tr("Next step"), "PgDown")
        self.count = label(kind="note", wrap=False)
        self.restore = button(
            tr("Put it back"),
            workspace.restore_step,
            tr("Show this step as it was prepared (R)"),
            link=True,
        )
        self.present = button(
            tr("Present"),
            present,
            tr("Give the lesson on the whole screen ({key})", key=key_name("F5")),
            link=True,
        )
        self.title = label(kind="title")
        self.text = label()
        self._words = holder(column(self.title, self.text, None, spacing=3), "centre")
        self._area = scrolling(self._words)
        links = (OwnPointsLink(workspace), self.restore, self.present)
        bar = row(self.previous, self.next, 4, self.count, None, *links, spacing=4)
        layout = column(bar, self._area, spacing=4)
        layout.setContentsMargins(_SIDE, 6, _SIDE, 0)
        self.setLayout(layout)
        workspace.lesson_changed.connect(self._refresh)
        workspace.preparing_changed.connect(self._refresh)
        workspace.presentation_changed.connect(self._refresh)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_words()

    def _arrow(self, sign: str, by: int, name: str, keys: str) -> QPushButton:
        arrow = button(sign, lambda: self._workspace.turn_step(by), f"{name} ({key_name(keys)})")
        arrow.setAccessibleName(name)
        arrow.setFixedWidth(2 * self.fontMetrics().height())
        return arrow

    def _refresh(self) -> None:
        workspace = self._workspace
        place = workspace.place
        steps = workspace.lesson.steps
        has_more = bool(steps or workspace.lesson.own)
        self.setVisible(has_more and not (workspace.preparing or workspace.presenting))
        self.previous.setEnabled(bool(place))
        self.next.setEnabled(bool(steps) and place != len(steps) - 1)
        for part in (self.restore, self._area):
            part.setVisible(place is not None)
        if place is None:
            self.count.setText(tr("Your own points"))
            return
        self.count.setText(tr("{number} of {count}", number=place + 1, count=len(steps)))
        self.title.setText(steps[place].shown_title)
        self.text.setText(with_whole_formulas(steps[place].shown_text))
        self._fit_words()

    def _fit_words(self) -> None:
        needed = max(self._words.heightForWidth(self.width() - 2 * _SIDE), 0)  # -1 with no words
        self._area.setFixedHeight(min(needed, int(_MOST_OF_THE_WINDOW * self.window().height())))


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
        room = self.width() - _SIDE
        rows = flow(self._parts, lambda part: part.sizeHint().width(), room, _GAP)
        if len(rows) > 1:
            title, *links = self._parts
            rows = [[title], *flow(links, lambda link: link.sizeHint().width(), room, _GAP)]
        for index, parts in enumerate(rows):
            x = _SIDE - _LINK_PADDING if index else _SIDE
            for part in parts:
                part.setGeometry(x, _TOP + index * height, part.sizeHint().width(), height)
                x += part.width() + _GAP
        self.setFixedHeight(_TOP + len(rows) * height)

    def _refresh(self) -> None:
        """It outlasts an edit, or the plot would jump under the pointer."""
        workspace = self._workspace
        is_busy = workspace.lesson != Lesson() or workspace.preparing or workspace.presenting
        self.setVisible(workspace.origin is self._origin and not is_busy)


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
        from svmgui.features.lessons.preparing import Desk

        self.desk = Desk(self._workspace, self._present)
        dock = QDockWidget(tr("Steps"))
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        dock.setTitleBarWidget(QWidget())
        dock.toggleViewAction().setVisible(False)
        dock.setWidget(self.desk)
        self._window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, dock)
        return dock


def lesson_commands(parts: WindowParts) -> Entries:
    """For the Lesson menu."""
    workspace = parts.results.workspace
    for number, unit in enumerate(COURSE.values(), 1):
        start = partial(parts.opening.open_lesson, unit)
        yield Command(
            f"lesson-{unit.name}", tr(unit.title), f"Ctrl+L, {number}", start, tr(unit.summary)
        )
    yield None
    # These stay enabled at the first and last step, or the key would go on to a slider.
    for name, text, keys, run in (
        ("next-step", tr("Next step"), "PgDown", partial(workspace.turn_step, 1)),
        ("previous-step", tr("Previous step"), "PgUp", partial(workspace.turn_step, -1)),
        ("restore-step", tr("Put the step back"), "R", workspace.restore_step),
    ):
        yield Command(name, text, keys, run, enabled=lambda: bool(workspace.lesson.steps))
    own_points = own_points_menu(workspace, parts.window)
    own_points.setObjectName("own-points")
    bind(workspace, own_points.menuAction(), visible=lambda: workspace.lesson.own)
    yield own_points
    yield None
    yield Command(
        "prepare-lesson",
        tr("Prepare a lesson"),
        "Ctrl+Shift+L",
        lambda: workspace.prepare(not workspace.preparing),
        checked=lambda: workspace.preparing,
        enabled=lambda: not workspace.presenting,
        needs_data=True,
    )
    yield Command(
        "add-step",
        tr("Add step"),
        "Ctrl+Shift+A",
        partial(add_step, workspace),
        enabled=lambda: not workspace.presenting,
        needs_data=True,
    )
    yield Command(
        "update-step",
        tr("Update step"),
        "Ctrl+Shift+D",
        partial(update_step, workspace),
        enabled=lambda: workspace.preparing and bool(workspace.step) and not workspace.presenting,
    )
    yield Command(
        "hand-out",
        tr("Hand out…"),
        "Ctrl+Shift+H",
        parts.saving.hand_out,
        tr("Write the copy that students play, with no answers, notes or other cells of the rows"),
        enabled=lambda: bool(workspace.lesson.steps),
    )
