"""How each setting is shown: its control, and its words in the window, on slides and on paper.

A setting that is declared in core/settings.py appears in all those places through one entry in
SHOWN_SETTINGS. Its control is a slider if the declaration has one, a drop-down list if the entry
has options, and otherwise a tick box.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from svmgui.analysis.rounding import number
from svmgui.core.kernels import KERNELS
from svmgui.core.losses import LOSSES
from svmgui.core.settings import DEFAULTS, SETTINGS, Settings, conflict
from svmgui.core.strategies import STRATEGIES, TIE_BREAKS
from svmgui.document.document import Document
from svmgui.runtime.language import later, tr

WEIGHTS_IN_WORDS = {
    "equal": later("Equal weights"),
    "balanced": later("Balanced weights"),
    "own": later("Own weights"),
}
_LOSSES_IN_FORCE = {"logistic": later("Logistic loss"), "squared": later("Squared loss")}


class Link(NamedTuple):
    """A reminder, beside the accuracy, that a setting alters the figures. A click turns it off."""

    text: Callable[[Document], str]  # empty while the setting is off
    tip: str
    off: object  # the value that a click gives the setting


class ShownSetting(NamedTuple):
    """One setting's control and words. Words that are empty are left out."""

    title: str = ""
    tip: str = ""
    options: Mapping[str, str] | None = None  # the title of each value
    ends: tuple[str, ...] = ()  # words for the two ends of a slider
    applies: Callable[[Document], bool] = lambda _: True  # or else its control and words are hidden
    under_more: str = ""  # the control's label, if the sidebar offers it under More
    link: Link | None = None
    on_slide: Callable[[Settings], str] = lambda _: ""
    in_report: Callable[[Document], str] = lambda _: ""  # beside the title


def has_many_classes(document: Document) -> bool:
    """Whether more than two classes have points: only then are there strategies and votes."""
    return document.class_count > 2


def conflict_in(document: Document, **changes: Any) -> str | None:
    """Why the settings cannot have these changes. With two classes the strategy is never why."""
    wanted = vars(document.settings) | changes
    strategy = wanted["strategy"] if has_many_classes(document) else DEFAULTS.strategy
    return conflict(strategy, wanted["loss"], wanted["C"], wanted["nu"], wanted["axes"])


def kind_of_weights(settings: Settings) -> str:
    """The key in WEIGHTS_IN_WORDS of the class weights that are in use."""
    weights = settings.class_weight
    return "own" if isinstance(weights, Mapping) else weights or "equal"


def kernel_text(settings: Settings) -> str:
    """The kernel's equation and its parameters, such as "K = (γ x·z + r)ᵈ, γ = 1, d = 2, r = 1"."""
    parts = [kernel_equation(settings)]
    for name, value in settings.kernel_parameters.items():
        if slider := SETTINGS[name].slider:
            parts.append(f"{slider.symbol}\xa0=\xa0{number(value)}")
    return ", ".join(parts)


def kernel_equation(settings: Settings) -> str:
    """The kernel's equation, with its parameters as letters."""
    sigma = (2 * settings.gamma) ** -0.5
    return settings.kernel_info.equation.format(sigma=sigma, formula=settings.formula)


def cost_text(settings: Settings) -> str:
    """The value of C or of ν, or the words for a hard margin."""
    if settings.nu is not None:
        return f"ν\xa0=\xa0{settings.nu:g}"
    return tr("Hard margin") if settings.is_hard else f"C\xa0=\xa0{number(settings.C)}"


def _kernel_in_brief(settings: Settings) -> str:
    if "formula" in settings.kernel_parameters:
        return f"K = {settings.formula}"
    return tr("{kernel} kernel", kernel=tr(settings.kernel_info.title))


def _weights_in_full(document: Document) -> str:
    weights = document.settings.class_weight
    if isinstance(weights, Mapping):
        return ",  ".join(f"{name}: {weight:g}" for name, weight in weights.items())
    return tr("Balanced") if weights else ""


def _number(name: str, title: str, *ends: str) -> ShownSetting:
    """A parameter of the kernel, or C or ν. It applies while it has an effect on the model."""

    def applies(document: Document) -> bool:
        settings = document.settings
        return getattr(settings, name) is not None and name not in settings.idle

    def equation(settings: Settings) -> str:
        value, slider = getattr(settings, name), SETTINGS[name].slider
        assert slider is not None
        return f"{slider.symbol} = {'∞' if value == math.inf else f'{value:.4g}'}"

    return ShownSetting(title, ends=ends, applies=applies, on_slide=equation)


