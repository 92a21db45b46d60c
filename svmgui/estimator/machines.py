"""A model's machines, one by one, as users see them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = sum(coef * K(support_vectors, scaled x)) + bias; f > 0 means `positive`."""

    positive: Any
    negative: Any  # None is "the rest"
    support: Ints  # training rows
    support_vectors: Floats  # in scaled units
    coef: Floats
    bias: float
    margin: float  # 2 / ||w||, in scaled units; NaN where an indefinite kernel has no ||w||
    converged: bool


def machines_of(model: Model) -> list[Machine]:
    """In the model's order."""
    packed, names = model.machines, dict(enumerate(model.classes.tolist())) | {REST: None}
    machines = []
    for m, ((positive, negative), margin) in enumerate(
        zip(packed.sides, packed.margins(), strict=True)
    ):
        span = packed.span(m)
        terms = span.start + packed.rows[span].argsort()
        machines.append(
            Machine(
                names[positive],
                names[negative],
                packed.rows[terms],
                np.column_stack([packed.x1[terms], packed.x2[terms]]),
                packed.coef[terms],
                float(packed.bias[m]),
                float(margin),
                bool(packed.converged[m]),
            )
        )
    return machines
