"""The kernel trick: the points rise until a plane parts them."""

from functools import partial

from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from svmgui.analysis.formula import COORDINATES
from svmgui.analysis.teaching.lift import Lift, lift_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.paper.plate import Legend
from svmgui.drawing.topics.lift import LiftFigure, Pose
from svmgui.gui.state.results import Results
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.topics.drawn import DrawnTopic, TopicPaper
from svmgui.gui.widgets.basics import Choice, Slider, button, holder, row
from svmgui.picture.axis_titles import axis_titles
from svmgui.runtime.language import joined, later, tr

_STEPS = 100  # of the slider
_DEGREES_TO_A_PIXEL = 0.5
_ARROWS = {
    Qt.Key.Key_Left: (-5, 0),
    Qt.Key.Key_Right: (5, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_VIEWS = {False: later("Lifted from the canvas"), True: later("Along its main directions")}
_TEXTS = {
    "squares": later(
        "This is the whole feature space, turned so that w points up: (x·z)² is the inner "
        "product of the features (x₁², √2 x₁x₂, x₂²)."
    ),
    "linear": later(
        "The linear kernel lifts nothing: its feature space is the canvas. The height is the "
        "distance from the boundary, so the sheet stays flat."
    ),
    "plane": later(
        "This is a view of the feature space, not all of it: each point stands over its place on "
        "the canvas, at its height along w."
    ),
    "spread": later(
        "This is a view of the feature space: along w, and along the two directions in which the "
        "points spread most apart from w (kernel PCA)."
    ),
}


class LiftView(TopicPaper):
    """Turned by a drag, or by the arrow keys."""

    paper_size = QSize(520, 440)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Feature space"), 250, 1.05)
        self.figure: LiftFigure | None = None
        self.pose = Pose()
        self._held = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip(tr("Drag, or press the arrow keys, to turn it"))

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """The figure, if there is one."""
        if self.figure:
            self.figure.draw(painter, size, self.pose, theme)

    def strike(self, pose: Pose) -> None:
        """Show the figure in this pose."""
        self.pose = pose
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self.place_of(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (self.place_of(event) - self._held) * _DEGREES_TO_A_PIXEL
        self._held = self.place_of(event)
        self.strike(self.pose.turned(moved.x(), moved.y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self.strike(self.pose.turned(*_ARROWS[Qt.Key(event.key())]))
        else:
            super().keyPressEvent(event)


class LiftTopic(DrawnTopic):
    """The machine's points in three dimensions, with its plane."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.view = LiftView(self.workspace)
        self.space = Choice(
            tr("View of the feature space"),
            {spread: tr(title) for spread, title in _VIEWS.items()},
            lambda spread: self.workspace.change_panels(spread=spread),
        )
        self.play = button(tr("Lift"), self._play, tr("Let the points rise from the plane"))
        self.slider = Slider()
        self.slider.setRange(0, _STEPS)
        self.slider.setValue(_STEPS)
        self.slider.setAccessibleName(tr("How far the points have risen"))
        self.slider.valueChanged.connect(self._rise)
        self.rising = QVariantAnimation(self)
        self.rising.setDuration(1600)
        self.rising.setStartValue(0)
        self.rising.setEndValue(_STEPS)
        self.rising.valueChanged.connect(self.slider.setValue)
        self.slider.actionTriggered.connect(self.rising.stop)
        self.lay_out(self.space, self.view, holder(row(self.play, self.slider)))
        self.workspace.opened.connect(self._stand_still)
        self.workspace.panels_changed.connect(self._follow_panels)
        self._follow_panels()

    def subject(self, fit: Fit) -> object:
        """The picture also depends on the chosen view."""
        return super().subject(fit), self.space.value

    def clear(self, reason: str) -> None:
        super().clear(reason)
        self.view.figure = None
        self.view.update()
        self.view.legend = None

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Lift the points, or say why this machine has no feature space."""
        work = partial(lift_of, fit.model.shifted(0.0), data, self.machine, spread=self.space.value)
        self.runner.run(work, partial(self._show, fit), self.clear)

    def _show(self, fit: Fit, lift: Lift) -> None:
        model = fit.model
        is_linear = lift.view == "plane" and model.settings.kernel_info.is_linear
        notes = [tr(_TEXTS["linear" if is_linear else lift.view])]
        titles = axis_titles(fit.document) or COORDINATES
        if lift.view == "squares" and model.scaling != Scaling():
            notes.append(tr("x₁ and x₂ are the canvas's axes, standardised."))
        if model.strategy.is_joint:
            facts = tr("The score is 0 on the plane. A boundary lies where two scores are equal.")
        elif model.shift:
            facts = tr(
                "A point is above the plane exactly when f > 0, before the threshold is moved."
            )
        else:
            facts = tr("A point is above the plane exactly when f > 0.")
        self.facts.setText(facts)
        self.text.setText(joined(*notes, lift.sample.note))
        value = tr("score") if model.strategy.is_joint else "f"
        self.view.figure = LiftFigure(lift, fit.infos, titles, value)
        self.view.update()
        caption = joined(facts, self.text.text())
        self.view.legend = Legend(self.titled(tr("The feature space"), fit), caption=caption)

    def _play(self) -> None:
        self.rising.stop()
        self.slider.setValue(0)
        self.rising.start()

    def _rise(self, step: int) -> None:
        self.workspace.change_panels(risen=step / _STEPS)

    def _stand_still(self) -> None:
        self.rising.stop()
        self.view.strike(Pose())

    def _follow_panels(self) -> None:
        panels = self.workspace.panels
        self.space.show_value(panels.spread)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(panels.risen * _STEPS))
        self.view.strike(self.view.pose._replace(risen=panels.risen))
        self.refresh()
