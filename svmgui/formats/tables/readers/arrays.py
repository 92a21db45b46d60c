"""Named arrays as tables: each matrix, with the vectors that belong to it."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmgui.formats.tables.cells.column import ParsedCells, Part
from svmgui.formats.tables.cells.grid import Grid, Sheet, check_rows, check_shape, find_sheet
from svmgui.formats.tables.cells.words import clean, listed, quoted
from svmgui.runtime.language import refused, tr

Array = NDArray[Any]
Columns = dict[str, Array]
Arrays = dict[str, Array | Columns]  # Nested names are joined by full stops.

_LABEL_WORDS = r"labels?|targets?|class(es)?|y"
_LABEL = re.compile(
    rf"(?i)({_LABEL_WORDS})(_.*|train|test|val)?|(.*[_.]|train|test)({_LABEL_WORDS})"
)
_ROLE_WORDS = re.compile(rf"(?i){_LABEL_WORDS}|data|features?|inputs?|points|x|[\W_]")
_COLUMN_NAMES = ("feature_names", "columns")
_CLASS_NAMES = ("target_names", "class_names")


def read_arrays(arrays: Arrays, wanted: str | int | None) -> Sheet:
    """The matrices are like a workbook's sheets. By default, the first that has labels is read."""
    vectors: Columns = {}
    matrices: Arrays = {}
    for name, array in arrays.items():
        if isinstance(array, dict) or (array.ndim == 2 and array.shape[1] > 1):
            matrices[name] = array
        elif array.ndim in (1, 2) and array.size:
            vectors[name] = array.ravel()
    column_names = _take(vectors, _COLUMN_NAMES)
    class_names = _take(vectors, _CLASS_NAMES)
    if not matrices:
        return Sheet(_grid_of_vectors(vectors), None, [])
    partners = {name: _partners(name, matrices, vectors) for name in matrices}
    names = sorted(matrices, key=lambda name: (not partners[name], "test" in name.lower()))
    name = names[0] if wanted is None else find_sheet(names, wanted)
    grid = _grid_of_matrix(name, matrices[name], partners[name], column_names, class_names)
    if len(names) == 1:
        return Sheet(grid, None, [])
    if wanted is None:
        grid.notes.append(
            tr("Read {name}, one of the sheets {names}.", name=quoted(name), names=listed(names))
        )
    return Sheet(grid, name, names)


def _take(vectors: Columns, keys: tuple[str, ...]) -> list[str]:
    """Remove the lists of names, and give the first."""
    found = [vectors.pop(name) for name in list(vectors) if name.rpartition(".")[2] in keys]
    return [clean(text) for text in _cells(found[0])] if found else []


def _shape(matrix: Array | Columns) -> tuple[int, ...]:
    return (
        (max(map(len, matrix.values()), default=0),) if isinstance(matrix, dict) else matrix.shape
    )


def _partners(name: str, matrices: Arrays, vectors: Columns) -> Columns:
    """yval belongs to Xval, by its name. Any other vector belongs to a matrix of its length."""
    stems = {_ROLE_WORDS.sub("", other).lower() for other in matrices}
    own_stem = _ROLE_WORDS.sub("", name).lower()
    shape = _shape(matrices[name])
    found = {}
    for other, vector in vectors.items():
        stem = _ROLE_WORDS.sub("", other).lower()
        if (stem == own_stem and _LABEL.fullmatch(other)) or (
            stem not in stems and len(vector) == max(shape)
        ):
            found[other] = vector
    # Beside labels, a list of another length names the classes. Alone, it is labels with a slip.
    fitting = {other: vector for other, vector in found.items() if len(vector) == shape[0]}
    if fitting or len(shape) == 1:
        return fitting
    return {other: vector for other, vector in found.items() if len(vector) == max(shape)} or found


def _grid_of_matrix(
    name: str,
    matrix: Array | Columns,
    vectors: Columns,
    column_names: list[str],
    class_names: list[str],
) -> Grid:
    notes = []
    if isinstance(matrix, dict):
        names = list(matrix)
        columns = list(matrix.values())
    else:
        height, width = matrix.shape
        lengths = {len(vector) for vector in vectors.values()}
        is_sideways = lengths == {width} if lengths else 1 < height <= 3 and width >= 10
        if is_sideways and height != width:  # As MATLAB's users often keep their points.
            matrix = matrix.T
            notes.append(tr("Each column of {name} is a point.", name=quoted(name)))
        check_shape(*matrix.shape)
        columns = list(matrix.T)
        names = column_names if len(column_names) == len(columns) else [""] * len(columns)
    rows = len(columns[0]) if columns else 0
    grid = Grid(names + [""] * len(vectors), notes=notes)
    for other, vector in vectors.items():
        if len(vector) != rows:
            raise refused(
                "{name} has {rows:,} rows, but {other} has {other_rows:,}.",
                name=quoted(name),
                rows=rows,
                other=quoted(other),
                other_rows=len(vector),
            )
        grid.stand_ins[len(columns)] = other
        if _LABEL.fullmatch(other) and grid.label is None:
            grid.label = len(columns)
            vector = _named_classes(vector, class_names)
        columns.append(vector)
    return _filled(grid, columns)


def _named_classes(labels: Array, class_names: list[str]) -> Array:
    """scikit-learn's labels are places in its list of names."""
    if not class_names:
        return labels
    names = {form: name for k, name in enumerate(class_names) for form in (f"{k}", f"{k}.0")}
    cells = list(_cells(labels))
    return (
        np.array([names[cell] for cell in cells], object) if names.keys() >= set(cells) else labels
    )


def _grid_of_vectors(vectors: Columns) -> Grid:
    lengths = Counter(map(len, vectors.values()))
    rows = max(lengths, key=lambda length: (lengths[length], length), default=0)
    kept = [name for name, vector in vectors.items() if len(vector) == rows]
    if len(kept) < 2:
        raise refused("The file holds no matrix, no records and no two columns of one length.")
    grid = Grid([clean(name.rpartition(".")[2]) for name in kept])
    if others := [name for name, vector in vectors.items() if len(vector) != rows]:
        grid.notes.append(
            tr("Left out {names}, whose length is not {rows:,}.", names=listed(others), rows=rows)
        )
    return _filled(grid, [vectors[name] for name in kept])


def _filled(grid: Grid, columns: list[Array]) -> Grid:
    if columns and (rows := len(columns[0])):
        check_rows(rows)
        check_shape(rows, len(columns))
        grid.add_columns(range(1, rows + 1), map(_cells, columns))
    return grid


def _cells(vector: Array) -> Part:
    if vector.dtype.kind in "iuf":
        return ParsedCells(
            vector, lambda row: str(vector[row]), lambda: vector.astype(str).tolist()
        )
    return [
        value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        for value in vector.tolist()
    ]
