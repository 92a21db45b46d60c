"""What model files and projects share: the envelope, the settings, the plane and the checks."""

import json
import math
import reprlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.limits import check_features, check_values
from svmgui.core.plane import AXES, DuelPlanes, Plane, duel_planes
from svmgui.core.settings import SETTINGS, Settings
from svmgui.exports.migrations import VERSIONS, upgraded
from svmgui.runtime.files import stored_kind
from svmgui.runtime.language import later, refused, tr, tr_in

T = TypeVar("T")
Fields = dict[str, Any]  # a JSON object

_CHUNK = 4000  # numbers at a time: the encoder holds the GIL, and the window must go on
_LONGEST_CAUSE = 200  # a message may quote a damaged value of any size
# For each kind of array: its dtype, the JSON types that it takes, and the fault of any other.
_ARRAY_KINDS: dict[type, tuple[type, set[type], str]] = {
    float: (np.float64, {float, int}, later("{name!r} must hold finite numbers")),
    int: (np.int64, {int}, later("{name!r} must hold whole numbers")),
    bool: (np.bool_, {bool}, later("{name!r} must hold true or false")),
    str: (object, {str}, later("{name!r} must hold text")),
}


def dump_stored(kind: str, fields: Fields) -> str:
    """Return strict JSON with a line for each field. Values may be NumPy arrays and scalars."""
    text = _layout({"format": f"svmgui-{kind}", "version": VERSIONS[kind], **fields}, "")
    # A lone surrogate has no UTF-8, but its backslash escape is also JSON's.
    return text.encode(errors="backslashreplace").decode() + "\n"


