"""The step's title and text above the canvas, with the way to the other steps."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from svmgui.drawing.basics.text import with_whole_formulas
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import button, column, holder, label, row, scrolling
from svmgui.gui.widgets.keys import key_name
from svmgui.runtime.language import tr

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
        bar = row(
            self.previous, self.next, 4, self.count, None, self.restore, self.present, spacing=4
        )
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
        self.setVisible(bool(steps) and not (workspace.preparing or workspace.presenting))
        self.previous.setEnabled(bool(place))
        self.next.setEnabled(place != len(steps) - 1)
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
