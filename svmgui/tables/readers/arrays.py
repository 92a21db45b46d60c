"""Named arrays as tables, and MATLAB's and NumPy's files as named arrays. Nothing is unpickled."""

import io
import math
import re
import struct
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmgui.runtime.files import MAX_BYTES, check_size
from svmgui.runtime.language import later, refused, tr
from svmgui.tables.grid import Grid, ParsedCells, Part, check_cells, check_shape, find_sheet
from svmgui.tables.readers.refusals import TOO_LARGE_UNPACKED, opened_zip, refusing_damage
from svmgui.tables.words import clean, listed, quoted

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

_MAT_HEADER = 128  # Bytes.
_MAT_COMPRESSED = 15  # The type of an element.
_NOT_NUMPY = later("This is not a readable NumPy file: {cause}.")
_NOT_MATLAB = later("This is not a readable MATLAB file: {cause}.")


def read_arrays(arrays: Arrays, wanted: str | int | None) -> Grid:
    """Read the `wanted` matrix, as one would a sheet, or else the first that has labels."""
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
        return _grid_of_vectors(vectors)
    partners = {name: _partners(name, matrices, vectors) for name in matrices}
    names = sorted(matrices, key=lambda name: (not partners[name], "test" in name.lower()))
    name = names[0] if wanted is None else find_sheet(names, wanted)
    grid = _grid_of_matrix(name, matrices[name], partners[name], column_names, class_names)
    if len(names) > 1:
        grid.sheet, grid.sheets = name, names
    if len(names) > 1 and wanted is None:
        grid.notes.append(
            tr("Read {name}, one of the sheets {names}.", name=quoted(name), names=listed(names))
        )
    return grid


def _take(vectors: Columns, keys: tuple[str, ...]) -> list[str]:
    """Remove the vectors with these keys, which hold names, and return the first of them."""
    found = [vectors.pop(name) for name in list(vectors) if name.rpartition(".")[2] in keys]
    return [clean(text) for text in _cells(found[0])] if found else []


def _shape(matrix: Array | Columns) -> tuple[int, ...]:
    if isinstance(matrix, dict):
        return (max(map(len, matrix.values()), default=0),)
    return matrix.shape


def _partners(name: str, matrices: Arrays, vectors: Columns) -> Columns:
    """Return a matrix's vectors: yval goes with Xval by name, and any other by its length."""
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
    """Put names in the place of labels that index a list of names, as scikit-learn's do."""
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


def is_mat(data: bytes) -> bool:
    """Whether this is a file of MATLAB's versions 5 to 7."""
    return data[_MAT_HEADER - 4 : _MAT_HEADER] in (b"\0\1IM", b"\1\0MI")


def is_numpy(data: bytes) -> bool:
    """Whether this is an .npy file, or a zip archive that starts with such a file."""
    name_length = int.from_bytes(data[26:28], "little")
    is_npz = data.startswith(b"PK\3\4") and data[30 : 30 + name_length].endswith(b".npy")
    return is_npz or data.startswith(b"\x93NUMPY")


def load_numpy(data: bytes) -> Arrays:
    """Load the arrays of an .npz file, or the array of an .npy file."""
    with refusing_damage(_NOT_NUMPY):
        if not data.startswith(b"PK"):
            return {"data": _load_npy(data)}
        with opened_zip(data) as archive:
            names = archive.namelist()
            arrays = {name.removesuffix(".npy"): _load_npy(archive.read(name)) for name in names}
    if {"data", "shape"} <= arrays.keys() and arrays.keys() & {"format", "indptr"}:
        raise refused(
            "This file holds a SciPy sparse matrix, which cannot be read. Save the matrix with"
            " its labels: numpy.savez(path, X=matrix.toarray(), y=labels)."
        )
    return arrays


def _load_npy(data: bytes) -> Array | Columns:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise refused(
            "This NumPy file holds a pickle, which could run code. Save arrays of numbers or text."
        ) from None
    check_cells(array.size)
    if array.dtype.names:
        return {name: array[name].ravel() for name in array.dtype.names}
    return array


def load_mat(data: bytes) -> Arrays:
    """Load the arrays of a .mat file, including those inside structs."""
    from scipy.io import loadmat, whosmat

    with refusing_damage(_NOT_MATLAB), warnings.catch_warnings(action="ignore"):
        check_size(_unpacked_size(data), TOO_LARGE_UNPACKED)
        for _, shape, _ in whosmat(io.BytesIO(data)):
            check_cells(math.prod(map(int, shape)))
        return dict(_arrays_in(loadmat(io.BytesIO(data), simplify_cells=True), ""))


def _arrays_in(struct: dict[str, Any], prefix: str) -> Iterator[tuple[str, Array]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _arrays_in(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray"):  # A sparse matrix, as LIBSVM's interface wants.
            check_cells(math.prod(map(int, value.shape)))
            yield prefix + name, value.toarray().squeeze()
        elif isinstance(value, np.ndarray) and not name.startswith("__") and not value.dtype.names:
            yield prefix + name, value


def _unpacked_size(data: bytes) -> int:
    """Count the bytes of a .mat file when unpacked, but only until they pass the limit."""
    tag = struct.Struct("<II" if data[_MAT_HEADER - 2] == ord("I") else ">II")
    position = _MAT_HEADER
    size = 0
    while position + tag.size <= len(data) and size <= MAX_BYTES:
        kind, length = tag.unpack_from(data, position)
        element = data[position + tag.size : position + tag.size + length]
        if kind == _MAT_COMPRESSED:
            element = zlib.decompressobj().decompress(element, MAX_BYTES + 1)
        size += len(element)
        position += tag.size + length
    return size
