"""The controls of the settings. There is no Train button: the picture follows every change.

What each control says, and when it applies, is in document/shown_settings.py.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from svmgui.analysis.nu import Shares, highest_nu, matching_C, matching_nu, shares_of
from svmgui.core.columns import shown_names
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.losses import LOSSES
from svmgui.core.plane import AXES, Plane
from svmgui.core.settings import DEFAULTS, SETTINGS, conflict, with_allowed_strategy
from svmgui.core.strategies import STRATEGIES
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.shown_settings import (
    SHOWN_SETTINGS,
    conflict_in,
    has_many_classes,
    kernel_equation,
    kind_of_weights,
)
from svmgui.gui.results import Results
from svmgui.gui.sidebar.formula_field import FormulaField
from svmgui.gui.widgets.basics import (
    Choice,
    bind,
    bound_note,
    button,
    column,
    heading,
    holder,
    label,
    plain_tip,
    row,
    tick_box,
    translated,
)
from svmgui.gui.widgets.number_input import NumberInput
from svmgui.gui.widgets.panel import Panel
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import joined_names, later, tr

_USUAL_NU = 0.5  # where there is no machine to match
_WIDEST_TEXT = 180  # pixels, of a tick box's text
_HARD_TIP = later(
    "The right end of the slider is C = ∞, the hard margin, which allows no point "
    "inside the margin."
)
_NU_TIP = later(
    "ν is another way to set the same thing as C. It limits the share of points that may lie "
    "inside the margin or on the wrong side."
)
_AGAIN_TIP = later(
    "The axes do not change while you edit the points. Click to learn them again "
    "from the points as they are now."
)
_WEIGHTS_OF_KIND: dict[str, object] = {"equal": None, "balanced": "balanced", "own": {}}


def slider_for(workspace: Workspace, name: str, *, in_words: bool = False) -> NumberInput:
    """A slider that changes the setting of this name, and follows it.

    It has the setting's symbol beside it or, `in_words`, a title above and words for its ends.
    """
    info, shown = SETTINGS[name].slider, SHOWN_SETTINGS[name]
    assert info is not None

    def change(value: float | str, gesture: object) -> None:
        workspace.change_settings(gesture, **{name: value})

    def why_not_hard() -> str | None:
        return conflict_in(workspace.whole, C=math.inf)

    title, tip = tr(shown.title) or name, tr(info.tip)
    caption, ends = (title, tuple(map(tr, shown.ends))) if in_words else (info.symbol, None)
    slider = NumberInput(caption, title, tip, change, info.span, info.step, ends)
    if name == "C":
        slider.allows_infinity = lambda: not why_not_hard()
        bind(workspace, slider, tip=lambda: plain_tip(tip, why_not_hard() or tr(_HARD_TIP)))
    return bind(workspace, slider, value=lambda: getattr(workspace.whole.settings, name))


def choice_for(workspace: Workspace, name: str) -> Choice:
    """A drop-down list that changes the setting of this name, and follows it."""
    shown = SHOWN_SETTINGS[name]
    is_weights = name == "class_weight"  # whose options are kinds of value

    def choose(option: str) -> None:
        _change_objective(workspace, **{name: _WEIGHTS_OF_KIND[option] if is_weights else option})

    def chosen() -> object:
        settings = workspace.whole.settings
        return kind_of_weights(settings) if is_weights else getattr(settings, name)

    def why_not(option: str) -> str | None:
        return conflict_in(workspace.whole, **{name: option})

    choice = Choice(tr(shown.title), translated(shown.options or {}), choose, tr(shown.tip))
    return bind(workspace, choice, value=chosen, why_not=why_not)


def _tick_box_for(workspace: Workspace, name: str) -> QWidget:
    text, tip = tr(SHOWN_SETTINGS[name].under_more), tr(SHOWN_SETTINGS[name].tip)
    box = tick_box(text, lambda on: workspace.change_settings(**{name: on}), tip)
    return bind(workspace, box, checked=lambda: getattr(workspace.whole.settings, name))


def _show_while_it_applies(workspace: Workspace, name: str, widget: QWidget) -> None:
    bind(workspace, widget, visible=lambda: SHOWN_SETTINGS[name].applies(workspace.whole))


def _change_objective(workspace: Workspace, **changes: Any) -> None:
    """Change settings. With two classes a strategy that forbids the change, unseen, gives way."""
    wanted = workspace.whole.settings.as_dict() | changes
    is_forbidden = conflict(wanted["strategy"], wanted["loss"], wanted["C"], wanted["nu"])
    if is_forbidden and not has_many_classes(workspace.whole):
        changes["strategy"] = DEFAULTS.strategy
    workspace.change_settings(**changes)


class Controls(QWidget):
    """The controls that are always in sight: the kernel, C or ν, and the strategy."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self.kernel = choice_for(workspace, "kernel")
        self.formula = bind(workspace, FormulaField(results), visible=lambda: _is_typed(workspace))
        self.bounds = NuBounds(results)
        self.inputs = {
            name: slider_for(workspace, name, in_words=True)
            for name, shown in SHOWN_SETTINGS.items()
            if SETTINGS[name].slider and not shown.under_more
        }
        for name, slider in self.inputs.items():
            _show_while_it_applies(workspace, name, slider)
        self.strategy = choice_for(workspace, "strategy")
        title = heading(tr("Deciding among classes"))
        multiclass = holder(column(10, title, self.strategy, bound_note(workspace, self._note)))
        _show_while_it_applies(workspace, "strategy", multiclass)
        kernel = row(label(tr("Kernel"), wrap=False), self.kernel)
        kernel.setStretchFactor(self.kernel, 1)
        shape = (heading(tr("Shape of the boundary")), kernel, self.formula)
        self.setLayout(column(*shape, *self.inputs.values(), self.bounds, multiclass))

    def _note(self) -> str:
        document = self._workspace.whole
        classes = max(document.class_count, 2)
        note = STRATEGIES[document.settings.strategy].note
        return tr(note, classes=classes, pairs=classes * (classes - 1) // 2)


def _is_typed(workspace: Workspace) -> bool:
    return "formula" in workspace.whole.settings.kernel_parameters


class MoreControls(QWidget):
    """The controls that the sidebar folds away. `inputs` has each by its setting's name."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = workspace = results.workspace
        self.inputs: dict[str, QWidget] = {}
        lists = QGridLayout()
        lists.setHorizontalSpacing(6)
        lists.setColumnStretch(1, 1)
        others = column(spacing=4)
        for place, (name, shown) in enumerate(SHOWN_SETTINGS.items()):
            if not shown.under_more:
                continue
            if shown.options:
                self.inputs[name] = choice_for(workspace, name)
                title = label(tr(shown.under_more), wrap=False)
                _show_while_it_applies(workspace, name, title)
                lists.addWidget(title, place, 0)
                lists.addWidget(self.inputs[name], place, 1)
            else:
                make = slider_for if SETTINGS[name].slider else _tick_box_for
                self.inputs[name] = make(workspace, name)
                others.addWidget(self.inputs[name])
            _show_while_it_applies(workspace, name, self.inputs[name])
        name = tr("Weight of the current class")
        tip = tr("A mistake on a point of this class costs this many times C.")
        self.weight = NumberInput("×", name, tip, self._weigh_class, (0.01, 100))
        bind(workspace, self.weight, value=lambda: self._own_weights().get(self._class_name(), 1.0))
        whose = bound_note(workspace, lambda: tr("Weight of class {name}", name=self._class_name()))
        own = holder(column(whose, self.weight, spacing=2))
        bind(workspace, own, visible=lambda: kind_of_weights(workspace.whole.settings) == "own")
        self.logs = LogBoxes(workspace)  # with a plane, the same boxes are under Axes
        bind(workspace, self.logs, visible=lambda: not workspace.whole.plane)
        reason = bound_note(workspace, self._why_no_loss)
        self.nu = bind(
            workspace,
            tick_box(tr("Use ν in place of C"), self._use_nu),
            checked=lambda: workspace.whole.settings.nu is not None,
            enabled=lambda: not conflict_in(workspace.whole, nu=_USUAL_NU),
            tip=lambda: plain_tip(conflict_in(workspace.whole, nu=_USUAL_NU) or tr(_NU_TIP)),
        )
        equation = bound_note(workspace, self._equation)
        self.setLayout(column(lists, own, others, self.logs, self.nu, reason, equation))

    def _equation(self) -> str:
        if _is_typed(self._workspace):
            return ""
        equation = kernel_equation(self._workspace.whole.settings)
        return tr("The kernel is {equation}", equation=equation)

    def _use_nu(self, is_wanted: bool) -> None:
        """Switch between C and ν, and keep about the same model."""
        workspace, fit = self._workspace, self._results.current
        if not is_wanted:
            matching = {"C": matching_C(fit.model, fit.data)} if fit and fit.data else {}
            workspace.change_settings(nu=None, **matching)
            return
        nu = _USUAL_NU
        if fit and fit.data:
            nu = matching_nu(fit.model, fit.data)
        elif training := workspace.whole.training:
            nu = min(nu, highest_nu(training.data, training.settings))
        _change_objective(workspace, nu=nu)

    def _class_name(self) -> str:
        return self._workspace.whole.classes[self._workspace.current_class].name

    def _own_weights(self) -> Mapping[Any, float]:
        weights = self._workspace.whole.settings.class_weight
        return weights if isinstance(weights, Mapping) else {}

    def _weigh_class(self, weight: float | str, gesture: object) -> None:
        weights = {**self._own_weights(), self._class_name(): weight}
        self._workspace.change_settings(gesture, class_weight=weights)

    def _why_no_loss(self) -> str:
        reasons = (conflict_in(self._workspace.whole, loss=loss) for loss in LOSSES)
        return next(filter(None, reasons), "")


class NuBounds(Panel):
    """ν's two bounds, and the C that it amounts to, for the picked machine."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.text = label(kind="note")
        self.setToolTip(
            tr(
                "These are shares of the classifier's points. Each point counts by the weight "
                "of its class."
            )
        )
        self.setLayout(row(self.text))
        bind(self.workspace, self, visible=self._is_nu_in_use)

    def _is_nu_in_use(self) -> bool:
        return bool(self.workspace.whole.settings.nu) and not self.workspace.whole.model

    def subject(self, fit: Fit) -> object:
        """The shares are those of one machine."""
        return fit.token, self.machine

    def clear(self, reason: str) -> None:
        """The words keep their room while the numbers are awaited."""
        self._write("…", "…", "…")
        self.text.setVisible(not reason)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Count the margin errors and the support vectors."""
        m = self.machine

        def show(shares: Shares) -> None:
            C = data.machine_C(fit.model, m)
            machine = fit.machine_names()[m] if len(fit.infos) > 2 else ""
            # Rounded outwards, so that the bounds hold as they are written.
            errors = math.floor(100 * shares.errors + 1e-9)
            support = math.ceil(100 * shares.support - 1e-9)
            self._write(f"{errors}%", f"{support}%", f"{C:.3g}", machine)

        self.runner.run(lambda watch: shares_of(fit.model, data, m, watch), show, self.clear)

    def _write(self, errors: str, support: str, C: str, machine: str = "") -> None:
        text = later("Margin errors {errors} ≤ ν ≤ support vectors {support}, as with C = {C}")
        if machine:
            text = later(
                "Margin errors {errors} ≤ ν ≤ support vectors {support}, as with C = "
                "{C} for {machine}"
            )
        self.text.setText(tr(text, errors=errors, support=support, C=C, machine=machine))


class AxesBlock(QWidget):
    """How the axes are made from a table's columns. `choose` opens the chooser of columns."""

    def __init__(self, workspace: Workspace, choose: Callable[[], object]) -> None:
        super().__init__()
        self.kind = Choice(
            tr("Kind of axes"),
            {},
            lambda kind: workspace.change_axes(
                rank=0, **with_allowed_strategy(workspace.whole.settings, kind)
            ),
            tr("Choose how the two axes of the plot are made from the table's columns."),
        )
        self.note = bound_note(workspace, lambda: _origin_of(workspace.whole.plane))
        self.logs = LogBoxes(workspace)
        self.again = button(tr("Learn again"), workspace.change_axes, tr(_AGAIN_TIP), link=True)
        self.choose = button(
            tr("Columns…"), choose, tr("Choose other columns, or another kind of axes."), link=True
        )
        made = holder(column(self.kind, self.note, row(self.again, self.choose, None), spacing=2))
        self.setLayout(column(heading(tr("Axes")), made, self.logs, 4, spacing=4))
        bind(
            workspace,
            self.kind,
            options=lambda: _kinds_of_axes(workspace.whole),
            value=lambda: (plane := workspace.whole.plane) and plane.kind,
        )
        bind(workspace, self.again, visible=lambda: not workspace.whole.has_duels)  # each fit does
        bind(workspace, made, visible=lambda: _origin_of(workspace.whole.plane))
        bind(workspace, self, visible=lambda: workspace.whole.plane)


def _kinds_of_axes(document: Document) -> dict[str, str]:
    """The kinds to choose from, with their titles. Two classes have only one duel."""
    needless = (
        {"columns"} if has_many_classes(document) or document.has_duels else {"columns", "duels"}
    )
    plain = np.isfinite(document.rows).all(axis=0) if document.has_gaps else True
    plain &= np.array([values is None for values in document.inputs.values])
    if np.count_nonzero(plain) < min(document.inputs.width, 2) and document.settings.axes != "pair":
        needless.add("pair")  # text or a gap has no place on an axis of its own
    return {kind: tr(title) for kind, title in AXES.items() if kind not in needless}


def _origin_of(plane: Plane | None) -> str:
    """A note on the columns that the axes were made from. It is empty for two plain columns."""
    if plane is None or plane.kind == "columns" or (width := len(plane.weights)) <= 1:
        return ""
    if plane.rank:
        return tr(
            "This pair ranks number {number} among {width:,} columns.",
            number=plane.rank + 1,
            width=width,
        )
    return tr("The axes come from {width:,} columns.", width=width)


class LogBoxes(QWidget):
    """A tick box for the logarithm of each axis. Mixed axes have one, for all their logarithms."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.boxes = [tick_box("", partial(self._take_log, axis)) for axis in range(2)]
        self.setLayout(column(*self.boxes, spacing=4))
        workspace.changed.connect(self._refresh)

    def _take_log(self, axis: int, is_on: bool) -> None:
        document = self._workspace.whole
        logged, groups = _logged(document), _groups(document)
        if axis >= len(groups):  # the click came just after an edit that does away with this box
            return
        group = set(groups[axis])
        self._workspace.change_axes(log=tuple(sorted(logged | group if is_on else logged - group)))
        self._refresh()  # the tick follows the document, which may refuse

    def _refresh(self) -> None:
        document = self._workspace.whole
        groups = _groups(document)
        for axis, box in enumerate(self.boxes):
            box.setVisible(axis < len(groups))
        for box, group in zip(self.boxes, groups, strict=False):
            names = joined_names(shown_names(document.feature_names)[index] for index in group)
            text = tr("Log of {names}", names=names)
            cut = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT)
            box.setText(cut.replace("&", "&&"))
            box.setToolTip(plain_tip(text))
            box.setChecked(group[0] in _logged(document))


def _logged(document: Document) -> set[int]:
    return set(document.inputs.log if document.plane else ())


def _groups(document: Document) -> list[tuple[int, ...]]:
    """The columns that each tick box stands for. One that has no logarithm gets none."""
    plane = document.plane
    if plane and plane.is_mixed:
        return [plane.inputs.log] if plane.inputs.log else []
    logged = _logged(document)
    can_change = document.model is None and len(document.X) > 0
    return [
        (index,)
        for index in dict.fromkeys(plane.pair if plane else (0, 1))
        if index in logged or (can_change and document.rows[:, index].min() > 0)
    ]
