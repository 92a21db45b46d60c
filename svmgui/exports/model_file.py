"""The model file: everything that prediction needs, as readable JSON.

Compiled code checks no bounds, so nothing gets from a file into a `Model` unchecked.
"""

from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np

from svmgui.core.limits import MAX_POINTS, check_limits
from svmgui.core.machines import REST, Machines, class_pairs, join, machine_sides
from svmgui.core.model import Model
from svmgui.core.plane import DuelPlanes
from svmgui.core.scaling import Scaling
from svmgui.core.tournament import Tournament
from svmgui.exports.stored import (
    Fields,
    array_field,
    checked,
    dump_stored,
    load_stored,
    plane_from_json,
    plane_to_json,
    require,
    settings_from_json,
    settings_to_json,
    weights_from_json,
    weights_to_json,
    within,
)
from svmgui.runtime.arrays import Ints, Labels
from svmgui.runtime.files import read_bytes
from svmgui.runtime.language import later, refused


def model_text(model: Model) -> str:
    """Return the file's content. Every number reads back to the same bits."""
    model, names = model.trimmed(), model.classes.tolist()
    machines = [
        _machine_fields(model.machines.take([m]), names) for m in range(len(model.machines.bias))
    ]
    if isinstance(model, Tournament):
        for machine, plane, scaling in zip(machines, model.plane.each, model.scalings, strict=True):
            machine["plane"] = weights_to_json(plane)
            machine["scaling"] = scaling._asdict()
    platt = model.platt
    fields = {
        "settings": settings_to_json(model.settings),
        "classes": names,
        "columns": model.columns,
        "plane": plane_to_json(model.plane),
        "ranges": model.ranges,
        "shift": model.shift,
        "scaling": None if isinstance(model, Tournament) else model.scaling._asdict(),
        "calibration": None if platt is None else {"A": platt[:, 0], "B": platt[:, 1]},
        "machines": machines,
    }
    return dump_stored("model", fields)


def parse_model(data: bytes) -> Model:
    """Read a model file's content, of any version. Damage is refused, and named."""
    return load_stored(data, "model", _model_from)


def read_model(path: str | PathLike[str]) -> Model:
    """Read the model file at this path."""
    return parse_model(read_bytes(fspath(path)))


def _model_from(fields: Fields) -> Model:
    settings = settings_from_json(checked(fields, "settings", dict))
    classes = _classes_from(checked(fields, "classes", list))
    all_sides = machine_sides(len(classes), settings.strategy_for(len(classes)).is_pairwise)
    listed, names = checked(fields, "machines", [dict]), classes.tolist()
    if len(listed) != len(all_sides):
        raise refused(
            "'machines' must list {count} for these classes and this strategy", count=len(all_sides)
        )
    plane = plane_from_json(checked(fields, "plane", (None, dict)))
    kinds = bool(plane), isinstance(plane, DuelPlanes)
    wanted = settings.needs_plane, settings.axes == "duels"
    require(kinds == wanted, "the plane does not go with the settings")
    machines, planes, scalings = [], [], []
    for number, (machine, sides) in enumerate(zip(listed, all_sides, strict=True), 1):
        with within(later("in machine {number}, {fault}"), number):
            machines.append(_machine_from(machine, sides, names))
            if isinstance(plane, DuelPlanes):
                own = checked(machine, "plane", dict)
                planes.append(weights_from_json(own, "learned", plane.inputs))
                scalings.append(_scaling_from(machine["scaling"]))
    platt = columns = ranges = None
    if fields["calibration"] is not None:
        shape = (len(class_pairs(len(classes))),)
        platt = np.column_stack([array_field(fields["calibration"], p, shape, float) for p in "AB"])
    if fields["columns"] is not None:
        columns = tuple(array_field(fields, "columns", (2,), str))
    model: Model
    if isinstance(plane, DuelPlanes):
        checked(fields, "scaling", None)
        plane = replace(plane, each=tuple(planes))
        model = Tournament(
            settings, classes, Scaling(), join(machines), plane=plane, scalings=tuple(scalings)
        )
    else:
        scaling = _scaling_from(fields["scaling"])
        model = Model(settings, classes, scaling, join(machines), plane=plane)
    if plane:  # a model stores only the values that it has steps for
        for column in plane.inputs.text:
            name = plane.inputs.name(column)
            require(plane.seen(column).all(), "'text' has no steps for {name!r}", name=name)
    if fields["ranges"] is not None:
        ranges = array_field(fields, "ranges", (2, model.width), float)
    shift = float(array_field(fields, "shift", (), float))
    return replace(model, platt=platt, columns=columns, shift=shift, ranges=ranges)


def _machine_fields(machine: Machines, names: list[Any]) -> Fields:
    return {
        "classes": _side_names(machine.sides[0], names),
        "bias": machine.bias[0],
        "squared_norm": machine.norm[0],
        "converged": machine.converged[0],
        "rows": machine.rows,
        "vectors": np.column_stack([machine.x1, machine.x2]),
        "coefficients": machine.coef,
        "bounded": machine.bounded,
    }


def _machine_from(fields: Fields, sides: Ints, names: list[Any]) -> Machines:
    rows = array_field(fields, "rows", (None,), int)
    if len(rows) > MAX_POINTS or ((rows < 0) | (rows >= MAX_POINTS)).any():
        raise refused("'rows' must be training rows, from 0 to {last:,}", last=MAX_POINTS - 1)
    if fields.get("classes") != (expected := _side_names(sides, names)):
        raise refused("'classes' must be {expected}", expected=expected)
    x1, x2 = array_field(fields, "vectors", (len(rows), 2), float).T.copy()
    return Machines(
        sides=np.array([sides]),
        start=np.array([0, len(rows)]),
        bias=array_field(fields, "bias", (), float).reshape(1),
        norm=array_field(fields, "squared_norm", (), float).reshape(1),
        converged=array_field(fields, "converged", (), bool).reshape(1),
        rows=rows,
        x1=x1,
        x2=x2,
        coef=array_field(fields, "coefficients", rows.shape, float),
        bounded=array_field(fields, "bounded", rows.shape, bool),
    )


def _side_names(sides: Ints, names: list[Any]) -> list[Any]:
    return [None if side == REST else names[side] for side in sides]


def _classes_from(names: list[Any]) -> Labels:
    require(len(names) >= 2, "'classes' must list at least two classes")
    check_limits(0, len(names))
    types = set(map(type, names))
    if not (types in ({str}, {bool}) or types <= {int, float}):
        raise refused("'classes' must be all numbers, all text or all booleans")
    unsigned = types == {int} and min(names) >= 0 and 2**63 <= max(names) < 2**64
    classes = np.array(names, np.uint64 if unsigned else None)
    if classes.dtype.kind == "O" or (classes.dtype.kind == "f" and not np.isfinite(classes).all()):
        raise refused("'classes' holds a number that is too large")
    require(len(set(classes.tolist())) == len(classes), "'classes' names a class twice")
    return classes


def _scaling_from(fields: Any) -> Scaling:
    mean, scale = (array_field(fields, name, (2,), float).tolist() for name in Scaling._fields)
    require(min(scale) > 0, "'scale' must be positive")
    return Scaling(tuple(mean), tuple(scale))
