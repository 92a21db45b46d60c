"""The Explain tab: the answer at the probe or for the picked row, and the working."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QShowEvent

from svmgui.analysis.explanation import Duel, Explanation, explain, is_weighted, machine_between
from svmgui.document.duels import duels_of
from svmgui.document.fit import Fit
from svmgui.document.verdict import Verdict, verdict_of
from svmgui.exports.latex import latex_of
from svmgui.features.explain.probability import probability_note
from svmgui.features.explain.table_row import (
    MOST_COLUMNS,
    column_rows,
    duel_rows,
    mistake_note,
    row_near,
    unknowns_note,
)
from svmgui.features.explain.working import (
    MARGIN,
    Pen,
    Row,
    class_rows,
    draw_rows,
    graph_row,
    paragraph_row,
    rows_within,
    tie_rows,
    working_rows,
    working_tables,
)
from svmgui.gui.results import Results
from svmgui.gui.runner import pause
from svmgui.gui.widgets.offer import UPPER_RIGHT, FigureOffer
from svmgui.gui.widgets.painted import Painted
from svmgui.plot.paper.plate import Legend, Plate, class_key
from svmgui.plot.text import body_font, short_name
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import place_text
from svmgui.runtime.arrays import Floats
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, later, tr

_TOP = 8
_PAPER_WIDTH = 400
_REACH = 1 / 50  # of the view: a point so near the probe is under it
_NO_MODEL = later(
    "Once two classes have points, this tab explains the model's answer at any "
    "place that you point at."
)
_FOLLOWING = later("The cross is at {place}, and follows the pointer. Press X to pin it.")
_PINNED = later("The cross is pinned at {place}. Drag it, or press X to set it free.")
_NO_ROW = later(
    "Pick a row to see why it gets its class: click a point in a duel, a row under Points, or a "
    "cell of the confusion matrix under Evaluate."
)
_PICKED = later("Point at a duel to find it in the triangle, or click to open it.")


class ExplainPanel(Painted):
    """Follows the probe, or under the triangle the picked row, and the fit while in sight."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.workspace, tr("Explanation"))
        self._results = results
        self.explanation: Explanation | None = None
        self.verdict: Verdict | None = None  # on the picked row, under the triangle
        self._point = self.workspace.box.centre  # that is explained
        self._near: int | None = None  # the row that lies there, on mixed axes
        self.rows: list[Row] = []
        self._names: tuple[str, ...] = ()  # of the classes in the rows
        self._lit: tuple[int, int] | None = None
        self.setMouseTracking(True)
        self._laid_out: tuple[int, float] | None = None  # the width and the magnification
        FigureOffer(
            self,
            self.workspace,
            tr("Explanation"),
            self._is_ready,
            self.plate,
            self._latex,
            UPPER_RIGHT,
        )
        FigureOffer(self, self.workspace, tr("Decision graph"), self._has_graph, self._graph_plate)
        self._soon = pause(self, 50, self._refresh)  # the canvas's frames come first
        results.changed.connect(self._follow_model)
        results.validated.connect(self._follow_model)
        self.workspace.probe_moved.connect(self._refresh)
        self.workspace.box_changed.connect(self._follow_model)  # the cross may be at its centre
        self.workspace.selection_changed.connect(self._follow_model)
        self.workspace.theme_changed.connect(self._refresh)
        self.workspace.look_changed.connect(self._follow_model)
        self.workspace.opened.connect(lambda: self._light(None))

    def in_words(self) -> str:
        """Give a screen reader the answer."""
        return self.accessibleDescription()

    def row_rect(self, index: int) -> QRect:
        """Where `rows[index]` is painted, in the panel's pixels."""
        top = _TOP + _height(self.rows[:index])
        area = QRect(0, top, self.page.width(), self.rows[index].height)
        scale = self.workspace.magnification
        return QRect(area.topLeft() * scale, area.size() * scale)

    def draw_on_screen(self, painter: QPainter) -> None:
        """The rows, with the duel under the pointer lit."""
        painter.translate(0, _TOP)
        theme = self.workspace.theme
        draw_rows(painter, self.rows, self.page.width(), theme, self._names, self._lit)

    def plate(self) -> Plate:
        """The working, with no advice on the probe."""
        fit, explanation = self._current()
        rows = self._explain(fit, explanation, _PAPER_WIDTH, on_screen=False)
        title = tr("The working · {strategy}", strategy=tr(explanation.strategy.title))
        return self._plate_of(Legend(title), rows)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self._duel_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Under the triangle, a click on a duel opens it."""
        fit, pair = self._results.current, self._duel_at(event)
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and pair and fit and fit.document.has_duels:
            m = machine_between(fit.model, *pair)
            self._light(None)
            self._results.open_duel(duels_of(fit.document)[m])

    def leaveEvent(self, event: QEvent) -> None:
        self._light(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A presentation's rows are fitted to the height of the area round the panel."""
        if event.type() == QEvent.Type.Resize and self.workspace.presenting:
            self._follow_model()
        return False

    def showEvent(self, event: QShowEvent) -> None:
        if area := self.parentWidget():
            area.installEventFilter(self)
        self._refresh()

    def fit_page(self) -> None:
        """The text is wrapped for one width."""
        wanted = (self.width(), self.workspace.magnification)
        if wanted != self._laid_out:
            self._laid_out = wanted
            self._refresh()

    def _duel_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        spot = event.position().toPoint()
        duels = (row.duel for k, row in enumerate(self.rows) if self.row_rect(k).contains(spot))
        return next(duels, None)

    def _is_ready(self) -> bool:
        return bool(self.explanation and self._results.current)

    def _has_graph(self) -> bool:
        return bool(self._is_ready() and self.explanation and self.explanation.strategy.is_graph)

    def _current(self) -> tuple[Fit, Explanation]:
        """Explain afresh, since the panel follows a new fit only after a pause."""
        fit = self._results.current
        assert fit is not None
        self._work_out(fit)
        assert self.explanation is not None
        return fit, self.explanation

    def _work_out(self, fit: Fit) -> None:
        self.explanation = self.verdict = None
        if not fit.document.has_duels:
            self._follow_probe(fit)
            self.explanation = explain(fit.model, self._point)
        elif (number := self.workspace.look.row) is not None and fit is self._results.current:
            self.verdict = verdict_of(fit, number, self._results.validation)
            self.explanation = self.verdict and self.verdict.explanation

    def _graph_plate(self) -> Plate:
        fit, explanation = self._current()
        caption = tr("Each node is a duel. {answer}", answer=self._answer(fit, explanation))
        legend = Legend(tr("The decision graph"), class_key(fit.infos), caption)
        return self._plate_of(legend, [graph_row(explanation, fit.infos)])

    def _plate_of(self, legend: Legend, rows: list[Row]) -> Plate:
        def draw(painter: QPainter, size: QSize, theme: Theme) -> None:
            painter.setFont(body_font())
            painter.translate(-MARGIN, 0)  # the plate has margins of its own
            draw_rows(painter, rows, _PAPER_WIDTH, theme, self._names)

        return Plate(legend, QSize(_PAPER_WIDTH - 2 * MARGIN, _height(rows)), draw)

    def _latex(self) -> str:
        fit, explanation = self._current()
        tables = working_tables(explanation, [info.name for info in fit.infos])
        return latex_of(tr(explanation.strategy.title), [self._answer(fit, explanation), *tables])

    def _follow_probe(self, fit: Fit) -> None:
        """On a row, explain the row's own place, so that f is the sum of its columns."""
        workspace, document = self.workspace, fit.document
        self._point = workspace.cross
        clicked = int(workspace.selection[0]) if len(workspace.selection) == 1 else None
        self._near = row_near(document, self._point, _REACH * self._extent(fit), clicked)
        if self._near is not None and self._picked_row(fit) is None:
            self._point = document.place_of(document.numbered_row(self._near)) or self._point

    def _picked_row(self, fit: Fit) -> int | None:
        """The row that the probe marks in an open duel. It need not be among the duel's points."""
        whole, look = self.workspace.whole, self.workspace.look
        if not look.duel or look.row is None:
            return None
        place = fit.document.place_of(whole.numbered_row(look.row))
        return look.row if place == self.workspace.probe else None

    def _light(self, duel: tuple[int, int] | None) -> None:
        if duel != self._lit:
            self._lit = duel
            opens = duel and self.workspace.shows_triangle
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if opens else Qt.CursorShape.ArrowCursor
            )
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
        self.explanation = self.verdict = None
        width = self.page.width()
        try:
            if fit and not workspace.is_solution_hidden:
                self._work_out(fit)
            if fit and self.explanation:
                self.rows = self._on_screen(fit, self.explanation, width)
                self.setAccessibleDescription(self._answer(fit, self.explanation))
            else:
                self.rows = [paragraph_row(self._why_nothing(), width - self.foot)]
                self.setAccessibleDescription(self._why_nothing())
        except SvmguiError as error:
            self.rows = [paragraph_row(str(error), width)]
        height = 2 * _TOP + _height(self.rows)
        self.setMinimumHeight(int(height * workspace.magnification))
        self.update()

    def _why_nothing(self) -> str:
        workspace, fit = self.workspace, self._results.current
        if workspace.is_solution_hidden:
            return workspace.why_hidden
        if not workspace.shows_triangle:
            return tr(_NO_MODEL)
        if (number := workspace.look.row) is None:
            return tr(_NO_ROW)
        if fit is None:
            return self._results.refusal or tr("Working…")
        title = fit.document.numbered_title(number)
        return tr("{row} gets no class, since one of its values cannot be used.", row=title)

    def _extent(self, fit: Fit) -> float:
        """The longer side of the view, in scaled units."""
        across, up = fit.model.scaling.scale
        return float(max(self.workspace.box.width / across, self.workspace.box.height / up))

    def _place(self, fit: Fit) -> str:
        """The probe's coordinates, or the picked row's title."""
        if self.verdict and (number := self.workspace.look.row) is not None:
            return fit.document.numbered_title(number)
        axes = zip(self._point, fit.model.scaling.scale, fit.document.log_axes, strict=True)
        x, y = (
            place_text(value, max(self._extent(fit) * unit / 300, 1e-307), is_log)
            for value, unit, is_log in axes
        )
        return f"({x}, {y})"

    def _answer(self, fit: Fit, explanation: Explanation) -> str:
        names = [info.name for info in fit.infos]
        name, reason = names[explanation.label], _reason(fit, explanation, names)
        reason = joined(reason, self._mistakes(fit, names))
        return tr("{place} is {name}. {reason}", place=self._place(fit), name=name, reason=reason)

    def _mistakes(self, fit: Fit, names: list[str]) -> str:
        number = self.workspace.look.row
        if self.verdict is None or number is None:
            return ""
        mistakes = mistake_note(fit, number, self.verdict, names)
        return joined(mistakes, unknowns_note(fit, self.verdict.row))

    def _on_screen(self, fit: Fit, explanation: Explanation, width: int) -> list[Row]:
        if self.workspace.presenting:
            with_chances = self.workspace.look.view == "probability"
            if not with_chances:
                explanation = replace(explanation, probabilities=None, platt=None)
            above = self._answer_rows(fit, explanation, width)
            area = self.parentWidget()
            assert area is not None
            room = area.height() / self.workspace.magnification - 2 * _TOP - _height(above)
            if self.verdict:
                for most in range(MOST_COLUMNS, 0, -1):
                    rows = rows_within(room, *self._duels_and_columns(fit, self.verdict, most))
                    if _height(rows) <= room:
                        return above + rows
                return above
            classes = class_rows(explanation, fit.infos, with_chances=with_chances)
            return above + rows_within(room, classes, working_rows(explanation, fit.infos))
        text = _PICKED if self.verdict else _PINNED if self.workspace.pinned else _FOLLOWING
        advice = paragraph_row(tr(text, place=self._place(fit)), width)
        return [*self._explain(fit, explanation, width), Row(lambda pen: None, 12), advice]

    def _answer_rows(
        self, fit: Fit, explanation: Explanation, width: int, on_screen: bool = True
    ) -> list[Row]:
        infos = fit.infos
        winner = infos[explanation.label]
        self._names = tuple(info.name for info in infos)
        room = 0.6 * width  # a name that has no spaces cannot be wrapped
        names = [short_name(name, self._names, body_font(), room) for name in self._names]
        opening = tr("{place} is ", place=self._place(fit))
        if not self.verdict and on_screen:
            opening = tr("The cross is in class ")

        def draw_answer(pen: Pen) -> None:
            pen.restyle(1.3 if len(opening + winner.name) < 25 else 1.05)
            room = pen.width - self.foot
            end = pen.text(0, opening, room=room - 50)
            pen.name(end, winner, room - end, radius=6.5)

        reason = _reason(fit, explanation, names)
        is_odd = explanation.likelier is not None
        lines = 1 if self.verdict else 2  # the rows keep still while the probe moves
        rows = [
            Row(draw_answer, 36),
            paragraph_row(reason, width, warning=is_odd, least_lines=lines),
        ]
        if mistakes := self._mistakes(fit, names):
            rows.append(paragraph_row(mistakes, width, warning=True))
        return rows

    def _explain(
        self, fit: Fit, explanation: Explanation, width: int, on_screen: bool = True
    ) -> list[Row]:
        infos = fit.infos
        answer = self._answer_rows(fit, explanation, width, on_screen)
        classes = class_rows(explanation, infos)
        if (verdict := self.verdict) is None:
            columns = self._columns_at_probe(fit, width)
            return answer + classes + columns + working_rows(explanation, infos)
        duels, columns = self._duels_and_columns(fit, verdict)
        rest = tie_rows if explanation.strategy.can_tie else working_rows  # or the duels come twice
        return answer + duels + columns + classes + rest(explanation, infos)

    def _duels_and_columns(
        self, fit: Fit, verdict: Verdict, most: int = MOST_COLUMNS
    ) -> tuple[list[Row], list[Row]]:
        fold = verdict.held_out.model if verdict.held_out and not verdict.mistake else None
        columns = column_rows(fit, verdict.row, self._place(fit), verdict.telling_duel, most, fold)
        return duel_rows(verdict, fit.infos), columns

    def _columns_at_probe(self, fit: Fit, width: int) -> list[Row]:
        """The columns that decide, if the probe is on a row and each axis mixes columns."""
        document, whole, number = fit.document, self.workspace.whole, self._near
        if (picked := self._picked_row(fit)) is not None:
            (duel,) = explain(fit.model, self._point).duels
            row, title = whole.numbered_row(picked), whole.numbered_title(picked)
            return _noted_columns(fit, row, title, duel, width)
        validation = self._results.validation if fit is self._results.current else None
        if number is None or (verdict := verdict_of(fit, number, validation)) is None:
            return []
        duel = verdict.telling_duel
        if fit.model.pairwise:  # f has the sign that it has everywhere else
            duel = duel.seen_by(fit.model.machines.sides[machine_between(fit.model, *duel.pair), 0])
        return _noted_columns(fit, verdict.row, document.numbered_title(number), duel, width)


def _noted_columns(fit: Fit, row: Floats, title: str, duel: Duel, width: int) -> list[Row]:
    rows, note = column_rows(fit, row, title, duel), unknowns_note(fit, row)
    return [*rows, paragraph_row(note, width, warning=True)] if note else rows


def _reason(fit: Fit, explanation: Explanation, names: list[str]) -> str:
    note = probability_note(explanation, names, weighted=is_weighted(fit.model, fit.data))
    return joined(explanation.sentence(names), note)


def _height(rows: list[Row]) -> int:
    return sum(row.height for row in rows)
