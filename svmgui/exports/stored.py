"""What model files and projects share: the envelope, the settings, the plane and the checks."""

import json
import math
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np

from svmgui.core.limits import check_features
from svmgui.core.plane import AXES, Plane, log_columns
from svmgui.core.settings import SETTINGS, Settings
from svmgui.exports.migrations import VERSIONS, upgraded
from svmgui.runtime.files import stored_kind
from svmgui.runtime.language import later, refused, tr

T = TypeVar("T")

_CHUNK = 4000  # numbers at a time: the encoder holds the GIL, and the window must go on
_LONGEST_CAUSE = 200  # a message may quote a damaged value of any size
# For each kind of array: its dtype, the JSON types that it takes, and the fault of any other.
_ARRAY_KINDS: dict[type, tuple[type, set[type], str]] = {
    float: (np.float64, {float, int}, later("{name!r} must hold finite numbers")),
    int: (np.int64, {int}, later("{name!r} must hold whole numbers")),
    bool: (np.bool_, {bool}, later("{name!r} must hold true or false")),
}


class _Refusals(NamedTuple):
    """Of a file that was expected to be of one kind."""

    foreign: str
    other_kind: str
    damaged: str
    too_new: str


_REFUSALS = {
    "model": _Refusals(
        later("This is not an svmgui model file."),
        later("This is an svmgui project file, not a model file."),
        later("This model file is damaged: {cause}."),
        later(
            "This model file is version {found}, but this svmgui reads up to version {known}:"
            " upgrade svmgui."
        ),
    ),
    "project": _Refusals(
        later("This is not an svmgui project file."),
        later("This is an svmgui model file, not a project file."),
        later("This project file is damaged: {cause}."),
        later(
            "This project file is version {found}, but this svmgui reads up to version {known}:"
            " upgrade svmgui."
        ),
    ),
}


def dump_stored(kind: str, fields: dict[str, Any]) -> str:
    """Strict JSON, with a line for each field. Values may be NumPy arrays and scalars."""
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


def load_stored(data: bytes, kind: str, build: Callable[[dict[str, Any]], T]) -> T:
    """`build` gets the file's fields, and may index and convert them without checks of its own."""
    claimed = stored_kind(data)
    refusals = _REFUSALS[kind]
    if claimed is None:
        raise refused(refusals.foreign)
    if claimed != kind:
        raise refused(refusals.other_kind)
    try:
        fields = json.loads(data, parse_constant=_refuse_constant)
        if fields["format"] != f"svmgui-{kind}":
            raise ValueError(tr("its format is {format!r}", format=fields["format"]))
        found = fields["version"]
        if type(found) is not int or found < 1:
            raise ValueError(tr("its version is {version!r}", version=found))
        if found <= VERSIONS[kind]:
            return build(upgraded(kind, fields))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as e:
        raise refused(refusals.damaged, cause=_cause(e)) from e
    raise refused(refusals.too_new, found=found, known=VERSIONS[kind])


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(tr("it holds {name}, which is not a JSON number", name=name))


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


def array_field(
    obj: dict[str, Any], name: str, shape: tuple[int | None, ...], kind: type
) -> np.ndarray:
    """A new array of finite float, int or bool. None in `shape` is any length; () is a scalar."""
    if not isinstance(obj, dict) or name not in obj:
        raise refused("the field {field} is missing", field=repr(name))
    dtype, types, wrong_type = _ARRAY_KINDS[kind]
    cells = np.array(obj[name], dtype=object)
    if cells.shape == (0,) and len(shape) > 1:  # an empty list does not show its other axes
        cells = cells.reshape(0, *(length or 0 for length in shape[1:]))
    if cells.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, cells.shape, strict=True)
    ):
        if not shape:
            raise refused("{name!r} must be a single value", name=name)
        lengths = " × ".join("n" if length is None else str(length) for length in shape)
        raise refused("{name!r} must be a list of {lengths} values", name=name, lengths=lengths)
    if not set(map(type, cells.flat)) <= types:
        raise refused(wrong_type, name=name)
    try:
        array: np.ndarray = cells.astype(dtype)
        if np.isfinite(array).all():
            return array
    except OverflowError:
        pass
    raise refused("{name!r} holds a number that is too large", name=name)


def settings_to_json(settings: Settings) -> dict[str, Any]:
    """JSON has no infinity and only text for keys: C may be "inf", and weights become pairs."""
    fields = settings.as_dict()
    if math.isinf(settings.C):
        fields["C"] = "inf"
    if isinstance(settings.class_weight, dict):
        fields["class_weight"] = [list(pair) for pair in settings.class_weight.items()]
    return fields


def settings_from_json(obj: Any) -> Settings:
    """An absent setting has its default. An unknown one might change the answers, so is refused."""
    if not isinstance(obj, dict):
        raise refused("'settings' must be an object")
    if unknown := obj.keys() - SETTINGS.keys():
        raise refused(
            "it has a setting {name!r}, which this svmgui does not know", name=min(unknown)
        )
    fields = dict(obj)
    if fields.get("C") == "inf":
        fields["C"] = math.inf
    if isinstance(pairs := fields.get("class_weight"), list):
        if not all(
            isinstance(pair, list) and len(pair) == 2 and _is_label(pair[0]) for pair in pairs
        ):
            raise refused("'class_weight' must hold [class, weight] pairs")
        fields["class_weight"] = dict(pairs)
    return Settings(**fields)


def _is_label(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def plane_to_json(plane: Plane | None) -> dict[str, Any] | None:
    """`weights` has a pair of numbers for each column."""
    if plane is None:
        return None
    return {
        name: getattr(plane, name) for name in ("kind", "names", "log", "centre", "weights", "rank")
    }


def plane_from_json(fields: Any) -> Plane | None:
    """Checked, or else a refusal."""
    if fields is None:
        return None
    centre = array_field(fields, "centre", (None,), float)
    width, kind, names = len(centre), fields["kind"], fields["names"]
    check_features(width)
    if kind not in AXES or width == 0 or (kind == "columns" and width != 2):
        raise refused("the plane's kind or width is wrong")
    if names is not None and (
        not isinstance(names, list) or list(map(type, names)) != [str] * width
    ):
        raise refused("the plane must have {width} names, or null", width=width)
    log = log_columns(tuple(array_field(fields, "log", (None,), int).tolist()), width, None)
    weights = array_field(fields, "weights", (width, 2), float)
    rank = int(np.maximum(array_field(fields, "rank", (), int), 0))
    return Plane(kind, log, centre, weights, tuple(names) if names else None, rank)
