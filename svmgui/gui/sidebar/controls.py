"""The settings on the left. There is no Train button: the picture follows every change."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFormLayout, QRadioButton, QWidget

from svmgui.core.kernels import KERNELS, KernelInfo
from svmgui.core.losses import LOSSES, LossInfo
from svmgui.core.settings import SETTINGS, Settings, SliderInfo
from svmgui.core.strategies import STRATEGIES, TIE_BREAKS
from svmgui.gui.sidebar.axes_block import LogBoxes
from svmgui.gui.sidebar.cost import CostSwitch, NuBounds, change_objective, obstacle
from svmgui.gui.sidebar.formula_field import FormulaField
from svmgui.gui.state.results import Results
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import Choice, column, heading, holder, label, row, translated
from svmgui.gui.widgets.number_input import NumberInput
from svmgui.runtime.language import later, tr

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
