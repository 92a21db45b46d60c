"""The Explain tab: the answer at the probe, and the working."""

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from svmgui.analysis.explanation import Explanation, explain, is_weighted
from svmgui.document.fit import Fit
from svmgui.drawing.names import short_name
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import pause
from svmgui.gui.tabs.row_pulls import pull_rows, row_near
from svmgui.gui.tabs.working import class_rows, working_rows
from svmgui.gui.widgets.sheet import MARGIN, Pen, Row, paragraph_row
from svmgui.picture.log_axes import place_text
from svmgui.runtime.errors import SvmguiError

_TOP = 8
_REACH = 1 / 50  # of the view: a point so near the probe is under it


class ExplainPanel(QWidget):
    """Follows the probe and the fit while it is in sight."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self.explanation: Explanation | None = None
        self.rows: list[Row] = []
        self._names: tuple[str, ...] = ()  # of the classes in the rows
        self._lit: tuple[int, int] | None = None
        self.setMouseTracking(True)
        self.setAccessibleName("Explanation")
        self._soon = pause(self, 50, self._refresh)  # the canvas's frames come first
        results.changed.connect(self._follow_model)
        self._workspace.probe_moved.connect(self._refresh)
        self._workspace.theme_changed.connect(self._refresh)
        self._workspace.look_changed.connect(self._follow_model)
        self._workspace.opened.connect(lambda: self._light(None))

    def row_rect(self, index: int) -> QRect:
        """Where `rows[index]` is painted, in the panel's pixels."""
        top = _TOP + sum(row.height for row in self.rows[:index])
        return QRect(0, top, self.width(), self.rows[index].height)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._workspace.theme
        top = _TOP
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row in self.rows:
                if top < event.rect().bottom() and top + row.height > event.rect().top():
                    if row.duel and row.duel == self._lit:
                        painter.fillRect(
                            QRectF(0, top, self.width(), row.height), QColor(theme.selected)
                        )
                    painter.save()
                    painter.translate(MARGIN, top + row.height / 2)
                    row.draw(Pen(painter, theme, self.width() - 2 * MARGIN, self._names))
                    painter.restore()
                top += row.height

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = event.position().toPoint()
        self._light(
            next(
                (row.duel for k, row in enumerate(self.rows) if self.row_rect(k).contains(spot)),
                None,
            )
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._light(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._refresh()

    def _light(self, duel: tuple[int, int] | None) -> None:
        if duel != self._lit:
            self._lit = duel
            self._workspace.duel_lit.emit(duel)
            self.update()

    def _follow_model(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        fit = self._results.fit
        workspace = self._workspace
        self.explanation = None
        try:
            point = workspace.probe or (workspace.box.x, workspace.box.y)
            if workspace.is_solution_hidden:
                self.rows = [self._paragraph(workspace.why_hidden)]
            else:
                self.rows = self._explain(fit, point) if fit else [self._paragraph(_NO_MODEL)]
        except SvmguiError as error:
            self.rows = [self._paragraph(str(error))]
        self.setMinimumHeight(2 * _TOP + sum(row.height for row in self.rows))
        self.update()

    def _explain(self, fit: Fit, point: tuple[float, float]) -> list[Row]:
        self.explanation = explanation = explain(fit.model, point)
        infos = fit.infos
        box = self._workspace.box
        scale = fit.model.scaling.scale
        winner = infos[explanation.label]
        self._names = tuple(info.name for info in infos)
        room = 0.6 * self.width()  # a name that has no spaces cannot be wrapped
        names = [short_name(name, self._names, self.font(), room) for name in self._names]
        extent = max(box.width / scale[0], box.height / scale[1])
        x, y = (
            place_text(value, max(extent * unit / 300, 1e-307), is_log)
            for value, unit, is_log in zip(point, scale, fit.document.log_axes, strict=True)
        )
        note = explanation.probability_note(names, weighted=is_weighted(fit.model, fit.data))
        sentence = f"{explanation.sentence(names)} {note}".rstrip()
        self.setAccessibleDescription(f"({x}, {y}) is {winner.name}. {sentence}")

        def draw_answer(pen: Pen) -> None:
            pen.restyle(1.45 if len(x + y + winner.name) < 18 else 1.15)
            end = pen.text(0, f"({x}, {y}) is ", room=pen.width - 50)
            pen.name(end, winner, pen.width - end, radius=6.5)

        rows = [
            Row(draw_answer, 36),
            self._paragraph(sentence, warning=explanation.likelier is not None, least_lines=2),
            *class_rows(explanation, infos),
        ]
        if (index := row_near(fit.document, point, _REACH * extent)) is not None:
            rows += pull_rows(fit.document, index)
        rows += working_rows(explanation, infos)
        pinned = self._workspace.pinned
        return [
            *rows,
            Row(lambda pen: None, 12),
            self._paragraph(_PINNED if pinned else _FOLLOWING),
        ]

    def _paragraph(self, text: str, *, warning: bool = False, least_lines: int = 1) -> Row:
        metrics = self.fontMetrics()
        area = QRect(0, 0, self.width() - 2 * MARGIN, 10_000)
        height = metrics.boundingRect(area, Qt.TextFlag.TextWordWrap, text).height()
        return paragraph_row(
            text, max(height, least_lines * metrics.lineSpacing()) + 2, warning=warning
        )


_NO_MODEL = "Once there is a model, this explains its answer at the pointer."
_FOLLOWING = "The probe follows the pointer; X pins it."
_PINNED = "Drag the probe, or press X to unpin it. Point at a duel to see its line."
