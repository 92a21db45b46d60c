"""A cache for what has texts in it, or depends on their size."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

from svmgui.runtime.language import current_language

T = TypeVar("T")


def cached_by_language(size: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """As `lru_cache`, but a result is used again only in the language that it was made in."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        cached = lru_cache(size)(lambda _language, *arguments: function(*arguments))

        @wraps(function)
        def look_up(*arguments: Any) -> T:
            return cached(current_language(), *arguments)

        return look_up

    return decorate
