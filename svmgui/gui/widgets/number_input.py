"""Typed numbers, and a slider with one beside it."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QWidget

from svmgui.gui.widgets.basics import Slider, column, label, plain_tip, row
from svmgui.runtime.language import tr, with_plain_signs

_STEPS_PER_DECADE = 40
_MAGNET = 2  # steps from which a drag snaps to a power of ten, which a pixel could skip


def parse_number(text: str) -> float | str:
    """Read a decimal, or a fraction such as 7/2. What is no number stays text, to be refused."""
    numerator, slash, denominator = with_plain_signs(text).partition("/")
    try:
        return _decimal(numerator) / _decimal(denominator) if slash else _decimal(numerator)
    except (ValueError, ZeroDivisionError):
        return text


def _decimal(text: str) -> float:
    """Take a decimal point or comma. Refuse 1,000: some mean one by it, and others a thousand."""
    plain = text.strip().replace("∞", "inf")
    if "_" in plain or re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise ValueError(text)
    return float(plain.replace(",", "."))


class DecimalSpinBox(QDoubleSpinBox):
    """A spin box that reads what is typed as `parse_number` does."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        number = parse_number(text)
        good = not isinstance(number, str) and self.minimum() <= number <= self.maximum()
        return (
            QValidator.State.Acceptable if good else QValidator.State.Intermediate,
            text,
            position,
        )

    def valueFromText(self, text: str) -> float:
        number = parse_number(text)
        return self.value() if isinstance(number, str) else number


class NumberInput(QWidget):
    """A slider with a field beside it. With no `step`, the slider is logarithmic.

    `changed(value, gesture)` is called for the user's changes only. Its value is the typed text if
    that is no number, and its gesture is one object for the whole of a drag.

    With `ends`, which are words for the two ends, the title and the field stand above the slider.
    """

    def __init__(
        self,
        title: str,
        name: str,
        tip: str,
        changed: Callable[[float | str, object], object],
        span: tuple[float, float],
        step: float | None = None,
        ends: tuple[str, ...] | None = None,
    ) -> None:
        super().__init__()
        self._changed = changed
        self._step = step
        self._text = ""  # of the value that was last shown
        self._gesture: object = None
        self.allows_infinity: Callable[[], bool] = lambda: False  # as one more step of the slider
        low, high = map(self._position, span)
        self.slider = Slider(name, low, high, self._slid)
        self._last_finite = self.slider.maximum()
        self.slider.setSingleStep(1 if step else _STEPS_PER_DECADE // 10)
        self.slider.setPageStep(1 if step else _STEPS_PER_DECADE // 2)
        self.field = QLineEdit()
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.333333") + 12)
        self.field.setObjectName("value")
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.setAccessibleName(tr("{name}, typed", name=name))
        self.setToolTip(plain_tip(tip))
        self.slider.spoken = self.field.text
        self.title = label(title, wrap=False)
        if ends is None:
            self.setLayout(row(self.title, self.slider, self.field))
        else:
            left, right = (label(end, "note", wrap=False) for end in ends or ("", ""))
            words = [row(left, None, right)] if ends else []
            above = row(self.title, None, self.field)
            self.setLayout(column(4, above, self.slider, *words, spacing=0))
        self.slider.sliderPressed.connect(self._begin_drag)
        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self.slider.setFocus)  # or it would swallow the shortcuts

    def show_value(self, value: float | None) -> None:
        """Show a value, even one beyond the slider's ends. None leaves the last value in sight."""
        if value is None:
            return
        self._show_text(value)
        slider = self.slider
        if not slider.isSliderDown():
            finite = min(self._position(min(max(value, -1e6), 1e6)), self._last_finite)
            with QSignalBlocker(slider):
                slider.setMaximum(self._last_finite + self.allows_infinity() * slider.singleStep())
                slider.setValue(slider.maximum() if value == math.inf else finite)

    def _show_text(self, value: float) -> None:
        """The same value again leaves the field alone, since the user may be typing in it."""
        text = "∞" if value == math.inf else f"{value:.6g}"
        if text != self._text:
            self._text = text
            self._write()

    def _position(self, value: float) -> int:
        return round(value / self._step if self._step else math.log10(value) * _STEPS_PER_DECADE)

    def _begin_drag(self) -> None:
        self._gesture = object()

    def _slid(self, position: int) -> None:
        if self.slider.isSliderDown() and not self._step and position <= self._last_finite:
            decade = round(position / _STEPS_PER_DECADE) * _STEPS_PER_DECADE
            position = decade if abs(position - decade) <= _MAGNET else position
        value = position * self._step if self._step else 10 ** (position / _STEPS_PER_DECADE)
        if position > self._last_finite:
            value = math.inf
        value = float(f"{value:.2g}")
        self._show_text(value)  # at once, since bindings lag during a drag
        self._changed(value, self._gesture if self.slider.isSliderDown() else None)

    def _typed(self) -> None:
        if self.field.isModified():
            self._changed(parse_number(self.field.text()), None)
            self._write()

    def _write(self) -> None:
        self.field.setText(self._text)
        self.field.setCursorPosition(0)