SHOWN_SETTINGS = {
    "kernel": ShownSetting(
        later("Kernel"),
        later("The kernel measures how alike two points are, and so sets the boundary's shape."),
        {name: info.title for name, info in KERNELS.items()},
        on_slide=_kernel_in_brief,
        in_report=lambda document: tr(
            "{kernel}:  {formula}",
            kernel=tr(document.settings.kernel_info.title),
            formula=kernel_text(document.settings),
        ),
    ),
    "gamma": _number("gamma", later("Flexibility γ"), later("smooth"), later("wiggly")),
    "degree": _number("degree", later("Degree d"), later("straight"), later("winding")),
    "coef0": _number("coef0", later("Constant r")),
    "C": _number("C", later("Cost of mistakes C"), later("tolerant"), later("strict")),
    "nu": _number("nu", later("Allowed mistakes ν"), later("strict"), later("tolerant")),
    "standardize": ShownSetting(
        tip=later(
            "Give both axes the same spread before training, so that their units do not "
            "matter. The scaling is measured once, and stays the same while you edit."
        ),
        under_more=later("Standardise the axes"),
        link=Link(
            lambda document: tr("Standardised axes") if document.settings.standardize else "",
            later(
                "Both axes are given the same spread before training. Click to use their own units."
            ),
            off=False,
        ),
    ),
    "log": ShownSetting(
        link=Link(
            lambda document: tr("Logarithms") if document.plane and document.inputs.log else "",
            later(
                "The model uses the logarithms of some columns. Click to use their plain values."
            ),
            off=(),
        )
    ),
    "loss": ShownSetting(
        later("Loss"),
        later(
            "The loss says what a point costs when it is close to the boundary or on the "
            "wrong side. The usual SVM has the hinge loss."
        ),
        {name: info.title for name, info in LOSSES.items()},
        under_more=later("Loss"),
        link=Link(
            lambda document: tr(_LOSSES_IN_FORCE.get(document.settings.loss, "")),
            later("This is not the usual loss of an SVM. Click to go back to the hinge loss."),
            off=DEFAULTS.loss,
        ),
        on_slide=lambda settings: (
            ""
            if settings.loss == DEFAULTS.loss
            else tr("{loss} loss", loss=tr(settings.loss_info.title))
        ),
        in_report=lambda document: tr(
            "{loss}.  {cost}",
            loss=tr(document.settings.loss_info.title),
            cost=cost_text(document.settings),
        ),
    ),
    "strategy": ShownSetting(
        later("Strategy"),
        later(
            "One classifier can only tell two sides apart. The strategy says how several of them "
            "decide among three or more classes."
        ),
        {name: info.title for name, info in STRATEGIES.items()},
        applies=has_many_classes,
        on_slide=lambda settings: tr(STRATEGIES[settings.strategy].title),
        in_report=lambda document: tr(STRATEGIES[document.settings.strategy].title),
    ),
    "tie_break": ShownSetting(
        later("Tie rule"),
        later("This rule picks the winner when several classes have the same number of votes."),
        TIE_BREAKS,
        applies=lambda document: (
            has_many_classes(document) and STRATEGIES[document.settings.strategy].can_tie
        ),
        under_more=later("Ties"),
        in_report=lambda document: tr(TIE_BREAKS[document.settings.tie_break]),
    ),
    "class_weight": ShownSetting(
        later("Class weights"),
        later(
            "A weight makes the mistakes on one class cost more. With balanced weights, a "
            "rare class counts as much as a common one."
        ),
        {"equal": later("Equal"), "balanced": later("Balanced"), "own": later("My own")},
        under_more=later("Weights"),
        link=Link(
            lambda document: tr("Class weights") if document.settings.class_weight else "",
            later(
                "Mistakes on some classes cost more than on others. Click to weigh all points "
                "alike."
            ),
            off=None,
        ),
        on_slide=lambda settings: (
            tr(WEIGHTS_IN_WORDS[kind_of_weights(settings)]) if settings.class_weight else ""
        ),
        in_report=_weights_in_full,
    ),
    "min_recall": ShownSetting(
        later("Threshold"),
        link=Link(
            lambda document: tr("Moved threshold") if document.settings.min_recall else "",
            later("The boundary is moved, to catch more of one class. Click to put it back."),
            off=None,
        ),
        in_report=Document.threshold_note,
    ),
}


def settings_that_apply(document: Document) -> dict[str, ShownSetting]:
    """The entries of SHOWN_SETTINGS that mean something for this document."""
    return {name: shown for name, shown in SHOWN_SETTINGS.items() if shown.applies(document)}
