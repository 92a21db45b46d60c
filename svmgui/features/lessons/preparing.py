"""Where a lesson is prepared: the list of its steps, and the fields of the one in front."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDockWidget,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from svmgui.document.lesson import CONTROLS, Step, blank_step
from svmgui.document.look import Screen
from svmgui.features import TABS, TOPICS
from svmgui.features.lessons.questions import KINDS, cost_text, obstacle
from svmgui.gui.widgets.basics import (
    Choice,
    bind,
    button,
    column,
    holder,
    key_name,
    label,
    row,
    tick_box,
)
from svmgui.gui.window import Window
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import later, plural, tr, tr_in

_CHARTS = {
    "confusion": later("Evaluate: confusion"),
    "rates": later("Evaluate: each class's rates"),
    "reliability": later("Evaluate: reliability"),
    "roc": later("Evaluate: ROC"),
    "threshold": later("Evaluate: threshold"),
}
_CONTROLS_IN_A_ROW = 4
_RIGHT = "*"  # before a choice that is right
_KEY_PROMPTS = {
    "number": later("Type the right number, such as 2.83 or 5/2."),
    "choice": later("Type one choice on each line, with * before the right one."),
}
_ADVICE = later(
    "Arrange the window as your students should see it: the points, the settings, "
    "the view and the tab. Then press Add step.\nOnce there is a step, a sample or a table "
    "that you open replaces only the points, and the steps stay."
)


def add_step(workspace: Workspace) -> None:
    """Make a step of all that is on screen, after the step in front."""
    lesson = workspace.lesson
    place = len(lesson.steps) if workspace.place is None else workspace.place + 1
    screen = _hiding(workspace.screen, hidden=False)
    is_pointing = screen.probe is not None or screen.look.row is not None
    has_subject = screen.panels.tab != "explain" or is_pointing
    screen = screen._replace(panels=screen.panels._replace(shown=has_subject))
    inherited = workspace.step.controls if workspace.step else ()
    controls = tuple(filter(partial(can_offer, workspace), inherited))
    step = blank_step(len(lesson.steps) + 1, screen, controls)
    steps = (*lesson.steps[:place], step, *lesson.steps[place:])
    workspace.prepare(True)
    workspace.change_lesson_and_screen(lesson._replace(steps=steps), place, screen)
    workspace.step_added.emit()


def update_step(workspace: Workspace) -> None:
    """Give the step in front all that is on screen. It keeps its words and its question."""
    place, step = _in_front(workspace)
    screen = _hiding(workspace.screen, hidden=step.hides_solution)
    if step.question == "weights":  # the line is the author's own answer
        screen = screen._replace(look=screen.look._replace(line=None))
    if step.question and (reason := obstacle(step.question, screen)):
        workspace.tell(reason, refusal=True)
        return
    lesson = workspace.lesson.with_step(place, step.with_screen(screen))
    workspace.change_lesson_and_screen(lesson, place, screen)
    workspace.tell(tr("Step {number} is updated.", number=place + 1))


def delete_step(workspace: Workspace) -> None:
    """Delete the step in front, and put its neighbour on screen."""
    place, _ = _in_front(workspace)
    steps = list(workspace.lesson.steps)
    del steps[place]
    lesson = workspace.lesson._replace(steps=tuple(steps))
    if steps:
        workspace.go_to_step(min(place, len(steps) - 1), lesson)
    else:
        workspace.change_lesson_and_screen(lesson, None, _hiding(workspace.screen, hidden=False))
    workspace.tell(tr("Step {number} is deleted. Undo brings it back.", number=place + 1))


def move_step(workspace: Workspace, by: int) -> None:
    """Swap the step in front with the next step (1) or the one before (-1), if there is one."""
    place, _ = _in_front(workspace)
    steps = list(workspace.lesson.steps)
    if 0 <= place + by < len(steps):
        steps.insert(place + by, steps.pop(place))
        workspace.change_lesson(workspace.lesson._replace(steps=tuple(steps)), place + by)


def ask_question(workspace: Workspace, question: str | None) -> None:
    """Have the step in front hide its solution and ask this question, or with None ask nothing."""
    _, step = _in_front(workspace)
    if question != step.question:
        step = step._replace(question=question, choices=(), key=())
        _hide_in(workspace, step, hidden=question is not None)


def _hide_in(workspace: Workspace, step: Step, hidden: bool) -> None:
    """Put this step in place of the one in front, with its boundary hidden or shown."""
    place, _ = _in_front(workspace)
    lesson = workspace.lesson.with_step(place, step.with_screen(_hiding(step.screen, hidden)))
    look = workspace.look._replace(line=step.screen.look.line)  # not an earlier question's line
    screen = _hiding(workspace.screen._replace(look=look), hidden)
    workspace.change_lesson_and_screen(lesson, place, screen)


def show_beside(workspace: Workspace, **panels: Any) -> None:
    """Set these fields of the Panels, in the step in front and on screen."""

    def changed(screen: Screen) -> Screen:
        return screen._replace(panels=screen.panels._replace(**panels))

    place, step = _in_front(workspace)
    if changed(step.screen) != step.screen:
        lesson = workspace.lesson.with_step(place, step._replace(screen=changed(step.screen)))
        workspace.change_lesson_and_screen(lesson, place, changed(workspace.screen))


def can_offer(workspace: Workspace, control: str) -> bool:
    """Whether a control that a step may offer, a key of CONTROLS, applies to the model."""
    if control in ("strategy", "machine") and not workspace.has_many_classes:
        return False
    if control == "machine" and workspace.shows_triangle:  # a click on a tile opens one
        return False
    if control in ("gamma", "degree", "coef0"):
        return workspace.editable and control in workspace.document.settings.kernel_parameters
    return workspace.editable or control in ("machine", "view")


def has_next_step(workspace: Workspace) -> bool:
    """Whether a step comes after the screen. With no step in front, the first step does."""
    following = 0 if workspace.place is None else workspace.place + 1
    return following < len(workspace.lesson.steps)


def arrow(sign: str, action: Callable[[], object], name: str, keys: str = "") -> QPushButton:
    """Return a narrow button with one sign on it. Its tip has its name and any keys."""
    widget = button(sign, action, f"{name} ({key_name(keys)})" if keys else name)
    widget.setAccessibleName(name)
    widget.setObjectName("arrow")
    widget.setFixedWidth(2 * widget.fontMetrics().height())
    return widget


def _in_front(workspace: Workspace) -> tuple[int, Step]:
    assert workspace.place is not None
    return workspace.place, workspace.lesson.steps[workspace.place]


def _hiding(screen: Screen, hidden: bool) -> Screen:
    return screen._replace(look=screen.look._replace(hidden=hidden, numbered=False))


def _with_key(step: Step, typed: str) -> Step:
    """Give the step what its author has typed: a number, or a choice on each line."""
    lines = [line.strip() for line in typed.splitlines()]
    if step.question == "number":
        return step._replace(key=tuple(filter(None, lines)))
    texts = {line.removeprefix(_RIGHT).strip(): line.startswith(_RIGHT) for line in lines}
    texts.pop("", None)
    return step._replace(choices=tuple(texts), key=tuple(filter(texts.get, texts)))


def _typed_key(step: Step) -> str:
    """Write the text that `_with_key` reads."""
    marked = [f"{_RIGHT} {text}" if text in step.key else text for text in step.choices]
    return "\n".join(marked or step.key)


class StepForm(QWidget):
    """The fields of the step in front. Each spell of typing is one undo step of the lesson."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._spells: dict[str, object] = {}  # of typing, by the step's field
        self._besides = _besides()
        self.title = QLineEdit(placeholderText=tr("Title"))
        self.title.setAccessibleName(tr("Title of the step"))
        self.text = QPlainTextEdit(
            placeholderText=tr("Explain one idea. A formula goes between dollar signs: $x_1^2$.")
        )
        self.text.setAccessibleName(tr("Text of the step"))
        self.text.setTabChangesFocus(True)
        self.text.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.key = QPlainTextEdit(tabChangesFocus=True)
        self.key.setAccessibleName(tr("Answer key"))
        self.key.setMinimumHeight(self.text.minimumHeight())
        self.hides = tick_box(
            tr("Hide the boundary"),
            lambda hidden: _hide_in(workspace, _in_front(workspace)[1], hidden),
            tr("Hide the boundary and the panels until the student has the right answer."),
        )
        self.beside = Choice(
            tr("Beside the plot"),
            {title: tr(title) for title in self._besides},
            lambda title: show_beside(workspace, **self._besides[title]),
            tr("What a presentation shows beside the plot"),
        )
        titles = {key: tr(kind.title) for key, kind in KINDS.items()}
        self.question = Choice(
            tr("Question"),
            {None: tr_in("question", "None"), **titles},
            partial(ask_question, workspace),
            tr("Ask the students a question. The solution is hidden until they answer."),
        )
        self.controls = {name: QCheckBox(tr(title)) for name, title in CONTROLS.items()}
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(10)
        for index, box in enumerate(self.controls.values()):
            box.setToolTip(tr("Show this control under the plot while you present the step."))
            box.clicked.connect(self._offer_controls)
            grid.addWidget(box, *divmod(index, _CONTROLS_IN_A_ROW))
        form = QFormLayout()
        form.setVerticalSpacing(5)
        form.addRow(tr("Panel"), self.beside)
        form.addRow(tr("Question"), self.question)
        form.addRow(tr("Controls"), grid)
        self._keying = holder(column(self.hides, self.key, spacing=5))
        layout = row(column(self.title, self.text, spacing=5), self._keying, form, spacing=12)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.title.textEdited.connect(lambda title: self._type("title", title))
        self.title.returnPressed.connect(self.text.setFocus)
        self.text.textChanged.connect(lambda: self._type("text", self.text.toPlainText()))
        self.key.textChanged.connect(self._type_key)
        workspace.staged.connect(self._spells.clear)
        workspace.lesson_changed.connect(self._refresh)
        self._refresh()

    def _type(self, field: str, words: str) -> None:
        _, step = _in_front(self._workspace)
        self._keep(step.reworded(**{field: words}), self._spells.setdefault(field, object()))

    def _type_key(self) -> None:
        _, step = _in_front(self._workspace)
        self._keep(
            _with_key(step, self.key.toPlainText()), self._spells.setdefault("key", object())
        )

    def _offer_controls(self) -> None:
        _, step = _in_front(self._workspace)
        ticked = tuple(name for name, box in self.controls.items() if box.isChecked())
        self._keep(step._replace(controls=ticked))

    def _keep(self, changed: Step, gesture: object = None) -> None:
        workspace = self._workspace
        place, step = _in_front(workspace)
        if changed != step:
            workspace.change_lesson(workspace.lesson.with_step(place, changed), place, gesture)

    def _refresh(self) -> None:
        step = self._workspace.step
        if step is None:
            return
        if self.title.text() != step.shown_title:  # or the cursor would jump
            self.title.setText(step.shown_title)
        if self.text.toPlainText() != step.shown_text:
            with QSignalBlocker(self.text):
                self.text.setPlainText(step.shown_text)
        self._keying.setVisible(step.question in _KEY_PROMPTS)
        self.hides.setChecked(step.hides_solution)
        self.key.setPlaceholderText(tr(_KEY_PROMPTS.get(step.question or "", "")))
        if _with_key(step, self.key.toPlainText()) != step:
            with QSignalBlocker(self.key):
                self.key.setPlainText(_typed_key(step))
        for name, box in self.controls.items():
            box.setChecked(name in step.controls)
        for question in KINDS:
            self.question.forbid(question, obstacle(question, step.screen))
        self.question.show_value(step.question)
        panels = step.screen.panels._asdict().items()
        self.beside.show_value(
            next(title for title, fields in self._besides.items() if fields.items() <= panels)
        )


