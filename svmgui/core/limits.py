"""How large a problem may be."""

from svmgui.runtime.language import refused

MAX_POINTS = 250_000
MAX_CLASSES = 64
MAX_FEATURES = 1000
MAX_VALUES = 5000  # of a text column
_FEW_VALUES = 20


def check_limits(points: int, classes: int) -> None:
    """Refuse a problem that is too large."""
    if points > MAX_POINTS:
        raise refused(
            "There are {points:,} points; the limit is {most:,}.", points=points, most=MAX_POINTS
        )
    if classes > MAX_CLASSES:
        raise refused(
            "There are {classes:,} classes; the limit is {most}.", classes=classes, most=MAX_CLASSES
        )


def check_features(count: int) -> None:
    """Refuse more columns than the axes can be made from."""
    if count > MAX_FEATURES:
        raise refused(
            "There are {count:,} columns; the limit is {most:,}. Choose some.",
            count=count,
            most=MAX_FEATURES,
        )


def check_values(name: str, count: int) -> None:
    """Refuse a text column that has too many different values."""
    if count > MAX_VALUES:
        raise refused(
            "{name!r} has {count:,} different values; the limit for text is {most:,}. Leave the "
            "column out, or merge its rare values.",
            name=name,
            count=count,
            most=MAX_VALUES,
        )


def is_mostly_distinct(values: int, cells: int) -> bool:
    """Whether a text column repeats so little that it holds IDs or remarks, and no categories."""
    return values > _FEW_VALUES and 2 * values > cells
