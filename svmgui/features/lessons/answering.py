"""The panel in which a step's question is answered."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QRadioButton, QWidget

from svmgui.document.fit import fit_document
from svmgui.document.lesson import QUESTIONS, Step
from svmgui.document.look import OwnLine, Screen
from svmgui.features.lessons.questions import (
    WEIGHTS,
    Answer,
    GivenTable,
    alpha_names,
    answered_line,
    class_names,
    duels_table,
    facts,
    headed,
    is_about_duels,
    judge,
    line_answer,
    moved_weights,
    obstacle,
    points_table,
    rows_in_play,
    solution,
    typed_line,
)
from svmgui.features.lessons.verdicts import LONGEST, Verdict
from svmgui.features.theory.your_line import LINE_ADVICE, start_line
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import button, column, holder, label, row, scrolling
from svmgui.gui.workspace import Workspace
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, later, tr

_CLASSES_IN_A_ROW = 4
_SHORT_NAME = 4  # characters
_SHORT_CELL = 10  # characters, which stay on one line however narrow their title is


class Form(QWidget):
    """The table that a question gives. Each subclass adds the means to answer it."""

    changed = Signal()  # `answer` may be another
    submitted = Signal()
    advice = ""  # in English
    is_on_canvas = False  # where it is free for other uses once the solution is shown

    def __init__(self, workspace: Workspace, screen: Screen, table: GivenTable) -> None:
        super().__init__()
        self._workspace = workspace
        self._prepared = screen
        self._table = table
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(16)
        self._grid.setVerticalSpacing(2)
        for line, cells in enumerate((table.titles, *table.rows)):
            for place, text in enumerate(cells):
                may_wrap = line > 0 and " " in text and len(text) > _SHORT_CELL
                cell = label(text, "" if line else "note", wrap=may_wrap)
                self._grid.addWidget(cell, line, place)
        self._grid.setColumnStretch(len(table.titles), 1)
        self._layout = column(self._grid, spacing=8)
        self.setLayout(self._layout)
        self._build()

    def _build(self) -> None:
        """Add what takes the answer."""

    def _add_beside(self, title: str, widgets: list[QCheckBox] | list[QLineEdit]) -> None:
        """One more column of the table."""
        for line, widget in enumerate([label(title, "note", wrap=False), *widgets]):
            self._grid.addWidget(widget, line, len(self._table.titles))

    @property
    def answer(self) -> Answer:
        """As it stands."""
        return ()

    def show_answer(self, answer: Answer) -> None:
        """Take up a stored answer, or as much of it as fits. With none, start afresh."""

    def draw_answer(self, answer: Answer | None) -> None:
        """Put a judged answer on the canvas, if it is not given there. None takes it away."""


class LineForm(Form):
    """The user's own line on the canvas is the answer."""

    advice = LINE_ADVICE
    is_on_canvas = True

    def _build(self) -> None:
        self._workspace.look_changed.connect(self.changed)

    @property
    def answer(self) -> Answer:
        """Empty if the line has been put away."""
        line = self._workspace.look.line
        return line_answer(line) if line else ()

    def show_answer(self, answer: Answer) -> None:
        """There is always a line to drag afterwards."""
        workspace = self._workspace
        with suppress(SvmguiError):
            line = answered_line(answer)._replace(revealed=not workspace.look.hidden)
            workspace.change_look(line=line)
        if workspace.own_line is None:
            start_line(workspace)
            workspace.change_line(revealed=not workspace.look.hidden)