def _besides() -> dict[str, dict[str, Any]]:
    """Return all that can stand beside the plot: each English title, with its Panels' fields."""
    options: dict[str, dict[str, Any]] = {later("Nothing"): {"shown": False}}
    for name, tab in TABS.items():
        fields = {"shown": True, "tab": name}
        if name == "evaluate":
            options |= {title: fields | {"chart": chart} for chart, title in _CHARTS.items()}
        elif name == "learn":
            options |= {topic.title: fields | {"topic": key} for key, topic in TOPICS.items()}
        else:
            options[tab.title] = fields
    return options


class StepList(QListWidget):
    """The lesson's steps. Picking a step puts it on screen, and the Delete key deletes it."""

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
        with QSignalBlocker(self):
            if titles != [self.item(k).text() for k in range(self.count())]:
                self.clear()
                self.addItems(titles)
            self.setCurrentRow(-1 if place is None else place)


class OwnPointsLink(QPushButton):
    """The way back to the user's own points. It is in sight whenever some are off the screen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(autoDefault=False)
        self._workspace = workspace
        self.setObjectName("link")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tr("These points are in no step, and are saved with the project"))
        self._menu = own_points_menu(workspace, self)
        self.clicked.connect(self._go_back)
        bind(workspace, self, visible=lambda: workspace.lesson.own, text=self._words)

    def _words(self) -> str:
        first, *others = self._workspace.lesson.own
        if others:
            return tr("Back to your points…")
        count = len(first.document.X)
        return plural("Back to your {count:,} point", "Back to your {count:,} points", count)

    def _go_back(self) -> None:
        if len(self._workspace.lesson.own) == 1:
            self._workspace.bring_back(0)
        else:
            self._menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


def own_points_menu(workspace: Workspace, parent: QWidget) -> QMenu:
    """A menu of the user's own points that are off the screen. Picking a set brings it back."""
    menu = QMenu(tr("Your own points"), parent)

    def forget() -> None:
        workspace.change_lesson(workspace.lesson._replace(own=()), workspace.place)

    def fill() -> None:
        menu.clear()
        for index, screen in enumerate(workspace.lesson.own):
            settings = screen.document.settings
            text = plural(
                "{count:,} point · {kernel} · {cost}",
                "{count:,} points · {kernel} · {cost}",
                len(screen.document.X),
                kernel=tr(settings.kernel_info.title),
                cost=cost_text(settings),
            )
            menu.addAction(text, partial(workspace.bring_back, index))
        menu.addSeparator()
        menu.addAction(tr("Forget them all"), forget)

    menu.aboutToShow.connect(fill)
    return menu


