"""A plane, as a field of a model file or a project."""

from typing import Any

import numpy as np

from svmgui.core.limits import check_features
from svmgui.core.plane import AXES, Plane, log_columns
from svmgui.formats.stored import array_field
from svmgui.runtime.language import refused


def plane_to_json(plane: Plane | None) -> dict[str, Any] | None:
    """`weights` has a pair of numbers for each column."""
    if plane is None:
        return None
    return {
        name: getattr(plane, name) for name in ("kind", "names", "log", "centre", "weights", "rank")
    }


def plane_from_json(fields: Any) -> Plane | None:
    """Checked, or else a refusal."""
    if fields is None:
        return None
    centre = array_field(fields, "centre", (None,), float)
    width, kind, names = len(centre), fields["kind"], fields["names"]
    check_features(width)
    if kind not in AXES or width == 0 or (kind == "columns" and width != 2):
        raise refused("the plane's kind or width is wrong")
    if names is not None and (
        not isinstance(names, list) or list(map(type, names)) != [str] * width
    ):
        raise refused("the plane must have {width} names, or null", width=width)
    log = log_columns(tuple(array_field(fields, "log", (None,), int).tolist()), width, None)
    weights = array_field(fields, "weights", (width, 2), float)
    rank = int(np.maximum(array_field(fields, "rank", (), int), 0))
    return Plane(kind, log, centre, weights, tuple(names) if names else None, rank)
