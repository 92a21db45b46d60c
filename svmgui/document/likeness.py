"""Whether work that was done for one document holds for another."""

from collections.abc import Collection
from dataclasses import fields

from svmgui.document.document import Document


def differ_only_in(before: Document, after: Document, settings: Collection[str]) -> bool:
    """Whether no edit lies between the two, other than of these settings."""
    parts = [field.name for field in fields(Document) if field.name != "settings"]
    if any(getattr(before, part) is not getattr(after, part) for part in parts):
        return False
    old, new = before.settings.as_dict(), after.settings.as_dict()
    return all(old[name] == new[name] for name in old if name not in settings)


def share_points(one: Document, other: Document) -> bool:
    """Whether the two hold the very same rows and classes, whatever their settings and signs."""
    parts = {field.name for field in fields(Document)} - {"settings", "positive_style"}
    return all(getattr(one, part) is getattr(other, part) for part in parts)
