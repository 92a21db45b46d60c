"""The panel in which a step's question is answered."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QSignalBlocker
from PySide6.QtWidgets import QBoxLayout, QWidget

from svmgui.document.lesson import KEYED_QUESTIONS, Step
from svmgui.features.lessons.forms import FORMS, Form, LineForm
from svmgui.features.lessons.questions import KINDS, Answer, GivenTable, Question
from svmgui.features.lessons.verdicts import Verdict
from svmgui.gui.late import Late
from svmgui.gui.widgets.basics import (
    bind,
    button,
    column,
    formula_label,
    holder,
    label,
    row,
    scrolling,
)
from svmgui.gui.workspace import Workspace
from svmgui.plot.formulas import rich_text
from svmgui.runtime.language import joined, tr
from svmgui.runtime.watch import Watch

_SHARE_WHILE_HIDDEN = 0.8  # of the height; the tabs have nothing to show until then
_SHARE_WHEN_SHOWN = 0.62


class QuestionPanel(QWidget):
    """Poses the question of the step in front. It is blank while that step has no question."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._step: Step | None = None  # the one that is shown
        self._question: Question | None = None
        self._submitted: Answer = ()  # what the form held when judging last began
        self._kept: Answer = ()  # what the form held when it last agreed with the step
        self._is_earned = False  # whether it was a right answer that revealed the solution
        self._is_counted = False  # whether the verdict on its way is one that the student asked for
        self._table: Late[GivenTable] = Late(self, workspace, self._offer_form)
        self._judged: Late[tuple[Answer, Verdict]] = Late(self, workspace, self._receive_verdict)
        self._solved: Late[str] = Late(self, workspace)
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
        self.solution = formula_label()
        self.check = button(tr("Check"), self._check)
        self.again = button(tr("Try again"), self._try_again)
        self.reveal = button(tr("Show the solution"), self._give_up)
        self.next = button(tr("Next step"), lambda: workspace.turn_step(1))
        self._room = column()
        buttons = holder(row(self.check, self.next, self.again, self.reveal, None))
        parts = (self.title, self.facts, self._room, self.advice, self.altered, buttons)
        self.setLayout(column(*parts, self.verdict, self.solution, None, margin=12, spacing=8))
        buttons.setHidden(workspace.printing)
        workspace.opened.connect(self._mute_form)
        workspace.staged.connect(self._pose)
        workspace.changed.connect(self._follow_step)
        workspace.probe_moved.connect(self._note_alteration)
        bind(workspace, self.check, visible=self._is_open, text=self._check_text)
        bind(workspace, self.again, visible=lambda: self.form and not self._is_open())
        bind(workspace, self.next, visible=self._leads_on)
        bind(workspace, self.advice, visible=self._needs_advice)
        bind(
            workspace,
            self.reveal,
            visible=lambda: self._is_unsolved() and self._has_solution(),
            enabled=self._may_reveal,
            tip=lambda: "" if self._may_reveal() else tr("Give an answer first."),
        )
        self._pose()

    def _is_open(self) -> bool:
        """Whether the form waits for an answer."""
        return bool(self.form and self._is_unsolved() and not self._judged.value)

    def _check_text(self) -> str:
        return tr("Check") if self._has_solution() else tr("Give this answer")

    def _is_unsolved(self) -> bool:
        return self._workspace.look.hidden or not self._workspace.look.numbered

    def _has_solution(self) -> bool:
        """A handout lacks the keys that its author gave."""
        step = self._step
        return step is not None and (step.question not in KEYED_QUESTIONS or bool(step.key))

    def _is_right(self) -> bool:
        return bool(self._judged.value and self._judged.value[1].is_right)

    def _leads_on(self) -> bool:
        is_done = self._judged.value is not None and self._judged.value[1].is_right is not False
        return is_done and self._workspace.place != len(self._workspace.lesson.steps) - 1

    def _needs_advice(self) -> bool:
        return self._is_open() and bool(self.advice.text()) and not self._judged.refusal

    def _may_reveal(self) -> bool:
        """A student answers first, unless that cannot be done. A lecturer need not answer."""
        workspace = self._workspace
        if not (self.form and self._step) or self._step.answer is not None:
            return True
        return workspace.presenting and not (workspace.work.is_handout and workspace.path)

    def _follow_step(self) -> None:
        """An undo, or the lesson's author, may have changed the step or its answer."""
        step = self._workspace.step
        shown = self._step
        if not (step and step.question):
            if shown:
                self._pose()
                if not (step and step.screen.look.hidden):  # nothing is left that could reveal it
                    self._workspace.change_look(hidden=False, numbered=False)
        elif not shown or step.screen is not shown.screen or _asked(step) != _asked(shown):
            self._pose()
        else:
            self._step = step
            if (step.answer, step.unchecked) != (shown.answer, shown.unchecked):
                if isinstance(self.form, LineForm) and step.answer is step.unchecked is None:
                    self._kept = ()
                    self._workspace.change_look(line=None)  # so that it starts afresh
                self._take_up_answer()
        self._write_verdict()
        self._write_solution()
        self._note_alteration()

    def _mute_form(self) -> None:
        """What another screen does to the form is no answer."""
        if self.form:
            self.form.blockSignals(True)

    def _pose(self) -> None:
        if self.form:
            self.form.blockSignals(True)
            self.form.hide()
            self.form.deleteLater()
            self.form = None
        step = self._workspace.step
        self._step = step if step and step.question else None
        question = KINDS[step.question](step) if step and step.question else None
        if not (question or self._question):
            return
        self._question = question
        self._is_earned = False
        reason = question and question.obstacle()
        self.title.setText(tr(question.title) if question else "")
        self.facts.setText(joined(*question.facts()) if question and not reason else "")
        self._table.clear(reason or "")
        self._judged.clear()
        self._solved.clear()
        if question and not reason:
            if question.table_needs_fit:
                self._table.start(question.table)
            else:
                self._table.set(question.table(Watch()))

    def _offer_form(self) -> None:
        question, table = self._question, self._table.value
        if self.form or not (question and table):
            return
        kind = FORMS[question.form]
        if self._workspace.printing and not kind.is_printed:  # nobody can type or click on paper
            kind = Form
        self.form = form = kind(self._workspace, question, table)
        self._room.addWidget(form)
        last = form.findChildren(QWidget)[-1] if table.rows else form
        for one, following in pairwise((last, self.check, self.next, self.again, self.reveal)):
            self.setTabOrder(one, following)
        self.advice.setText(tr(form.advice))
        self._take_up_answer()
        form.changed.connect(self._drop_stale_verdict)
        form.changed.connect(self._keep_unchecked)
        form.submitted.connect(self._check)

    def _take_up_answer(self) -> None:
        form, step = self.form, self._step
        if not (form and step):
            return
        self._judged.clear()
        with QSignalBlocker(form):
            form.show_answer(step.unchecked or step.answer or ())
            form.draw_answer(None)
        self._kept = form.answer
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
        if isinstance(self.form, LineForm) and not self._workspace.own_line:
            self.form.show_answer(())  # it was put away, so there is nothing to judge yet
        else:
            self._judge(self.form.answer, is_counted=True)

    def _judge(self, answer: Answer, *, is_counted: bool = False) -> None:
        question = self._question
        assert question and self.form
        self._submitted, self._is_counted = self.form.answer, is_counted
        self._judged.start(lambda watch: (answer, question.judge(answer, watch)))

    def _receive_verdict(self) -> None:
        if not (self.form and self._judged.value):
            return  # no verdict has just arrived
        answer, verdict = self._judged.value
        self.form.draw_answer(answer)
        if verdict.is_right:
            self._is_earned = self._is_earned or self._is_unsolved()
            self._reveal()
        elif self._is_earned:
            self._hide_solution()
        self._record(answer, None, gesture=None)
        if self._is_counted and self._step:
            self._workspace.count_in_step(checks=self._step.checks + 1)

    def _drop_stale_verdict(self) -> None:
        """A verdict goes when the answer changes, and so does one that is still on its way."""
        judged = self._judged
        has_any = judged.value or judged.refusal or judged.is_working
        if has_any and self.form and self.form.answer != self._submitted:
            judged.clear()

    def _hide_solution(self) -> None:
        self._is_earned = False
        is_hidden = self._step is not None and self._step.hides_solution
        self._workspace.change_look(hidden=is_hidden, numbered=False)
        self._workspace.change_line(revealed=False)

    def _try_again(self) -> None:
        self._hide_solution()
        self._judged.clear()
        if self.form:
            self.form.setFocus()

    def _give_up(self) -> None:
        """Show the solution. With no answer, it is a lecturer who asks, and that is not noted."""
        if self._step and self._step.answer is not None:
            self._workspace.count_in_step(was_shown=True)
        self._reveal()

    def _reveal(self) -> None:
        self._workspace.change_line(revealed=True)
        self._workspace.change_look(hidden=False, numbered=True)

    def _write_verdict(self) -> None:
        """Write the verdict, or else why there is none."""
        judged = self._judged.value
        text = judged[1].headed if judged else self._table.refusal or self._judged.refusal
        text = f"✓ {text}" if self._is_right() else text
        self.verdict.setVisible(bool(text))
        if text != self.verdict.text():
            self.verdict.setText(text)
            is_right = judged[1].is_right if judged else False
            self.verdict.setObjectName({True: "success", False: "warning", None: ""}[is_right])
            self.verdict.style().polish(self.verdict)

    def _write_solution(self) -> None:
        solved = self._solved
        is_key = self._workspace.preparing and not self._workspace.presenting
        is_solved = self.form is not None and (is_key or not self._is_unsolved())
        text = solved.value or solved.refusal
        is_news = text not in self.verdict.text()
        if is_key and self._is_unsolved():
            text = tr("Only you see this key. {solution}", solution=text)
        self.solution.setText(rich_text(text))
        self.solution.setVisible(is_solved and is_news)
        is_begun = solved.value is not None or solved.refusal or solved.is_working
        if self._question and is_solved and not is_begun:
            solved.start(self._question.solution)

    def _note_alteration(self) -> None:
        self.altered.setVisible(self._step is not None and self._differs_from(self._step))

    def _differs_from(self, step: Step) -> bool:
        prepared, now = step.screen, self._workspace.screen
        if step.question == "class" and now.probe != prepared.probe:
            return True
        is_same = now.document.same_points(prepared.document)
        return not is_same or now.document.settings != prepared.document.settings


