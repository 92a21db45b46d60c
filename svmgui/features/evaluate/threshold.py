"""The part of Evaluate that moves the threshold, along a precision-recall curve."""

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit

from svmgui.core.fitting.dataset import Dataset
from svmgui.document.document import differ_only_in
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation, cross_validate
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Choice, bind, button, column, heading, holder, label, row
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.workspace import Workspace
from svmgui.plot.paper.plate import Legend
from svmgui.plot.scene import colour_of
from svmgui.runtime.arrays import Floats
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, refused, tr, tr_in, with_plain_signs

_SHARE = re.compile(r"\s*(?:catch\s*)?(\d+[.,]?\d*|[.,]\d+)\s*(%?)\s*", re.IGNORECASE)
_USUAL_SHARE = 0.9  # at which the weights are compared, until the user names one
_UNEVEN = 3  # times as many points in the larger class: then balanced weights are tried too
_WORTH_IT = 1.25  # times the precision
_MOST_STEPS = 1000  # of a drawn curve


class TradeOff(NamedTuple):
    """An entry for each out-of-fold value, from the highest down, as if the threshold lay there."""

    recall: Floats
    precision: Floats

    def precision_at(self, recall: float) -> float:
        """The precision where the curve first reaches this recall."""
        return float(self.precision[self.recall.searchsorted(recall - 1e-9)])


def trade_off(validation: Validation, wanted: int) -> TradeOff:
    """The curve of class 0 or 1. It passes through the validation's own recall and precision."""
    assert validation.values is not None
    values = validation.values if wanted == 1 else -validation.values
    order = np.argsort(-values)
    ends = np.append(np.flatnonzero(np.diff(values[order])), len(order) - 1)
    caught = np.cumsum(validation.outcome.truth[order] == wanted)[ends]
    return TradeOff(caught / caught[-1], caught / (ends + 1))


def parse_share(text: str) -> float:
    """Read "catch 90%", "90%", "90" or "0.9" as 0.9."""
    if found := _SHARE.fullmatch(with_plain_signs(text)):
        number = float(found[1].replace(",", "."))
        share = round(number / 100, 12) if found[2] or number > 1 else number
        if 0 < share <= 1:
            return share
    raise refused("The share to catch must be above 0 and up to 100%, not {text!r}.", text=text)


