"""How large a problem may be."""

from svmgui.runtime.language import refused

MAX_POINTS = 250_000
MAX_CLASSES = 64
MAX_FEATURES = 1000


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
            "There are {count:,} columns of numbers; the limit is {most:,}. Choose some.",
            count=count,
            most=MAX_FEATURES,
        )