class Desk(QWidget):
    """Where steps are made. It lies under the window, so all that a step holds is within reach."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.steps = StepList(workspace)
        self.form = StepForm(workspace)
        self._advice = label(tr(_ADVICE), "note")
        self.add = button(
            tr("Add step"),
            partial(add_step, workspace),
            tr("Make a new step from the points, settings and view on the screen."),
        )
        self.renew = button(
            tr("Update step"),
            partial(update_step, workspace),
            tr("Replace this step's points, settings and view with those on the screen."),
        )
        self.restore = button(
            tr("Reset the step"),
            workspace.restore_step,
            tr("Show this step as it was prepared (R)"),
        )
        self.earlier = arrow("↑", partial(move_step, workspace, -1), tr("Move this step up"))
        self.later = arrow("↓", partial(move_step, workspace, 1), tr("Move this step down"))
        self.delete = button(tr("Delete"), partial(delete_step, workspace), tr("Delete this step"))
        present = partial(workspace.presentation_wanted.emit, True)
        self.present = button(tr("Present"), present, tr("Try the lesson on the whole screen"))
        self.done = button(
            tr("Done"),
            partial(workspace.prepare, False),
            tr("Stop preparing, and close the list of steps."),
        )
        making = row(self.add, self.renew, self.restore, 12, self.earlier, self.later, self.delete)
        fields = row(self.steps, self.form, self._advice, spacing=12)
        leaving = (OwnPointsLink(workspace), self.present, self.done)
        self.setLayout(column(row(making, None, *leaving), fields, margin=8))
        bind(workspace, self.form, visible=lambda: workspace.step)
        bind(workspace, self._advice, visible=lambda: not workspace.step)
        for needs_step in (self.renew, self.restore, self.delete, self.present):
            bind(workspace, needs_step, enabled=lambda: workspace.step)
        bind(workspace, self.earlier, enabled=lambda: workspace.place)
        bind(workspace, self.later, enabled=lambda: workspace.step and has_next_step(workspace))
        workspace.step_added.connect(self._ask_for_title)

    def sizeHint(self) -> QSize:
        """Ask for little height, and for the same before and after the first step is added."""
        return QSize(0, self.form.minimumSizeHint().height() + self.add.sizeHint().height() + 22)

    def _ask_for_title(self) -> None:
        self.form.title.setFocus()
        self.form.title.selectAll()


class DeskDock(QDockWidget):
    """Holds the desk at the foot of the window while a lesson is prepared, and builds it then."""

    def __init__(self, window: Window) -> None:
        super().__init__(tr("Steps"))
        self._window = window
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(holder(row()))  # with no layout, its height would be −1
        self.toggleViewAction().setVisible(False)
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self)
        self.hide()
        window.workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        workspace = self._window.workspace
        is_wanted = workspace.preparing and not workspace.presenting
        if is_wanted and not self.widget():
            self.setWidget(Desk(workspace))
        elif not is_wanted and self.isVisible() and self.isAncestorOf(self._window.focusWidget()):
            self._window.stage.canvas.setFocus()
        self.setVisible(is_wanted)
