"""Playing a lesson: the Teach menu, and the step's heading."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from svmgui.features.lessons.answering import QuestionAbove
from svmgui.features.lessons.marking import files_in, mark_sheet
from svmgui.features.lessons.preparing import (
    DeskDock,
    OwnPointsLink,
    add_step,
    arrow,
    has_next_step,
    own_points_menu,
)
from svmgui.gui.commands import Command, DataCommand, Entries
from svmgui.gui.widgets.basics import (
    bind,
    button,
    column,
    formula_label,
    holder,
    key_name,
    label,
    row,
    scrolling,
)
from svmgui.gui.widgets.dialog import choose_file, write_in_background
from svmgui.gui.window import Window
from svmgui.gui.workspace import Workspace
from svmgui.plot.formulas import rich_text
from svmgui.runtime.files import write_atomically
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_SIDE = 12  # margin
_LONGEST_NAME = 100  # characters
_MOST_OF_THE_WINDOW = 0.3  # a text that needs more than this scrolls


def join(window: Window) -> None:
    """Put the heading above the canvas, the question above the tabs, and the desk under all."""
    window.stage.put_above(StepHeading(window.workspace))
    QuestionAbove(window.workspace, window.tabs)
    DeskDock(window)
    window.commands.add("teach", _commands(window))
    window.commands.add_keys(_keys(window.workspace))


def _commands(window: Window) -> Entries:
    workspace = window.workspace
    yield DataCommand(
        "prepare-lesson",
        tr("Prepare a lesson"),
        "",
        lambda: workspace.prepare(not workspace.preparing),
        checked=lambda: workspace.preparing,
    )
    hand_out, mark = window.saving.hand_out, partial(_mark_homework, window)
    yield Command("hand-out", tr("Hand out…"), "", hand_out, lambda: workspace.lesson.steps)
    yield Command("mark", tr("Mark homework…"), "", mark, lambda: workspace.lesson.has_questions)
    own_points = own_points_menu(workspace, window)
    own_points.setObjectName("own-points")
    bind(workspace, own_points.menuAction(), visible=lambda: workspace.lesson.own)
    yield own_points


def _keys(workspace: Workspace) -> Iterator[Command]:
    # These stay enabled at the first and last step, or the key would go on to a slider.
    for name, text, keys, run in (
        ("next-step", tr("Next step"), "PgDown", partial(workspace.turn_step, 1)),
        ("previous-step", tr("Previous step"), "PgUp", partial(workspace.turn_step, -1)),
        ("restore-step", tr("Reset the step"), "R", workspace.restore_step),
    ):
        yield Command(name, text, keys, run, enabled=lambda: workspace.lesson.steps)
    yield DataCommand("add-step", tr("Add step"), "Ctrl+Shift+A", partial(add_step, workspace))


def _mark_homework(window: Window) -> None:
    """Ask for the folder with the students' files, and then for the CSV file to write."""
    workspace = window.workspace
    lesson, own_file = workspace.lesson, workspace.path

    def write(folder: Path, path: Path, watch: Watch) -> list[str]:
        sheet = mark_sheet(lesson, files_in([folder], skipped=(own_file, path)), watch)
        write_atomically(path, sheet.csv.encode("utf-8-sig"))
        return [sheet.summary]

    def choose_sheet(folder: Path) -> None:
        start = partial(write_in_background, window, workspace, write=partial(write, folder))
        name = f"{Path(workspace.name).stem}-marks.csv"
        choose_file(window, tr("Save the marks"), "CSV (*.csv)", start, name, workspace.files_read)

    choose_file(window, tr("Choose the folder with the students' files"), "", choose_sheet)


class StepHeading(QWidget):
    """The step's title and text, under buttons that never move. It shows while a lesson plays."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        back = partial(workspace.turn_step, -1)
        self.previous = arrow("‹", back, tr("Previous step"), "PgUp")
        self.next = arrow("›", partial(workspace.turn_step, 1), tr("Next step"), "PgDown")
        self.count = label(kind="note", wrap=False)
        self.restore = button(
            tr("Reset the step"),
            workspace.restore_step,
            tr("Show this step as it was prepared (R)"),
            link=True,
        )
        self.present = button(
            tr("Present"),
            partial(workspace.presentation_wanted.emit, True),
            tr("Give the lesson on the whole screen ({key})", key=key_name("F5")),
            link=True,
        )
        self.title = formula_label("title")
        self.text = formula_label()
        self._words = holder(column(self.title, self.text, None, spacing=3), "centre")
        self._area = scrolling(self._words)
        links = (OwnPointsLink(workspace), self.restore, self.present)
        self.name = QLineEdit(placeholderText=tr("Your name"), maxLength=_LONGEST_NAME)
        self.name.setAccessibleName(tr("Your name"))
        self.name.setToolTip(tr("Your name is saved with your answers."))
        self.name.textEdited.connect(self._sign)
        self.name.returnPressed.connect(self.name.clearFocus)
        bar = row(self.previous, self.next, 4, self.count, 8, self.name, None, *links, spacing=4)
        layout = column(bar, self._area, spacing=4)
        layout.setContentsMargins(_SIDE, 6, _SIDE, 0)
        self.setLayout(layout)
        bind(workspace, self, visible=self._is_playing)
        bind(workspace, self.previous, enabled=lambda: workspace.place)
        bind(workspace, self.next, enabled=lambda: has_next_step(workspace))
        bind(workspace, self.count, text=lambda: step_count(workspace) or tr("Your own points"))
        bind(
            workspace,
            self.name,
            visible=lambda: workspace.work.is_handout and workspace.lesson.has_questions,
        )
        for part in (self.restore, self._area):
            bind(workspace, part, visible=lambda: workspace.step)
        workspace.changed.connect(self._show_words)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_words()

    def _is_playing(self) -> bool:
        workspace = self._workspace
        has_more = bool(workspace.lesson.steps or workspace.lesson.own)
        return has_more and not (workspace.preparing or workspace.presenting)

    def _sign(self, name: str) -> None:
        workspace = self._workspace
        workspace.change_lesson(workspace.lesson._replace(student=name), workspace.place, self.name)

    def _show_words(self) -> None:
        if self.name.text() != self._workspace.lesson.student:  # or the cursor would jump
            self.name.setText(self._workspace.lesson.student)
        if step := self._workspace.step:
            self.title.setText(rich_text(step.shown_title))
            self.text.setText(rich_text(step.shown_text))
            needed = max(self._words.heightForWidth(self.width() - 2 * _SIDE), 0)  # -1 if blank
            most = int(_MOST_OF_THE_WINDOW * self.window().height())
            self._area.setFixedHeight(min(needed, most))


def step_count(workspace: Workspace) -> str:
    """Return a text such as "2 of 8", which is empty if no step is in front."""
    if workspace.place is None:
        return ""
    return tr("{number} of {count}", number=workspace.place + 1, count=len(workspace.lesson.steps))