class SupportForm(Form):
    """The points that are lit on the canvas are the answer. Ticks do the same from the keyboard."""

    advice = later("Click each point that has α > 0. A second click takes it back.")
    is_on_canvas = True

    def _build(self) -> None:
        self._rows = rows_in_play(self._prepared)
        self.ticks = [QCheckBox() for _ in self._table.rows]
        for tick, (name, *_) in zip(self.ticks, self._table.rows, strict=True):
            tick.setAccessibleName(tr("Point {point} is a support vector", point=name))
            tick.clicked.connect(self._light_ticked)
        if self.ticks:
            self._add_beside("α > 0", self.ticks)
        self._workspace.lit_changed.connect(self._tick_lit)

    @property
    def answer(self) -> Answer:
        """The points' numbers."""
        return tuple(str(each + 1) for each in np.intersect1d(self._workspace.lit, self._rows))

    def show_answer(self, answer: Answer) -> None:
        """Light those points."""
        self._light([str(each + 1) in answer for each in self._rows])

    def _light_ticked(self) -> None:
        self._light([tick.isChecked() for tick in self.ticks])

    def _light(self, chosen: list[bool]) -> None:
        rows = self._rows[chosen]
        self._workspace.light(rows[rows < len(self._workspace.document.X)])

    def _tick_lit(self) -> None:
        for tick, each in zip(self.ticks, self._rows, strict=False):
            tick.setChecked(each in self._workspace.lit)
        self.changed.emit()


class _NumbersForm(Form):
    """A field for each number. Enter goes on to an empty field, or else submits."""

    advice = later(
        "Type fractions such as −5/2, or decimals with at least two digits, such as 0.33."
    )

    def _make_fields(self, names: list[str]) -> None:
        self.fields = [QLineEdit(maxLength=LONGEST) for _ in names]
        for field, name in zip(self.fields, names, strict=True):
            field.setAccessibleName(name)
            field.textEdited.connect(self.changed)
            field.returnPressed.connect(self._go_on)
        self.setFocusProxy(self.fields[0])

    @property
    def answer(self) -> Answer:
        """The texts as they were typed."""
        return tuple(field.text() for field in self.fields)

    def show_answer(self, answer: Answer) -> None:
        """Fill the fields in."""
        texts = iter(answer)
        for field in self.fields:
            field.setText(next(texts, ""))

    def _go_on(self) -> None:
        empty = next((field for field in self.fields if not field.text()), None)
        if empty and not empty.hasFocus():
            empty.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.submitted.emit()


class _Drawn(NamedTuple):
    """A w and b as they were typed, and where their line is now."""

    typed: Answer
    line: OwnLine


class WeightsForm(_NumbersForm):
    """w₁, w₂ and b, below the points. While their line is drawn, dragging it changes them."""

    def _build(self) -> None:
        self._drawn: _Drawn | None = None
        self._workspace.look_changed.connect(self._follow_line)
        self._make_fields(list(WEIGHTS))
        fields = row()
        for name, field in zip(WEIGHTS, self.fields, strict=True):
            fields.addWidget(label(name, wrap=False))
            fields.addWidget(field)
            field.textEdited.connect(self._drop_line)
        self._layout.addLayout(fields)

    def draw_answer(self, answer: Answer | None) -> None:
        """As the student's line."""
        workspace = self._workspace
        line = typed_line(answer, workspace.box.centre, workspace.box.height) if answer else None
        self._drawn = _Drawn(answer, line) if answer and line else None
        typing_in = self.window().focusWidget()
        workspace.change_look(line=line and line._replace(revealed=not workspace.look.hidden))
        if typing_in:  # a new line would take the keys
            typing_in.setFocus()

    def _drop_line(self) -> None:
        if self._drawn:
            self.draw_answer(None)

    def _follow_line(self) -> None:
        line = self._workspace.look.line
        drawn = self._drawn
        if line is None:
            self._drawn = None
        elif drawn and (line.first, line.second) != (drawn.line.first, drawn.line.second):
            self._drawn = drawn._replace(line=line)
            self.show_answer(moved_weights(drawn.typed, line))
            self.changed.emit()


class AlphasForm(_NumbersForm):
    """An α beside each point."""

    def _build(self) -> None:
        self._make_fields(alpha_names(self._prepared))
        self._add_beside("α", self.fields)


