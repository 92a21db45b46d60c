"""Other columns of the same table, with the settings and the test set carried over."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from svmgui.core.settings import with_allowed_strategy
from svmgui.document.document import Document, document_of
from svmgui.document.history import State
from svmgui.document.importing import Axes, Import, read_import, with_columns
from svmgui.document.rows import rows_csv, with_table_to_classify
from svmgui.exports.rows import AsWritten, csv_text
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr
from svmgui.runtime.watch import Watch
from svmgui.tables import ColumnChoice, read_table
from svmgui.tables.matching import rows_to_classify
from svmgui.tables.points import points_of
from svmgui.tables.rows import Unlabelled
from svmgui.tables.words import distinct_names


class Rechosen(NamedTuple):
    """The document in its new columns. Each loss is a sentence on rows that it lacks."""

    document: Document
    test_tables: tuple[Import, ...]
    losses: list[str]


def rechoose(state: State, old: Import, new: Import) -> Rechosen:
    """Carry `state`, which was made from the reading `old`, over to `new`. Edits are dropped."""
    assert old.points is not None and new.points is not None and new.document is not None
    own = new.document.settings
    has_same_classes = new.document.classes == state.document.classes
    settings = replace(
        state.document.settings,
        standardize=own.standardize,
        **with_allowed_strategy(state.document.settings, own.axes),
        log=own.log,
        class_weight=None,
        min_recall=state.document.settings.min_recall if has_same_classes else None,
    )
    document = replace(new.document, settings=settings)
    if has_same_classes:
        document = replace(document, positive_style=state.document.positive_style)
    losses, test_tables = [], []

    assert state.document.lines is not None  # it was read from a table
    split_off = np.intersect1d(state.document.lines[state.document.test], old.points.lines)
    if len(split_off):
        test = np.isin(new.points.lines, split_off)
        if new.table.sheet != old.table.sheet:
            losses.append(tr("The test set was split off from the rows of another sheet."))
        elif test.all() or not test.any():
            losses.append(tr("These columns leave no rows on one side of the split."))
        else:
            document = document.with_test(test)

    for test_table in state.test_tables:
        try:
            reading = _in_new_columns(test_table, old, new)
            assert reading.points is not None
            document = document.with_test_points(reading.points)
            test_tables.append(reading)
        except SvmguiError as error:
            assert isinstance(test_table.source, Path)  # a test set cannot be pasted
            lost = later("The test points from {file} cannot be kept. {reason}")
            losses.append(tr(lost, file=test_table.source.name, reason=error))

    if (rows := state.document.unlabelled) and (rows := rows.take(rows.sources != "")):
        source = rows.sources[0]
        try:
            document = with_table_to_classify(document, _read_again(rows, document), source)
        except SvmguiError as error:
            lost = later("The classified rows from {file} cannot be kept. {reason}")
            losses.append(tr(lost, file=source, reason=error))
    return Rechosen(document, tuple(test_tables), losses)


def _read_again(rows: Unlabelled, document: Document) -> Unlabelled:
    """Find the document's columns among the cells that the rows to classify came with."""
    cells = {name: column for name, column in rows.cells.by_name().items() if any(column)}
    numbers = np.arange(len(rows))  # so that no line is blank
    text = csv_text(distinct_names([*cells, "row"]), [*map(AsWritten, cells.values()), numbers])
    content = text.encode(errors="replace")
    table = read_table(content, encoding="utf-8", header=True, fewest_numbers=0)
    found, _ = rows_to_classify(table, document.feature_names, document.plane)
    return replace(rows, features=np.where(rows.faults[:, None] == "", found.features, np.nan))


def own_reading(document: Document) -> Import:
    """Read a document's own rows as a table, for work whose original table is not at hand."""
    content = rows_csv(document, np.arange(len(document.X)), {}).encode(errors="replace")
    group: str | Literal[False] = document.own_cells.group_name or False
    reading = read_import(content, Watch(), group=group, encoding="utf-8", header=True)
    width, plane = len(document.feature_names), document.plane
    columns = ColumnChoice(tuple(range(width)), width, text=frozenset(document.inputs.text))
    axes = Axes(plane.kind, frozenset(plane.inputs.log), plane.rank) if plane else Axes()
    reading = reading._replace(is_wide=reading.is_wide or width != 2 or bool(columns.text))
    if not document.has_gaps:
        reading = with_columns(reading, columns, axes)
        if reading.refusal:  # edits may have left too few rows to make the axes from
            raise SvmguiError(reading.refusal)
        return reading
    points = points_of(reading.table, columns, plane)  # another pair would have other rows
    again = document_of(points, document.settings, plane=plane)
    return reading.asking_for(columns, axes)._replace(points=points, document=again)


def as_read(document: Document, reading: Import) -> Document:
    """Give a document the line numbers of its `own_reading`, in place of the original file's."""
    assert reading.points is not None
    return replace(document, lines=reading.points.lines)


def rechoose_own(state: State, old: Import, new: Import) -> Rechosen:
    """Do as `rechoose`, where `old` is the document's `own_reading`. Rows keep their lines."""
    assert old.points is not None and new.points is not None
    document = state.document
    renumbered = state._replace(document=as_read(document, old), test_tables=())
    chosen = rechoose(renumbered, old, new).document
    rows = old.points.lines.searchsorted(new.points.lines)
    lines = np.zeros(len(rows), np.int64) if document.lines is None else document.lines[rows]
    cells = chosen.cells and replace(chosen.cells, lines=document.own_cells.lines[rows])
    return Rechosen(replace(chosen, lines=lines, cells=cells), (), [])


def has_edits(state: State, reading: Import) -> bool:
    """Whether choosing columns would drop work: the same columns would not give `state` back."""
    document, again = state.document, rechoose(state, reading, reading).document
    return not (
        document.classes == again.classes
        and np.array_equal(document.rows, again.rows, equal_nan=True)
        and np.array_equal(document.labels, again.labels)
        and np.array_equal(document.test, again.test)
    )


def _in_new_columns(test_table: Import, old: Import, new: Import) -> Import:
    """Read a test table in the new columns. One that was in use keeps the partner that it had."""
    partners = {name: index for index, name in enumerate(test_table.table.names)}
    assert old.points is not None and new.points is not None and new.document is not None
    in_table = dict(zip(old.points.columns, _names(old), strict=True))
    in_use = (in_table.get(name, name) for name in test_table.names)
    partners.update(zip(in_use, _indices(test_table), strict=True))
    for name in _names(new):
        if name not in partners:
            raise refused("It has no column {name!r}.", name=name)
    *features, label = (partners[name] for name in _names(new))
    columns = replace(test_table.columns, features=tuple(features), label=label)
    like_new = test_table._replace(names=new.points.columns, plane=new.document.plane)
    reading = with_columns(like_new, columns)
    if reading.points is None:
        raise SvmguiError(reading.refusal)
    return reading


def _indices(reading: Import) -> list[int]:
    return [*reading.columns.features, reading.columns.label]


def _names(reading: Import) -> list[str]:
    return [reading.table.names[index] for index in _indices(reading)]
