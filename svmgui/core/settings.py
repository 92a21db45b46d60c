"""The choices that define a model, in one table for the window, the command line and Python."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.formula import FormulaError, parameters_in, parse
from svmgui.core.kernels import FORMULAS, KERNELS, Kernel, KernelInfo
from svmgui.core.losses import LOSSES, LossInfo
from svmgui.core.plane import AXES
from svmgui.core.strategies import STRATEGIES, TIE_BREAKS, StrategyInfo, strategy_for
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr

NOT_A_NUMBER = later("{name} must be a number from {low:g} to {high:g}, not {value!r}.")
_NOT_POSITIVE = later("{name} must be a positive number from {low:g} to {high:g}, not {value!r}.")
_NOT_A_COST = later(
    "{name} must be a positive number from {low:g} to {high:g}, or inf for a hard margin, not "
    "{value!r}."
)
_NOT_A_WEIGHT = later(
    "The weight of class {name!r} must be a positive number from {low:g} to {high:g}, not "
    "{value!r}."
)

Check = Callable[[str, Any], Any]  # from a setting's name and any value, to a plain, valid value


def one_of(choices: Collection[str]) -> Check:
    """Make a check that accepts only these names."""

    def check(name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in choices:
            raise refused(
                "{name} must be one of {choices}, not {value!r}.",
                name=name,
                choices=", ".join(choices),
                value=value,
            )
        return str(value)

    return check


def _is_number(value: object) -> bool:
    return type(value) in (float, int) or (isinstance(value, Real) and not isinstance(value, bool))


def number(low: float, high: float, refusal: str = _NOT_POSITIVE) -> Check:
    """Make a check for a number from `low` to `high`. `refusal` is marked for translation."""

    def check(name: str, value: Any) -> float:
        if not (_is_number(value) and low <= value <= high):
            raise refused(refusal, name=name, low=low, high=high, value=value)
        return float(value)

    return check


def whole_number(low: int, high: int) -> Check:
    """Make a check for a whole number from `low` to `high`."""

    def check(name: str, value: Any) -> int:
        if not (_is_number(value) and low <= value <= high and value == int(value)):
            raise refused(
                "{name} must be a whole number from {low} to {high}, not {value!r}.",
                name=name,
                low=low,
                high=high,
                value=value,
            )
        return int(value)

    return check


def flag(name: str, value: Any) -> bool:
    """Accept True or False."""
    if not isinstance(value, bool | np.bool_):
        raise refused("{name} must be True or False, not {value!r}.", name=name, value=value)
    return bool(value)


_finite_cost = number(1e-9, 1e12, _NOT_A_COST)
_weight = number(1e-6, 1e6, _NOT_A_WEIGHT)


def cost(name: str, value: Any) -> float:
    """Accept a value of C, which may be infinite."""
    is_hard = isinstance(value, float | np.floating) and value == math.inf
    return math.inf if is_hard else _finite_cost(name, value)


def class_weight(name: str, value: Any) -> str | dict[Any, float] | None:
    """Accept None, "balanced", or a weight for each of some labels."""
    if value is None or (isinstance(value, str) and value == "balanced"):
        return value
    if not isinstance(value, Mapping):
        raise refused(
            '{name} must be "balanced" or {{label: weight}}, not {value!r}.', name=name, value=value
        )
    weights = {}
    for label, weight in value.items():
        plain = label.item() if isinstance(label, np.generic) else label
        weights[plain] = _weight(str(label), weight)
    return weights


def standardize(name: str, value: Any) -> bool | tuple[tuple[float, float], tuple[float, float]]:
    """Accept True, False, or the mean and the scale of both axes."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    try:
        (mean_x, mean_y), (scale_x, scale_y) = ([float(v) for v in pair] for pair in value)
    except (TypeError, ValueError, OverflowError):
        raise refused(
            "{name} must be True, False or (mean, scale), each with two numbers.", name=name
        ) from None
    are_finite = all(map(math.isfinite, (mean_x, mean_y, scale_x, scale_y)))
    if not are_finite or min(scale_x, scale_y) <= 0:
        raise refused("{name} needs a finite mean and a finite, positive scale.", name=name)
    return (mean_x, mean_y), (scale_x, scale_y)


def formula(name: str, value: Any) -> str:
    """Accept a kernel's formula if `parse` can read it."""
    if not isinstance(value, str):
        raise refused(
            "{name} must be text, such as 'dot(x, z)', not {value!r}.", name=name, value=value
        )
    try:
        parse(value)
    except FormulaError as error:
        if not (part := value[error.span]):
            raise
        raise refused(
            "In the formula at {part!r} (character {place}): {error}",
            part=part[:40],
            place=error.span.start + 1,
            error=error,
        ) from None
    return str(value)


_share = number(1e-6, 1.0)


def nu(name: str, value: Any) -> float | None:
    """Accept None, or a share above 0 and up to 1."""
    return None if value is None else _share(name, value)


