"""A machine's f as a sum of terms αyK, one for each support vector."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import plural, refused, tr

_DIGITS = 5  # of the largest part of a sum


class Sum(NamedTuple):
    """f at a point, in parts. A term's `source` is its place among the machine's `terms`."""

    parts: dict[int | str, float]  # the listed terms by source, largest first; the rest by name
    factors: dict[int, tuple[float, float]]  # each listed term's αy and K


def bump(model: Model, m: int, source: int, X: Floats) -> Floats:
    """Return the term `source` of machine m at each of the (n, 2) points X."""
    terms = model.machines.terms(m)
    x1, x2 = model.scaling.apply(X)
    (row,) = kernel_matrix(model.kernel, terms.x1[[source]], terms.x2[[source]], x1, x2)
    return terms.coef[source] * row


def largest_term(model: Model, m: int, point: tuple[float, float]) -> int:
    """Return the source of machine m's term that is farthest from 0 at this point."""
    return int(np.abs(model.machines.terms(m).coef * _kernel_at(model, m, point)).argmax())


def _kernel_at(model: Model, m: int, point: tuple[float, float]) -> Floats:
    terms = model.machines.terms(m)
    z1, z2 = model.scaling.apply(np.array([point]))
    (row,) = kernel_matrix(model.kernel, z1, z2, terms.x1, terms.x2)
    return row


def sum_at(model: Model, m: int, point: tuple[float, float], listed: int, picked: int) -> Sum:
    """Part machine m's f at a point into the `listed` largest terms, and the rest.

    The term `picked` is among those listed, however small it is.
    """
    terms = model.machines.terms(m)
    row = _kernel_at(model, m, point)
    values = terms.coef * row
    if not np.isfinite(values).all():
        raise refused("The kernel is not finite here.")
    largest = np.argsort(-np.abs(values), kind="stable")[:listed].tolist()
    if picked not in largest:
        largest[-1] = picked
    parts: dict[int | str, float] = {source: values[source] for source in largest}
    if len(others := np.delete(values, largest)):
        parts[plural("{count:,} other", "{count:,} others", len(others))] = others.sum()
    parts["b"] = model.machines.bias[m] - model.shift
    if model.shift:
        parts[tr("moved threshold")] = model.shift
    factors = {source: (terms.coef[source], row[source]) for source in largest}
    return Sum(parts, factors)


def written_sum(parts: list[float], *, brief: bool = False) -> tuple[list[str], str]:
    """Write the parts and their total, rounded so that the written parts add up to the total.

    With `brief`, they have three decimals, unless they are too small for that.
    """
    largest = max(abs(part) for part in parts) or 1.0
    last_digit = max(math.floor(math.log10(largest)) + 1 - _DIGITS, -9)
    if brief and last_digit < -3:
        last_digit = min(last_digit + 2, -3)
    exact = np.array(parts) / 10.0**last_digit
    units = np.floor(exact)
    missing = round(exact.sum() - units.sum())
    units[np.argsort(units - exact)[:missing]] += 1  # those that lost most by rounding down

    def written(count: float) -> str:
        form = f"+z.{-last_digit}f" if last_digit <= 0 else "+z.7g"
        return format(count * 10.0**last_digit, form).replace("-", "−")

    return [written(count) for count in units], written(units.sum())