def _asked(step: Step) -> tuple[object, ...]:
    return step.question, step.choices, step.key


class QuestionAbove(QObject):
    """Shows the step's question, while it has one, above the `tabs` in their column.

    A presentation has room for only one of the two, so there a question takes the tabs' place.
    """

    def __init__(self, workspace: Workspace, tabs: QWidget) -> None:
        super().__init__(tabs)
        side = tabs.parentWidget()
        layout = side and side.layout()
        assert side is not None and isinstance(layout, QBoxLayout)
        self._workspace = workspace
        self._tabs = tabs
        self._side = side
        self._question = QuestionPanel(workspace)
        self._area = scrolling(self._question)
        layout.insertWidget(0, self._area)
        for widget in (side, self._question):
            widget.installEventFilter(self)
        workspace.changed.connect(self._share_height)
        self._share_height()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        wanted = QEvent.Type.Resize if watched is self._side else QEvent.Type.LayoutRequest
        if event.type() == wanted:
            self._share_height()
        return False

    def _share_height(self) -> None:
        is_asked = self._workspace.is_asking
        self._area.setVisible(is_asked)
        is_alone = is_asked and self._workspace.presenting
        self._tabs.setVisible(not is_alone)
        if is_alone:
            self._area.setMinimumHeight(0)
            self._area.setMaximumHeight(self._side.maximumHeight())
        elif is_asked:
            share = _SHARE_WHILE_HIDDEN if self._workspace.look.hidden else _SHARE_WHEN_SHOWN
            # With room for a scroll bar, or one that has appeared would make itself needed.
            width = self._side.width() - self._area.verticalScrollBar().sizeHint().width()
            least = self._question.minimumSizeHint().height()
            needed = max(self._question.heightForWidth(width), least)
            self._area.setFixedHeight(min(needed, round(share * self._side.height())))