def columns(name: str, value: Any) -> tuple[int | str, ...]:
    """Accept one column or several, each by index or by name."""
    try:
        listed = [value] if isinstance(value, str | Integral) else list(value)
    except TypeError:
        listed = [value]
    if any(isinstance(c, bool | np.bool_) or not isinstance(c, str | Integral) for c in listed):
        raise refused(
            "{name} must list columns, by index or by name, not {value!r}.", name=name, value=value
        )
    return tuple(str(column) if isinstance(column, str) else int(column) for column in listed)


def min_recall(name: str, value: Any) -> tuple[Any, float] | None:
    """Accept None, or a label with the share of that class to catch."""
    match value:
        case None:
            return None
        case (str() | Real() | np.generic() as label, share) if (
            _is_number(share) and 0 < share <= 1
        ):
            return (label.item() if isinstance(label, np.generic) else label), float(share)
    raise refused(
        "{name} must be (label, share), with a share above 0 and up to 1, not {value!r}.",
        name=name,
        value=value,
    )


AUTO = "auto"  # what a user may give for `axes`; `axes_for` turns it into one of AXES
_MOST_ON_ONE_PLANE = 4  # classes, under AUTO
MAX_DEGREE = 20
Pair = tuple[float, float]


class SliderInfo(NamedTuple):
    """How the window offers a number."""

    symbol: str
    tip: str
    span: Pair
    step: float | None = None  # None is logarithmic


class SettingInfo(NamedTuple):
    """All that the rest of the program needs to know of a setting."""

    default: Any  # also for a stored file that lacks the setting
    meaning: str
    check: Check
    choices: Collection[str] = ()
    slider: SliderInfo | None = None


def _setting(default: Any, meaning: str, check: Check, slider: SliderInfo | None = None) -> Any:
    return field(
        default=default, metadata={"info": SettingInfo(default, meaning, check, (), slider)}
    )


def _choice(default: str, meaning: str, choices: Collection[str]) -> Any:
    info = SettingInfo(default, meaning, one_of(choices), choices)
    return field(default=default, metadata={"info": info})


_C = SliderInfo(
    "C",
    later(
        "C is the price of each point that lies inside the margin or on the wrong "
        "side. A small C accepts a few such points in return for a wide margin. A "
        "large C tries to get every point right."
    ),
    (1e-3, 1e5),
)
_GAMMA = SliderInfo(
    "γ",
    later(
        "γ sets how far the influence of one point reaches. A small γ gives a smooth "
        "boundary. A large γ lets the boundary bend around single points."
    ),
    (1e-3, 1e3),
)
_NU = SliderInfo(
    "ν",
    later(
        "At most this share of the points may lie inside the margin or on the wrong "
        "side. At least this share of them become support vectors."
    ),
    (0.01, 1),
    0.01,
)
_DEGREE = SliderInfo(
    "d",
    later(
        "The boundary is a polynomial curve of this degree. A higher degree can bend more often."
    ),
    (1, 10),
    1,
)
_COEF0 = SliderInfo(
    "r",
    later(
        "r is the constant in the kernel's formula. With r = 0, a polynomial has only "
        "its highest terms."
    ),
    (-3, 3),
    0.1,
)


