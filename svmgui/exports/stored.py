"""What model files and projects share: the envelope, the settings, the plane and the checks."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np

from svmgui.core.limits import check_features
from svmgui.core.plane import AXES, Plane, log_columns
from svmgui.core.settings import SETTINGS, Settings
from svmgui.exports.migrations import VERSIONS, upgraded
from svmgui.runtime.files import stored_kind
from svmgui.runtime.language import later, refused, tr

T = TypeVar("T")
Fields = dict[str, Any]  # a JSON object

_CHUNK = 4000  # numbers at a time: the encoder holds the GIL, and the window must go on
_LONGEST_CAUSE = 200  # a message may quote a damaged value of any size
# For each kind of array: its dtype, the JSON types that it takes, and the fault of any other.
_ARRAY_KINDS: dict[type, tuple[type, set[type], str]] = {
    float: (np.float64, {float, int}, later("{name!r} must hold finite numbers")),
    int: (np.int64, {int}, later("{name!r} must hold whole numbers")),
    bool: (np.bool_, {bool}, later("{name!r} must hold true or false")),
}


class _Refusals(NamedTuple):
    """The refusals of a file that was expected to be of one kind."""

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
    claimed = stored_kind(data)
    refusals = _REFUSALS[kind]
    require(claimed, refusals.foreign)
    require(claimed == kind, refusals.other_kind)
    try:
        fields = json.loads(data, parse_constant=_refuse_constant)
        claimed, expected = fields["format"], f"svmgui-{kind}"
        require(claimed == expected, "its format is {format!r}", format=claimed)
        found = fields["version"]
        require(type(found) is int and found >= 1, "its version is {version!r}", version=found)
        if found <= VERSIONS[kind]:
            return build(upgraded(kind, fields))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as e:
        raise refused(refusals.damaged, cause=_cause(e)) from e
    raise refused(refusals.too_new, found=found, known=VERSIONS[kind])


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
    except KeyError as error:
        fault = tr("the field {name} is missing", name=error)
        raise refused(sentence, number=number, fault=fault) from None
    except (ValueError, TypeError) as error:
        raise refused(sentence, number=number, fault=error) from None


def array_field(obj: Fields, name: str, shape: tuple[int | None, ...], kind: type) -> np.ndarray:
    """Read finite floats, ints or bools. None in `shape` is any length, and () is a scalar."""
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
        if np.isfinite(array).all():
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


def settings_from_json(obj: Any) -> Settings:
    """Read settings. An absent one has its default; an unknown one might matter, so is refused."""
    require(isinstance(obj, dict), "'settings' must be an object")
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
    """Write a plane. Its `weights` have a pair of numbers for each column."""
    if plane is None:
        return None
    return {
        name: getattr(plane, name) for name in ("kind", "names", "log", "centre", "weights", "rank")
    }


def plane_from_json(fields: Any) -> Plane | None:
    """Read and check a plane, which may be null."""
    if fields is None:
        return None
    centre = array_field(fields, "centre", (None,), float)
    width, kind, names = len(centre), fields["kind"], fields["names"]
    check_features(width)
    fits_its_kind = width == 2 if kind == "columns" else width > 0
    require(kind in AXES and fits_its_kind, "the plane's kind or width is wrong")
    are_names = isinstance(names, list) and list(map(type, names)) == [str] * width
    require(names is None or are_names, "the plane must have {width} names, or null", width=width)
    log = log_columns(tuple(array_field(fields, "log", (None,), int).tolist()), width, None)
    weights = array_field(fields, "weights", (width, 2), float)
    rank = int(np.maximum(array_field(fields, "rank", (), int), 0))
    return Plane(kind, log, centre, weights, tuple(names) if names else None, rank)
