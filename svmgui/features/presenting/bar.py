"""The slim bar below a presentation."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QPushButton, QSizePolicy, QWidget

from svmgui.core.settings import SETTINGS
from svmgui.document.lesson import CONTROLS
from svmgui.document.look import VIEWS
from svmgui.document.shown_settings import (
    SHOWN_SETTINGS,
    WEIGHTS_IN_WORDS,
    kind_of_weights,
)
from svmgui.features import TABS, TOPICS
from svmgui.features.lessons.playing import step_count
from svmgui.features.lessons.preparing import can_offer, has_next_step
from svmgui.features.presenting.frame import em_of
from svmgui.gui.results import Results
from svmgui.gui.sidebar.controls import choice_for, slider_for
from svmgui.gui.widgets.basics import Choice, bind, button, holder, label, row
from svmgui.gui.workspace import Workspace
from svmgui.plot.text import flow
from svmgui.plot.viewport import box_around
from svmgui.runtime.language import later, tr

_USUAL = ("kernel", "C", "gamma", "degree", "strategy", "machine", "view")  # with no step
_CLICKER_KEYS = {"Right": 1, "Space": 1, "Left": -1}  # beside PageDown and PageUp
_BLANKING_KEYS = ("B", ".")  # a clicker sends one or the other
_LONGEST_DOTS = 9  # ems
_MOST_STRETCH = 24  # ems that a slider may gain


class Bar(QWidget):
    """The steps, the controls, and the buttons. Controls that do not fit go in rows above."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self.setObjectName("bar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.previous = _button("‹", "arrow", lambda: workspace.turn_step(-1), tr("Previous step"))
        self.next = _button("›", "arrow", lambda: workspace.turn_step(1), tr("Next step"))
        self.dots = Dots(workspace)
        self.count = label(kind="note", wrap=False)
        self.put_back = _button(
            tr("Reset the step"),
            "quiet",
            workspace.restore_step,
            tr("Show this step as it was prepared (R)"),
        )
        self.answer = _button("", "answer", self._toggle_answer, tr("Show or hide the best line"))
        self.panel = _button(tr("Panel"), "quiet", self._offer_panels, tr("Pick a panel, or none"))
        leave = partial(workspace.presentation_wanted.emit, False)
        self.leave = _button("×", "arrow", leave, tr("End the presentation"))
        self.menu = PanelMenu(workspace, self)
        self.controls = StepControls(results, self)
        self._steps = holder(row(self.previous, self.dots, self.next, self.count, spacing=2))
        self._buttons = holder(row(self.put_back, self.answer, self.panel, self.leave))
        for part in (self._steps, self._buttons):
            part.setParent(self)
        for key, way in _CLICKER_KEYS.items():  # these work only while there are steps in sight
            QShortcut(QKeySequence(key), self._steps, partial(workspace.turn_step, way))
        for key in _BLANKING_KEYS:
            QShortcut(QKeySequence(key), self, lambda: Blank(self.window()))
        workspace.changed.connect(self._refresh)
        for signal in (workspace.box_changed, workspace.probe_moved):
            signal.connect(self._offer_to_put_back)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _refresh(self) -> None:
        workspace = self._workspace
        if not workspace.presenting:
            return
        self.controls.fit_to_type()
        count = len(workspace.lesson.steps)
        self._steps.setVisible(count > 0)
        self.previous.setEnabled(bool(workspace.place))
        self.next.setEnabled(has_next_step(workspace))
        self.count.setText(step_count(workspace))
        self.dots.setFixedSize(min(count, _LONGEST_DOTS) * em_of(workspace), em_of(workspace))
        self.dots.update()
        line = workspace.own_line
        self.answer.setVisible(bool(line) and not (workspace.is_asking or workspace.pinned))
        hide = tr("Hide the answer")
        show = tr("Show the answer")
        self.answer.setText(hide if line and line.revealed else show)
        longest = max(map(self.answer.fontMetrics().horizontalAdvance, (hide, show)))
        self.answer.setMinimumWidth(longest + 2 * em_of(workspace))  # so that no neighbour moves
        self.panel.setEnabled(workspace.look.view != "compare" and not workspace.is_asking)
        policy = self.put_back.sizePolicy()
        policy.setRetainSizeWhenHidden(count > 0)  # so that no slider moves during its own drag
        self.put_back.setSizePolicy(policy)
        self._offer_to_put_back()
        self._lay_out()

    def _offer_to_put_back(self) -> None:
        workspace = self._workspace
        if not workspace.presenting:
            return
        prepared = workspace.step.screen if workspace.step else workspace.screen
        if prepared.box is None:
            document = prepared.document
            prepared = prepared._replace(box=box_around(document.all_places, document.scaling))
        self.put_back.setVisible(workspace.screen != prepared)

    def _lay_out(self) -> None:
        em = em_of(self._workspace)
        offered = self.controls.offered
        for control in self.controls.all.values():
            control.setVisible(control in offered)
        steps = QSize(0, 0) if self._steps.isHidden() else _size(self._steps)
        buttons = _size(self._buttons)
        side = em // 2
        left = side + steps.width()
        right = self.width() - side - buttons.width()
        rows = flow(offered, lambda each: _size(each).width(), self.width() - 2 * side, em) or [[]]
        if self._width_of(rows[-1]) > right - left - em:
            rows.append([])
        pitch = round(2.3 * em)
        for index, controls in enumerate(rows):
            middle = side // 2 + index * pitch + pitch // 2
            start, end = (left, right) if controls is rows[-1] else (0, self.width())
            self._put_row(controls, start + em, end - em, middle)
        _put(self._steps, side, middle)
        _put(self._buttons, right, middle)
        self.setFixedHeight(len(rows) * pitch + side)

    def _put_row(self, controls: list[QWidget], left: int, right: int, middle: int) -> None:
        """Centre the controls, after the sliders have shared out the spare width."""
        em = em_of(self._workspace)
        sliders = [control for control in controls if control in self.controls.numbers.values()]
        spare = right - left - self._width_of(controls)
        stretch = min(max(spare, 0) // max(len(sliders), 1), _MOST_STRETCH * em)
        x = left + (spare - stretch * len(sliders)) // 2
        for control in controls:
            _put(control, x, middle, stretch if control in sliders else 0)
            x += control.width() + em

    def _width_of(self, controls: list[QWidget]) -> int:
        gap = em_of(self._workspace)
        return sum(_size(control).width() + gap for control in controls) - gap

    def _toggle_answer(self) -> None:
        if line := self._workspace.own_line:
            self._workspace.change_line(revealed=not line.revealed)

    def _offer_panels(self) -> None:
        self.menu.popup(self.panel.mapToGlobal(QPoint(0, self.panel.height())))


class PanelMenu(QMenu):
    """The menu that picks what stands beside the plot: a tab, a chart, a topic or nothing."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._evaluate = QMenu(tr(TABS["evaluate"].title), self)
        self._learn = QMenu(tr(TABS["learn"].title), self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        # Here, since importing the charts would slow the window's start.
        from svmgui.features.evaluate.panel import CHARTS, SOURCES, source_in_use

        for menu in (self, self._evaluate, self._learn):
            menu.clear()
        self._offer(self, later("No panel"), shown=False)
        self.addSeparator()
        submenus = {"evaluate": self._evaluate, "learn": self._learn}
        for name, tab in TABS.items():
            if name in submenus:
                self.addMenu(submenus[name])
            else:
                self._offer(self, tab.title, shown=True, tab=name)
        for name, title in CHARTS.items():
            self._offer(self._evaluate, title, shown=True, tab="evaluate", chart=name)
        self._evaluate.addSeparator()
        for name, title in SOURCES.items():
            if name != "test" or self._workspace.document.test.any():
                self._offer(self._evaluate, title, shown=True, tab="evaluate", source=name)
                self._evaluate.actions()[-1].setChecked(name == source_in_use(self._workspace))
        for name, topic in TOPICS.items():
            self._offer(self._learn, topic.title, shown=True, tab="learn", topic=name)

    def _offer(self, menu: QMenu, title: str, **changes: Any) -> None:
        panels = self._workspace.panels
        action = menu.addAction(tr(title))
        action.setCheckable(True)
        action.setChecked(panels._replace(**changes) == panels)
        action.triggered.connect(lambda: self._workspace.change_panels(**changes))


class StepControls:
    """Every control that a step can offer. The bar lays out those that are `offered`."""

    def __init__(self, results: Results, bar: QWidget) -> None:
        self._workspace = workspace = results.workspace
        self.choices = {
            name: choice_for(workspace, name) for name in ("kernel", "loss", "strategy")
        }

        def add(name: str, chosen: Callable[..., object], **bound: Any) -> None:
            title = tr(CONTROLS[name])
            self.choices[name] = bind(workspace, Choice(title, {}, chosen, title), **bound)

        def machines() -> dict[int | None, str]:
            names = results.fit.machine_names() if results.fit else []
            return {None: tr("All classifiers"), **dict(enumerate(names))}

        add("weights", self._weigh, options=self._weightings, value=self._weighting)
        add(
            "machine",
            lambda machine: workspace.change_look(machine=machine),
            options=machines,
            value=lambda: workspace.look.machine,
        )
        add(
            "view",
            lambda view: workspace.change_look(view=view),
            options=self._views,
            value=lambda: workspace.look.view,
        )
        self.numbers = {
            name: slider_for(workspace, name) for name in SHOWN_SETTINGS if SETTINGS[name].slider
        }
        for choice in self.choices.values():
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.all: dict[str, QWidget] = {**self.choices, **self.numbers}
        for control in self.all.values():
            control.setParent(bar)
            control.hide()

    @property
    def offered(self) -> list[QWidget]:
        """The step's controls, or else the usual ones, as far as they apply to the model."""
        workspace = self._workspace
        wanted = workspace.step.controls if workspace.step else _USUAL
        cost = "C" if workspace.document.settings.nu is None else "nu"
        names = [name for name in CONTROLS if name in wanted and can_offer(workspace, name)]
        return [self.all[cost if name == "C" else name] for name in names]

    def fit_to_type(self) -> None:
        """Size the controls for the presentation's size of type."""
        em = em_of(self._workspace)
        for number in self.numbers.values():
            number.slider.setMinimumWidth(7 * em)
            number.field.setFixedWidth(round(4.2 * em))
        self.choices["machine"].setMaximumWidth(13 * em)

    def _weigh(self, kind: str) -> None:
        if kind != "own":
            self._workspace.change_settings(class_weight=None if kind == "equal" else kind)

    def _weighting(self) -> str:
        return kind_of_weights(self._workspace.whole.settings)

    def _weightings(self) -> dict[str, str]:
        kinds = ("equal", "balanced", self._weighting())
        return {kind: tr(WEIGHTS_IN_WORDS[kind]) for kind in kinds}

    def _views(self) -> dict[str, str]:
        workspace = self._workspace
        can_vote = workspace.has_many_classes and not workspace.shows_triangle
        has_votes = can_vote or workspace.look.view == "votes"
        return {view: tr(VIEWS[view]) for view in VIEWS if has_votes or view != "votes"}


class Dots(QWidget):
    """A dot for each step. A click on a dot goes to its step."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName(tr("Steps"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def centre(self, place: int) -> QPointF:
        """Return the centre of a step's dot."""
        return QPointF((place + 0.5) * self._pitch, self.height() / 2)

    @property
    def _pitch(self) -> float:
        return self.width() / max(len(self._workspace.lesson.steps), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace, theme = self._workspace, self._workspace.theme
        radius = 0.34 * self._pitch
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for place in range(len(workspace.lesson.steps)):
                is_here = place == workspace.place
                painter.setOpacity(1 if is_here else 0.35)
                painter.setBrush(QColor(theme.accent if is_here else theme.muted))
                painter.drawEllipse(self.centre(place), radius, radius)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        last = len(self._workspace.lesson.steps) - 1
        self._workspace.go_to_step(min(int(event.position().x() / self._pitch), last))


class Blank(QFrame):
    """Black over the whole window, until the next key or click, which does nothing else."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._focused = window.focusWidget() or window
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setStyleSheet("background: black")
        self.setGeometry(window.rect())
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            self._focused.setFocus()
            self.close()
        elif event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        event.accept()
        return True


def _button(text: str, kind: str, action: Callable[[], object], tip: str) -> QPushButton:
    widget = button(text, action, tip)
    widget.setObjectName(kind)
    widget.setAccessibleName(tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


def _size(widget: QWidget) -> QSize:
    widget.ensurePolished()
    return widget.sizeHint().boundedTo(widget.maximumSize())


def _put(widget: QWidget, left: int, middle: int, stretch: int = 0) -> None:
    size = _size(widget) + QSize(stretch, 0)
    widget.setGeometry(left, middle - size.height() // 2, size.width(), size.height())