class ClassForm(Form):
    """A button for each class."""

    def _build(self) -> None:
        names = class_names(self._prepared)
        self.choices = {name: QRadioButton(name.replace("&", "&&")) for name in sorted(names)}
        across = _CLASSES_IN_A_ROW if max(map(len, names)) <= _SHORT_NAME else 1
        grid = QGridLayout()
        for place, choice in enumerate(self.choices.values()):
            grid.addWidget(choice, *divmod(place, across))
            choice.clicked.connect(self.changed)
        self._layout.addLayout(grid)

    @property
    def answer(self) -> Answer:
        """The name of the class that is picked, if one is."""
        return tuple(name for name, choice in self.choices.items() if choice.isChecked())

    def show_answer(self, answer: Answer) -> None:
        """Pick that class."""
        for name, choice in self.choices.items():
            choice.setAutoExclusive(False)  # or the last one could not be cleared
            choice.setChecked((name,) == answer)
            choice.setAutoExclusive(True)


FORMS: dict[str, type[Form]] = {
    "line": LineForm,
    "support": SupportForm,
    "weights": WeightsForm,
    "alphas": AlphasForm,
    "class": ClassForm,
}


_SHARE_WHILE_HIDDEN = 0.8  # of the height; the tabs have nothing to show until then
_SHARE_WHEN_SHOWN = 0.62


