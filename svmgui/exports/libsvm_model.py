"""A model in LIBSVM's text format, with the range and label files that go beside it."""

import math
import os
import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from svmgui.core.machines import Sources, class_pairs
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.exports.rows import csv_text
from svmgui.exports.terms import merge_terms
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import cause_of, read_bytes, write_atomically
from svmgui.runtime.language import joined, refused, tr

_FARTHEST_MEAN = 1e6  # in scales: folding it in costs at most 6 of the 16 digits
_WIDEST_SCALE = 1e40  # squares and products of folded numbers stay far from overflow


def export_libsvm(model: Model, path: Path, range_path: Path, labels_path: Path) -> list[str]:
    """Write the model and the files that go beside it. Returns notes on using them."""
    folded = _fold_scaling(model)
    beside = {
        range_path: None if folded else _range_text(model.scaling),
        labels_path: _labels_text(model),
    }
    stale = [file for file, text in beside.items() if text is None and _is_file(file)]
    _write_together(beside, path, _libsvm_model_text(folded or model))

    name = shlex.quote(path.name)
    if folded:
        notes = [
            tr(
                "Run it on unscaled points: svm-predict points.txt {model} predicted.txt",
                model=name,
            )
        ]
    else:
        notes = [
            tr(
                "First scale the points: svm-scale -r {ranges} points.txt > scaled.txt",
                ranges=shlex.quote(range_path.name),
            ),
            tr("Then run: svm-predict scaled.txt {model} predicted.txt", model=name),
            tr(
                "svm-scale prints 6 significant digits, so a point very near a boundary may get"
                " the other class."
            ),
        ]
    if beside[labels_path]:
        notes.append(
            tr(
                "LIBSVM's labels are whole numbers: {file} gives their classes.",
                file=labels_path.name,
            )
        )
    if model.platt is not None:
        caution = tr(
            "svm-predict -b 1 adds probabilities, but then it labels each point with its most"
            " probable class, which need not be this model's label."
        )
        weights = tr("That undoes the class weights.") if model.settings.class_weight else ""
        notes.append(joined(caution, weights))
    return notes + [
        tr("Removed {file}, which does not fit this model.", file=file.name) for file in stale
    ]


def class_numbers(classes: Labels) -> list[int]:
    """Return LIBSVM's label for each class: the class if all are C ints, or else 1, 2, ..."""
    names = classes.tolist()
    if classes.dtype.kind in "iuf" and all(n == int(n) and -(2**31) <= n < 2**31 for n in names):
        return [int(name) for name in names]
    return (classes.argsort().argsort() + 1).tolist()  # whichever class is +1


def _fold_scaling(model: Model) -> Model | None:
    """Return the same model on unscaled points, or None if there is none that keeps precision."""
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


def _libsvm_model_text(model: Model) -> str:
    """Write the model file, which takes points in the model's scaled units."""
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
    """Sort the terms into a block for each class. A term's sign says which class of its pair."""
    count = len(model.classes)
    columns: list[list[Sources]] = [[] for _ in range(count)]
    for m, (first, second) in enumerate(combinations(range(count), 2)):
        x, y, coef = model.machines.terms(m)
        for block, own in ((first, coef > 0), (second, coef < 0)):
            columns[block].append(Sources(x[own], y[own], coef[own]))
    return [_block(sums) for sums in columns]


def _differences(model: Model, order: Ints) -> tuple[Floats, Floats | None, list[Floats]]:
    """Make f_i - f_j the machine of each pair, so that the largest f wins every duel."""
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
    """Make a row for each distinct vector: its coefficient in each of the sums, then x and y."""
    terms = merge_terms(sums)
    coef = np.zeros((len(terms.vectors), len(sums)))
    coef[terms.vector, terms.owner] = terms.coef
    return np.hstack([coef, terms.vectors])


def _range_text(scaling: Scaling) -> str:
    """Write the ranges by which svm-scale maps mean - scale to -1 and mean + scale to 1."""
    lines = ["x", "-1 1"]
    for index, (mean, scale) in enumerate(zip(*scaling, strict=True), 1):
        low, high = mean - scale, mean + scale
        if not math.isfinite(2 * (high - low)):
            raise refused(
                "These coordinates are too large for svm-scale. Export as .json, .py or .onnx"
                " instead."
            )
        lines.append(f"{index} {low:.17g} {high:.17g}")
    return "\n".join([*lines, ""])


def _labels_text(model: Model) -> str | None:
    numbers, names = class_numbers(model.classes), model.classes.tolist()
    return None if numbers == names else csv_text(["number", "class"], [numbers, names])


def _write_together(beside: dict[Path, str | None], path: Path, text: str) -> None:
    """Write the model and the files beside it. If a write fails, the old files are put back."""
    replaced: dict[Path, bytes | None] = {}
    try:
        for file, content in beside.items():
            before = read_bytes(file) if _is_file(file) else None
            _put(file, content)
            replaced[file] = before
        write_atomically(path, text)
    except BaseException:
        for file, before in replaced.items():
            with suppress(SvmguiError):
                _put(file, before)
        raise


def _put(file: Path, content: str | bytes | None) -> None:
    if content is not None:
        write_atomically(file, content)
    elif _is_file(file):
        try:
            file.unlink()
        except OSError as error:
            raise refused(
                "Cannot remove {name!r}: {cause}.", name=str(file), cause=cause_of(error)
            ) from error


def _is_file(file: Path) -> bool:
    """Whether a file is there. `Path.is_file` would raise on a closed folder or a long name."""
    return os.path.isfile(file)  # noqa: PTH113
