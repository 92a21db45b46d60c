"""Whether the first row is a header, where it holds numbers."""

import io

import numpy as np
import pandas as pd
import pytest

from svmgui import read_points
from svmgui.tables import read_table

BODY = """A,0.11,0.21,0.30
A,0.12,0.22,0.33
A,0.13,0.20,0.31
B,0.51,0.62,0.70
B,0.52,0.61,0.73
B,0.55,0.60,0.71
"""
SPECTRA = "variety,1100,1102,1104\n" + BODY
NAMES = ("1100", "1102", "1104", "variety")


def workbook(text):
    stream = io.BytesIO()
    pd.read_csv(io.StringIO(text)).rename(columns=lambda n: int(n) if n.isdigit() else n).to_excel(
        stream, index=False
    )
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        SPECTRA.encode(),
        f"Spectra,,,\n,,,\n{SPECTRA}".encode(),
        SPECTRA.replace(",", ";").replace(".", ",").encode(),
        SPECTRA.replace("A", "0").replace("B", "1").encode(),
        SPECTRA.replace("1104\n", "1104\n---,---,---,---\n").replace(",", " | ").encode(),
        workbook(SPECTRA),
    ],
    ids=["plain", "title", "decimal commas", "numbered classes", "markdown", "workbook"],
)
def test_wavelengths_are_a_header(content):
    points = read_points(content, features="all")
    assert (points.columns, len(points.X), len(set(points.labels))) == (NAMES, 6, 2)
    assert any("for the header" in note and "--no-header" in note for note in points.notes)
    assert not any("Skipped 1 row" in note for note in points.notes)


@pytest.mark.parametrize("names", [range(1, 13), np.arange(12, 0, -1) + 0.5])
def test_a_header_of_numbers_may_lie_among_the_values(names):
    values = np.random.default_rng(0).uniform(0, 13, (20, 12)).round(2)
    frame = pd.DataFrame(values, columns=names).assign(coffee=["p", "q"] * 10)
    points = read_points(frame.to_csv(index=False).encode(), features="all")
    assert np.array_equal(points.X, values)


def test_wavelengths_may_have_thousands_separators():
    assert len(read_points(f'variety,"1,100","1,102","1,104"\n{BODY}'.encode()).X) == 6


def test_an_ordinary_first_row_is_data_and_a_lone_class_is_named():
    points = read_points(f"C,0.14,0.25,0.4\n{BODY}".encode())
    assert len(points.X) == 7
    assert "Took line 1 for data" in points.notes[1]
    assert "--header" in points.notes[1]
    assert len(read_points(f"A,1100,1102,1104\n{BODY}".encode()).X) == 7
    assert len(read_points(BODY.encode()).notes) == 1


@pytest.mark.parametrize(
    ("first", "label"), [("variety,1100,1102,1104", "variety"), ("A,7,5,6", "A"), ("0,1,2,3", "0")]
)
def test_the_user_has_the_last_word(first, label):
    content = f"{first}\n{BODY}".encode()
    named, plain = (read_points(content, label=1, header=header) for header in (True, False))
    assert (named.columns[-1], named.lines.tolist()) == (label, [2, 3, 4, 5, 6, 7])
    assert (plain.labels[0], plain.lines.tolist()) == (label, [1, 2, 3, 4, 5, 6, 7])
    assert len(named.notes) == len(plain.notes) == 1


def test_a_form_without_a_header_row_says_that_the_switch_does_nothing():
    notes = read_points(b"1 1:0.5 2:3\n-1 1:2 2:4\n", header=True).notes
    assert "no header row" in notes[1]


@pytest.mark.parametrize(
    ("first", "names", "rows"),
    [
        ("1100,1102", ("1100", "1102"), 2),
        ("1102,1100", ("1100", "1102"), 2),
        ("1100,1103", ("1100", "1102"), 3),
        ("1,2", ("1", "2"), 2),
        ("2,1", ("1", "2"), 3),  # Such small numbers may well be a point.
    ],
)
def test_a_first_row_of_the_models_names_is_a_header(first, names, rows):
    content = f"{first}\n5,7\n3,4\n".encode()
    assert read_table(content, expected=names).row_count == rows
    assert read_table(content, expected=names, header=False).row_count == 3


def test_a_stated_header_may_hold_just_one_number():
    points = read_points(f"variety,1100,ratio,mass\n{BODY}".encode(), header=True)
    assert (points.columns, len(points.X)) == (("1100", "ratio", "variety"), 6)
