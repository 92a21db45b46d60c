"""Where each kind of answer is given: in fields, by ticks, or on the canvas."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QRadioButton, QWidget

from svmgui.analysis.exercises.reading import LONGEST
from svmgui.document.lessons.marking import (
    Answer,
    answered_line,
    line_answer,
    moved_weights,
    typed_line,
)
from svmgui.document.lessons.questions import (
    WEIGHTS,
    GivenTable,
    alpha_names,
    class_names,
    rows_in_play,
)
from svmgui.document.look import OwnLine
from svmgui.document.screen import Screen
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.topics.your_line import LINE_ADVICE, start_line
from svmgui.gui.widgets.basics import column, label, row
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, tr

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
