"""The pages of the Help menu, and the report of an unexpected error."""

import platform
import re
import traceback
from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox, QTextBrowser, QWidget

from svmgui import __version__
from svmgui.gui.widgets.basics import ON_A_MAC, column
from svmgui.gui.widgets.dialog import Dialog, message
from svmgui.runtime.language import later, tr

_TOUR = {
    later("1. Draw some points"): later(
        "Press New, and click a few times on the left of the plot. Pick class B in the list of "
        "classes, and click on the right. There is no Train button: the boundary follows at once."
    ),
    later("2. Change the boundary"): later(
        "Raise “Flexibility γ”, and the boundary bends around single points. Lower “Cost of "
        "mistakes C”, and the model gives up stray points for a wider margin."
    ),
    later("3. See how good it is"): later(
        "The large figure at the top right says how often the model is right on points that it "
        "was not trained on. The Evaluate tab shows which classes it mixes up."
    ),
    later("4. Add a third class"): later(
        "Press “Add class”, and draw some more points. Then press Compare, to see the five ways "
        "of deciding among classes side by side. Click a plot to use its strategy."
    ),
    later("5. Open your own table"): later(
        "Press Open, and choose a CSV file or a workbook with one row for each example and a "
        "column for its class. svmgui makes the two axes from the other columns."
    ),
    later("6. Export"): later(
        "Press Export to save the model, a picture or a report. A model that is saved as a web "
        "page predicts in any browser."
    ),
}
_GLOSSARY = {
    later("Support vector machine (SVM)"): later(
        "An SVM learns from labelled points. It separates their classes by the widest gap."
    ),
    later("Boundary"): later("The boundary is the solid line at which the prediction changes."),
    later("Margin"): later(
        "The margin is the gap on both sides of the boundary, which training makes as wide as "
        "it can. The dashed lines are its edges."
    ),
    later("Support vectors"): later(
        "The ringed points are the support vectors. They hold the boundary in place, and "
        "the other points have no effect on it."
    ),
    later("Kernel"): later(
        "The kernel measures how alike two points are, and so sets the boundary's shape."
    ),
    later("Classifier"): later(
        "A classifier is one SVM with two sides. A model of three or more classes has several."
    ),
    later("Duel"): later(
        "A duel is the contest between two classes at one place. Their classifier decides it, and "
        "the winner gets one vote."
    ),
    "f": later(
        "f is the number that a classifier gives a place. Its sign picks the side. It is 0 on the "
        "boundary, and +1 or −1 on the edges of the margin."
    ),
    "α": later("α says how hard a point pushes on the boundary. Only support vectors have α > 0."),
    "ξ": later("The slack ξ says how far a point reaches into the margin, or beyond it."),
    later("Cross-validation"): later(
        "Cross-validation deals the points into five parts, called folds. It holds out each fold "
        "in turn, trains on the others, and tests on the fold that was held out."
    ),
    later("Learned axes"): later(
        "A plot has only two axes. For a table with more columns, svmgui learns the two mixtures "
        "of the columns that part the classes best."
    ),
}
_ACCELERATOR = re.compile(r"\(&.\)|&")  # scripts with no Latin letters add one in brackets
_RIGHT_CLICK = later("Right-click, or Control+click") if ON_A_MAC else later("Right-click")
_ON_THE_PLOT = {
    later("Add a point of the current class"): later("Click"),
    later("Add a point of the previous class"): _RIGHT_CLICK,
    later("Pick a class"): "1–9",
    later("Move a point"): later("Drag it"),
    later("Move the view"): later("Drag empty space, or with the middle button"),
    later("Zoom"): later("Pinch, wheel, or ⌘ and scroll") if ON_A_MAC else later("Wheel"),
    later("Add to the selection"): later("Shift, with the Select tool"),
    later("Pin the cross"): later("Option+click") if ON_A_MAC else later("Alt+click"),
    later("Move the cross"): later("Arrow keys, with Shift for long steps"),
    later("Click at the cross"): "Enter",
}


class HelpPage(Dialog):
    """A page of rich text. The window stays in use beside it."""

    def __init__(self, parent: QWidget, title: str, text: str) -> None:
        super().__init__(parent, title)
        self.page = QTextBrowser()
        self.page.setAccessibleName(title)
        self.page.setHtml(text)
        self.page.document().setDocumentMargin(10)
        self.setLayout(column(self.page, self.buttons, margin=12))
        self.resize(540, 620)


def show_tour(window: QWidget) -> None:
    """Open the steps that lead from a first point to an exported model."""
    HelpPage(window, tr("Tour"), _paragraphs(_TOUR)).show()


def show_glossary(window: QWidget) -> None:
    """Open the meanings of the words that the window uses."""
    HelpPage(window, tr("Glossary"), _paragraphs(_GLOSSARY)).show()


def show_shortcuts(window: QMainWindow, keys_only: list[QAction]) -> None:
    """Open the list of gestures, of the menus' keys, and of the commands that have only keys."""
    groups = {tr("On the plot"): [(tr(deed), tr(how)) for deed, how in _ON_THE_PLOT.items()]}
    for menu in window.menuBar().findChildren(QMenu):
        groups[_ACCELERATOR.sub("", menu.title())] = _keys_of(menu.actions())
    groups[tr("Other keys")] = _keys_of(keys_only)
    rows = []
    for title, entries in groups.items():
        if entries:
            rows.append(f"<tr><td colspan=2><h4>{escape(title)}</h4></td></tr>")
        rows += [f"<tr><td>{escape(deed)}</td><td>{escape(how)}</td></tr>" for deed, how in entries]
    HelpPage(window, tr("Mouse and keys"), f"<table cellpadding=3>{''.join(rows)}</table>").show()


def _paragraphs(texts: dict[str, str]) -> str:
    return "".join(f"<p><b>{escape(tr(a))}</b><br>{escape(tr(b))}</p>" for a, b in texts.items())


def _keys_of(actions: Iterable[QAction]) -> list[tuple[str, str]]:
    native = QKeySequence.SequenceFormat.NativeText
    named = (action for action in actions if action.text() and action.shortcuts())
    return [(action.text(), action.shortcut().toString(native)) for action in named]


def report_error(parent: QWidget, error: BaseException) -> None:
    """Open a message with the traceback to copy, without waiting for it to close."""
    details = f"svmgui {__version__}, Python {platform.python_version()}, {platform.platform()}\n\n"
    details += "".join(traceback.format_exception(error))
    text = tr("Something went wrong inside svmgui. Your points are unharmed: go on, or save them.")
    box = message(parent, tr("Unexpected error"), text)
    box.setDetailedText(details)
    copy = box.addButton(tr("Copy details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.addButton(QMessageBox.StandardButton.Close)
    box.open()