class QuestionPanel(QWidget):
    """Follows `workspace.step`. It is blank while that has no question."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self._step: Step | None = None  # the one that is shown
        self._judged: Answer | None = None  # what `verdict` is about
        self._submitted: Answer = ()  # what the form held when judging last began
        self._kept: Answer = ()  # what the form held when it last agreed with the step
        self._is_right = False
        self._is_earned = False  # whether it was a right answer that revealed the solution
        self._posing = Runner(self)
        self._judging = Runner(self)
        self._solving = Runner(self)
        self.form: Form | None = None
        self.title = label(kind="title")
        self.facts = label()
        self.advice = label(kind="note")
        self.altered = label(
            tr("You have changed the screen. The question is still about the step as it was."),
            "warning",
        )
        self.verdict = label()
        self.verdict.setAccessibleName(tr("Verdict"))
        self.solution = label()
        self.check = button(tr("Check"), self._check)
        self.again = button(tr("Try again"), self._try_again)
        self.reveal = button(tr("Show the solution"), self._reveal)
        self.next = button(tr("Next step"), lambda: workspace.turn_step(1))
        self._room = column()
        buttons = holder(row(self.check, self.next, self.again, self.reveal, None))
        parts = (self.title, self.facts, self._room, self.advice, self.altered, buttons)
        self.setLayout(column(*parts, self.verdict, self.solution, None, margin=12, spacing=8))
        for part in (self.title, buttons):
            part.setHidden(workspace.printing)  # on paper, nobody can type or click
        workspace.opened.connect(self._mute_form)
        workspace.staged.connect(self._pose)
        workspace.revised.connect(self._follow_step)
        workspace.lesson_changed.connect(self._follow_step)
        workspace.look_changed.connect(self._arrange)
        workspace.probe_moved.connect(self._note_alteration)
        workspace.presentation_changed.connect(self._arrange)
        self._pose()

    def _follow_step(self) -> None:
        """An undo, or the lesson's author, may have changed the step or its answer."""
        step = self._workspace.step
        shown = self._step
        if not (step and step.question):
            if shown:
                self._pose()
                if not (step and step.screen.look.hidden):  # nothing is left that could reveal it
                    self._workspace.change_look(hidden=False, numbered=False)
        elif not shown or step.screen is not shown.screen or step.question != shown.question:
            self._pose()
        else:
            self._step = step
            if (step.answer, step.unchecked) != (shown.answer, shown.unchecked):
                if step.question == "line" and step.answer is step.unchecked is None:
                    self._kept = ()
                    self._workspace.change_look(line=None)  # so that it starts afresh
                self._take_up_answer()
            self._arrange()

    def _mute_form(self) -> None:
        """What another screen does to the form is no answer."""
        if self.form:
            self.form.blockSignals(True)

    def _pose(self) -> None:
        for runner in (self._posing, self._judging, self._solving):
            runner.cancel()
        if self.form:
            self.form.blockSignals(True)
            self.form.hide()
            self.form.deleteLater()
            self.form = None
        step = self._workspace.step
        self._step = step if step and step.question else None
        self._is_earned = False
        for text in (self.title, self.facts, self.advice, self.solution):
            text.clear()
        self._say("")
        if not (step and step.question):
            return
        screen = step.screen
        self.title.setText(tr(QUESTIONS[step.question]))
        if reason := obstacle(step.question, screen):
            self._say(reason)
            return
        self.facts.setText(joined(*facts(step.question, screen)))
        if (probe := screen.probe) and is_about_duels(step.question, screen):
            self._posing.run(
                lambda watch: duels_table(fit_document(screen.document, watch), probe),
                self._offer,
                self._say,
            )
        else:
            self._offer(points_table(step.question, screen))

    def _offer(self, table: GivenTable) -> None:
        step = self._step
        assert step and step.question
        kind = Form if self._workspace.printing else FORMS[step.question]
        self.form = form = kind(self._workspace, step.screen, table)
        self._room.addWidget(form)
        self.setTabOrder(form.findChildren(QWidget)[-1] if table.rows else form, self.check)
        self.setTabOrder(self.check, self.next)
        self.setTabOrder(self.next, self.again)
        self.setTabOrder(self.again, self.reveal)
        self.advice.setText(tr(form.advice))
        self._take_up_answer()
        form.changed.connect(self._drop_stale_verdict)
        form.changed.connect(self._keep_unchecked)
        form.submitted.connect(self._check)

    def _take_up_answer(self) -> None:
        self._judging.cancel()
        form, step = self.form, self._step
        if not (form and step):
            return
        with QSignalBlocker(form):
            form.show_answer(step.unchecked or step.answer or ())
            form.draw_answer(None)
        self._kept = form.answer
        self._say("")
        if step.answer is not None and not step.unchecked:
            self._judge(step.answer)

    def _keep_unchecked(self) -> None:
        """All that is done in one form between two checks is one undo step."""
        form, step = self.form, self._step
        if form and step and form.answer != self._kept:
            self._kept = answer = form.answer
            if self._workspace.look.hidden or not form.is_on_canvas:
                is_new = any(answer) and answer != step.answer
                self._record(step.answer, answer if is_new else None, gesture=form)

    def _record(self, answer: Answer | None, unchecked: Answer | None, gesture: object) -> None:
        workspace = self._workspace
        step, place = workspace.step, workspace.place
        if step and place is not None and (step.answer, step.unchecked) != (answer, unchecked):
            self._step = step = step._replace(answer=answer, unchecked=unchecked)
            workspace.change_lesson(workspace.lesson.with_step(place, step), place, gesture)

    def _check(self) -> None:
        if not self.form:
            return
        if self._step and self._step.question == "line" and not self._workspace.own_line:
            self.form.show_answer(())  # it was put away, so there is nothing to judge yet
        else:
            self._judge(self.form.answer)

    def _judge(self, answer: Answer) -> None:
        step = self._step
        assert step is not None
        self._submitted = self.form.answer if self.form else ()

        def receive(verdict: Verdict) -> None:
            workspace = self._workspace
            self._say(headed(verdict), answer, is_right=verdict.is_right)
            if self.form:
                self.form.draw_answer(answer)
            if verdict.is_right:
                self._is_earned = self._is_earned or workspace.look.hidden
                self._reveal()
            elif self._is_earned:
                self._hide_solution()
            self._record(answer, None, gesture=None)

        self._judging.run(lambda watch: judge(step, answer, watch), receive, self._say)

    def _drop_stale_verdict(self) -> None:
        """Also one that is still on its way."""
        if self.form and self.form.answer != self._submitted:
            self._judging.cancel()
            if self.verdict.text():
                self._say("")

    def _hide_solution(self) -> None:
        self._is_earned = False
        self._workspace.change_look(hidden=True)
        self._workspace.change_line(revealed=False)

    def _try_again(self) -> None:
        self._hide_solution()
        self._say("")
        if self.form:
            self.form.setFocus()

    def _reveal(self) -> None:
        self._workspace.change_line(revealed=True)
        self._workspace.change_look(hidden=False, numbered=True)

    def _say(self, text: str, judged: Answer | None = None, *, is_right: bool = False) -> None:
        """A verdict on the `judged` answer, or else why there is none."""
        self._judged = judged
        self._is_right = is_right
        self.verdict.setText(f"✓ {text}" if is_right else text)
        self.verdict.setObjectName("success" if is_right else "warning")
        self.verdict.style().polish(self.verdict)
        self._arrange()

    def _arrange(self) -> None:
        workspace = self._workspace
        step = self._step
        is_posed = self.form is not None
        is_hidden = workspace.look.hidden
        is_open = is_posed and is_hidden and self._judged is None
        self.check.setVisible(is_open)
        is_last = workspace.place == len(workspace.lesson.steps) - 1
        self.next.setVisible(self._is_right and not is_last)
        self.again.setVisible(is_posed and not is_open)
        self.reveal.setVisible(step is not None and is_hidden)
        # A question that cannot be answered must not hide the solution for good.
        may_reveal = not is_posed or bool(step and step.answer is not None)
        is_students_file = workspace.work.is_handout and workspace.path is not None
        may_reveal = may_reveal or (workspace.presenting and not is_students_file)
        self.reveal.setEnabled(may_reveal)
        self.reveal.setToolTip("" if may_reveal else tr("Give an answer first."))
        self.advice.setVisible(is_open and bool(self.advice.text()) and not self.verdict.text())
        self._note_alteration()
        self.verdict.setVisible(bool(self.verdict.text()))
        is_solved = is_posed and not is_hidden
        self.solution.setVisible(is_solved and self.solution.text() not in self.verdict.text())
        if step and is_solved and not (self.solution.text() or self._solving.busy):
            self._solving.run(lambda watch: solution(step, watch), self._show_solution)

    def _show_solution(self, text: str) -> None:
        self.solution.setText(text)
        self._arrange()

    def _note_alteration(self) -> None:
        self.altered.setVisible(self._is_altered())

    def _is_altered(self) -> bool:
        if self._step is None:
            return False
        prepared = self._step.screen
        now = self._workspace.screen
        if self._step.question == "class" and now.probe != prepared.probe:
            return True
        is_same = now.document.same_points(prepared.document)
        return not is_same or now.document.settings != prepared.document.settings


