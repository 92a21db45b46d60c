"""Playing a lesson: the Lesson menu, the step's heading, and the row of bundled lessons."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from svmgui.document.lesson import Lesson
from svmgui.features.lessons.answering import QuestionAbove
from svmgui.features.lessons.course import COURSE
from svmgui.features.lessons.marking import files_in, mark_sheet
from svmgui.features.lessons.preparing import (
    DeskDock,
    OwnPointsLink,
    add_step,
    arrow,
    has_next_step,
    own_points_menu,
    update_step,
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
from svmgui.plot.text import flow
from svmgui.runtime.files import write_atomically
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_SIDE = 12  # margin
_LONGEST_NAME = 100  # characters
_TOP = 5
_GAP = 6
_LINK_PADDING = 3  # between a link's edge and its text
_MOST_OF_THE_WINDOW = 0.3  # a text that needs more than this scrolls


def join(window: Window) -> None:
    """Put the heading above the canvas, the question above the tabs, and the desk under all."""
    layout = window.stage.layout()
    assert isinstance(layout, QBoxLayout)
    layout.insertWidget(0, Welcome(window))
    layout.insertWidget(1, StepHeading(window.workspace))
    QuestionAbove(window.workspace, window.tabs)
    DeskDock(window)
    window.commands.add("lesson", _commands(window))


def _commands(window: Window) -> Entries:
    workspace = window.workspace
    for number, unit in enumerate(COURSE.values(), 1):
        start = partial(window.opening.open_lesson, unit)
        yield Command(f"lesson-{unit.name}", tr(unit.title), f"Ctrl+L, {number}", start)
    yield None
    # These stay enabled at the first and last step, or the key would go on to a slider.
    for name, text, keys, run in (
        ("next-step", tr("Next step"), "PgDown", partial(workspace.turn_step, 1)),
        ("previous-step", tr("Previous step"), "PgUp", partial(workspace.turn_step, -1)),
        ("restore-step", tr("Put the step back"), "R", workspace.restore_step),
    ):
        yield Command(name, text, keys, run, enabled=lambda: workspace.lesson.steps)
    own_points = own_points_menu(workspace, window)
    own_points.setObjectName("own-points")
    bind(workspace, own_points.menuAction(), visible=lambda: workspace.lesson.own)
    yield own_points
    yield None
    yield DataCommand(
        "prepare-lesson",
        tr("Prepare a lesson"),
        "Ctrl+Shift+L",
        lambda: workspace.prepare(not workspace.preparing),
        checked=lambda: workspace.preparing,
    )
    yield DataCommand("add-step", tr("Add step"), "Ctrl+Shift+A", partial(add_step, workspace))
    yield Command(
        "update-step",
        tr("Update step"),
        "Ctrl+Shift+D",
        partial(update_step, workspace),
        enabled=lambda: workspace.preparing and workspace.step,
    )
    yield Command(
        "hand-out",
        tr("Hand out…"),
        "Ctrl+Shift+H",
        window.saving.hand_out,
        enabled=lambda: workspace.lesson.steps,
    )
    yield Command(
        "mark",
        tr("Mark homework…"),
        "",
        partial(_mark_homework, window),
        enabled=lambda: workspace.lesson.has_questions,
    )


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
            tr("Put it back"),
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


class Welcome(QWidget):
    """A link to each bundled lesson, which stays while the window has its first sample."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._workspace = window.workspace
        self._origin = window.first_origin
        open_lesson = window.opening.open_lesson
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
        bind(self._workspace, self, visible=self._is_welcome)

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

    def _is_welcome(self) -> bool:
        """The links outlast an edit, or the plot would jump under the pointer."""
        workspace = self._workspace
        is_busy = workspace.lesson != Lesson() or workspace.preparing or workspace.presenting
        return workspace.origin is self._origin and not is_busy
