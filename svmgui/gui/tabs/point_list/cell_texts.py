"""How the Points table writes a title, a number and a role, and reads what is typed."""

import re
import textwrap

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from svmgui.analysis.figures import denoised, number
from svmgui.analysis.inspection import ROLES
from svmgui.document.document import Document
from svmgui.drawing.basics.text import small_font
from svmgui.gui.tabs.point_list.columns import (
    CLASS,
    LABEL,
)
from svmgui.gui.widgets.number_input import parse_number
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later, refused

_TITLE_WIDTH = 7  # characters
_TITLE_LINES = 3
_LONGEST_TITLE = 80  # pixels, so that long column names leave α in sight
BRIEF_ROLES = dict(
    zip(ROLES, (later("outside"), later("on margin"), later("inside"), later("wrong")), strict=True)
)
SMOOTH_ROLES = ("y·f > 1", "y·f = 1", "y·f < 1", later("misclassified"))


def in_lines(name: str) -> str:
    """A column's name is wrapped, so that it can be read over a column as narrow as its numbers."""
    words = re.sub(r"_(?=\S)", "_\t", name)  # a line may also end after an underscore
    lines = textwrap.wrap(words, _TITLE_WIDTH, break_long_words=False, tabsize=1)
    lines = [line.replace("_ ", "_") for line in lines]
    if len(lines) > _TITLE_LINES:
        lines = [*lines[: _TITLE_LINES - 1], lines[_TITLE_LINES - 1] + "…"]
    metrics = QFontMetrics(small_font())
    cut = Qt.TextElideMode.ElideRight
    return "\n".join(metrics.elidedText(line, cut, _LONGEST_TITLE) for line in lines)


def number_text(value: float, column: int, fractions: bool) -> str:
    """Small numbers give up digits, so that the margins stay in sight."""
    four_decimals = len(str(int(min(abs(value), 1e6) * 1e4)))
    if column < CLASS:
        return re.sub("^-", "−", f"{value:.{min(max(four_decimals, 3), 6)}g}")
    return number(denoised(value), min(max(four_decimals, 2), 4), fractions=fractions)


def role_of(document: Document, measures: Floats | None, row: int) -> str:
    """In English, as a CSV file has it. It is empty where the point has none."""
    if document.test[row]:
        return later("test point")
    if measures is None or np.isnan(measures[-1, row]):
        return ""
    roles = ROLES if document.settings.loss_info.has_support_vectors else SMOOTH_ROLES
    return roles[int(measures[-1, row])]


def with_typed(document: Document, row: int, column: int, text: str) -> Document:
    """With the class, the sign or the coordinate that was typed for this point."""
    rows = np.array([row])
    typed = parse_number(text)
    if column == LABEL:
        for k, sign in document.signs.items():
            if typed == sign:
                return document.relabelled(rows, k)
        if not isinstance(typed, str) and document.index_of(text) is None:
            raise refused("y must be +1 or −1, not {text!r}.", text=text)
    if column in (CLASS, LABEL):  # y shows the class's mark, so it takes the class's name too
        document = document.with_class(text)
        return document.relabelled(rows, document.index_of(text) or 0)
    if isinstance(typed, str) or not np.isfinite(typed):
        raise refused("A coordinate must be a finite number, not {text!r}.", text=text)
    return document.with_coordinate(row, column, typed)
