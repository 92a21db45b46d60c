"""A LIBSVM export: the model, the range and label files beside it, and how to run them."""

import math
import os
import shlex
from contextlib import suppress
from pathlib import Path

from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.formats.atomic import cause_of, read_bytes, write_atomically
from svmgui.formats.models.libsvm_model import class_numbers, fold_scaling, libsvm_model_text
from svmgui.formats.points_out import csv_text
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused, tr


def export_libsvm(model: Model, path: Path, range_path: Path, labels_path: Path) -> list[str]:
    """Write the model and the files that go beside it. Returns notes on using them."""
    folded = fold_scaling(model)
    beside = {
        range_path: None if folded else _range_text(model.scaling),
        labels_path: _labels_text(model),
    }
    stale = [file for file, text in beside.items() if text is None and _is_file(file)]
    _write_together(beside, path, libsvm_model_text(folded or model))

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
    if model.platt is not None and model.settings.class_weight:
        notes.append(
            tr(
                "svm-predict -b 1 adds probabilities, but then it labels each point with its most"
                " probable class, which undoes the class weights."
            )
        )
    elif model.platt is not None:
        notes.append(
            tr(
                "svm-predict -b 1 adds probabilities, but then it labels each point with its most"
                " probable class, which need not be this model's label."
            )
        )
    return notes + [
        tr("Removed {file}, which does not fit this model.", file=file.name) for file in stale
    ]


def _range_text(scaling: Scaling) -> str:
    """svm-scale maps mean - scale to -1 and mean + scale to 1, and goes on linearly beyond."""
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
    """If any write fails, the old model keeps the files that it had beside it."""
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
    """`Path.is_file` raises on a closed folder or an overlong name; the write reports those."""
    return os.path.isfile(file)  # noqa: PTH113
