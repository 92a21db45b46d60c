"""What earlier releases stored, brought up to date. Readers see only the present version.

A new setting needs nothing here: a file that lacks it gets its default. Any other change to a
format needs a new version, a step from the one before, and a sample in `tests/stored/`.
"""

from typing import Any

VERSIONS = {"model": 3, "project": 3}

# For each kind of file and each version, the fields that the next version added, with the values
# that keep an earlier file's meaning.
_ADDED_AFTER: dict[tuple[str, int], dict[str, Any]] = {
    ("model", 1): {"plane": None, "shift": 0.0, "ranges": None},
    ("model", 2): {},
    ("project", 1): {
        "positive": "sorted",
        **dict.fromkeys(["plane", "features", "lines", "cells", "unlabelled"]),
    },
    ("project", 2): {"handout": False},
}


def upgraded(kind: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a "model" or a "project" of any earlier version, as they are today."""
    for version in range(fields["version"], VERSIONS[kind]):
        fields = fields | _ADDED_AFTER[kind, version]
        if version == 2:
            for points in fields, *(fields.get("lesson") or {}).get("points", []):
                _add_no_text_or_gaps(points)
    return fields


def _add_no_text_or_gaps(points: dict[str, Any]) -> None:
    if isinstance(plane := points["plane"], dict):
        plane.update(values=[None] * len(plane["centre"]), text=[])
        points.setdefault("gaps", [])
