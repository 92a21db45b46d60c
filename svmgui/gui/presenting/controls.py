"""The controls that a step can offer, and the same settings in words."""

import math
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from svmgui.core.kernels import KERNELS
from svmgui.core.losses import LOSSES
from svmgui.core.settings import DEFAULTS, SETTINGS, Settings
from svmgui.core.strategies import STRATEGIES
from svmgui.document.lessons.lesson import CONTROLS
from svmgui.document.look import VIEWS
from svmgui.gui.sidebar.cost import change_objective, obstacle
from svmgui.gui.state.results import Results
from svmgui.gui.widgets.basics import Choice
from svmgui.gui.widgets.number_input import NumberInput
from svmgui.runtime.language import later, tr

_USUAL = ("kernel", "C", "gamma", "degree", "strategy", "machine", "view")  # with no step
_WEIGHTS = {
    "equal": later("Equal weights"),
    "balanced": later("Balanced weights"),
    "own": later("Own weights"),
}
_NUMBERS = ("C", "nu", "gamma", "degree", "coef0")


class StepControls(QObject):
    """`choices` and `numbers` follow the workspace. The bar lays out those that are `offered`."""

    changed = Signal()

    def __init__(self, results: Results, bar: QWidget) -> None:
        super().__init__(bar)
        self._results = results
        self._workspace = workspace = results.workspace
        change = workspace.change_settings
        kernels = {name: tr(info.title) for name, info in KERNELS.items()}
        losses = {name: tr(info.title) for name, info in LOSSES.items()}
        strategies = {name: tr(info.title) for name, info in STRATEGIES.items()}
        self.choices = {
            name: Choice(tr(CONTROLS[name]), options, chosen, tr(CONTROLS[name]))
            for name, options, chosen in (
                ("kernel", kernels, lambda kernel: change(kernel=kernel)),
                ("loss", losses, lambda loss: change_objective(workspace, loss=loss)),
                ("weights", {}, self._weigh),
                ("strategy", strategies, lambda strategy: change(strategy=strategy)),
                ("machine", {}, lambda machine: workspace.change_look(machine=machine)),
                ("view", {}, lambda view: workspace.change_look(view=view)),
            )
        }
        self.numbers = {name: self._number(name) for name in _NUMBERS}
        for choice in self.choices.values():
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.all: dict[str, QWidget] = {**self.choices, **self.numbers}
        for control in self.all.values():
            control.setParent(bar)
            control.hide()
        for signal in (
            results.changed,
            workspace.look_changed,
            workspace.lesson_changed,
            workspace.presentation_changed,
        ):
            signal.connect(self._refresh)

    @property
    def offered(self) -> list[QWidget]:
        """The step's own or the usual ones, as far as they apply to the model."""
        workspace = self._workspace
        wanted = workspace.step.controls if workspace.step else _USUAL
        cost = "C" if workspace.document.settings.nu is None else "nu"
        names = [name for name in CONTROLS if name in wanted and workspace.can_offer(name)]
        return [self.all[cost if name == "C" else name] for name in names]

    def _fit_to_type(self) -> None:
        em = self._workspace.em
        for number in self.numbers.values():
            number.slider.setMinimumWidth(7 * em)
            number.field.setFixedWidth(round(4.2 * em))
        self.choices["machine"].setMaximumWidth(13 * em)

    def _number(self, name: str) -> NumberInput:
        slider = SETTINGS[name].slider
        assert slider is not None
        change = partial(self._change_number, name)
        return NumberInput(slider.symbol, name, tr(slider.tip), change, slider.span, slider.step)

    def _change_number(self, name: str, value: float | str, gesture: object) -> None:
        self._workspace.change_settings(gesture, **{name: value})

    def _weigh(self, kind: str) -> None:
        if kind != "own":
            self._workspace.change_settings(class_weight=None if kind == "equal" else kind)

    def _refresh(self) -> None:
        workspace = self._workspace
        if not workspace.presenting:
            return
        settings = workspace.document.settings
        look = workspace.look
        choices = self.choices
        weights = _kind_of_weights(settings)
        kinds = ("equal", "balanced", weights)
        choices["weights"].offer({kind: tr(_WEIGHTS[kind]) for kind in kinds})
        has_votes = workspace.has_many_classes or look.view == "votes"
        choices["view"].offer(
            {view: tr(VIEWS[view]) for view in VIEWS if has_votes or view != "votes"}
        )
        if fit := self._results.fit:
            choices["machine"].offer(
                {None: tr("All machines"), **dict(enumerate(fit.machine_names()))}
            )
        for name, value in (
            ("kernel", settings.kernel),
            ("loss", settings.loss),
            ("weights", weights),
            ("strategy", settings.strategy),
            ("machine", look.machine),
            ("view", look.view),
        ):
            choices[name].show_value(value)
        for name, values in (("loss", LOSSES), ("strategy", STRATEGIES)):
            for value in values:
                choices[name].forbid(value, obstacle(workspace, **{name: value}))
        self.numbers["C"].end_at_infinity(not obstacle(workspace, C=math.inf))
        for name, number in self.numbers.items():
            if (value := getattr(settings, name)) is not None:
                number.show_value(value)
        self._fit_to_type()
        self.changed.emit()


def _kind_of_weights(settings: Settings) -> str:
    weights = settings.class_weight
    return "own" if isinstance(weights, Mapping) else weights or "equal"


def settings_in_words(results: Results, varied: str | None) -> str:
    """For a slide, which has no controls to read them from. A `varied` one has no single value."""
    workspace = results.workspace
    settings = workspace.document.settings
    parts = {"kernel": tr("{kernel} kernel", kernel=tr(settings.kernel_info.title))}
    if "formula" in settings.kernel_parameters:
        parts["kernel"] = f"K = {settings.formula}"
    of_the_kernel = () if varied == "kernel" else settings.kernel_parameters
    for name in (*of_the_kernel, "C" if settings.nu is None else "nu"):
        if slider := SETTINGS[name].slider:
            value = getattr(settings, name)
            parts[name] = f"{slider.symbol} = {'∞' if value == math.inf else f'{value:.4g}'}"
    if settings.loss != DEFAULTS.loss:
        parts["loss"] = tr("{loss} loss", loss=tr(settings.loss_info.title))
    if settings.class_weight:
        parts["class_weight"] = tr(_WEIGHTS[_kind_of_weights(settings)])
    if workspace.has_many_classes:
        parts["strategy"] = tr(STRATEGIES[settings.strategy].title)
        if results.fit and workspace.look.machine is not None and not varied:
            parts["machine"] = results.fit.machine_names()[workspace.look.machine]
    return "  ·  ".join(text for name, text in parts.items() if name != varied)