def _layout(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{_line(str(key))}: {_layout(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return _line(value)


def _line(value: Any) -> str:
    if isinstance(value, np.ndarray) and len(value) > _CHUNK:
        chunks = (value[start : start + _CHUNK] for start in range(0, len(value), _CHUNK))
        return "[" + ", ".join(_line(chunk)[1:-1] for chunk in chunks) + "]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=lambda v: v.tolist())


def load_stored(data: bytes, kind: str, build: Callable[[Fields], T]) -> T:
    """Give a file's upgraded fields to `build`, and refuse the file as damaged if that fails.

    So `build` may index and convert the fields without checks of its own.
    """
    files = {"model": tr_in("kind", "model file"), "project": tr_in("kind", "project file")}
    file, claimed = files[kind], stored_kind(data)
    if claimed is None:
        raise refused("This is not an svmgui {file}.", file=file)
    if claimed != kind:
        raise refused("This is an svmgui {other}, not a {file}.", other=files[claimed], file=file)
    try:
        fields = json.loads(data, parse_constant=_refuse_constant)
        checked(fields, "format", f"svmgui-{kind}")
        found = checked(fields, "version", range(1, sys.maxsize))
        if found <= VERSIONS[kind]:
            return build(upgraded(kind, fields))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as e:
        raise refused("This {file} is damaged: {cause}.", file=file, cause=_cause(e)) from e
    raise refused(
        "This {file} is version {found}, but this svmgui reads up to version {known}:"
        " upgrade svmgui.",
        file=file,
        found=found,
        known=VERSIONS[kind],
    )


def _refuse_constant(name: str) -> NoReturn:
    raise refused("it holds {name}, which is not a JSON number", name=name)


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        cause = tr("the field {field} is missing", field=error)
    elif isinstance(error, json.JSONDecodeError):
        cause = tr(
            "it is cut short or is not JSON at line {line}, column {column}",
            line=error.lineno,
            column=error.colno,
        )
    elif isinstance(error, RecursionError):
        cause = tr("it is nested too deeply")
    else:
        cause = str(error)
    return " ".join(cause[:_LONGEST_CAUSE].split()).rstrip(".。")


def require(condition: object, fault: str, /, **values: object) -> None:
    """Refuse the file unless the condition holds. The `fault` is translated as by `tr`."""
    if not condition:
        raise refused(fault, **values)


@contextmanager
def within(sentence: str, number: int) -> Iterator[None]:
    """Tell of any fault in here by the `sentence`, which places the {fault} in part {number}."""
    try:
        yield
    except (KeyError, ValueError, TypeError) as error:
        raise refused(sentence, number=number, fault=_cause(error)) from None


def checked(fields: Fields, name: str, form: object, default: object = ...) -> Any:
    """Return a field's value, which must have this form. With a `default`, it may be absent.

    A form is a type, `[type]` for a list of such items, a range of whole numbers, a function that
    says whether a value will do, a value that stands for itself, or a tuple of alternative forms.
    """
    value = fields[name] if default is ... else fields.get(name, default)
    if not _has_form(value, form):
        raise refused("{name!r} cannot be {value}", name=name, value=reprlib.repr(value))
    return value


def _has_form(value: object, form: object) -> bool:
    match form:
        case tuple():
            return any(_has_form(value, each) for each in form)
        case type():
            return type(value) is form
        case range():
            return type(value) is int and value in form
        case [kind]:
            return isinstance(value, list) and set(map(type, value)) <= {kind}
    return bool(form(value)) if callable(form) else type(value) is type(form) and value == form


def array_field(obj: Fields, name: str, shape: tuple[int | None, ...], kind: type) -> np.ndarray:
    """Read finite floats, ints, bools or texts. None in `shape` is any length; () is a scalar."""
    require(isinstance(obj, dict) and name in obj, "the field {field} is missing", field=repr(name))
    dtype, types, wrong_type = _ARRAY_KINDS[kind]
    cells = np.array(obj[name], dtype=object)
    if cells.shape == (0,) and len(shape) > 1:  # an empty list does not show its other axes
        cells = cells.reshape(0, *(length or 0 for length in shape[1:]))
    if cells.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, cells.shape, strict=True)
    ):
        require(shape, "{name!r} must be a single value", name=name)
        lengths = " × ".join("n" if length is None else str(length) for length in shape)
        raise refused("{name!r} must be a list of {lengths} values", name=name, lengths=lengths)
    require(set(map(type, cells.flat)) <= types, wrong_type, name=name)
    try:
        array: np.ndarray = cells.astype(dtype)
        if kind is not float or np.isfinite(array).all():
            return array
    except OverflowError:
        pass
    raise refused("{name!r} holds a number that is too large", name=name)


def settings_to_json(settings: Settings) -> Fields:
    """Write the settings. JSON has no infinity and only text keys, so C and weights change."""
    fields = settings.as_dict()
    if math.isinf(settings.C):
        fields["C"] = "inf"
    if isinstance(settings.class_weight, dict):
        fields["class_weight"] = [list(pair) for pair in settings.class_weight.items()]
    return fields


def settings_from_json(obj: Fields) -> Settings:
    """Read settings. An absent one has its default; an unknown one might matter, so is refused."""
    if unknown := obj.keys() - SETTINGS.keys():
        raise refused(
            "it has a setting {name!r}, which this svmgui does not know", name=min(unknown)
        )
    fields = dict(obj)
    if fields.get("C") == "inf":
        fields["C"] = math.inf
    if isinstance(pairs := fields.get("class_weight"), list):
        require(all(map(_is_weight, pairs)), "'class_weight' must hold [class, weight] pairs")
        fields["class_weight"] = dict(pairs)
    return Settings(**fields)


def _is_weight(pair: Any) -> bool:
    match pair:
        case [str() | int(), _]:
            return True
        case [float(label), _]:
            return math.isfinite(label)
    return False


def plane_to_json(plane: Plane | None) -> Fields | None:
    """Write a plane, with the description of its columns."""
    if plane is None:
        return None
    inputs = plane.inputs
    fields = {"kind": plane.kind, "names": inputs.names, "log": inputs.log, "values": inputs.values}
    if isinstance(plane, DuelPlanes):  # the weights are with each duel's machine
        return fields
    return fields | weights_to_json(plane) | {"rank": plane.rank}


def weights_to_json(plane: Plane) -> Fields:
    """Write a pair of weights for each column, and a step for each value of a text column."""
    text = []
    for column, steps in plane.steps.items():
        seen = np.flatnonzero(plane.seen(column))
        text.append({"column": column, "seen": seen, "steps": steps[seen]})
    return {"centre": plane.centre, "weights": plane.weights, "text": text}


def plane_from_json(fields: Fields | None) -> Plane | None:
    """Read and check a plane, which may be null."""
    if fields is None:
        return None
    kind, inputs = checked(fields, "kind", tuple(AXES)), _columns_from(fields)
    fewest, most = {"columns": (2, 2), "duels": (2, math.inf)}.get(kind, (1, math.inf))
    require(fewest <= inputs.width <= most, "the plane's kind or width is wrong")
    if kind == "duels":
        return duel_planes(inputs)
    plane = weights_from_json(fields, kind, inputs)
    return replace(plane, rank=checked(fields, "rank", range(sys.maxsize)))


def _columns_from(fields: Fields) -> Columns:
    listed = checked(fields, "values", list)
    check_features(len(listed))
    values = tuple(
        None if own is None else tuple(array_field({"values": own}, "values", (None,), str))
        for own in listed
    )
    names = fields["names"] and tuple(array_field(fields, "names", (len(values),), str))
    inputs = Columns(values, names or None)
    for column, own in inputs.text.items():
        check_values(inputs.name(column), len(own))
        require(all(own) and len(set(own)) == len(own), "'values' must differ, and not be empty")
    return inputs.with_log(array_field(fields, "log", (None,), int).tolist())


def weights_from_json(fields: Fields, kind: str, inputs: Columns) -> Plane:
    """Read the numbers of a plane that is made from these columns."""
    centre = array_field(fields, "centre", (inputs.width,), float)
    weights = array_field(fields, "weights", (inputs.width, 2), float)
    require(not weights[list(inputs.text)].any(), "a text column has weights")
    steps = {}
    for entry in checked(fields, "text", [dict]):
        column = checked(entry, "column", tuple(inputs.text))
        require(column not in steps, "'text' lists a column twice")
        count = len(inputs.text[column])
        seen = array_field(entry, "seen", (None,), int)
        are_distinct_indices = len(np.intersect1d(seen, range(count))) == len(seen)
        require(are_distinct_indices, "'seen' must hold indices of 'values'")
        steps[column] = np.full((count, 2), np.nan)
        steps[column][seen] = array_field(entry, "steps", (len(seen), 2), float)
    plane = Plane(kind, inputs, centre, weights, steps=steps)
    require(plane.is_mixed or not steps, "the plane's kind or width is wrong")
    return plane
