"""Cells that are easy to misread: units, underscores, stray quotes and merged cells."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from svmgui import SvmguiError, read_points

INPUTS = Path(__file__).parent / "inputs"


@pytest.mark.parametrize("rows", [0, 20_000])
def test_an_underscore_is_no_digit_separator(rows):
    points = read_points(("a,b,c\n" + "1.5,2.5,p\n" * (rows + 2) + "1_5,2,q\n").encode())
    assert points.X[:, 0].max() == 1.5
    assert "'a' is '1_5'" in points.notes[1]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("a,b,c\n39.1 mm,5 kg,p\n-4 mm,6.5 kg,q", ("a (mm)", "b (kg)", "c")),
        ("a;b;c\n39,1mm;5 °C;p\n-4mm;6,5 °C;q", ("a (mm)", "b (°C)", "c")),
        ("a (mm)\tb\tc\n39.1 mm\t5 years\tp\n-4 mm\t6.5 years\tq", ("a (mm)", "b (years)", "c")),
        ("39.1 mm,5,p\n-4 mm,6.5,q", ("x (mm)", "y", "class")),
        ("400nm,2020 sales,c\n39.1,5,p\n-4,6.5,q", ("400nm", "2020 sales", "c")),
        ("seat,a,b,c\n12A,39.1,5,p\n14A,-4,6.5,q", ("a", "b", "c")),
    ],
)
def test_a_shared_unit_joins_the_name(text, columns):
    points = read_points(text.encode())
    assert (points.X.tolist(), points.columns) == ([[39.1, 5], [-4, 6.5]], columns)


def test_another_unit_is_not_taken_for_the_shared_one():
    points = read_points(b"a,b,dose\n1 m,5,10 mg\n2 m,6,20 mg\n3 mm,7,10 mg\n4 m,8,10 mg")
    assert points.X[:, 0].tolist() == [1, 2, 4]
    assert points.labels.tolist() == ["10 mg", "20 mg", "10 mg"]
    assert "line 4, 'a (m)' is '3 mm'" in points.notes[1]


def test_signed_labels_in_mathematics():
    points = read_points(b"|$x_1$|$x_2$|$y$|\n|-|-|-|\n|$0$|$1$|$-1$|\n|$4$|$5$|$+1$|\n|5|3|$1$|")
    assert points.labels.tolist() == [-1, 1, 1]


@pytest.mark.parametrize("closing", [5, 300])
@pytest.mark.parametrize("opening", ['0.5,1,a,"approx', '"0.5,1,a,ok', '0.5,1,"a,ok'])
def test_rows_do_not_vanish_between_stray_quotes(opening, closing):
    lines = ["x,y,class,note"] + [f"{n}.5,2,b,ok" for n in range(400)]
    lines[4] = opening
    lines[closing] = '0.5,1,a,5"'
    with pytest.raises(SvmguiError, match="Line 5: a quote"):
        read_points("\n".join(lines).encode())


def test_a_cell_merged_downwards_stands_in_each_row():
    book = openpyxl.Workbook()
    cells = [["class", "x", "y"], [None, "cm", "cm"], ["p", 1, 2], [None, 3, 4], [None, 5, 6]]
    for r, row in enumerate([*cells, ["q", 7, 8], [None, 9, None]], 3):
        for c, value in enumerate(row, 2):
            book.active.cell(r, c, value)
    for cell_range in ("B3:B4", "B5:B6", "B8:B9", "D8:D9"):
        book.active.merge_cells(cell_range)
    book.save(stream := io.BytesIO())
    points = read_points(stream.getvalue())
    assert points.X.tolist() == [[1, 2], [3, 4], [7, 8], [9, 8]]
    assert points.labels.tolist() == list("ppqq")
    assert points.lines.tolist() == [5, 6, 8, 9]
    assert points.columns == ("x (cm)", "y (cm)", "class")


def test_merged_cells_in_ods():
    stream = io.BytesIO()
    with zipfile.ZipFile(INPUTS / "leaves.ods") as before, zipfile.ZipFile(stream, "w") as after:
        for name in before.namelist():
            content = before.read(name)
            if name == "content.xml":  # The first oak comes to cover the elm below it.
                tag = b"<table:table-cell"
                end = content.rindex(tag, 0, content.index(b"oak")) + len(tag)
                content = content[:end] + b' table:number-rows-spanned="2"' + content[end:]
            after.writestr(name, content)
    assert read_points(stream.getvalue()).labels.tolist() == ["oak", "oak", "oak", "elm"]
