"""A lesson as a PDF: the presentation's own widgets, painted on a page for each step.

Run as a module, this is the process that makes the window's slides.
"""

import time
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QPainter, QPdfWriter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QSlider,
    QTableView,
    QWidget,
)

from svmgui.document.lesson import Lesson, Step
from svmgui.document.project import project_at
from svmgui.document.shown_settings import settings_that_apply
from svmgui.features.lessons.answering import QuestionAbove
from svmgui.features.lessons.playing import step_count
from svmgui.features.presenting.frame import Frame
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner, end_pauses, is_idle
from svmgui.gui.stage.stage import Stage
from svmgui.gui.tabs import Tabs
from svmgui.gui.widgets.basics import column, holder, label, row
from svmgui.gui.widgets.style import palette_of, style_sheet
from svmgui.gui.workspace import Workspace
from svmgui.plot.display import check_qt
from svmgui.plot.paper.files import pdf_bytes
from svmgui.plot.text import check_letters, drawing_in, load_fonts
from svmgui.plot.theme import LIGHT
from svmgui.plot.viewport import names_in
from svmgui.runtime import errand
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import current_language, later, refused, tr
from svmgui.runtime.watch import Watch

_PAGE = QSize(1280, 720)
_DPI = 96
_FONT_PIXELS = 12
_TIGHTEST = 0.85  # of a table's usual row


class Slide(QWidget):
    """A presentation that is on no screen. It reads no preferences, and writes nothing."""

    def __init__(self, lesson: Lesson, with_key: bool) -> None:
        super().__init__()
        self._workspace = workspace = Workspace(self)
        workspace.printing = True
        self._results = Results(workspace)
        self._stage = stage = Stage(self._results)
        tabs = Tabs(self._results, lambda: None)
        side = holder(column(tabs, spacing=0))
        QuestionAbove(workspace, tabs)
        body = row(stage, side, spacing=0)
        body.setStretchFactor(stage, 1)
        self._settings = label(kind="note")
        self._number = label(kind="note", wrap=False)
        self._rows = label(kind="note", wrap=False)
        self._foot = foot = row(self._settings, self._rows, 16, self._number)
        foot.setStretchFactor(self._settings, 1)
        foot.setContentsMargins(27, 4, 27, 14)
        frame = Frame(self._results, holder(body), stage, tabs, holder(foot))
        self.setLayout(column(frame))
        self.setStyleSheet(style_sheet(LIGHT))
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(_PAGE)
        steps = map(_solved if with_key else Step.unanswered, lesson.steps)
        lesson = lesson._replace(steps=tuple(steps))
        workspace.open(project_at(lesson, 0), "")
        frame.present(True)
        self.show()
        self._results.start()

    def paint_steps(self, pdf: QPdfWriter, watch: Watch) -> None:
        """Paint a page for each step."""
        count = len(self._workspace.lesson.steps)
        watch.begin(later("Making slides"))
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for place in range(count):
                watch.fraction = place / count
                if place:
                    pdf.newPage()
                self._paint_step(place, painter, watch)

    def _paint_step(self, place: int, painter: QPainter, watch: Watch) -> None:
        """Paint a step once all its figures are known, however long they take."""
        self._workspace.go_to_step(place)
        self._rows.clear()
        self._settle(watch)
        is_comparing = self._workspace.look.view == "compare"
        varied = self._stage.view.setting.value if is_comparing else None
        self._settings.setText(_settings_in_words(self._results, varied))
        self._number.setText(step_count(self._workspace))
        for child in self.findChildren(QWidget):
            if isinstance(child, QAbstractButton | QComboBox | QSlider):
                child.hide()
        for area in self.findChildren(QAbstractScrollArea):
            area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settle(watch)
        for table in self.findChildren(QTableView):
            if table.isVisible():
                self._rows.setText(_fit_rows(table))
        self._foot.activate()
        self.render(painter, QPoint())

    def _settle(self, watch: Watch) -> None:
        # A layout that changes may start more work, and says so only through the event queue.
        calm_rounds = 0
        while calm_rounds < 5:
            end_pauses(self)
            QApplication.processEvents()
            watch.check()
            calm_rounds = calm_rounds + 1 if is_idle(self) else 0
            if not calm_rounds:
                time.sleep(0.002)


def _solved(step: Step) -> Step:
    """Return the step with the solution of its question in sight, if it has a question."""
    look = step.screen.look._replace(hidden=False, numbered=True, line=None)
    return step.with_screen(step.screen._replace(look=look)) if step.question else step


def _settings_in_words(results: Results, varied: str | None) -> str:
    """Write out the settings, since a slide has no controls, but not the `varied` setting."""
    workspace = results.workspace
    document, machine = workspace.document, workspace.look.machine
    unsaid = (varied, *(document.settings.kernel_parameters if varied == "kernel" else ()))
    parts = [
        shown.on_slide(document.settings)
        for name, shown in settings_that_apply(document).items()
        if name not in unsaid
    ]
    if workspace.has_many_classes and results.fit and machine is not None and not varied:
        parts.append(results.fit.machine_names()[machine])
    return "  ·  ".join(filter(None, parts))


def _fit_rows(table: QTableView) -> str:
    """Close up the rows, since paper cannot scroll, or return a note on how many are shown."""
    header, room = table.verticalHeader(), table.viewport().height()
    count, usual = table.model().rowCount(), header.defaultSectionSize()
    if count * usual * _TIGHTEST <= room:
        header.setDefaultSectionSize(min(room // max(count, 1), usual))
        return ""
    table.resize(table.width(), table.height() - room % usual)
    return tr("The table shows {shown:,} of {count:,} rows.", shown=room // usual, count=count)


def slides_bytes(lesson: Lesson, title: str, watch: Watch, *, with_key: bool = False) -> bytes:
    """Return the PDF of the lesson. Call this in a process that has no window."""
    if not lesson.steps:
        raise refused("This project has no steps, so there are no slides to make.")
    load_fonts()
    for step in lesson.steps:
        check_letters(
            step.shown_title, step.shown_text, *step.choices, *names_in(step.screen.document)
        )
    QApplication.setStyle("Fusion")
    QApplication.setPalette(palette_of(LIGHT))
    font = QApplication.font()
    font.setPixelSize(_FONT_PIXELS)  # the same page on every desktop
    QApplication.setFont(font)
    slide = Slide(lesson, with_key)
    try:
        return pdf_bytes(partial(slide.paint_steps, watch=watch), title, _PAGE, _DPI)
    finally:
        for runner in slide.findChildren(Runner):
            runner.close(wait=True)


def main() -> None:
    """Answer with the content of the PDF."""
    lesson, title, with_key = errand.request()
    try:
        check_qt(window=False)
        with drawing_in(current_language()):
            errand.answer(slides_bytes(lesson, title, Watch(errand.report), with_key=with_key))
    except SvmguiError as error:
        errand.answer(error)


if __name__ == "__main__":
    main()
