"""The settings on the left. There is no Train button: the picture follows every change."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFormLayout, QRadioButton, QWidget

from svmgui.core.kernels import KERNELS, KernelInfo
from svmgui.core.losses import LOSSES, LossInfo
from svmgui.core.settings import DEFAULTS, SETTINGS, Settings, Slider, conflict
from svmgui.core.strategies import STRATEGIES, TIE_BREAKS
from svmgui.gui.sidebar.axes_block import LogBoxes
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import Choice, column, heading, holder, label
from svmgui.gui.widgets.number_input import NumberInput


def _titles(table: Mapping[str, KernelInfo | LossInfo]) -> dict[str, str]:
    return {name: info.title for name, info in table.items()}


class Controls(QWidget):
    """The kernel and the strategy."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kernel = Choice(
            "Kernel",
            _titles(KERNELS),
            lambda kernel: workspace.change_settings(kernel=kernel),
            "The kernel measures how alike two points are, and so sets the boundary's shape.",
        )
        self.inputs = {
            name: self._input(name, slider)
            for name in sorted(SETTINGS, key=lambda name: name == "C")  # the kernel's come first
            if (slider := SETTINGS[name].slider)
        }
        self.strategies = {name: QRadioButton(info.title) for name, info in STRATEGIES.items()}
        self._group = QButtonGroup(self)
        for name, radio in self.strategies.items():
            self._group.addButton(radio)
            radio.clicked.connect(lambda _, name=name: workspace.change_settings(strategy=name))
        self._formula = label(kind="note")
        self._note = label(kind="note")
        self.setLayout(
            column(
                heading("Kernel"),
                self.kernel,
                self._formula,
                *self.inputs.values(),
                6,
                heading("Multiclass strategy"),
                *self.strategies.values(),
                self._note,
                spacing=4,
            )
        )
        self._shown: object = None
        workspace.edited.connect(self._refresh)

    def _input(self, name: str, slider: Slider) -> NumberInput:
        def change(value: float | str, gesture: object) -> None:
            self._workspace.change_settings(gesture, **{name: value})

        return NumberInput(slider.symbol, name, slider.tip, change, slider.span, slider.step)

    def _refresh(self) -> None:
        document = self._workspace.document
        settings = document.settings
        classes = max(int((document.counts > 0).sum()), 2)
        self.setEnabled(document.model is None)
        if self._shown == (settings, classes):
            return
        self._shown = (settings, classes)
        self.kernel.show_value(settings.kernel)
        self._formula.setText(
            settings.kernel_info.equation.format(
                sigma=(2 * settings.gamma) ** -0.5, formula=settings.formula
            )
        )
        for name, widget in self.inputs.items():
            cost = "C" if settings.nu is None else "nu"
            widget.setVisible(name == cost or name in settings.kernel_parameters)
            if (value := getattr(settings, name)) is not None:
                widget.show_value(value)
        counts = {"classes": classes, "pairs": classes * (classes - 1) // 2}
        for name, radio in self.strategies.items():
            reason = conflict(name, settings.loss, settings.C)
            radio.setEnabled(not reason)
            radio.setToolTip(reason or STRATEGIES[name].note.format(**counts))
        self.strategies[settings.strategy].setChecked(True)
        two = "With two classes, every strategy is the same single machine."
        self._note.setText(
            two if classes == 2 else STRATEGIES[settings.strategy].note.format(**counts)
        )


class MoreControls(QWidget):
    """The loss, the weights and the scaling."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._soft_C = DEFAULTS.C
        change = workspace.change_settings
        self.loss = Choice(
            "Loss",
            _titles(LOSSES),
            lambda loss: change(loss=loss),
            "What a point costs, as a function of y·f.",
        )
        self.ties = Choice("Tie rule", TIE_BREAKS, lambda rule: change(tie_break=rule))
        self.weights = Choice(
            "Class weights",
            {"equal": "Equal", "balanced": "Balanced", "own": "My own"},
            self._weigh,
            "A weight multiplies C for that class. Balanced makes every class count alike.",
        )
        self.weight = NumberInput(
            "×",
            "Weight of the picked class",
            "The weight of the picked class.",
            self._weigh_class,
            (0.01, 100),
        )
        self.hard = QCheckBox("Hard margin (C = ∞)")
        self.hard.clicked.connect(lambda hard: change(C=math.inf if hard else self._soft_C))
        self.standardize = QCheckBox("Standardise the axes")
        self.standardize.setToolTip(
            "Scale each axis by its mean and spread as they are now. Edits do not move it."
        )
        self.standardize.clicked.connect(lambda on: change(standardize=on))
        self.logs = LogBoxes(workspace)
        self._reason = label(kind="note")
        self._whose = label(kind="note")
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for title, choice in (("Loss", self.loss), ("Ties", self.ties), ("Weights", self.weights)):
            form.addRow(title, choice)
        self._own = holder(column(self._whose, self.weight, spacing=2))
        self.setLayout(
            column(form, self._own, self.hard, self.standardize, self.logs, self._reason, spacing=4)
        )
        self._shown: object = None
        workspace.edited.connect(self._refresh)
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
        self.setEnabled(self._workspace.document.model is None)
        self.logs.setVisible(self._workspace.document.plane is None)  # or they are under Axes
        if self._shown == (settings, self._class_name()):
            return
        self._shown = (settings, self._class_name())
        self._soft_C = settings.C if math.isfinite(settings.C) else self._soft_C
        self.loss.show_value(settings.loss)
        for loss in LOSSES:
            self.loss.forbid(loss, conflict(settings.strategy, loss, settings.C))
        self.ties.show_value(settings.tie_break)
        strategy = STRATEGIES[settings.strategy]
        self.ties.setEnabled(strategy.can_tie)
        self.ties.setToolTip("Who wins a tied vote." if strategy.can_tie else "Only votes can tie.")
        weights = settings.class_weight
        self.weights.show_value("own" if isinstance(weights, Mapping) else weights or "equal")
        self._own.setVisible(isinstance(weights, Mapping))
        if isinstance(weights, Mapping):
            self._whose.setText(f"Weight of class {self._class_name()}")
            self.weight.show_value(weights.get(self._class_name(), 1.0))
        no_hard = conflict(settings.strategy, settings.loss, math.inf)
        self.hard.setChecked(math.isinf(settings.C))
        self.hard.setEnabled(not no_hard)
        self.hard.setToolTip(no_hard or "No point may be inside the margin.")
        self.standardize.setChecked(bool(settings.standardize))
        no_losses = (conflict(settings.strategy, loss, DEFAULTS.C) for loss in LOSSES)
        self._reason.setText(no_hard or next(filter(None, no_losses), ""))
        self._reason.setVisible(bool(self._reason.text()))
