"""A linear or polynomial machine written out in the user's units."""

import keyword
import math

import numpy as np

from svmgui.analysis.rounding import denoised, is_residue, simple_fraction
from svmgui.core.kernels import POLYNOMIAL
from svmgui.core.machines import Sources
from svmgui.core.model import Model
from svmgui.core.sums.direct import monomial_weights
from svmgui.core.tournament import Tournament
from svmgui.runtime.arrays import Floats

COORDINATES = ("x₁", "x₂")
_ROUNDING = 1e-11  # of f, or of the terms that cancel if they are smaller
_LARGEST_DIVISOR = 999
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def shown_weights(model: Model, m: int, *, exact: bool = False) -> Floats | None:
    """Return the w for which machine m's f = sum_ab w[a, b] u^a v^b, in scaled coordinates.

    A weight is 0 if it is below the solver's accuracy, or with `exact` only if it is below that
    of rounding. A kernel that is not a polynomial has no such w, and gives None.
    """
    if model.kernel.kind != POLYNOMIAL:
        return None
    terms = model.machines.terms(m)
    weights = monomial_weights(model.kernel, terms)
    weights[0, 0] += model.machines.bias[m]
    unsigned = Sources(np.abs(terms.x1), np.abs(terms.x2), np.abs(terms.coef))
    uncancelled = np.abs(monomial_weights(model.kernel, unsigned))
    powers = np.arange(len(weights))
    # Each power has other units. So a monomial is judged by the most that it adds to f at a
    # support vector, beside what it would add if no terms cancelled.
    with np.errstate(over="ignore", invalid="ignore"):
        reach = np.outer(unsigned.x1.max(initial=0) ** powers, unsigned.x2.max(initial=0) ** powers)
        parts, sizes = weights * reach, uncancelled * reach
    if exact:
        weights[np.abs(parts) < _ROUNDING * np.minimum(sizes, 1)] = 0.0
    else:
        weights[is_residue(parts, sizes) & (sizes > 0)] = 0.0
    return weights


def formula(
    model: Model, m: int, names: tuple[str, str] = COORDINATES, *, exact: bool = False
) -> str | None:
    """Write machine m's f in the axes' `names`: for reading, or if `exact`, as Python in full.

    An axis that lies so far from zero that multiplying out would lose digits keeps its brackets.
    """
    weights = shown_weights(model, m, exact=exact)
    if weights is None:
        return None
    degree = len(weights) - 1
    variables = []
    digits = "{!r}" if exact else "{:.6g}"
    minus = "-" if exact else "−"
    are_python = all(name.isidentifier() and not keyword.iskeyword(name) for name in names)
    if exact and (not are_python or names[0] == names[1]):
        names = ("x1", "x2")
    for name, mean, scale in zip(names, *model.scaling, strict=True):
        substitution = np.eye(degree + 1)  # row a holds the coefficients of u^a
        if abs(mean / scale) < 100 ** (1 / degree) and 1e-20 < scale ** (degree / 20) < 1e20**0.5:
            for a in range(1, degree + 1):
                substitution[a] = np.convolve(substitution[a - 1], [-mean / scale, 1 / scale])[:-1]
            variables.append(name)
        else:
            sign = "+" if mean < 0 else minus
            variables.append(f"(({name} {sign} {abs(mean)!r}) / {digits.format(scale)})")
        weights = weights.T @ substitution
    divisor = None
    if not exact:
        weights[0, 0] = denoised(weights[0, 0])
        divisor = _common_denominator(weights)
    if divisor:
        weights = np.round(weights * divisor)
    times = "*" if exact else " "
    if divisor and tuple(variables) == COORDINATES:
        times = ""

    text = ""
    for total in range(degree, -1, -1):
        for a in range(total, -1, -1):
            if weight := float(weights[a, total - a]):
                powers = zip(variables, (a, total - a), strict=True)
                factors = [_power(name, power, exact) for name, power in powers if power]
                if exact or abs(weight) != 1 or not factors:
                    factors.insert(0, digits.format(abs(weight)))
                text += f" {minus} " if weight < 0 else " + "
                text += times.join(factors)
    if not text:
        return "0"
    text = text[3:] if text.startswith(" +") else minus + text[3:]
    if divisor in (None, 1):
        return text
    return f"({text})/{divisor}" if np.count_nonzero(weights) > 1 else f"{text}/{divisor}"


def linear_form(model: Model) -> tuple[Floats, Floats]:
    """Return a linear model's (machines, d) weights and intercepts, for rows after logarithms."""
    if isinstance(model, Tournament):
        forms = [linear_form(model.only(m)) for m in range(len(model.machines.bias))]
        weights, intercepts = map(np.concatenate, zip(*forms, strict=True))
        return weights, intercepts
    weights = np.array([_slopes(model, m) for m in range(len(model.machines.bias))])
    intercepts = model.machines.bias - weights @ model.scaling.mean
    if model.plane:
        weights = weights @ model.plane.weights.T
        intercepts -= weights @ model.plane.centre
    return weights, intercepts


def _slopes(model: Model, m: int) -> Floats:
    """Return a linear machine's weight on each of the two axes, in their units."""
    monomials = monomial_weights(model.kernel, model.machines.terms(m))
    return np.array([monomials[1, 0], monomials[0, 1]]) / model.scaling.scale


def _text_terms(model: Model, m: int) -> list[tuple[float, str]]:
    """Return what each value of a text column adds to a linear f, and the test for that value."""
    if isinstance(model, Tournament):
        model, m = model.only(m), 0
    return [
        (weight, f"({model.inputs.name(column)} == {value!r})")
        for column, steps in (model.plane.steps if model.plane else {}).items()
        for weight, value in zip(
            np.nan_to_num(steps) @ _slopes(model, m), model.inputs.text[column], strict=True
        )
    ]


def column_terms(model: Model) -> list[str]:
    """Return each column's name, or log10(name) where the model takes its logarithm."""
    names, log = map(model.inputs.name, range(model.width)), model.inputs.log
    return [f"log10({name})" if column in log else name for column, name in enumerate(names)]


def linear_formulas(model: Model) -> list[str]:
    """Write each f of a linear model in the columns' names and units."""
    formulas = []
    for m, (weights, intercept) in enumerate(zip(*linear_form(model), strict=True)):
        # A large intercept cancels against the other terms, which costs digits.
        digits = min(6 + int(np.log10(max(abs(intercept), 1))), 17)
        named = [*zip(weights, column_terms(model), strict=True), *_text_terms(model, m)]
        terms = [
            f"{'-' if weight < 0 else '+'} {abs(weight):.{digits}g} * {name}"
            for weight, name in named
            if weight
        ]
        formulas.append(" ".join([f"{intercept:.{digits}g}", *terms]))
    return formulas


def _common_denominator(weights: Floats) -> int | None:
    """Return the weights' common denominator, if they are simple fractions and it is small."""
    divisor = 1
    for weight in weights.flat:
        if (fraction := simple_fraction(weight)) is None:
            return None
        divisor = math.lcm(divisor, fraction.denominator)
    return divisor if divisor <= _LARGEST_DIVISOR else None


def _power(name: str, power: int, exact: bool) -> str:
    if power == 1:
        return name
    return f"{name}**{power}" if exact else name + str(power).translate(_SUPERSCRIPTS)
