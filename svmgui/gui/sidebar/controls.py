"""The settings on the left. There is no Train button: the picture follows every change."""

import math
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QFormLayout,
    QRadioButton,
    QToolButton,
    QWidget,
)

from svmgui.analysis.nu import Shares, highest_nu, matching_C, matching_nu, shares_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import KERNELS, KernelInfo
from svmgui.core.losses import LOSSES, LossInfo
from svmgui.core.plane import AXES, shown_names
from svmgui.core.settings import DEFAULTS, SETTINGS, Settings, SliderInfo, conflict
from svmgui.core.strategies import STRATEGIES, TIE_BREAKS
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.gui.results import Results
from svmgui.gui.sidebar.formula_field import FormulaField
from svmgui.gui.widgets.basics import (
    Choice,
    button,
    column,
    heading,
    holder,
    label,
    row,
    translated,
)
from svmgui.gui.widgets.number_input import NumberInput
from svmgui.gui.widgets.panel import Panel
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import joined_names, later, tr

_USUAL_NU = 0.5  # where there is no machine to match


def obstacle(workspace: Workspace, **changes: Any) -> str | None:
    """Why the settings cannot have these changes. With two classes the strategy is never why."""
    wanted = workspace.document.settings.as_dict() | changes
    strategy = wanted["strategy"] if workspace.has_many_classes else DEFAULTS.strategy
    return conflict(strategy, wanted["loss"], wanted["C"], wanted["nu"])


def change_objective(workspace: Workspace, **changes: Any) -> None:
    """Change the loss or ν. With two classes a strategy that forbids it, unseen, gives way."""
    wanted = workspace.document.settings.as_dict() | changes
    is_forbidden = conflict(wanted["strategy"], wanted["loss"], wanted["C"], wanted["nu"])
    if is_forbidden and not workspace.has_many_classes:
        changes["strategy"] = DEFAULTS.strategy
    workspace.change_settings(**changes)


class CostSwitch(QWidget):
    """C | ν. Switching keeps about the same machine."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self.C = QToolButton()
        self.nu = QToolButton()
        group = QButtonGroup(self)
        for switch, symbol in ((self.C, "C"), (self.nu, "ν")):
            switch.setText(symbol)
            switch.setCheckable(True)
            switch.setObjectName("switch")
            switch.setAccessibleName(tr("Use {symbol}", symbol=symbol))
            switch.setFixedSize(20, 22)
            group.addButton(switch)
        self.C.setToolTip(tr("Set the cost of a point inside the margin."))
        self.C.clicked.connect(self._use_C)
        self.nu.clicked.connect(self._use_nu)
        self.setLayout(row(self.C, self.nu, spacing=0))
        self._workspace.revised.connect(self._refresh)

    def _use_C(self) -> None:
        fit = self._results.current
        if self._workspace.document.settings.nu is None:
            return
        matching = {"C": matching_C(fit.model, fit.data)} if fit and fit.data else {}
        self._workspace.change_settings(nu=None, **matching)

    def _use_nu(self) -> None:
        document = self._workspace.document
        fit = self._results.current
        if document.settings.nu is not None:
            return
        nu = _USUAL_NU
        if fit and fit.data:
            nu = matching_nu(fit.model, fit.data)
        elif training := document.training:
            nu = min(nu, highest_nu(training.data, training.settings))
        change_objective(self._workspace, nu=nu)

    def _refresh(self) -> None:
        reason = obstacle(self._workspace, nu=_USUAL_NU)
        self.nu.setEnabled(not reason)
        self.nu.setToolTip(
            reason or tr("In C's place, set the share of points that may be errors.")
        )
        (self.C if self._workspace.document.settings.nu is None else self.nu).setChecked(True)


class NuBounds(Panel):
    """ν's two bounds, and the C that it amounts to, for the picked machine."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.text = label(kind="note")
        self.setToolTip(
            tr("The shares of the machine's points, each counted by its class's weight.")
        )
        self.setLayout(row(self.text))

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


_WIDEST_TEXT = 180


