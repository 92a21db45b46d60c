"""Where a lesson is prepared: the list of its steps, and the fields of the one in front."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QPushButton, QWidget

from svmgui.gui.lessons.authoring import add_step, delete_step, move_step, update_step
from svmgui.gui.lessons.step_form import StepForm
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import button, column, label, row
from svmgui.runtime.language import later, tr

_ADVICE = later(
    "Arrange the window as your students should see it: the points, the settings, "
    "the view and the tab. Then press Add step.\nOnce there is a step, a sample or a table "
    "that you open replaces only the points, and the steps stay."
)


class StepList(QListWidget):
    """Picking a step puts it on screen, and Delete deletes it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setObjectName("terms")
        self.setAccessibleName(tr("Steps"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(14 * self.fontMetrics().height())
        self.currentRowChanged.connect(self._pick)
        workspace.lesson_changed.connect(self._refresh)
        self._refresh()

    def event(self, event: QEvent) -> bool:
        is_delete = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Delete
        if not (is_delete and self._workspace.step):
            return super().event(event)
        event.accept()  # so that it is not taken for the window's shortcut
        if event.type() == QEvent.Type.KeyPress:
            delete_step(self._workspace)
        return True

    def _pick(self, place: int) -> None:
        if place >= 0 and place != self._workspace.place:
            self._workspace.go_to_step(place)

    def _refresh(self) -> None:
        steps = self._workspace.lesson.steps
        place = self._workspace.place
        titles = [f"{number}. {step.shown_title}" for number, step in enumerate(steps, 1)]
        self.blockSignals(True)
        if titles != [self.item(k).text() for k in range(self.count())]:
            self.clear()
            self.addItems(titles)
        self.setCurrentRow(-1 if place is None else place)
        self.blockSignals(False)


class Desk(QWidget):
    """It lies under the whole window, so that all that a step holds stays within reach."""

    def __init__(self, workspace: Workspace, present: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self.steps = StepList(workspace)
        self.form = StepForm(workspace)
        self._advice = label(tr(_ADVICE), "note")
        self.add = button(
            tr("Add step"), partial(add_step, workspace), tr("Make a step of all that is on screen")
        )
        self.renew = button(
            tr("Update step"),
            partial(update_step, workspace),
            tr("Give this step all that is on screen"),
        )
        self.restore = button(
            tr("Put it back"), workspace.restore_step, tr("Show this step as it was prepared (R)")
        )
        self.earlier = self._arrow("↑", -1, tr("Move this step up"))
        self.later = self._arrow("↓", 1, tr("Move this step down"))
        self.delete = button(tr("Delete"), partial(delete_step, workspace), tr("Delete this step"))
        self.present = button(tr("Present"), present, tr("Try the lesson on the whole screen"))
        self.done = button(
            tr("Done"), partial(workspace.prepare, False), tr("Put the list of steps away")
        )
        making = row(self.add, self.renew, self.restore, 12, self.earlier, self.later, self.delete)
        fields = row(self.steps, self.form, self._advice, spacing=12)
        self.setLayout(column(row(making, None, self.present, self.done), fields, margin=8))
        workspace.lesson_changed.connect(self._refresh)
        workspace.step_added.connect(self._ask_for_title)
        self._refresh()

    def sizeHint(self) -> QSize:
        """The plot needs the height more. It does not change when the first step is added."""
        return QSize(0, self.form.minimumSizeHint().height() + self.add.sizeHint().height() + 22)

    def _arrow(self, sign: str, by: int, name: str) -> QPushButton:
        arrow = button(sign, partial(move_step, self._workspace, by), name)
        arrow.setAccessibleName(name)
        arrow.setFixedWidth(2 * self.fontMetrics().height())
        return arrow

    def _ask_for_title(self) -> None:
        self.form.title.setFocus()
        self.form.title.selectAll()

    def _refresh(self) -> None:
        place = self._workspace.place
        has_step = place is not None
        self.form.setVisible(has_step)
        self._advice.setVisible(not has_step)
        for needs_step in (self.renew, self.restore, self.delete, self.present):
            needs_step.setEnabled(has_step)
        self.earlier.setEnabled(bool(place))
        self.later.setEnabled(place is not None and place + 1 < len(self._workspace.lesson.steps))
