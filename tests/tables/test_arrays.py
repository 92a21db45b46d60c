"""MATLAB's, NumPy's and JSON files, as their own libraries write them; and what we refuse."""

import gzip
import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from svmgui import SvmguiError, read_points
from svmgui.tables import read_table
from tests.tables.coordinates import read_coordinates

X = np.array([[1.5, -2.25], [1200.5, 0.1], [0, 4], [3.75, 1 / 3]])
Y = np.array([1, -1, 1, -1])
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": Y})


def written(save, *arguments, **options):
    save(stream := io.BytesIO(), *arguments, **options)
    return stream.getvalue()


def mat(**arrays):
    return written(savemat, arrays, do_compression=True)


def npz(**arrays):
    return written(np.savez_compressed, **arrays)


def as_json(**arrays):
    return json.dumps(arrays, default=np.ndarray.tolist).encode()


@pytest.mark.parametrize("save", [mat, npz, as_json])
@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y},
        {"y": Y[:, None].astype(float), "X": X},
        {"data": X, "target": Y, "classes": np.array([-1, 1])},
        {"X": X.T, "t": Y},
        {"X_test": X + 1, "y_test": -Y, "X_train": X, "y_train": Y},
        {"X": X + 1, "Xval": X, "yval": Y},
        {"table": np.column_stack([X, Y])},
        {"x": X[:, 0], "y": X[:, 1], "label": Y},
    ],
)
def test_named_arrays(save, arrays):
    points = read_points(save(**arrays))
    assert (points.X.tolist(), points.labels.tolist()) == (X.tolist(), Y.tolist())
    assert points.lines.tolist() == [1, 2, 3, 4]


OTHER_FORMS = {
    "struct": mat(set={"X": X, "y": Y}),
    "sparse": mat(inst=sparse.csc_array(X), label=Y),
    "uncompressed": written(savemat, {"X": X, "y": Y}),
    "npy": written(np.save, np.column_stack([X, Y])),
    "npy records": written(np.save, FRAME.to_records(index=False)),
    "unnamed npz": written(np.savez, X, Y),
    "records": json.dumps(FRAME.to_dict("records")).encode(),
    "fenced": b"```json\n// leaves\n" + as_json(X=X, y=Y) + b"\n```",
    "wrapped records": as_json(classes=[-1, 1], points=FRAME.to_dict("records")),
    "lines": "\n".join(map(json.dumps, FRAME.to_dict("records"))).encode(),
    "nested": as_json(rows=[{"x": x, "y": y} for x, y in zip(X, Y.tolist(), strict=True)]),
    "rows": json.dumps([list(FRAME), *FRAME.to_numpy().tolist()]).encode(),
    **{form: json.dumps(FRAME.to_dict(form)).encode() for form in ("dict", "index", "split")},
}


@pytest.mark.parametrize("form", OTHER_FORMS)
def test_other_forms(form):
    points = read_points(OTHER_FORMS[form])
    assert (points.X.tolist(), points.labels.tolist()) == (X.tolist(), Y.tolist())


@pytest.mark.parametrize("save", [mat, npz, as_json])
def test_names_of_columns_and_classes(save):
    names = {"feature_names": np.array(["u", "vv"]), "target_names": np.array(["oak", "birch"])}
    points = read_points(save(data=X, target=np.array([0, 1, 1, 0]), **names))
    assert points.columns == ("u", "vv", "target")
    assert points.labels.tolist() == ["oak", "birch", "birch", "oak"]


def test_matrices_are_sheets():
    data = mat(X=X, y=Y, Xval=X[:3] + 1, yval=Y[:3])
    assert read_table(data).sheets == ["X", "Xval"]
    assert "one of the sheets 'X', 'Xval'" in read_points(data).notes[1]
    assert read_points(data, sheet="Xval").X.tolist() == (X[:3] + 1).tolist()
    assert read_coordinates(data, ["u", "v"])[0].tolist() == X.tolist()


def test_gaps_in_records_cost_their_rows():
    points = read_points(
        b'[{"a":1,"b":2,"c":true},{"a":null,"b":2,"c":true},{"b":1,"a":4},{"c":false,"b":6,"a":5}]'
    )
    assert (points.X.tolist(), points.lines.tolist()) == ([[1, 2], [5, 6]], [1, 4])
    assert points.labels.tolist() == ["true", "false"]


class Trap:
    """Unpickling one makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(tmp_path):
    trap = np.array([Trap(tmp_path / "sprung")])
    for data in (pickle.dumps(trap), written(np.save, trap), npz(X=X, y=trap)):
        with pytest.raises(SvmguiError, match="pickle"):
            read_points(data)
    assert not (tmp_path / "sprung").exists()


def zipped(stream, name, content):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, content)


def test_locked_workbooks_are_called_so():
    xls = (Path(__file__).parent / "inputs" / "leaves.xls").read_bytes()
    second_record = xls.index(b"\x09\x08\x10\0") + 20
    for data in (
        xls[:512] + "EncryptedPackage".encode("utf-16-le"),
        xls[:second_record] + b"\x2f\0" + xls[second_record + 2 :],
        written(zipped, "META-INF/manifest.xml", "<manifest:encryption-data/>"),
    ):
        with pytest.raises(SvmguiError, match="locked with a password"):
            read_points(data)


REFUSALS = {
    "Parquet": b"PAR1\x15\x04\x15",
    r"R data file \(.rda": b"RDX3\nX\n",
    "gzip": gzip.compress(b"1,2,a"),
    "does not read a MATLAB 7.3": b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM",
    "HDF5": b"\x89HDF\r\n\x1a\n",
    "Octave": b"# Created by Octave 9\n# name: X\n 1 2\n 3 4\n\n# name: y\n 0\n 1\n",
    "web page": b"\n<!DOCTYPE html>\n<p>1,2,a",
    "zip archive": written(zipped, "points.csv", "1,2,a"),
    "svmgui project, not a table": b'{"format": "svmgui-project", "x": [1, 2], "y": [3, 4',
    "svmgui model, not a table": b'{"format": "svmgui-model", "x": [1, 2], "y": [3, 4]}',
    "JSON is damaged at line 2": b'{"X": [[1, 2],\n[3 4]]}',
    "Row 2 of 'X' has 1 values": b'{"X": [[1, 2], [3]], "y": [0, 1]}',
    "'X' has 4 rows, but 'y' has 3": npz(X=X, y=Y[:3]),
    "no matrix": b'{"a": 1}',
    "nested too deeply": b"[" * 100_000,
    "not a readable MATLAB file": mat(X=X, y=Y)[:-20],
    "not a readable NumPy file": npz(X=X, y=Y)[:-20],
    "20,000,000 cells": mat(X=sparse.csc_array((100_000, 1000))),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_format(message):
    with pytest.raises(SvmguiError, match=message):
        read_points(REFUSALS[message])


@pytest.mark.parametrize("save", [mat, npz])
def test_the_size_limit_holds_for_the_unpacked_file(monkeypatch, save):
    data = save(X=np.zeros((100_000, 2)))
    monkeypatch.setattr("svmgui.runtime.files.MAX_BYTES", 10**6)
    with pytest.raises(SvmguiError, match="unpacked file is larger"):
        read_points(data)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia"])
def test_the_parts_of_a_sparse_matrix_are_not_taken_for_points(form):
    with pytest.raises(SvmguiError, match=r"sparse matrix.*toarray"):
        read_points(written(sparse.save_npz, sparse.coo_array(X).asformat(form)))
