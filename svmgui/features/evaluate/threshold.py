"""The part of Evaluate that moves the threshold, along a precision-recall curve."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from svmgui.core.fitting.calibration import HeldOut, held_out_duels
from svmgui.core.fitting.training import train
from svmgui.document.fit import Fit
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner, pause
from svmgui.gui.widgets.basics import Choice, button, column, heading, holder, label, row
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.panel import leave_out
from svmgui.gui.workspace import Workspace
from svmgui.plot.paper.plate import Legend
from svmgui.plot.scene import colour_of
from svmgui.runtime.arrays import Floats
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, refused, tr, tr_in, with_plain_signs
from svmgui.runtime.watch import Watch

_SHARE = re.compile(r"\s*(?:catch\s*)?(\d+[.,]?\d*|[.,]\d+)\s*(%?)\s*", re.IGNORECASE)


class TradeOff(NamedTuple):
    """An entry for each out-of-fold value, from the highest down, as if the threshold lay there."""

    levels: Floats  # of f, signed so that the class is on the positive side
    recall: Floats
    precision: Floats
    members: int  # of the class

    def at_level(self, level: float) -> tuple[float, float] | None:
        """The recall and precision of naming all above it. None if that names no point."""
        named = int(np.count_nonzero(self.levels > level))
        return (float(self.recall[named - 1]), float(self.precision[named - 1])) if named else None

    def precision_at(self, share: float) -> float:
        """Where `min_recall` puts the threshold, which allows for one new point of the class."""
        recall = min(share * (self.members + 1) / self.members, 1)
        return float(self.precision[self.recall.searchsorted(recall - 1e-9)])


def trade_off(held: HeldOut, wanted: int) -> TradeOff:
    """For class 0 or 1, from the same values that place the threshold."""
    own, others = held.duels.of_pair(wanted, 1 - wanted)
    values = np.concatenate([own, others])
    order = np.argsort(-values)
    ends = np.append(np.flatnonzero(np.diff(values[order])), len(order) - 1)
    caught = np.cumsum(order < len(own))[ends]
    return TradeOff(values[order][ends], caught / len(own), caught / (ends + 1), len(own))


def parse_share(text: str) -> float:
    """0.9 from "catch 90%", "90%", "90" or "0.9"."""
    if found := _SHARE.fullmatch(with_plain_signs(text)):
        number = float(found[1].replace(",", "."))
        share = round(number / 100, 12) if found[2] or number > 1 else number
        if 0 < share <= 1:
            return share
    raise refused("The share to catch must be above 0 and up to 100%, not {text!r}.", text=text)


_USUAL_SHARE = 0.9  # at which the weights are compared, until the user names one
_UNEVEN = 3  # times as many points in the larger class: then balanced weights are tried too
_WORTH_IT = 1.25  # times the precision
_MOST_CORNERS = 1000  # of a drawn curve


class RecallChart(Chart):
    """A press or a drag names a recall. All those of one drag come with the same gesture."""

    dragged = Signal(float, object)
    released = Signal()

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
        self.released.emit()


class OperatingPoint(QWidget):
    """Sets `min_recall`. The curve belongs to the machines, so it stays while that changes."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self._runner = Runner(self)
        self._pause = pause(self, 70, self._measure_if_quick)
        self._machines: object = None  # stands for those that the values below are of
        self._held: HeldOut | None = None
        self._held_if_balanced: HeldOut | None = None
        self.share = QLineEdit(placeholderText="90%")
        self.share.setAccessibleName(tr("The share to catch"))
        self.share.setFixedWidth(64)
        self.share.editingFinished.connect(self._take_typed)
        self.wanted = Choice(tr("The class to catch"), {}, self._pick_class)
        self.off = button(
            tr_in("threshold", "Off"),
            self._turn_off,
            tr("Put the threshold back at f = 0."),
            link=True,
        )
        self.chart = RecallChart(self._workspace)
        self.chart.dragged.connect(self._catch)
        self.chart.released.connect(self._follow)
        self.chart.offer.is_ready = self._is_current
        self.start = button(tr("Draw the curve"), self._ask, tr("This takes several more fits."))
        self.start.hide()
        self.note = label(kind="note")
        self.advice = label(kind="warning")
        self.balance = button(tr("Balance the classes"), self._balance, link=True)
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
        self.setLayout(column(heading(tr("Threshold · out of fold")), typed, *parts))
        leave_out(self._workspace, typed)
        results.changed.connect(self._follow)
        results.validated.connect(self._follow)
        self._workspace.theme_changed.connect(self._follow)
        self._workspace.opened.connect(lambda: self.wanted.offer({}))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._runner.busy or self._pause.isActive():
            self._machines = None
        self._pause.stop()
        self._runner.cancel()

    def _is_current(self) -> bool:
        """The old curve stays in sight during a fit, so that a drag can go on."""
        fit = self._results.current
        return bool(self.chart.legend and fit and fit.folds is self._machines)

    def _follow(self) -> None:
        fit = self._results.current
        if not self.isVisible() or fit is None or fit.data is None or len(fit.infos) != 2:
            return
        if fit.folds is not self._machines:
            self._machines = fit.folds
            self._held = self._held_if_balanced = None
            self._runner.cancel()
            self._pause.start()
        elif self._held is None and not self._runner.busy:  # a moved threshold brings the values
            self._pause.start()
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
        self.off.setEnabled(fit.model.settings.min_recall is not None)
        self._draw(fit)

    def _measure_if_quick(self) -> None:
        fit = self._results.current
        if fit is None:
            self._machines = None
        elif (
            fit.folds.are_known or self._workspace.printing or not self._results.validation_is_slow
        ):
            self._measure()
        else:
            self.start.show()
            self.chart.hide()
            self.note.clear()

    def _ask(self) -> None:
        if self._results.validation_on_request:
            self._results.validate()
        self._measure()

    def _measure(self) -> None:
        fit = self._results.fit
        if fit is None or (data := fit.data) is None or len(data.classes) != 2:
            return
        settings = fit.model.settings
        is_uneven = data.counts.max() >= _UNEVEN * data.counts.min()

        def work(watch: Watch) -> tuple[HeldOut, HeldOut | None]:
            held = fit.folds.duels(data, fit.model, watch)
            if settings.class_weight is not None or not is_uneven:
                return held, None
            balanced = train(data, replace(settings, class_weight="balanced"), watch)
            return held, held_out_duels(data, balanced, watch)

        def show(found: tuple[HeldOut, HeldOut | None]) -> None:
            self._held, self._held_if_balanced = found
            self._follow()

        self.start.hide()
        self.chart.show()
        self._draw(fit)
        self._runner.run(work, show, self.note.setText)

    def _draw(self, fit: Fit) -> None:
        theme = self._workspace.theme
        chart = self.chart
        chart.start(theme, tr("recall"), tr("precision"))
        chart.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        if self._held is None:
            self.note.setText(tr("Working…") if self.start.isHidden() else "")
            self._advise("")
            return
        k = self.wanted.value
        info = fit.infos[k]
        curve = trade_off(self._held, k)
        self._draw_curve(curve, colour_of(info))
        here, text = curve.at_level(-fit.model.shift if k == 1 else fit.model.shift), ""
        # The figures are cross-validation's. The curve only shows the way until those arrive.
        if validation := self._results.validation:
            recall, precision = validation.outcome.recall[k], validation.outcome.precision[k]
            if np.isnan(precision):
                here, text = None, tr("No point is taken for {name}.", name=info.name)
            else:
                here = here if chart.is_held else (recall, precision)
                text = tr(
                    "Recall {recall:.1%}, precision {precision:.1%}.",
                    recall=recall,
                    precision=precision,
                )
        if here:
            chart.rule(here[0])
            chart.points(np.array(here[:1]), np.array(here[1:]), info, 12)
        advice = (
            "" if self._workspace.printing else tr("Drag along the curve to move the threshold.")
        )
        self.note.setText(joined(text, advice))
        self._compare_weights(fit, curve)
        title = tr("Precision against recall for {name}, out of fold", name=info.name)
        chart.legend = Legend(title, caption=joined(text, self.advice.text()))

    def _compare_weights(self, fit: Fit, curve: TradeOff) -> None:
        """With equal weights a machine can all but ignore a rare class, and its f ranks badly."""
        advice = ""
        if self._held_if_balanced:
            _, share = fit.model.settings.min_recall or (None, _USUAL_SHARE)
            balanced = trade_off(self._held_if_balanced, self.wanted.value)
            now = curve.precision_at(share)
            then = balanced.precision_at(share)
            if then > _WORTH_IT * now:
                self._draw_curve(balanced, self._workspace.theme.muted, dashed=True)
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
        firsts = curve.recall.searchsorted(np.linspace(1e-9, 1, _MOST_CORNERS))
        kept = np.unique(np.append(firsts, len(curve.recall) - 1))
        self.chart.line(curve.recall[kept], curve.precision[kept], colour, 1.6, dashed=dashed)

    def _catch(self, share: float, gesture: object = None) -> None:
        self._workspace.change_settings(gesture, min_recall=(self.wanted.currentText(), share))

    def _take_typed(self) -> None:
        if not self.share.isModified():
            return
        self.share.setModified(False)
        if not self.share.text().strip():
            self._turn_off()
            return
        try:
            self._catch(parse_share(self.share.text()))
        except SvmguiError as error:
            self._workspace.tell(str(error), refusal=True)
        self._follow()

    def _pick_class(self, k: int) -> None:
        if wish := self._workspace.document.settings.min_recall:
            _, share = wish
            self._catch(share)
        self._follow()

    def _turn_off(self) -> None:
        self._workspace.change_settings(min_recall=None)

    def _balance(self) -> None:
        self._workspace.change_settings(class_weight="balanced")
