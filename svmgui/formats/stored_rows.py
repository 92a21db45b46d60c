"""Rows' own cells, and rows to classify, as fields of a project file."""

from typing import Any

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.formats.stored import array_field
from svmgui.formats.tables.rows import Cells, Unlabelled
from svmgui.runtime.language import refused


def cells_to_json(cells: Cells | None) -> dict[str, Any] | None:
    """Only the rows that are in use: an erased point's cells are not kept."""
    if cells is None:
        return None
    columns = [
        {"name": name, "cells": np.array(cells.column(index), object)}
        for index, name in enumerate(cells.names)
    ]
    roles = {"id": cells.id_name, "group": cells.group_name}
    return {"lines": cells.lines, **roles, "order": cells.order, "columns": columns}


def cells_from_json(obj: dict[str, Any], count: int) -> Cells:
    """Of `count` rows."""
    names = _texts([column["name"] for column in obj["columns"]])
    if obj["id"] not in (None, *names):
        raise refused("the column of IDs does not exist")
    if obj.get("group") not in (None, *names):
        raise refused("the column of groups does not exist")
    return Cells(
        names=tuple(names),
        columns=tuple(_texts(column["cells"], count) for column in obj["columns"]),
        rows=np.arange(count),
        lines=array_field(obj, "lines", (count,), int),
        id_name=obj["id"],
        order=tuple(_texts(obj["order"])),
        group_name=obj.get("group"),
    )


def unlabelled_to_json(rows: Unlabelled | None) -> dict[str, Any] | None:
    """JSON has no NaN, so the gaps are listed apart."""
    if rows is None:
        return None
    return {
        "features": np.nan_to_num(rows.features),
        "gaps": np.flatnonzero(np.isnan(rows.features)),
        "faults": rows.faults,
        "sources": rows.sources,
        "cells": cells_to_json(rows.cells),
    }


def unlabelled_from_json(obj: dict[str, Any], width: int) -> Unlabelled:
    """With `width` features each."""
    features = array_field(obj, "features", (None, width), float)
    count = len(features)
    check_limits(count, 0)
    features.put(array_field(obj, "gaps", (None,), int), np.nan)
    return Unlabelled(
        features,
        cells_from_json(obj["cells"], count),
        faults=np.array(_texts(obj["faults"], count), object),
        sources=np.array(_texts(obj["sources"], count), object),
    )


def _texts(value: Any, count: int | None = None) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise refused("the rows' cells and their names must be lists of text")
    if count not in (None, len(value)):
        raise refused(
            "a column has {cells:,} cells for {rows:,} rows", cells=len(value), rows=count
        )
    return value
