"""The typed kernel: its text, some to pick from, and a line on what is wrong with it."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import MAX_FORMULA_POINTS, problem_of
from svmgui.core.formula import FUNCTIONS, NAMES, FormulaError, parse
from svmgui.core.kernels import FORMULAS
from svmgui.document.fit import Fit
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner, pause
from svmgui.gui.widgets.basics import Choice, column, label
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.language import joined_names, later, tr

_TYPING_MS = 200  # between keys, before a formula is tried on the points
_LONGEST = 80  # characters of a message
_TIP = later("K(x, z), from {names},\n+ - * / ^ and {functions}.\nFor up to {most:,} points.")
_SENTENCE_END = re.compile(r"(?<=\.) |(?<=。)")
_INDEFINITE = later("Not positive definite on these points: it has no feature space.")


class _Editor(QPlainTextEdit):
    """One paragraph, which wraps. `gesture` is the same for as long as it has the focus."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.gesture = object()
        self.setAccessibleName(tr("Formula of the kernel"))
        names, functions = joined_names(NAMES), joined_names(FUNCTIONS)
        self.setToolTip(tr(_TIP, names=names, functions=functions, most=MAX_FORMULA_POINTS))
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 14)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.gesture = object()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()  # or it would swallow the shortcuts
        else:
            super().keyPressEvent(event)

    def underline(self, span: slice, colour: str) -> None:
        """Mark this part of the text, and no other."""
        text = self.toPlainText()
        cursor = QTextCursor(self.document())
        cursor.setPosition(_qt_length(text[: span.start]))
        cursor.setPosition(_qt_length(text[: span.stop]), QTextCursor.MoveMode.KeepAnchor)
        style = QTextCharFormat()
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(QColor(colour))
        style.setForeground(QColor(colour))
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format = style
        self.setExtraSelections([mark] if cursor.hasSelection() else [])


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class FormulaField(Panel):
    """Only a formula that works on the points reaches the settings: the last such one stays."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._in_force = ""
        self._trying = Runner(self)
        self._typing = pause(self, _TYPING_MS, self._try)
        titles = {text: tr(title) for title, text in FORMULAS.items()}
        self.ready = Choice(
            tr("Formulas to pick from"), {None: tr("Your own")} | titles, self._pick
        )
        self.editor = _Editor()
        self.mistake = label(kind="warning")
        self.indefinite = label(tr(_INDEFINITE), "note")
        self.setLayout(column(self.ready, self.editor, self.mistake, self.indefinite, spacing=4))
        self.indefinite.hide()
        self.editor.textChanged.connect(self._read)
        self.workspace.edited.connect(self._follow)
        self.workspace.opened.connect(self._start_afresh)
        self.workspace.theme_changed.connect(self._point_at_mistake)

    def clear(self, reason: str) -> None:
        """The line stays while the next fit is awaited, or the sliders would jump in a drag."""
        if reason:  # no fit is coming, and this may be why
            self._check_definite()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Find whether the formula in force is a true kernel on these points."""
        self._check_definite()

    def _check_definite(self) -> None:
        document = self.workspace.document
        if (training := document.training) is None:
            self.indefinite.hide()
            return
        self.runner.run(
            lambda _: (
                problem_of(training.data, training.settings, document.scaling).kernel.definite
            ),
            self.indefinite.setHidden,
            lambda _: self.indefinite.hide(),
        )

    def _start_afresh(self) -> None:
        self._in_force = ""

    def _follow(self) -> None:
        formula = self.workspace.document.settings.formula
        if formula != self._in_force:
            self._in_force = formula
            self._show(formula)

    def _show(self, formula: str) -> None:
        if formula != self.editor.toPlainText():
            self.editor.setPlainText(formula)

    def _pick(self, formula: str | None) -> None:
        if formula is None:
            self.editor.setFocus()
            self.editor.selectAll()
        else:
            self.workspace.change_settings(formula=formula)
            self._show(formula)

    def _read(self) -> None:
        self._trying.cancel()
        self._typing.stop()
        self.ready.show_value(self.editor.toPlainText())
        if not self._point_at_mistake() and self.editor.toPlainText() != self._in_force:
            self._typing.start()

    def _point_at_mistake(self) -> bool:
        """Underline and name the text's mistake, and return whether there is one."""
        try:
            parse(self.editor.toPlainText())
        except FormulaError as error:
            text = str(error)
            # A long one goes on to list the names, which the tool tip has.
            self._say(text if len(text) <= _LONGEST else _SENTENCE_END.split(text)[0], error.span)
            return True
        self._say("")
        return False

    def _say(self, mistake: str, span: slice = slice(0, 0)) -> None:
        self.editor.underline(span, self.workspace.theme.warning)
        self.mistake.setText(
            mistake and tr("{mistake} The last formula is still in use.", mistake=mistake)
        )
        self.mistake.setVisible(bool(mistake))

    def _try(self) -> None:
        document = self.workspace.document
        training = document.training
        formula = self.editor.toPlainText()

        def adopt(_: object = None) -> None:
            self.workspace.change_settings(self.editor.gesture, formula=formula)

        if training is None:
            adopt()
            return
        settings = replace(training.settings, formula=formula)
        self._trying.run(
            lambda _: problem_of(training.data, settings, document.scaling), adopt, self._say
        )
