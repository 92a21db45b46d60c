"""What the readers of a project's fields share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused, tr

Fields = dict[str, Any]


def require(condition: object, fault: str) -> None:
    """Refuse the file with this fault, unless the condition holds."""
    if not condition:
        raise SvmguiError(fault)


def text_field(fields: Fields, name: str) -> str:
    """Empty if it is absent."""
    text = fields.get(name, "")
    require(isinstance(text, str), tr("{name!r} must be text", name=name))
    return str(text)


def list_field(fields: Fields, name: str, kind: type[str] | type[Fields]) -> list[Any]:
    """A list of texts or of objects, which is empty if it is absent."""
    items = fields.get(name, [])
    is_sound = isinstance(items, list) and all(isinstance(item, kind) for item in items)
    if kind is str:
        require(is_sound, tr("{name!r} must be a list of texts", name=name))
    else:
        require(is_sound, tr("{name!r} must be a list of objects", name=name))
    return list(items)


def is_index(value: object, end: float) -> bool:
    """Whether it is a whole number from 0 up to, but not with, `end`."""
    return type(value) is int and 0 <= value < end


@contextmanager
def within(sentence: str, number: int) -> Iterator[None]:
    """A fault in here is told by the `sentence`, which places the {fault} in part {number}."""
    try:
        yield
    except KeyError as error:
        fault = tr("the field {name} is missing", name=error)
        raise refused(sentence, number=number, fault=fault) from None
    except (ValueError, TypeError) as error:
        raise refused(sentence, number=number, fault=error) from None
