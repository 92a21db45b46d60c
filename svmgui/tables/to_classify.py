"""Finding a model's columns in a table that needs no labels."""

from collections.abc import Sequence

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.core.plane import Plane
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, refused, tr
from svmgui.tables.choice import choose_axes
from svmgui.tables.rows import Unlabelled
from svmgui.tables.table import Table
from svmgui.tables.words import ColumnName, find_column, has_own_names, listed


def rows_to_classify(
    table: Table,
    names: Sequence[str] | None,
    plane: Plane | None = None,
    x: ColumnName = None,
    y: ColumnName = None,
    advice: str = "",
) -> tuple[Unlabelled, list[str]]:
    """Every row, in the columns that a model calls `names`, and notes.

    Columns that the plane does not use may be absent. `advice` ends a refusal for other names.
    """
    check_limits(table.row_count, 0)
    headings = list(table.headings)  # before any omitted zeros join them
    if plane is None or len(plane.weights) == 2:
        found = _two_columns(table, names or (), x, y, advice)
    elif x is None and y is None:
        found = _many_columns(table, names or (), plane)
    else:
        raise SvmguiError(
            f"x and y are for a model of two columns, and this one has {len(plane.weights)}."
        )
    places = [place for place, index in enumerate(found) if index is not None]
    columns = [index for index in found if index is not None]
    if len(set(columns)) < len(columns):
        raise refused("The model's columns must be different columns of the table.")
    features = np.full((table.row_count, len(found)), np.nan)
    features[:, places], notes = table.values(columns)
    rows = table.unlabelled(np.arange(table.row_count), features, headings)
    return rows, [table.said(columns), *notes]


def _two_columns(
    table: Table, names: Sequence[str], x: ColumnName, y: ColumnName, advice: str
) -> Sequence[int | None]:
    across, up = find_column(table.names, x), find_column(table.names, y)
    named_across, named_up = table.find_names(names) or (None, None)
    if None not in (named_across, named_up) or (across, up).count(None) == 1:
        across = named_across if across is None else across
        up = named_up if up is None else up
    if across is not None and up is not None:
        return across, up
    if table.has_header and has_own_names(names):
        mismatch = tr(
            "The model's columns are {wanted}, but the table has {names}.",
            wanted=listed(names),
            names=listed(table.names),
        )
        raise SvmguiError(joined(mismatch, advice))
    # A few rows to predict may well share their x.
    return choose_axes(table.profiles, across, up, table.any_label((across, up)), avoid_flags=False)


def _many_columns(table: Table, names: Sequence[str], plane: Plane) -> Sequence[int | None]:
    """By name. Where one side has no names, by order, if the counts leave no doubt."""
    found = table.find_names(names)
    lacking = [names[place] for place in plane.used if found[place] is None] if names else []
    if names and not lacking:
        return found
    if table.has_header and has_own_names(names):
        raise refused(
            "The table lacks the model's columns {lacking}. It has {names}.",
            lacking=listed(lacking),
            names=listed(table.names),
        )
    width = len(plane.weights)
    if len(table.names) == width:
        return range(width)
    numeric = [i for i, p in enumerate(table.profiles) if p.is_measurement]
    if len(numeric) > width:
        label = table.any_label([None])
        numeric = [index for index in numeric if index != label]
    if len(numeric) != width:
        raise refused(
            "The model has {width} columns and the table has {count} of numbers, with no"
            " names to match them by.",
            width=width,
            count=len(numeric),
        )
    return numeric
