"""The one error and the one warning that users see, and the limits."""

MAX_POINTS = 250_000
MAX_CLASSES = 64


class SvmguiError(ValueError):
    """A refusal. Its message is one line that names the cause."""


class ConvergenceWarning(UserWarning):
    """A fit ended before it met its tolerance."""


def check_limits(points: int, classes: int) -> None:
    if points > MAX_POINTS:
        raise SvmguiError(f"There are {points:,} points; the limit is {MAX_POINTS:,}.")
    if classes > MAX_CLASSES:
        raise SvmguiError(f"There are {classes:,} classes; the limit is {MAX_CLASSES}.")
