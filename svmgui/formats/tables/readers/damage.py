"""The failures of the libraries that parse files for us, as refusals."""

from collections.abc import Iterator
from contextlib import contextmanager

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused


@contextmanager
def refusing_damage(refusal: str) -> Iterator[None]:
    """Whatever goes wrong inside, the user gets `refusal`, a marked text with a {cause}."""
    try:
        yield
    except (SvmguiError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        cause = " ".join(str(error).split())[:100].rstrip(".") or type(error).__name__
        raise refused(refusal, cause=cause) from error
