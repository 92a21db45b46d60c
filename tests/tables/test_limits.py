"""Whatever the input, the reader gives a result or a refusal, and soon."""

import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmgui.runtime.errors import SvmguiError
from svmgui.tables import read_points, read_table
from svmgui.tables.points import choose_columns, points_of
from tests.tables.coordinates import read_coordinates

INPUTS = Path(__file__).parent / "inputs"
PIECES = [
    *",;\t |\n\n\r\"'#%{}:\\-²é\0",
    *("1", "0", "2.5", "1,234", "1e999", "NA", "a", "class", "Total", "c", "x", "y", "sep=", " 1:"),
    *("1,2,a\n", "3 4 5\n", "1 1:2 2:3\n", "@attribute a real\n", "@attribute b {p}\n", "@data\n"),
    *("[", "]", '{"a":', '"X":', "[1,2],", " mm", "@inputs a\n", "c\tc\td\n", "$"),
]
CAPPED = """
import resource, sys
from svmgui.runtime.errors import SvmguiError
from tests.tables.coordinates import read_coordinates
from svmgui.tables import read_points
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
for path in sys.argv[1:]:
    try:
        print(len(read_points(path).X))
    except SvmguiError as error:
        print(error)
print(sorted({"numba", "scipy", "PySide6"} & set(sys.modules)))
"""


def read_or_refuse(data):
    with suppress(SvmguiError):
        read_coordinates(data, ["a", "b"])
    try:
        table = read_table(data)
        points = points_of(table, choose_columns(table))
    except SvmguiError as error:
        assert "\n" not in str(error)
    else:
        assert points.X.shape == (len(points.labels), 2)
        assert np.isfinite(points.X).all()


@settings(max_examples=400)
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode))
def test_any_bytes(data):
    read_or_refuse(data)


@settings(max_examples=100)
@given(st.sampled_from(["xlsx", "xls", "ods"]), st.integers(0, 6000), st.binary(max_size=4))
def test_damaged_workbooks(suffix, position, damage):
    data = (INPUTS / f"leaves.{suffix}").read_bytes()
    read_or_refuse(data[:position] + damage + data[position + len(damage) :] * bool(damage))


@settings(max_examples=200)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(0, 3) | st.floats() | st.sampled_from(["", "p"]),
        lambda inner: (
            st.lists(inner, max_size=4)
            | st.dictionaries(st.sampled_from(["X", "y", "0", "", "columns", "a"]), inner)
        ),
    )
)
def test_any_json(value):
    read_or_refuse(json.dumps(value).encode())


@pytest.mark.parametrize(("width", "height"), [(15_000, 6), (7000, 40)])
@pytest.mark.parametrize("form", ["csv", "libsvm"])
def test_wide_tables(monkeypatch, form, width, height):
    values = np.random.default_rng(0).normal(size=(height, width)).round(6)
    lines = [",".join([*(f"gene {n}" for n in range(width)), "kind"])] if form == "csv" else []
    for n, row in enumerate(values.tolist()):
        if form == "csv":
            lines.append(",".join(map(str, [*row, n % 2])))
        else:
            lines.append(" ".join([str(n % 2), *(f"{i}:{v}" for i, v in enumerate(row, 1))]))
    split = []
    load = np.loadtxt
    monkeypatch.setattr(np, "loadtxt", lambda rows, **k: split.append(len(rows)) or load(rows, **k))
    points = read_points("\n".join(lines).encode())
    assert points.X.tolist() == values[:, :2].tolist()
    assert points.labels.tolist() == [0, 1] * (height // 2)
    assert sum(split) < 20 * height  # A row is not split again for each of its cells.


def altered(source, target, old, new):
    with zipfile.ZipFile(INPUTS / source) as before, zipfile.ZipFile(target, "w") as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_limits_are_refused_under_caps_on_memory_and_time(tmp_path):
    texts = {
        "full": "1,2,a\n" * 250_000,
        "one more": "1,2,a\n" * 250_001,
        "millions": "1,2,a\n" * 5_000_000,
        "classes": "".join(f"{n}.5,2.5,c{n}\n" for n in range(65)),
        "index": "1 1:1 2:2\n2 1:1 99999999999:2\n",
        "wide": "1," * 5_000_000,
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    with (tmp_path / "bytes").open("wb") as stream:
        stream.truncate(200_000_001)
    with (
        zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as stream,
    ):
        for _ in range(201):
            stream.write(bytes(10**6))
    altered("leaves.xlsx", tmp_path / "far cell", b'r="D7"', b'r="XFD1048576"')
    repeated = b'<table:table-row table:number-rows-repeated="999999999">'
    altered("leaves.ods", tmp_path / "repeats", b"<table:table-row>", repeated)
    expected = {
        "full": "250000",
        "one more": "250,001 points",
        "millions": "250,000 points",
        "classes": "65 classes",
        "index": "Line 2: the index",
        "wide": "line is longer",
        "bytes": "200 MB",
        "bomb": "unpacked file is larger",
        "far cell": "20,000,000 cells",
        "repeats": "20,000,000 cells",
    }
    command = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in expected)]
    output = subprocess.check_output(command, text=True, timeout=120, cwd=INPUTS.parents[2])
    for line, part in zip(output.splitlines(), [*expected.values(), "[]"], strict=True):
        assert part in line
