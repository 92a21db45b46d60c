"""Reads all that a window says, and notes what is in English or cut off."""

import re
from html import unescape

from PySide6.QtCore import QModelIndex, QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLabel,
    QMenu,
    QScrollArea,
    QTabBar,
    QTableView,
    QTreeView,
    QWidget,
)

from svmgui.plot.text import _short_names
from tests.features.presenting.fitting import has_room

PROPER_NAMES = """
    svmgui SVM SMO RBF KKT Platt Mercer Sigmoid Gram DAGSVM Weston Watkins ROC AUC Brier MIT
    CSV LaTeX PDF PNG SVG ONNX LIBSVM Python Java JavaScript Node Runtime
    pandas scikit-learn svm-train svm-predict
"""
KEYS = "Ctrl Shift Alt Esc Enter Del Backspace Tab PgUp PgDown"
MATHEMATICS = "exp log ln max min sign tanh sin cos sqrt abs inf ms mm pt dot norm yK yx"
SETTINGS = "gamma degree coef"  # as formulas, files and Python spell them
_WORD = re.compile("[A-Za-z]{2,}(?:-[a-z]+)?")
_NOT_PROSE = re.compile(
    r"<sub>.*?</sub>[a-z]?|</?[a-z][^<>]*>|\*?\.[a-z]+\b"
)  # markup, and files' endings
_GAP = re.compile("[。，；：？！] +[^ (]")
_PROPERTIES = (
    *("text", "title", "toolTip", "placeholderText", "plainText", "windowTitle"),
    *("accessibleName", "accessibleDescription"),
)
_ROLES = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.AccessibleTextRole,
    Qt.ItemDataRole.AccessibleDescriptionRole,
)
_MOST_ROWS = 40


class Proofreader:
    """`found` gives each fault with the first place where it was seen."""

    def __init__(self, monkeypatch, pictures=None):
        self.found = {}
        self.pictures = pictures
        self.painted = []
        self._elided = []
        self._wholes = {}  # by their short forms, which a widget may keep for long
        self._allowed = set(_WORD.findall(f"{PROPER_NAMES} {KEYS} {MATHEMATICS} {SETTINGS}"))
        _short_names.cache_clear()  # or a name that an earlier test cut short would pass unnoted
        draw = QPainter.drawText

        def record(painter, *arguments):
            self.painted += [each for each in arguments if isinstance(each, str)]
            return draw(painter, *arguments)

        monkeypatch.setattr(QPainter, "drawText", record)
        for metrics in (QFontMetrics, QFontMetricsF):
            monkeypatch.setattr(metrics, "elidedText", self._noting(metrics.elidedText))

    def _noting(self, elide):
        def noted(metrics, text, *arguments):
            short = elide(metrics, text, *arguments)
            if short != text:
                self._elided.append((text, short))
                self._wholes[short] = text
            return short

        return noted

    def allow(self, *names):
        """Of the user's own: classes, columns and files."""
        self._allowed.update(_WORD.findall(" ".join(names)))

    def read(self, top, place):
        earlier = len(self._elided)
        picture = top.grab()
        if self.pictures:
            picture.save(f"{self.pictures}/{place}.png")
        widgets = [top, *(each for each in top.findChildren(QWidget) if each.isVisibleTo(top))]
        said = {text for each in widgets for text in _texts(each)}
        for text in {*self.painted, *said}:
            prose = unescape(_NOT_PROSE.sub("", self._in_full(text)))
            if set(_WORD.findall(prose)) - self._allowed:
                self.note(place, [("English", text)])
            if _GAP.search(prose):
                self.note(place, [("gap", text)])
        for order, (text, short) in enumerate(self._elided):
            is_lasting = order >= earlier or short in said  # not just until the layout had settled
            if is_lasting and not text.isascii():  # the user's names may be of any length
                self.note(place, [("elided", text)])
        self.note(place, [fault for each in widgets for fault in _misfits(each)])
        self.forget()

    def _in_full(self, text):
        for short in sorted(self._wholes.keys() - {"", "…"}, key=len, reverse=True):
            text = text.replace(short, self._wholes[short])
        return text

    def forget(self):
        """What has been painted so far."""
        self.painted.clear()
        self._elided.clear()

    def check(self):
        report = "\n".join(f"{place}: {fault}" for fault, place in self.found.items())
        assert not self.found, f"\n{report}"

    def note(self, place, faults):
        for fault in faults:
            self.found.setdefault(fault, place)


def _texts(widget):
    sayers = [widget, *widget.actions()]
    texts = [each.property(name) for each in sayers for name in _PROPERTIES]
    if isinstance(widget, QTabBar):
        for tab in range(widget.count()):
            texts += [widget.tabText(tab), widget.tabToolTip(tab)]
    if isinstance(widget, QComboBox | QAbstractItemView) and not isinstance(widget, QHeaderView):
        root = widget.rootIndex() if isinstance(widget, QAbstractItemView) else QModelIndex()
        is_table = isinstance(widget, QTableView | QTreeView)
        columns = range(widget.model().columnCount(root) if is_table else 1)
        texts += _items(widget.model(), root, columns, isinstance(widget, QTreeView))
    if isinstance(widget, QHeaderView):
        for section in range(min(widget.count(), _MOST_ROWS)):
            texts += [widget.model().headerData(section, widget.orientation(), r) for r in _ROLES]
    return [text for text in texts if isinstance(text, str)]


def _items(model, parent, columns, is_tree):
    for row in range(min(model.rowCount(parent), _MOST_ROWS)):
        for column in columns:
            yield from (model.index(row, column, parent).data(role) for role in _ROLES)
        if is_tree:
            yield from _items(model, model.index(row, 0, parent), columns, is_tree)


def _has_room(widget):
    if isinstance(widget, QAbstractButton) and widget.minimumWidth() == widget.maximumWidth():
        return widget.fontMetrics().horizontalAdvance(widget.text()) <= widget.width()
    return has_room(widget)


def _misfits(widget):
    """A page may scroll up and down, but not sideways."""
    if isinstance(widget, QScrollArea) and widget.widget().width() > widget.viewport().width():
        yield "too wide", type(widget.widget()).__name__
    if isinstance(widget, QLabel | QAbstractButton) and widget.text() and widget.width():
        place = QRect(widget.mapToParent(QPoint()), widget.size())
        if not (_has_room(widget) and widget.parentWidget().rect().contains(place)):
            yield "cut", widget.text()
    is_too_large = widget.width() > 1024 or widget.height() > 768
    if widget.isWindow() and is_too_large and not isinstance(widget, QMenu):
        yield "larger than the screen", widget.windowTitle()
