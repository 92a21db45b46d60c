"""A model in LIBSVM's text format, which has a machine for each pair of classes, and voting."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from svmgui.core.machines import Sources, class_pairs
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.formats.models.terms import merge_terms
from svmgui.runtime.arrays import Floats, Ints, Labels

_FARTHEST_MEAN = 1e6  # in scales: folding it in costs at most 6 of the 16 digits
_WIDEST_SCALE = 1e40  # squares and products of folded numbers stay far from overflow


def class_numbers(classes: Labels) -> list[int]:
    """LIBSVM's label for each class: the class itself if all are C ints, or else 1, 2, ..."""
    names = classes.tolist()
    if classes.dtype.kind in "iuf" and all(n == int(n) and -(2**31) <= n < 2**31 for n in names):
        return [int(name) for name in names]
    return (classes.argsort().argsort() + 1).tolist()  # whichever class is +1


def fold_scaling(model: Model) -> Model | None:
    """The same model on unscaled points, or None if none exists or it would lose precision."""
    if model.scaling == Scaling():
        return model
    settings, machines = model.settings, model.machines
    if not all(
        1 / _WIDEST_SCALE < scale < _WIDEST_SCALE and abs(mean) <= _FARTHEST_MEAN * scale
        for mean, scale in zip(*model.scaling, strict=True)
    ):
        return None
    (mean_x, mean_y), (scale_x, scale_y) = model.scaling
    if settings.kernel_info.is_linear:  # s . (p - mean) / scale = (s / scale) . p - constant
        machines = machines._replace(x1=machines.x1 / scale_x, x2=machines.x2 / scale_y)
        sums = map(machines.terms, range(len(machines.bias)))
        shifts = [coef @ x * mean_x + coef @ y * mean_y for x, y, coef in sums]
        return replace(
            model, scaling=Scaling(), machines=machines._replace(bias=machines.bias - shifts)
        )
    # A Gaussian ignores a shift; the other kernels do not.
    gamma = settings.gamma / scale_x**2
    shifted = not settings.kernel_info.is_local and (mean_x or mean_y)
    if scale_x != scale_y or shifted or not 1e-100 <= gamma <= 1e100:
        return None
    x, y = model.scaling.undo(machines.x1, machines.x2).T
    return replace(
        model,
        settings=replace(settings, gamma=gamma),
        scaling=Scaling(),
        machines=machines._replace(x1=x, x2=y),
    )


def libsvm_model_text(model: Model) -> str:
    """For points in the model's scaled units."""
    settings, count = model.settings, len(model.classes)
    # In LIBSVM 0 votes for a pair's second class. Except in a vote among three or more, a tie
    # belongs to the earlier of our classes, so they are listed backwards.
    backwards = count == 2 or not model.pairwise
    order = np.arange(count)[::-1] if backwards else np.arange(count)
    if model.pairwise:
        bias, platt, blocks = model.machines.bias, model.platt, _pair_blocks(model)
    else:
        bias, platt, blocks = _differences(model, order)
    header: dict[str, Iterable[Any]] = {
        "svm_type": ["c_svc" if settings.nu is None else "nu_svc"],
        "kernel_type": [settings.kernel_info.libsvm_name],
        **{name: [value] for name, value in sorted(settings.kernel_parameters.items())},
        "nr_class": [count],
        "total_sv": [sum(map(len, blocks))],
        "rho": (-bias).tolist(),
        "label": np.array(class_numbers(model.classes))[order].tolist(),
    }
    if platt is not None:
        header["probA"], header["probB"] = (-platt).T.tolist()
    header["nr_sv"] = map(len, blocks)
    lines = [" ".join([key, *map(str, values)]) for key, values in header.items()]
    row_format = "%.17g " * (count - 1) + "1:%.17g 2:%.17g"
    rows = [row_format % tuple(row) for block in blocks for row in block.tolist()]
    return "\n".join([*lines, "SV", *rows, ""])


def _pair_blocks(model: Model) -> list[Floats]:
    """A term may stand in the block of either class of its pair. Its sign tells which is usual."""
    count = len(model.classes)
    columns: list[list[Sources]] = [[] for _ in range(count)]
    for m, (first, second) in enumerate(combinations(range(count), 2)):
        x, y, coef = model.machines.terms(m)
        for block, own in ((first, coef > 0), (second, coef < 0)):
            columns[block].append(Sources(x[own], y[own], coef[own]))
    return [_block(sums) for sums in columns]


def _differences(model: Model, order: Ints) -> tuple[Floats, Floats | None, list[Floats]]:
    """With f_i - f_j as the machine of each pair, the class with the largest f wins every duel."""
    count = len(order)
    later, earlier = order[class_pairs(count)].T
    blocks = []
    for place, k in enumerate(order):
        coef, x, y = _block([model.machines.terms(k)]).T
        signs = np.where(np.arange(count - 1) < place, -1.0, 1.0)
        blocks.append(np.column_stack([np.outer(coef, signs), x, y]))
    platt = None
    if model.platt is not None:
        # Ours is P(earlier) = sigmoid(A (f_earlier - f_later) / 2 + B).
        by_pair = np.zeros((count, count, 2))
        by_pair[tuple(class_pairs(count).T)] = model.platt
        platt = by_pair[earlier, later] * [0.5, -1.0]
    return model.machines.bias[later] - model.machines.bias[earlier], platt, blocks


def _block(sums: list[Sources]) -> Floats:
    """A row for each distinct vector: its coefficient in each of the sums, then x and y."""
    terms = merge_terms(sums)
    coef = np.zeros((len(terms.vectors), len(sums)))
    coef[terms.vector, terms.owner] = terms.coef
    return np.hstack([coef, terms.vectors])
