"""The choices that define a model: one set of defaults and one validation for every front."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np

from svmgui.runtime.errors import SvmguiError

KERNELS = {"linear": "Linear", "poly": "Polynomial", "rbf": "Gaussian (RBF)", "sigmoid": "Sigmoid"}
KERNEL_PARAMETERS = {
    "linear": (),
    "poly": ("gamma", "degree", "coef0"),
    "rbf": ("gamma",),
    "sigmoid": ("gamma", "coef0"),
}
STRATEGIES = {
    "ovr": "One vs rest: largest response",
    "vote": "One vs one: voting",
    "eliminate": "One vs one: elimination",
    "dag": "DAGSVM",
    "weston-watkins": "Weston–Watkins",
}
PAIRWISE = ("vote", "eliminate", "dag")
LOSSES = {"hinge": "Hinge", "logistic": "Logistic", "squared": "Squared"}
TIE_BREAKS = {"first": "First class", "score": "Largest sum of f"}
MAX_DEGREE = 20

Pair = tuple[float, float]


@dataclass(frozen=True)
class Settings:
    """`svmgui.SVM` documents the fields. An instance is always valid, and holds plain types."""

    kernel: str = "rbf"
    C: float = 10.0
    gamma: float = 0.5
    degree: int = 3
    coef0: float = 1.0
    strategy: str = "vote"
    loss: str = "hinge"
    tie_break: str = "first"
    class_weight: str | Mapping[Any, float] | None = None
    standardize: bool | tuple[Pair, Pair] = True
    probability: bool = True
    tol: float = 1e-3
    seed: int = 0

    def __post_init__(self) -> None:
        _check_choice("kernel", self.kernel, KERNELS)
        _check_choice("strategy", self.strategy, STRATEGIES)
        _check_choice("loss", self.loss, LOSSES)
        _check_choice("tie_break", self.tie_break, TIE_BREAKS)
        if not isinstance(self.probability, bool | np.bool_):
            raise SvmguiError(f"probability must be True or False, not {self.probability!r}.")
        hard = isinstance(self.C, float | np.floating) and math.inf == self.C
        vars(self).update(
            C=math.inf if hard else _number("C", self.C, 1e-9, 1e12, ", or inf for a hard margin"),
            gamma=_number("gamma", self.gamma, 1e-100, 1e100),
            degree=_whole_number("degree", self.degree, 1, MAX_DEGREE),
            coef0=_number("coef0", self.coef0, -1e100, 1e100),
            class_weight=_class_weight(self.class_weight),
            standardize=_standardize(self.standardize),
            probability=bool(self.probability),
            tol=_number("tol", self.tol, 1e-12, 1.0),
            seed=_whole_number("seed", self.seed, 0, 2**32 - 1),
        )
        if reason := conflict(self.strategy, self.loss, self.C):
            raise SvmguiError(reason)

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SETTING_NAMES}


SETTING_NAMES = tuple(field.name for field in fields(Settings))


def conflict(strategy: str, loss: str, C: float) -> str | None:
    """Why this combination makes no sense, if it does not."""
    if loss != "hinge" and strategy == "weston-watkins":
        return "Weston–Watkins is defined for the hinge loss only."
    if loss != "hinge" and math.inf == C:
        return "A hard margin (C = inf) needs the hinge loss: no other has a margin to keep."
    return None


def _check_choice(name: str, value: object, choices: Mapping[str, str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise SvmguiError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def _is_number(value: object) -> bool:
    return type(value) in (float, int) or (isinstance(value, Real) and not isinstance(value, bool))


def _number(name: str, value: Any, low: float, high: float, alternative: str = "") -> float:
    if not (_is_number(value) and low <= value <= high):
        kind = "a positive number" if low > 0 else "a number"
        raise SvmguiError(
            f"{name} must be {kind} from {low:g} to {high:g}{alternative}, not {value!r}."
        )
    return float(value)


def _whole_number(name: str, value: Any, low: int, high: int) -> int:
    if not (_is_number(value) and low <= value <= high and value == int(value)):
        raise SvmguiError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def _class_weight(value: Any) -> str | dict[Any, float] | None:
    if value is None or (isinstance(value, str) and value == "balanced"):
        return value
    if not isinstance(value, Mapping):
        raise SvmguiError(f'class_weight must be "balanced" or {{label: weight}}, not {value!r}.')
    return {
        label.item() if isinstance(label, np.generic) else label: _number(
            f"The weight of class {str(label)!r}", weight, 1e-6, 1e6
        )
        for label, weight in value.items()
    }


def _standardize(value: Any) -> bool | tuple[Pair, Pair]:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    try:
        (mean_x, mean_y), (scale_x, scale_y) = ([float(v) for v in pair] for pair in value)
    except (TypeError, ValueError, OverflowError):
        raise SvmguiError(
            "standardize must be True, False or (mean, scale), each with two numbers."
        ) from None
    if (
        not all(map(math.isfinite, (mean_x, mean_y, scale_x, scale_y)))
        or min(scale_x, scale_y) <= 0
    ):
        raise SvmguiError("standardize needs a finite mean and a finite, positive scale.")
    return (mean_x, mean_y), (scale_x, scale_y)


DEFAULTS = Settings()