@dataclass(frozen=True)
class Settings:
    """The settings of a model, always valid and in plain types. Stored pickles name this."""

    kernel: str = _choice("rbf", "the kernel", KERNELS)
    C: float = _setting(10.0, "the cost of the loss; inf is the hard margin", cost, _C)
    gamma: float = _setting(0.5, "the kernel's scale", number(1e-100, 1e100), _GAMMA)
    degree: int = _setting(3, "the kernel's degree", whole_number(1, MAX_DEGREE), _DEGREE)
    coef0: float = _setting(
        1.0, "the kernel's constant", number(-1e100, 1e100, NOT_A_NUMBER), _COEF0
    )
    strategy: str = _choice("vote", "for three or more classes", STRATEGIES)
    loss: str = _choice("hinge", "what a point costs", LOSSES)
    tie_break: str = _choice("first", "who wins a tied vote", TIE_BREAKS)
    class_weight: str | Mapping[Any, float] | None = _setting(
        None, "balanced, or CLASS=WEIGHT, once for each class", class_weight
    )
    standardize: bool | tuple[Pair, Pair] = _setting(
        True, "scale each axis by its mean and spread", standardize
    )
    probability: bool = _setting(True, "calibrate probabilities", flag)
    tol: float = _setting(1e-3, "the largest violation of the KKT conditions", number(1e-12, 1.0))
    seed: int = _setting(0, "for the folds", whole_number(0, 2**32 - 1))
    axes: str = _choice("columns", "how the two axes are made from the columns", AXES)
    log: tuple[int | str, ...] = _setting((), "columns whose logarithm is used", columns)
    min_recall: tuple[Any, float] | None = _setting(
        None, "CLASS=SHARE: move the boundary to catch that share of the class", min_recall
    )
    nu: float | None = _setting(None, "takes the place of C; from 0 to 1", nu, _NU)
    formula: str = _setting(FORMULAS["Laplacian"], "K(x, z), as text", formula)

    def __post_init__(self) -> None:
        values = vars(self)
        for name, info in SETTINGS.items():
            if values[name] is not info.default:
                values[name] = info.check(name, values[name])
        if reason := conflict(self.strategy, self.loss, self.C, self.nu, self.axes):
            raise SvmguiError(reason)

    @property
    def kernel_info(self) -> KernelInfo:
        """The kernel's entry in its table."""
        return KERNELS[self.kernel]

    @property
    def loss_info(self) -> LossInfo:
        """The loss's entry in its table."""
        return LOSSES[self.loss]

    def strategy_for(self, classes: int) -> StrategyInfo:
        """Return the strategy that is in effect with this many classes."""
        return strategy_for(self.strategy, classes)

    @property
    def kernel_parameters(self) -> dict[str, Any]:
        """The settings that the kernel reads."""
        names = self.kernel_info.parameters
        if "formula" in names:
            names = ("formula", *parameters_in(self.formula))
        return {name: getattr(self, name) for name in names}

    @property
    def idle(self) -> dict[str, str]:
        """Each setting that has no effect on the model, with the setting that makes it so."""
        of_kernels = (name for kernel in KERNELS.values() for name in kernel.parameters)
        idle = {name: "kernel" for name in of_kernels if name not in self.kernel_parameters}
        if self.nu is not None:
            idle["C"] = "nu"
        if self.strategy != "vote":
            idle["tie_break"] = "strategy"
        if self.is_hard:
            idle["class_weight"] = "C"
        return idle

    @property
    def is_hard(self) -> bool:
        """Whether the margin is hard: C is infinite, and ν has not taken its place."""
        return self.nu is None and math.isinf(self.C)

    @property
    def needs_plane(self) -> bool:
        """Whether the axes are anything other than two columns as they are."""
        return self.axes != "columns" or bool(self.log)

    def build_kernel(self) -> Kernel:
        """Return the kernel with its parameters, in the form that compiled code takes."""
        return self.kernel_info.build(**self.kernel_parameters)

    def as_dict(self) -> dict[str, Any]:
        """Return every setting by its name."""
        return {name: getattr(self, name) for name in SETTINGS}


SETTINGS: dict[str, SettingInfo] = {each.name: each.metadata["info"] for each in fields(Settings)}


def with_implied_kernel(given: dict[str, Any]) -> dict[str, Any]:
    """Make a given formula the kernel, unless another kernel is named too."""
    return {"kernel": "formula"} | given if "formula" in given else given


def axes_for(wanted: str, inputs: Columns, classes: int, strategy: str) -> str:
    """Return the kind of axes that a table gets. `wanted` is one of AXES, or AUTO."""
    if wanted == AUTO and inputs.values == (None, None):
        return "columns"
    if wanted == AUTO:
        has_duels = classes > _MOST_ON_ONE_PLANE and STRATEGIES[strategy].is_pairwise
        wanted = "duels" if has_duels else "learned"
    needs_one_plane = classes <= 2 or inputs.width == 1
    return "learned" if wanted == "duels" and needs_one_plane else wanted


def with_allowed_strategy(settings: Settings, axes: str) -> dict[str, Any]:
    """Return the changes that give these axes. A strategy that they rule out gives way."""
    is_ruled_out = axes == "duels" and not STRATEGIES[settings.strategy].is_pairwise
    return {"axes": axes, "strategy": DEFAULTS.strategy if is_ruled_out else settings.strategy}


def conflict(
    strategy: str, loss: str, C: float, nu: float | None = None, axes: str = "columns"
) -> str | None:
    """Return the reason that these settings cannot go together, or None if they can."""
    if axes == "duels" and not STRATEGIES[strategy].is_pairwise:
        return tr(
            "{strategy} needs all the classes on one plane, so it cannot have a plane for "
            "each duel. Use voting, elimination or the DAG.",
            strategy=tr(STRATEGIES[strategy].short_title),
        )
    if nu is not None and not LOSSES[loss].has_support_vectors:
        return tr("ν needs the hinge loss: no other has support vectors to count.")
    if nu is not None and STRATEGIES[strategy].is_joint:
        return tr("{strategy} has no form with ν.", strategy=tr(STRATEGIES[strategy].title))
    if LOSSES[loss].has_support_vectors:
        return None
    if STRATEGIES[strategy].is_joint:
        return tr(
            "{strategy} is defined for the hinge loss only.",
            strategy=tr(STRATEGIES[strategy].title),
        )
    if math.isinf(C) and nu is None:
        return tr("A hard margin (C = inf) needs the hinge loss: no other has a margin to keep.")
    return None


DEFAULTS = Settings()