class LogBoxes(QWidget):
    """A tick box for the logarithm of each axis. Mixed axes have one, for all their logarithms."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.boxes = [QCheckBox(), QCheckBox()]
        for axis, box in enumerate(self.boxes):
            box.clicked.connect(lambda _, axis=axis: self._toggle(axis))
        self.setLayout(column(*self.boxes, spacing=4))
        workspace.revised.connect(self._refresh)

    def _toggle(self, axis: int) -> None:
        document = self._workspace.document
        log = _logged(document) ^ set(_groups(document)[axis])
        self._workspace.change_axes(log=tuple(sorted(log)))
        self._refresh()  # the tick follows the document, which may refuse

    def _refresh(self) -> None:
        document = self._workspace.document
        groups = _groups(document)
        for axis, box in enumerate(self.boxes):
            box.setVisible(axis < len(groups))
        for box, group in zip(self.boxes, groups, strict=False):
            names = joined_names(shown_names(document.feature_names)[index] for index in group)
            text = tr("Log of {names}", names=names)
            cut = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT)
            box.setText(cut.replace("&", "&&"))
            box.setToolTip(f"<p>{escape(text)}</p>")
            box.setChecked(group[0] in _logged(document))


def _logged(document: Document) -> set[int]:
    return set(document.plane.log if document.plane else ())


def _groups(document: Document) -> list[tuple[int, ...]]:
    """The columns that each tick box stands for. One that has no logarithm gets none."""
    plane = document.plane
    if plane and plane.is_mixed:
        return [plane.log] if plane.log else []
    logged = _logged(document)
    can_change = document.model is None and len(document.X) > 0
    return [
        (index,)
        for index in dict.fromkeys(plane.pair if plane else (0, 1))
        if index in logged or (can_change and document.rows[:, index].min() > 0)
    ]


class AxesBlock(QWidget):
    """Hidden while the axes are just two columns. `choose` opens the table's columns."""

    def __init__(self, workspace: Workspace, choose: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self.kind = Choice(
            tr("Kind of axes"),
            {kind: tr(title) for kind, title in AXES.items() if kind != "columns"},
            lambda kind: workspace.change_axes(axes=kind, rank=0),
            tr("How the two axes are made from the table's columns."),
        )
        self.note = label(kind="note")
        self.logs = LogBoxes(workspace)
        self.again = button(
            tr("Learn again"),
            workspace.change_axes,
            tr(
                "The axes stay put while you edit. This makes them afresh from the training points."
            ),
            link=True,
        )
        self.choose = button(tr("Choose…"), choose, tr("Other columns, or other axes."), link=True)
        self._chosen = holder(
            column(self.kind, self.note, row(self.again, self.choose, None), spacing=2)
        )
        self.setLayout(column(heading(tr("Axes")), self._chosen, self.logs, 4, spacing=4))
        workspace.revised.connect(self._refresh)

    def _refresh(self) -> None:
        plane = self._workspace.document.plane
        self.setVisible(plane is not None)
        self.setEnabled(self._workspace.editable)
        if plane is None:
            return
        width = len(plane.weights)
        self._chosen.setVisible(plane.kind != "columns" and width > 1)
        self.kind.show_value(plane.kind)
        note = tr("From {width:,} columns.", width=width)
        if plane.rank:
            note = tr(
                "Pair no. {number} from {width:,} columns.", number=plane.rank + 1, width=width
            )
        self.note.setText(note)


_HARD_TIP = later("The far end is ∞, the hard margin: no point may be inside it.")


def _titles(table: Mapping[str, KernelInfo | LossInfo]) -> dict[str, str]:
    return {name: tr(info.title) for name, info in table.items()}


class Controls(QWidget):
    """The kernel, C or ν, and with many classes the strategy."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._workspace = workspace = results.workspace
        self.kernel = Choice(
            tr("Kernel"),
            _titles(KERNELS),
            lambda kernel: workspace.change_settings(kernel=kernel),
            tr("The kernel measures how alike two points are, and so sets the boundary's shape."),
        )
        self.formula = FormulaField(results)
        self.switch = CostSwitch(results)
        self.bounds = NuBounds(results)
        self.inputs = {
            name: self._input(name, info.slider) for name, info in SETTINGS.items() if info.slider
        }
        self._cost_tip = self.inputs["C"].toolTip()
        costs = [self.inputs["C"], self.inputs["nu"]]
        parameters = [each for each in self.inputs.values() if each not in costs]
        for cost in costs:
            cost.title.hide()  # the switch names it
        for parameter in parameters:
            parameter.title.setFixedWidth(self.switch.sizeHint().width())
            parameter.title.setIndent(6)
        self.strategies = {name: QRadioButton(tr(info.title)) for name, info in STRATEGIES.items()}
        self._group = QButtonGroup(self)
        for name, radio in self.strategies.items():
            self._group.addButton(radio)
            radio.clicked.connect(lambda _, name=name: workspace.change_settings(strategy=name))
        self._equation = label(kind="note")
        self._note = label(kind="note")
        self._multiclass = holder(
            column(
                6,
                heading(tr("Multiclass strategy")),
                *self.strategies.values(),
                self._note,
                spacing=4,
            )
        )
        self.setLayout(
            column(
                heading(tr("Kernel")),
                self.kernel,
                self._equation,
                self.formula,
                *parameters,
                row(self.switch, *costs),
                self.bounds,
                self._multiclass,
                spacing=4,
            )
        )
        self._shown: object = None
        workspace.edited.connect(self._refresh)
        workspace.preparing_changed.connect(self._refresh)
        workspace.revised.connect(self._offer_strategies)

    def _input(self, name: str, slider: SliderInfo) -> NumberInput:
        def change(value: float | str, gesture: object) -> None:
            self._workspace.change_settings(gesture, **{name: value})

        return NumberInput(slider.symbol, name, tr(slider.tip), change, slider.span, slider.step)

    def _refresh(self) -> None:
        document = self._workspace.document
        settings = document.settings
        classes = max(int((document.counts > 0).sum()), 2)
        self.setEnabled(self._workspace.editable)
        if self._shown == (settings, classes):
            return
        self._shown = (settings, classes)
        self.kernel.show_value(settings.kernel)
        is_typed = "formula" in settings.kernel_parameters
        self.formula.setVisible(is_typed)
        self._equation.setVisible(not is_typed)
        self._equation.setText(
            settings.kernel_info.equation.format(
                sigma=(2 * settings.gamma) ** -0.5, formula=settings.formula
            )
        )
        cost = "C" if settings.nu is None else "nu"
        no_hard = obstacle(self._workspace, C=math.inf)
        self.inputs["C"].end_at_infinity(not no_hard)
        self.inputs["C"].setToolTip(f"{self._cost_tip}\n{no_hard or tr(_HARD_TIP)}")
        for name, widget in self.inputs.items():
            widget.setVisible(name == cost or name in settings.kernel_parameters)
            if (value := getattr(settings, name)) is not None:
                widget.show_value(value)
        self.bounds.setVisible(cost == "nu" and document.model is None)
        self._multiclass.setVisible(self._workspace.has_many_classes)
        self.strategies[settings.strategy].setChecked(True)

    def _offer_strategies(self) -> None:
        document = self._workspace.document
        classes = max(int((document.counts > 0).sum()), 2)
        counts = {"classes": classes, "pairs": classes * (classes - 1) // 2}
        for name, radio in self.strategies.items():
            reason = obstacle(self._workspace, strategy=name)
            radio.setEnabled(not reason)
            radio.setToolTip(reason or tr(STRATEGIES[name].note, **counts))
        self._note.setText(tr(STRATEGIES[document.settings.strategy].note, **counts))


class MoreControls(QWidget):
    """The loss, the weights and the scaling."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        change = workspace.change_settings
        self.loss = Choice(
            tr("Loss"),
            _titles(LOSSES),
            lambda loss: change_objective(workspace, loss=loss),
            tr("What a point costs, as a function of y·f."),
        )
        self.ties = Choice(
            tr("Tie rule"),
            translated(TIE_BREAKS),
            lambda rule: change(tie_break=rule),
            tr("Who wins a tied vote."),
        )
        self.weights = Choice(
            tr("Class weights"),
            {"equal": tr("Equal"), "balanced": tr("Balanced"), "own": tr("My own")},
            self._weigh,
            tr("A weight multiplies C for that class. Balanced makes every class count alike."),
        )
        self.weight = NumberInput(
            "×",
            tr("Weight of the picked class"),
            tr("The weight of the picked class."),
            self._weigh_class,
            (0.01, 100),
        )
        self.standardize = QCheckBox(tr("Standardise the axes"))
        self.standardize.setToolTip(
            tr("Scale each axis by its mean and spread as they are now. Edits do not move it.")
        )
        self.standardize.clicked.connect(lambda on: change(standardize=on))
        self.logs = LogBoxes(workspace)
        self._reason = label(kind="note")
        self._whose = label(kind="note")
        self._form = form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setHorizontalSpacing(6)
        for title, choice in (
            (tr("Loss"), self.loss),
            (tr("Ties"), self.ties),
            (tr("Weights"), self.weights),
        ):
            form.addRow(title, choice)
        self._own = holder(column(self._whose, self.weight, spacing=2))
        self.setLayout(
            column(form, self._own, self.standardize, self.logs, self._reason, spacing=4)
        )
        self._shown: object = None
        workspace.revised.connect(self._refresh)
        workspace.class_picked.connect(self._refresh)

    def _class_name(self) -> str:
        return self._workspace.document.classes[self._workspace.current_class].name

    def _weigh(self, kind: str) -> None:
        self._workspace.change_settings(
            class_weight={"equal": None, "balanced": kind, "own": {}}[kind]
        )

    def _weigh_class(self, weight: float | str, gesture: object) -> None:
        weights: Any = self._workspace.document.settings.class_weight
        self._workspace.change_settings(
            gesture, class_weight={**weights, self._class_name(): weight}
        )

    def _refresh(self) -> None:
        settings: Settings = self._workspace.document.settings
        self.setEnabled(self._workspace.editable)
        self.logs.setVisible(self._workspace.document.plane is None)  # or they are under Axes
        is_many = self._workspace.has_many_classes
        if self._shown == (settings, self._class_name(), is_many):
            return
        self._shown = (settings, self._class_name(), is_many)
        self.loss.show_value(settings.loss)
        reasons = {loss: obstacle(self._workspace, loss=loss) for loss in LOSSES}
        for loss, reason in reasons.items():
            self.loss.forbid(loss, reason)
        self.ties.show_value(settings.tie_break)
        self._form.setRowVisible(self.ties, is_many and STRATEGIES[settings.strategy].can_tie)
        weights = settings.class_weight
        self.weights.show_value("own" if isinstance(weights, Mapping) else weights or "equal")
        self._own.setVisible(isinstance(weights, Mapping))
        if isinstance(weights, Mapping):
            self._whose.setText(tr("Weight of class {name}", name=self._class_name()))
            self.weight.show_value(weights.get(self._class_name(), 1.0))
        self.standardize.setChecked(bool(settings.standardize))
        self._reason.setText(next(filter(None, reasons.values()), ""))
        self._reason.setVisible(bool(self._reason.text()))
