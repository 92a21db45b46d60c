"""What each kind of setting may hold. A check gives the value in plain types, or refuses it."""

import math
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from svmgui.core.formula.parsing import FormulaError, parse
from svmgui.runtime.language import later, refused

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
    """For a name in a table."""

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
    """For a range, with both its ends. `refusal` is marked for translation."""

    def check(name: str, value: Any) -> float:
        if not (_is_number(value) and low <= value <= high):
            raise refused(refusal, name=name, low=low, high=high, value=value)
        return float(value)

    return check


def whole_number(low: int, high: int) -> Check:
    """For a range, with both its ends."""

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
    """True or False."""
    if not isinstance(value, bool | np.bool_):
        raise refused("{name} must be True or False, not {value!r}.", name=name, value=value)
    return bool(value)


_finite_cost = number(1e-9, 1e12, _NOT_A_COST)
_weight = number(1e-6, 1e6, _NOT_A_WEIGHT)


def cost(name: str, value: Any) -> float:
    """C, which may be infinite."""
    is_hard = isinstance(value, float | np.floating) and value == math.inf
    return math.inf if is_hard else _finite_cost(name, value)


def class_weight(name: str, value: Any) -> str | dict[Any, float] | None:
    """None, "balanced", or a weight for each of some labels."""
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
    """True, False, or the mean and the scale of both axes."""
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
    """Text that `parse` can read."""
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
    """None, or a share."""
    return None if value is None else _share(name, value)


def columns(name: str, value: Any) -> tuple[int | str, ...]:
    """One column or several, each by index or by name."""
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
    """None, or a label and the share of it to catch."""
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
