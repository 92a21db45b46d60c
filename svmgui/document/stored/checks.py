"""What the readers of a project's fields share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from svmgui.runtime.errors import SvmguiError

Fields = dict[str, Any]


def require(condition: object, fault: str) -> None:
    """Refuse the file with this fault, unless the condition holds."""
    if not condition:
        raise SvmguiError(fault)


def text_field(fields: Fields, name: str) -> str:
    """Empty if it is absent."""
    text = fields.get(name, "")
    require(isinstance(text, str), f"{name!r} must be text")
    return str(text)


def list_field(fields: Fields, name: str, kind: type[str] | type[Fields]) -> list[Any]:
    """A list of texts or of objects, which is empty if it is absent."""
    items = fields.get(name, [])
    is_sound = isinstance(items, list) and all(isinstance(item, kind) for item in items)
    require(is_sound, f"{name!r} must be a list of {'texts' if kind is str else 'objects'}")
    return list(items)


def is_index(value: object, end: float) -> bool:
    """Whether it is a whole number from 0 up to, but not with, `end`."""
    return type(value) is int and 0 <= value < end


@contextmanager
def within(part: str) -> Iterator[None]:
    """A fault in here is said to be in this part of the file."""
    try:
        yield
    except KeyError as error:
        raise SvmguiError(f"in {part}, the field {error} is missing") from None
    except (ValueError, TypeError) as error:
        raise SvmguiError(f"in {part}, {error}") from None
