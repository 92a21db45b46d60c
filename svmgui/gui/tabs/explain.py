"""The Explain tab: the answer at the probe, and the working."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QShowEvent

from svmgui.analysis.explanation import Explanation, explain, is_weighted
from svmgui.document.fit import Fit
from svmgui.drawing.names import short_name
from svmgui.drawing.text import body_font
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import pause
from svmgui.gui.state.workspace import HIDDEN
from svmgui.gui.tabs.row_pulls import pull_rows, row_near
from svmgui.gui.tabs.working import class_rows, working_rows
from svmgui.gui.widgets.painted import Painted
from svmgui.gui.widgets.sheet import MARGIN, Pen, Row, draw_rows, paragraph_row
from svmgui.picture.log_axes import place_text
from svmgui.runtime.errors import SvmguiError

_TOP = 8
_TIGHTEST = 0.64  # of a row's usual height
_REACH = 1 / 50  # of the view: a point so near the probe is under it


class ExplainPanel(Painted):
    """Follows the probe and the fit while it is in sight."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.workspace, "Explanation")
        self._results = results
        self.explanation: Explanation | None = None
        self.rows: list[Row] = []
        self._names: tuple[str, ...] = ()  # of the classes in the rows
        self._lit: tuple[int, int] | None = None
        self.setMouseTracking(True)
        self._laid_out: tuple[int, float] | None = None  # the width and the magnification
        self._soon = pause(self, 50, self._refresh)  # the canvas's frames come first
        results.changed.connect(self._follow_model)
        self.workspace.probe_moved.connect(self._refresh)
        self.workspace.theme_changed.connect(self._refresh)
        self.workspace.look_changed.connect(self._follow_model)
        self.workspace.opened.connect(lambda: self._light(None))

    def row_rect(self, index: int) -> QRect:
        """Where `rows[index]` is painted, in the panel's pixels."""
        top = _TOP + sum(row.height for row in self.rows[:index])
        area = QRect(0, top, self.page.width(), self.rows[index].height)
        scale = self.workspace.magnification
        return QRect(area.topLeft() * scale, area.size() * scale)

    def draw_on_screen(self, painter: QPainter) -> None:
        """The rows, with the duel under the pointer lit."""
        painter.translate(0, _TOP)
        theme = self.workspace.theme
        draw_rows(painter, self.rows, self.page.width(), theme, self._names, self._lit)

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

    def fit_page(self) -> None:
        """The text is wrapped for one width."""
        wanted = (self.width(), self.workspace.magnification)
        if wanted != self._laid_out:
            self._laid_out = wanted
            self._refresh()

    def _light(self, duel: tuple[int, int] | None) -> None:
        if duel != self._lit:
            self._lit = duel
            self.workspace.duel_lit.emit(duel)
            self.update()

    def _follow_model(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        fit = self._results.fit
        workspace = self.workspace
        self.explanation = None
        try:
            point = workspace.probe or (workspace.box.x, workspace.box.y)
            if workspace.is_solution_hidden:
                self.rows = [self._paragraph(HIDDEN)]
            else:
                self.rows = self._explain(fit, point) if fit else [self._paragraph(_NO_MODEL)]
        except SvmguiError as error:
            self.rows = [self._paragraph(str(error))]
        height = 2 * _TOP + _height(self.rows)
        self.setMinimumHeight(int(height * workspace.magnification))
        self.update()

    def _explain(self, fit: Fit, point: tuple[float, float]) -> list[Row]:
        self.explanation = explanation = explain(fit.model, point)
        infos = fit.infos
        box = self.workspace.box
        scale = fit.model.scaling.scale
        winner = infos[explanation.label]
        self._names = tuple(info.name for info in infos)
        room = 0.6 * self.page.width()  # a name that has no spaces cannot be wrapped
        names = [short_name(name, self._names, body_font(), room) for name in self._names]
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
        ]
        classes = class_rows(explanation, infos)
        working = working_rows(explanation, infos)
        if self.workspace.presenting:
            has_votes = explanation.strategy.can_tie or len(infos) == 2
            return rows + self._squeezed(classes if has_votes else [], working, above=rows)
        rows += classes
        if (index := row_near(fit.document, point, _REACH * extent)) is not None:
            rows += pull_rows(fit.document, index)
        rows += working
        pinned = self.workspace.pinned
        return [
            *rows,
            Row(lambda pen: None, 12),
            self._paragraph(_PINNED if pinned else _FOLLOWING),
        ]

    def _squeezed(self, classes: list[Row], working: list[Row], above: list[Row]) -> list[Row]:
        """Closer together, as far as the text allows, so that a presentation need not scroll."""
        area = self.parentWidget()
        assert area is not None
        room = area.height() / self.workspace.magnification - 2 * _TOP - _height(above)
        rows = classes + working
        if _height(rows) * _TIGHTEST > room:
            rows = working  # the sentence has the count of the votes
        share = min(max(room / max(_height(rows), 1), _TIGHTEST), 1.0)
        return [row._replace(height=int(share * row.height)) for row in rows]

    def _paragraph(self, text: str, *, warning: bool = False, least_lines: int = 1) -> Row:
        metrics = QFontMetrics(body_font())
        area = QRect(0, 0, self.page.width() - 2 * MARGIN, 10_000)
        height = metrics.boundingRect(area, Qt.TextFlag.TextWordWrap, text).height()
        return paragraph_row(
            text, max(height, least_lines * metrics.lineSpacing()) + 2, warning=warning
        )


def _height(rows: list[Row]) -> int:
    return sum(row.height for row in rows)


_NO_MODEL = "Once there is a model, this explains its answer at the pointer."
_FOLLOWING = "The probe follows the pointer; X pins it."
_PINNED = "Drag the probe, or press X to unpin it. Point at a duel to see its line."