class RecallChart(Chart):
    """A press or a drag names a recall. The recalls of one drag share their gesture."""

    dragged = Signal(float, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Precision against recall"), 170)
        self._gesture: object = None
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    @property
    def is_held(self) -> bool:
        """Whether a drag is under way."""
        return self._gesture is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_held:
            place = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.dragged.emit(min(max(round(place.x(), 2), 0.01), 1.0), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None
        self.workspace.announce()


class OperatingPoint(Panel):
    """Sets `min_recall`, and shows cross-validation's curve with its recall and precision.

    Each fold places its own threshold, so the curve changes a little with `min_recall`. The last
    curve stays during a drag, and until the next one is known.
    """

    gives_solution_away = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        workspace = self.workspace
        self._last: tuple[object, Validation | None] = (None, None)  # with its fit's `folds`
        self._if_balanced: Late[Validation] = Late(self, workspace, self._draw)
        self.share = QLineEdit(placeholderText="90%")
        self.share.setAccessibleName(tr("The share to catch"))
        self.share.setFixedWidth(64)
        self.share.editingFinished.connect(self._take_typed)
        self.wanted = Choice(tr("The class to catch"), {}, self._pick_class)
        turn_off = partial(workspace.change_settings, min_recall=None)
        self.off = button(
            tr_in("threshold", "Off"), turn_off, tr("Put the threshold back at f = 0."), link=True
        )
        self.chart = RecallChart(workspace)
        self.chart.dragged.connect(self._catch)
        self.chart.offer.is_ready = lambda: self.chart.legend and results.validation
        self.start = button(
            tr("Draw the curve"), results.validate, tr("This takes several more fits.")
        )
        self.note = label(kind="note")
        self.advice = label(kind="warning")
        balance = partial(workspace.change_settings, class_weight="balanced")
        self.balance = button(tr("Balance the classes"), balance, link=True)
        wish = row(
            label(tr_in("catch 90% of a class", "Catch"), wrap=False),
            self.share,
            label(tr_in("catch 90% of a class", "of"), wrap=False),
            self.wanted,
            self.off,
        )
        wish.setStretchFactor(self.wanted, 1)
        parts = (self.chart, self.start, self.note, self.advice, row(self.balance, None))
        typed = holder(wish)
        self.setLayout(column(heading(tr("Threshold · Cross-validation")), typed, *parts))
        leave_out(workspace, typed)
        bind(workspace, self.off, enabled=lambda: workspace.document.settings.min_recall)
        workspace.opened.connect(lambda: self.wanted.offer({}))

    def subject(self, fit: Fit) -> object:
        """The curve also depends on the cross-validation, the class and whether a drag is on."""
        validating = self.results.validating
        state = validating.value is None, validating.is_on_request, validating.refusal
        return super().subject(fit), state, self.wanted.value, self.chart.is_held

    def clear(self, reason: str) -> None:
        """Show the wish and the curve at once, since neither needs any work of this panel."""
        fit = self.results.current
        if fit is None or fit.data is None or len(fit.infos) != 2:
            return
        validation = None if self.chart.is_held else self.results.validation
        if validation or fit.folds is not self._last[0]:
            self._last = fit.folds, validation
        names = [info.name for info in fit.infos]
        picked = self.wanted.currentText()
        shown = ""
        if fit.model.settings.min_recall and (wish := fit.document.settings.min_recall):
            picked, share = wish
            shown = f"{100 * share:g}%"
        if not self.share.isModified():  # or the user is typing
            self.share.setText(shown)
        self.wanted.offer(dict(enumerate(names)))
        self.wanted.show_value(names.index(picked) if picked in names else fit.data.counts.argmin())
        self._draw()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Get ready for a drag, and try balanced weights if a class is rare.

        With equal weights a machine can all but ignore a rare class, and its f ranks badly.
        """
        if len(data.classes) != 2 or self.results.validation is None:
            return
        self.runner.run(lambda watch: fit.folds.duels(data, fit.model, watch), lambda _: None)
        settings = fit.model.settings
        if settings.class_weight is None and data.counts.max() >= _UNEVEN * data.counts.min():
            balanced = replace(settings, class_weight="balanced", min_recall=None)
            workspace = self.workspace
            self._if_balanced.start(
                partial(cross_validate, data, balanced),
                stands=lambda: differ_only_in(fit.document, workspace.document, ["min_recall"]),
            )

    def _draw(self) -> None:
        fit = self.results.current
        folds, last = self._last
        if fit is None or fit.folds is not folds:
            return
        chart, validating = self.chart, self.results.validating
        chart.start(self.workspace.theme, tr("recall"), tr("precision"))
        chart.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        is_waiting = last is None and validating.is_on_request
        self.start.setVisible(is_waiting)
        chart.setVisible(not is_waiting)
        if last is None:
            self.note.setText("" if is_waiting else validating.refusal or tr("Working…"))
            self._advise("")
            return
        info = fit.infos[self.wanted.value]
        curve = trade_off(last, self.wanted.value)
        self._draw_curve(curve, colour_of(info))
        text = self._draw_dot(fit, last, curve)
        advice = tr("Drag along the curve to move the threshold.")
        self.note.setText(joined(text, "" if self.workspace.printing else advice))
        self._compare_weights(fit, curve)
        title = tr("Precision against recall for {name}, out of fold", name=info.name)
        chart.legend = Legend(title, caption=joined(text, self.advice.text()))

    def _draw_dot(self, fit: Fit, last: Validation, curve: TradeOff) -> str:
        """Mark the recall and the precision, and return them in words if they are known."""
        k = self.wanted.value
        recall, precision = last.outcome.recall[k], last.outcome.precision[k]
        if self.chart.is_held or last is not self.results.validation:  # mark the aim meanwhile
            if fit.model.settings.min_recall is None:
                return ""
            _, recall = fit.model.settings.min_recall
            precision, text = curve.precision_at(recall), ""
        elif np.isnan(precision):
            return tr("No point is taken for {name}.", name=fit.infos[k].name)
        else:
            text = tr(
                "Cross-validated recall {recall:.1%}, precision {precision:.1%}.",
                recall=recall,
                precision=precision,
            )
        self.chart.rule(recall)
        self.chart.points(np.array([recall]), np.array([precision]), fit.infos[k], 12)
        return text

    def _compare_weights(self, fit: Fit, curve: TradeOff) -> None:
        advice = ""
        if self._if_balanced.value:
            _, share = fit.model.settings.min_recall or (None, _USUAL_SHARE)
            balanced = trade_off(self._if_balanced.value, self.wanted.value)
            now = curve.precision_at(share)
            then = balanced.precision_at(share)
            if then > _WORTH_IT * now:
                self._draw_curve(balanced, self.workspace.theme.muted, dashed=True)
                advice = tr(
                    "Balanced weights (dashed) catch {share:.0%} with {times:.1f} times the "
                    "precision.",
                    share=share,
                    times=then / now,
                )
        self._advise(advice)

    def _advise(self, text: str) -> None:
        self.advice.setText(text)
        self.advice.setVisible(bool(text))
        self.balance.setVisible(bool(text))

    def _draw_curve(self, curve: TradeOff, colour: str, *, dashed: bool = False) -> None:
        """Between two points of the class the curve falls straight, so both ends are corners."""
        steps = np.linspace(1e-9, 1, _MOST_STEPS)
        firsts = curve.recall.searchsorted(steps)
        lasts = curve.recall.searchsorted(curve.recall[firsts], "right") - 1
        kept = np.union1d(firsts, lasts)
        self.chart.line(curve.recall[kept], curve.precision[kept], colour, 1.6, dashed=dashed)

    def _catch(self, share: float, gesture: object = None) -> None:
        self.workspace.change_settings(gesture, min_recall=(self.wanted.currentText(), share))

    def _take_typed(self) -> None:
        if not self.share.isModified():
            return
        self.share.setModified(False)
        if not self.share.text().strip():
            self.workspace.change_settings(min_recall=None)
            return
        try:
            self._catch(parse_share(self.share.text()))
        except SvmguiError as error:
            self.workspace.tell(str(error), refusal=True)
        self.clear("")

    def _pick_class(self, k: int) -> None:
        if wish := self.workspace.document.settings.min_recall:
            _, share = wish
            self._catch(share)
        self.refresh()
