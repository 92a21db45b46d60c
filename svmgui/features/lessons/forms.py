"""The forms that take a student's answer, one for each way of answering."""

from contextlib import suppress
from itertools import cycle
from string import ascii_lowercase

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QRadioButton, QWidget

from svmgui.document.look import OwnLine
from svmgui.features.lessons.questions import (
    Answer,
    GivenTable,
    Question,
    answered_line,
    line_answer,
    typed_line,
    weights_of,
)
from svmgui.features.lessons.verdicts import LONGEST
from svmgui.features.theory.your_line import LINE_ADVICE, start_line
from svmgui.gui.widgets.basics import column, label, row
from svmgui.gui.workspace import Workspace
from svmgui.plot.formulas import rich_text
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, tr

_CHOICES_IN_A_ROW = 4
_SHORT_NAME = 4  # characters
_SHORT_CELL = 10  # characters, which stay on one line however narrow their title is


class Form(QWidget):
    """The table that a question gives. Each subclass adds the means to answer it."""

    changed = Signal()  # `answer` may be another
    submitted = Signal()
    advice = ""  # in English
    is_on_canvas = False  # where it is free for other uses once the solution is shown
    is_printed = False  # whether a slide needs more of it than its table

    def __init__(self, workspace: Workspace, question: Question, table: GivenTable) -> None:
        super().__init__()
        self._workspace = workspace
        self._question = question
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
        """Add the widgets to the table as one more column."""
        for line, widget in enumerate([label(title, "note", wrap=False), *widgets]):
            self._grid.addWidget(widget, line, len(self._table.titles))

    @property
    def answer(self) -> Answer:
        """The answer as it stands in the form."""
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
        """The line's handles, or nothing if the line has been put away."""
        line = self._workspace.look.line
        return line_answer(line) if line else ()

    def show_answer(self, answer: Answer) -> None:
        """Put that line on the canvas, or else a fresh line to drag."""
        workspace = self._workspace
        with suppress(SvmguiError):
            line = answered_line(answer)._replace(revealed=not workspace.look.hidden)
            workspace.change_look(line=line)
        if workspace.own_line is None:
            start_line(workspace)
            workspace.change_line(revealed=not workspace.look.hidden)


class PointsForm(Form):
    """The points that are lit on the canvas are the answer. Ticks do the same from the keyboard."""

    advice = later("Click each point that has α > 0. A second click takes it back.")
    is_on_canvas = True

    def _build(self) -> None:
        self._rows = self._question.rows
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


class NumbersForm(Form):
    """A field for each number. Enter goes on to an empty field, or else submits."""

    advice = later(
        "Type fractions such as −5/2, or decimals with at least two digits, such as 0.33."
    )

    def _build(self) -> None:
        names = self._question.entries()
        self.fields = [QLineEdit(maxLength=LONGEST) for _ in names]
        for field, name in zip(self.fields, names, strict=True):
            field.setAccessibleName(name)
            field.textEdited.connect(self.changed)
            field.returnPressed.connect(self._go_on)
        self.setFocusProxy(self.fields[0])
        self._place_fields()

    def _place_fields(self) -> None:
        self._add_beside("α", self.fields)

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


class NumberForm(NumbersForm):
    """Fields in a row, below any points."""

    def _place_fields(self) -> None:
        fields = row()
        for name, field in zip(self._question.entries(), self.fields, strict=True):
            fields.addWidget(label(name, wrap=False))
            fields.addWidget(field)
        self._layout.addLayout(fields)


class WeightsForm(NumberForm):
    """w₁, w₂ and b, below the points. While their line is drawn, dragging it changes them."""

    def _place_fields(self) -> None:
        self._drawn: OwnLine | None = None  # where the typed line was last seen
        self._workspace.look_changed.connect(self._follow_line)
        super()._place_fields()
        for field in self.fields:
            field.textEdited.connect(self._drop_line)

    def draw_answer(self, answer: Answer | None) -> None:
        """Draw the answer as the student's line."""
        workspace = self._workspace
        line = typed_line(answer, workspace.box.centre, workspace.box.height) if answer else None
        self._drawn = line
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
        elif drawn and drawn.norm and (line.first, line.second) != (drawn.first, drawn.second):
            self._drawn = line._replace(norm=drawn.norm)
            self.show_answer(weights_of(line, drawn.norm))
            self.changed.emit()


class ChoiceForm(Form):
    """A button for each text that can be picked."""

    def _build(self) -> None:
        names = self._question.entries()
        self.choices = {name: QRadioButton(name.replace("&", "&&")) for name in names}
        across = _CHOICES_IN_A_ROW if max(map(len, names)) <= _SHORT_NAME else 1
        grid = QGridLayout()
        for place, choice in enumerate(self.choices.values()):
            grid.addWidget(choice, *divmod(place, across))
            choice.clicked.connect(self.changed)
        self._layout.addLayout(grid)

    @property
    def answer(self) -> Answer:
        """The text that is picked, if one is."""
        return tuple(name for name, choice in self.choices.items() if choice.isChecked())

    def show_answer(self, answer: Answer) -> None:
        """Pick that text."""
        for name, choice in self.choices.items():
            choice.setAutoExclusive(False)  # or the last one could not be cleared
            choice.setChecked((name,) == answer)
            choice.setAutoExclusive(True)


class LetteredForm(ChoiceForm):
    """A choice among texts, each of which may be long and hold formulas."""

    is_printed = True

    def _build(self) -> None:
        self.choices = {}
        grid = QGridLayout()
        grid.setColumnStretch(2, 1)
        for line, (letter, text) in enumerate(
            zip(cycle(ascii_lowercase), self._question.entries())
        ):
            self.choices[text] = choice = QRadioButton()
            choice.setAccessibleName(text)
            choice.clicked.connect(self.changed)
            words = _Caption(rich_text(text), choice)
            for place, part in enumerate((choice, _Caption(f"{letter})", choice), words)):
                grid.addWidget(part, line, place)
        self._layout.addLayout(grid)


class _Caption(QLabel):
    """Rich text that presses its button when it is clicked. A button's own text cannot wrap."""

    def __init__(self, text: str, choice: QRadioButton) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._choice = choice

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choice.click()


FORMS: dict[str, type[Form]] = {
    "line": LineForm,
    "points": PointsForm,
    "weights": WeightsForm,
    "numbers": NumbersForm,
    "number": NumberForm,
    "choice": ChoiceForm,
    "lettered": LetteredForm,
}
