"""MATLAB's and NumPy's files as named arrays. Nothing in them is unpickled."""

import io
import math
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmgui.formats.atomic import MAX_BYTES, check_size
from svmgui.formats.tables.cells.grid import MAX_CELLS
from svmgui.formats.tables.readers.arrays import Array, Arrays, Columns
from svmgui.formats.tables.readers.damage import refusing_damage
from svmgui.runtime.language import later, refused

_MAT_HEADER = 128  # Bytes.
_MAT_COMPRESSED = 15  # The type of an element.
_TOO_LARGE = later("The unpacked file is larger than the limit of {limit} MB.")
_NOT_NUMPY = later("This is not a readable NumPy file: {cause}.")
_NOT_MATLAB = later("This is not a readable MATLAB file: {cause}.")


def is_mat(data: bytes) -> bool:
    """MATLAB's versions 5 to 7."""
    return data[_MAT_HEADER - 4 : _MAT_HEADER] in (b"\0\1IM", b"\1\0MI")


def is_numpy(data: bytes) -> bool:
    """An .npy file, or a zip archive that starts with one."""
    name_length = int.from_bytes(data[26:28], "little")
    is_npz = data.startswith(b"PK\3\4") and data[30 : 30 + name_length].endswith(b".npy")
    return is_npz or data.startswith(b"\x93NUMPY")


def load_numpy(data: bytes) -> Arrays:
    """The arrays of an .npz file, or the one of an .npy file."""
    with refusing_damage(_NOT_NUMPY):
        if not data.startswith(b"PK"):
            return {"data": _load_npy(data)}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            check_size(sum(entry.file_size for entry in entries), _TOO_LARGE)
            arrays = {
                entry.filename.removesuffix(".npy"): _load_npy(archive.read(entry))
                for entry in entries
            }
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
    _check_cells(array.shape)
    if array.dtype.names:
        return {name: array[name].ravel() for name in array.dtype.names}
    return array


def load_mat(data: bytes) -> Arrays:
    """The arrays of a .mat file, those inside structs too."""
    from scipy.io import loadmat, whosmat

    with refusing_damage(_NOT_MATLAB), warnings.catch_warnings(action="ignore"):
        check_size(_unpacked_size(data), _TOO_LARGE)
        for _, shape, _ in whosmat(io.BytesIO(data)):
            _check_cells(shape)
        return dict(_arrays_in(loadmat(io.BytesIO(data), simplify_cells=True), ""))


def _arrays_in(struct: dict[str, Any], prefix: str) -> Iterator[tuple[str, Array]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _arrays_in(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray"):  # A sparse matrix, as LIBSVM's interface wants.
            _check_cells(value.shape)
            yield prefix + name, value.toarray().squeeze()
        elif isinstance(value, np.ndarray) and not name.startswith("__") and not value.dtype.names:
            yield prefix + name, value


def _check_cells(shape: tuple[int, ...]) -> None:
    if (cells := math.prod(map(int, shape))) > MAX_CELLS:
        raise refused(
            "An array has {cells:,} values; the limit is {limit:,} cells.",
            cells=cells,
            limit=MAX_CELLS,
        )


def _unpacked_size(data: bytes) -> int:
    """Counted only until it passes the limit."""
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
