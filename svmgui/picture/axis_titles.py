"""What the plane's axes are called in a picture."""

from svmgui.document.document import Document


def axis_titles(document: Document) -> tuple[str, str] | None:
    """Across and up. None if the columns have no names of their own."""
    across, up, _ = document.columns
    plane = document.plane
    if plane is None:
        return None if (across, up) == ("x", "y") else (across, up)
    named = zip(plane.titles, plane.log_axes, strict=True)
    across, up = (f"{name} (log scale)" if is_log else name for name, is_log in named)
    return across, up if plane.weights[:, 1].any() else ""
