"""The panel in which a step's question is answered."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.analysis.exercises.problem import Verdict
from svmgui.document.fit import fit_document
from svmgui.document.lessons.lesson import QUESTIONS, Step
from svmgui.document.lessons.marking import Answer, headed, judge, solution
from svmgui.document.lessons.questions import (
    GivenTable,
    duels_table,
    facts,
    is_about_duels,
    obstacle,
    points_table,
)
from svmgui.gui.lessons.answer_forms import FORMS, Form
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import button, column, holder, label, row, scrolling
from svmgui.runtime.language import joined, tr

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
        may_reveal = workspace.presenting or not is_posed or bool(step and step.answer is not None)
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
