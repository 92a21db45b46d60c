"""Finding the columns of a model or a training set among other rows.

Columns go by name. Where either side has no names of its own, they go by their order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.limits import check_limits
from svmgui.core.plane import Plane
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, refused, tr
from svmgui.tables.choice import ColumnChoice, any_label, choose_axes, with_label
from svmgui.tables.points import choose_columns
from svmgui.tables.rows import Unlabelled
from svmgui.tables.table import Table
from svmgui.tables.words import ColumnName, find_column, find_name, has_own_names, listed, quoted


def numbers_needed(plane: Plane | None) -> int:
    """Return the `fewest_numbers` for `read_table`, if the rows are to go on this plane."""
    return 0 if plane and (plane.is_mixed or plane.inputs.width == 1) else 2


def columns_lacking(table: Table, names: Sequence[str]) -> list[str]:
    """Return those of the names that no column of the table has."""
    return _lacking(names, table.find_names(names))


def columns_like(table: Table, names: Sequence[str]) -> ColumnChoice:
    """Choose a test set's columns. `names` are the training points' features and then their label.

    If a feature is lacking, the table's likeliest two columns are taken, with a note.
    """
    *feature_names, label_name = names
    features = [index for index in table.find_names(feature_names) if index is not None]
    if len(features) == len(feature_names):
        label = find_name(table.names, label_name)
        return with_label(table, features, None if label in features else label)
    choice = choose_columns(table)
    if _go_by_name(table, feature_names):
        return replace(choice, doubtful=True, note=lack_of_training_columns(feature_names))
    return choice


def lack_of_training_columns(names: Sequence[str]) -> str:
    """Say that a test set lacks these columns."""
    return tr("The table lacks the training points' columns {names}.", names=listed(names))


def match_columns(
    wanted: Sequence[str] | None, given: Sequence[str], needed: Iterable[int] | None = None
) -> Sequence[int | None]:
    """Find each of a model's `wanted` columns among those of a data frame or a project.

    If only some are `needed`, the others may be absent, and are then None.
    """
    wanted = wanted or ()
    found = [find_name(given, name) for name in wanted]
    present = [index for index in found if index is not None]
    lacking = _lacking(wanted, found, needed) if wanted else []
    if wanted and not lacking and len(set(present)) == len(present):
        return found
    if has_own_names(wanted):
        raise SvmguiError(
            f"These points lack the model's columns {listed(lacking or wanted)}. "
            f"They have {listed(given)}."
        )
    return range(len(given))


def rows_to_classify(
    table: Table,
    names: Sequence[str] | None,
    plane: Plane | None = None,
    x: ColumnName = None,
    y: ColumnName = None,
    advice: str = "",
) -> tuple[Unlabelled, list[str]]:
    """Return every row in the columns that a model calls `names`, and notes.

    Columns that the plane does not use may be absent. `advice` ends the refusal of other names.
    """
    check_limits(table.row_count, 0)
    headings = [profile.name for profile in table.profiles]  # before any omitted zeros join them
    if plane is None or plane.inputs.values == (None, None):
        found = _two_columns(table, names or (), x, y, advice)
    elif x is None and y is None:
        found = _many_columns(table, names or (), plane)
    else:
        held = "holds text" if plane.inputs.width == 2 else f"has {plane.inputs.width}"
        raise SvmguiError(f"x and y are for a model of two columns, and this one {held}.")
    places = [place for place, index in enumerate(found) if index is not None]
    columns = [index for index in found if index is not None]
    if len(set(columns)) < len(columns):
        raise refused("The model's columns must be different columns of the table.")
    features = np.full((table.row_count, len(found)), np.nan)
    inputs = (plane.inputs if plane else Columns.of_numbers(2)).take(places)
    is_mixed = plane is not None and plane.is_mixed
    features[:, places], notes = table.values(columns, inputs, keeps_gaps=is_mixed)
    rows = table.unlabelled(np.arange(table.row_count), features, headings)
    if is_mixed:  # where a row of gaps would get a prediction
        rows.faults[table.blank_among(np.isnan(features).all(axis=1))] = "the line is blank"
    return rows, [_said(table, columns, is_mixed), *notes]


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
    if _go_by_name(table, names):
        mismatch = tr(
            "The model's columns are {wanted}, but the table has {names}.",
            wanted=listed(names),
            names=listed(table.names),
        )
        raise SvmguiError(joined(mismatch, advice))
    # A few rows to predict may well share their x.
    return choose_axes(
        table.profiles, across, up, any_label(table, (across, up)), avoid_flags=False
    )


def _many_columns(table: Table, names: Sequence[str], plane: Plane) -> Sequence[int | None]:
    """Match by name, or where one side has no names by order, if the counts leave no doubt."""
    found = table.find_names(names)
    lacking = _lacking(names, found, plane.used) if names else []
    if names and not lacking:
        return found
    if _go_by_name(table, names):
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
        label = any_label(table, [None])
        numeric = [index for index in numeric if index != label]
    if len(numeric) != width or plane.inputs.text:
        raise refused(
            "The model has {width} columns and the table has {count} of numbers, with no"
            " names to match them by.",
            width=width,
            count=len(numeric),
        )
    return numeric


def _lacking(
    names: Sequence[str], found: Sequence[int | None], needed: Iterable[int] | None = None
) -> list[str]:
    places = range(len(names)) if needed is None else needed
    return [names[place] for place in places if found[place] is None]


def _go_by_name(table: Table, names: Sequence[str]) -> bool:
    """Whether both sides have real names, so that the columns' order must not stand in for them."""
    return table.has_header and has_own_names(names)


def _said(table: Table, features: Sequence[int], is_mixed: bool) -> str:
    """Name the chosen features in a sentence."""
    names = [table.names[index] for index in features]
    if len(names) == 1:
        return tr("The feature is {name}.", name=listed(names))
    if len(names) == 2 and not is_mixed:
        return tr("x is {x} and y is {y}.", x=quoted(names[0]), y=quoted(names[1]))
    return tr("The {count:,} features are {names}.", count=len(names), names=listed(names))
