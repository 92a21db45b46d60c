"""What the plane's axes are called in a picture."""

from svmgui.document.document import Document
from svmgui.runtime.language import tr


def axis_titles(document: Document) -> tuple[str, str] | None:
    """Across and up. None if the columns have no names of their own."""
    across, up, _ = document.columns
    plane = document.plane
    if plane is None:
        return None if (across, up) == ("x", "y") else (across, up)
    titles = map(tr, plane.titles) if plane.is_mixed else plane.titles  # or they are the user's
    named = zip(titles, plane.log_axes, strict=True)
    across, up = (tr("{name} (log scale)", name=name) if is_log else name for name, is_log in named)
    return across, up if plane.weights[:, 1].any() else ""


def names_in(document: Document) -> list[str]:
    """The user's words that a picture may show: those of the axes, and of the classes."""
    return [*(axis_titles(document) or ()), *(info.name for info in document.classes)]