class QuestionAbove(QWidget):
    """The `tabs`, and above them the step's question while there is one.

    A presentation has room for only one of the two, so there a question takes the tabs' place.
    """

    def __init__(self, results: Results, tabs: QWidget) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self._tabs = tabs
        self.question = QuestionPanel(results)
        self._area = scrolling(self.question)
        self.setLayout(column(self._area, tabs, spacing=0))
        self.question.installEventFilter(self)
        for signal in (workspace.revised, workspace.look_changed, workspace.presentation_changed):
            signal.connect(self._share_height)
        self._share_height()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._share_height()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        is_asked = self._workspace.is_asking
        self._area.setVisible(is_asked)
        is_alone = is_asked and self._workspace.presenting
        self._tabs.setVisible(not is_alone)
        if is_alone:
            self._area.setMinimumHeight(0)
            self._area.setMaximumHeight(self.maximumHeight())
        elif is_asked:
            share = _SHARE_WHILE_HIDDEN if self._workspace.look.hidden else _SHARE_WHEN_SHOWN
            # With room for a scroll bar, or one that has appeared would make itself needed.
            width = self.width() - self._area.verticalScrollBar().sizeHint().width()
            least = self.question.minimumSizeHint().height()
            needed = max(self.question.heightForWidth(width), least)
            self._area.setFixedHeight(min(needed, round(share * self.height())))
