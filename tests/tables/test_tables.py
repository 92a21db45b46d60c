"""The same four leaves in every form, and then choices, labels and skipped rows."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from svmgui.document.importing import read_import
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch
from svmgui.tables import ColumnChoice, parse_labels, read_points, read_table
from svmgui.tables.choice import guess_columns
from svmgui.tables.points import choose_columns, points_of
from svmgui.tables.words import has_own_names
from tests.tables.coordinates import read_coordinates

INPUTS = Path(__file__).parent / "inputs"
X = [[1.5, -2.25], [1200.5, 0.125], [0, 4], [3.75, 0.5]]
KINDS = ["oak", "elm", "oak", "elm"]
HEADER = "length,width,kind\n"
BODY = "1.5,-2.25,oak\n1200.5,0.125,elm\n0,4,oak\n3.75,0.5,elm\n"
CSV = HEADER + BODY
GERMAN = CSV.replace(",", ";").replace(".", ",")
TABS = BODY.replace(",", "\t")
SPACES = BODY.replace(",", " ")
ARFF = "% Leaves\n@RELATION l\n@ATTRIBUTE length REAL\n@attribute 'width' numeric\n"


def rows(pattern, body=BODY):
    return "".join(
        pattern.format(*line.split(","), n=n, i=n - 1) + "\n"
        for n, line in enumerate(body.split(), 1)
    )


NAMED = {
    "commas": CSV,
    "windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "decimal commas": GERMAN,
    "excel hint": "sep=;\n" + GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200"),
    "thousands commas": CSV.replace("1200.5", '"1,200.5"'),
    "quoted decimal commas": HEADER + rows('"{}","{}",{}').replace(".", ","),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "typographic minus": "\ufeff" + CSV.replace("-", "−"),
    "accountant's minus": CSV.replace("-2.25", "(2.25)"),
    "markdown with mathematics": "| $length$ | **width** | kind |\n|---|---|---|\n"
    + rows("| ${}$ | ${}$ | `{}` |"),
    "pipes": CSV.replace(",", "|"),
    "markdown": "```\n| length | width | kind |\n|---|---|---|\n"
    + rows("| {} | {} | {} |")
    + "```",
    "aligned": "  length   width kind\n" + rows("{:>8} {:>8} {} "),
    "aligned tabs": "length\twidth\tkind\n" + TABS.replace("\t", "\t\t", 5),
    "titles": "Leaves, May 2024\nCount,4\n\n" + CSV,
    "group row": "size,,\n" + CSV,
    "comments": '# a,"b\n' + CSV.replace("0,4,oak\n", "# 9,9,ash\n0,4,oak # small\n\n"),
    "numpy header": "# length width kind\n" + SPACES,
    "R write.csv": '"","length","width","kind"\n' + rows('"{n}",{},{},"{}"'),
    "R write.table": '"length" "width" "kind"\n' + rows('"{n}" {} {} "{}"'),
    "pandas index": "," + HEADER + rows("{n}7,{},{},{}"),
    "id column": "Sample ID," + HEADER + rows("{n}03,{},{},{}"),
    "label first": "kind,length,width\n" + rows("{2},{0},{1}"),
    "empty columns": ",,length,width,kind,\n" + rows(",,{},{},{},") + ",,,,,\n" * 3,
    "trailing separators": HEADER + rows("{},{},{},"),
    "repeated header": CSV.replace("0,4", HEADER + "0,4"),
    "totals": "kind,length,width\n" + rows("{2},{0},{1}") + "Total,1205.75,2.375\n",
    "footer": CSV + "\nSource: our garden\n",
    "cell with line breaks": "length,width,kind,note\n" + rows('{},{},{},"a\n{n},b"'),
    "arff": ARFF + "@attribute kind {ash,oak,elm}\n@data\n% c\n" + rows("{},{},'{}'"),
    "sparse arff": ARFF + "@attribute kind {oak,elm}\n@data\n{0 1.5, 1 -2.25}\n"
    "{0 1200.5,1 0.125,2 elm}\n{1 4}\n{0 3.75,1 .5,2 'elm'}",
    "keel": "@relation l\n@attribute kind {oak, elm}\n@attribute length real[0,9]\n"
    "@attribute width real [0, 9]\n@attribute site {a}\n@outputs kind\n@data\n"
    + rows("{2}, {0}, {1}, a"),
    "orange": "age\tlength\twidth\tkind\tsite\nc\tc\tc\td\td\nmeta\t\t\tclass\t\n"
    + rows("{n}.5\t{}\t{}\t{}\ts{n}"),
    "orange prefixes": "cD#kind,C#length,C#width,D#site\n" + rows("{2},{0},{1},a"),
}
HEADERLESS = {
    "commas": BODY,
    "tabs": TABS,
    "spaces": SPACES,
    "mixed blanks": TABS.replace("\t", " ", 3),
    "commas and spaces": BODY.replace(",", ", "),
    "label first": rows("{2} {0} {1}"),
}
LIBSVM = {
    "plain": (rows("{2} 1:{0} 2:{1} "), 1, 2),
    "omitted zeros": (rows("{2} 1:{0} 2:{1}").replace(" 1:0 ", " "), 1, 2),
    "from 0": (rows("{2} 0:{0} 1:{1} # c"), 0, 1),
    "unused indices": (rows("{2} 3:{0} 7:{1}"), 3, 7),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "table").write_bytes(text.encode(encoding))
        return tmp_path / "table"

    return save


def assert_leaves(points, columns=("length", "width", "kind")):
    assert (points.X.tolist(), points.labels.tolist(), points.columns) == (X, KINDS, columns)


@pytest.mark.parametrize("form", NAMED)
def test_forms_with_names(saved, form):
    assert_leaves(read_points(saved(NAMED[form])))


@pytest.mark.parametrize("form", HEADERLESS)
def test_forms_without_names(saved, form):
    assert_leaves(read_points(saved(HEADERLESS[form])), ("x", "y", "class"))


@pytest.mark.parametrize("form", LIBSVM)
def test_libsvm_columns_are_named_by_their_indices(saved, form):
    text, x, y = LIBSVM[form]
    assert_leaves(read_points(saved(text)), (f"index {x}", f"index {y}", "label"))


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks(suffix):
    path = INPUTS / f"leaves.{suffix}"
    assert_leaves(read_points(path))
    table = read_table(path)
    assert (table.sheet, table.sheets, table.encoding) == ("Data", ["Notes", "Data"], None)
    assert (table.row_count, table.head(1)) == (4, [["1.5", "-2.25", "oak"]])
    assert "from line 1." in " ".join(read_points(path).notes)
    with pytest.raises(SvmguiError, match="two numbers"):
        read_table(path, sheet="Notes")
    with pytest.raises(SvmguiError, match="no sheet 'Other'"):
        read_table(path, sheet="Other")


def test_units_join_the_names(saved):
    points = read_points(saved(HEADER + "cm,[mm],\n" + BODY), x="length")
    assert_leaves(points, ("length (cm)", "width (mm)", "kind"))


def test_a_guessed_decimal_comma_is_noted(saved):
    points = read_points(saved("a;b;c\n1,234;2;p\n3,456;4;q"))
    assert (points.X[0, 0], points.notes[1]) == (1.234, "Took the commas in 'a' for decimal marks.")


def test_spaces_inside_aligned_names_and_labels(saved):
    points = read_points(
        saved("leaf length  leaf width  kind\n" + SPACES.replace("oak", "red oak"))
    )
    assert points.columns == ("leaf length", "leaf width", "kind")
    assert points.labels.tolist() == ["red oak", "elm"] * 2


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-16", "chêne"), ("cp1252", "chêne"), ("gbk", "好瓜"), ("utf-8", "好瓜")],
)
def test_encodings(saved, encoding, name):
    assert read_points(saved(CSV.replace("oak", name), encoding)).labels[0] == name


def test_named_encoding(saved):
    path = saved(CSV.replace("oak", "дуб"), "cp1251")
    assert read_points(path, encoding="cp1251").labels[0] == "дуб"
    for wrong in ("utf-8", "martian"):
        with pytest.raises(SvmguiError, match=wrong):
            read_points(path, encoding=wrong)


def test_pasted_cells_are_utf8():
    assert read_table(TABS.replace("oak", "α").encode()).head(1) == [["1.5", "-2.25", "α"]]


def test_bytes_are_read_like_a_file():
    data = CSV.replace("oak", "chêne").encode("utf-16")
    assert read_points(data).labels[0] == "chêne"
    assert read_coordinates(data, None)[0].tolist() == X


def test_points_know_their_lines():
    assert read_points(b"a,b,c\n1,2,p\n\n3,?,q\n# note\n5,6,q").lines.tolist() == [2, 6]


def test_stand_ins_are_no_names_of_their_own():
    for names in (None, ("x", "y"), ("column 3", "column 4"), ("index 0", "index 7"), ("0", "1")):
        assert not has_own_names(names)
    for names in (("u", "v"), ("x", "height"), ("2019", "2020")):
        assert has_own_names(names)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV.encode())))
    assert_leaves(read_points("-"))


@pytest.mark.parametrize(
    ("text", "first", "labels"),
    [
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0", [0, 0], [0, 1, 1, 0]),
        ("0,1,2\n1,0,2\n1,1,1\n0,0,1", [0, 1], [2, 2, 1, 1]),
        ("x1,x2,y\n1,1,+1\n2,0,1\n3,1,-1\n4,0,-1.0", [1, 1], [1, 1, -1, -1]),
        ("y,x1,x2\n-1,0,0\n1,0,1\n1,1,0\n-1,1,1", [0, 0], [-1, 1, 1, -1]),
        ("my data\n1 2 a\n3 4 b", [1, 2], ["a", "b"]),
        ("x,y,c\n0,0,1\n0,1,1\n1,0,1\n1,1,1", [0, 0], [1, 1, 1, 1]),
        ("y,x,c\n1,2,a\n3,4,b", [2, 1], ["a", "b"]),
        ("1,0.5,0.3\n2,0.1,0.7\n1,0.2,0.9", [0.5, 0.3], [1, 2, 1]),
        ("0,1,2\n0.5,0.3,0\n0.1,0.7,1", [0.5, 0.3], [0, 1]),
        (",0,1,2\n0,5,3,0\n1,1,7,1", [5, 3], [0, 1]),
        ("2019,2020,class\n5,3,a\n1,7,b", [5, 3], ["a", "b"]),
        ("5.0e-01 3.0e-01 1.000000000000000000e+00\n1e-1 2e0 0.000e+00", [0.5, 0.3], [1, 0]),
        ("1.5,2,target\n3,4,decoy\n5,6,decoy", [1.5, 2], ["target", "decoy", "decoy"]),
        ("#1,1,2\n#2,3,4\nb,5,6", [1, 2], ["#1", "#2", "b"]),
        ("1 2 +\n3 4 -", [1, 2], ["+", "-"]),
        ("a;b;c\n1.200;2,5;p\n950;3,5;q", [1200, 2.5], ["p", "q"]),
        ('a,b,c\n"1,200",2.5,p\n950,3.5,q', [1200, 2.5], ["p", "q"]),
    ],
)
def test_small_tables(saved, text, first, labels):
    points = read_points(saved(text))
    assert (points.X[0].tolist(), points.labels.tolist()) == (first, labels)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (HEADER, "No row has two numbers"),
        ("x,y\n1.5,2\n3,4.5", "column of classes"),
        ("a,b,c\n" + rows("{0},{1},{n}.5"), "measurements"),
        ('a,b,c\n950,2,p\n"1,200",3,q', r"Line 3: '1,200' could be 1\.2 or 1200"),
        (HEADER + "1,5,2,25,oak\n3,5,0,5,elm", "Line 1 names 3 columns"),
        (CSV.replace("elm", '"elm', 1), "Line 3: a quote"),
        ("@relation r\n1,2,a", "@data"),
    ],
)
def test_refusals_name_the_cause(saved, text, message):
    with pytest.raises(SvmguiError, match=message):
        read_points(saved(text))


def test_skipped_rows_are_named_and_other_columns_cost_none(saved):
    text = "a,b,class,sex\nNA,1,p,f\n1,2,p,NA\n\n3,inf,q,m\n4,5,,m\n6,7,q\n1,5,2,q,m\nca. 8,9,p,f\n"
    points = read_points(saved(text))
    assert points.X.tolist() == [[1, 2], [6, 7]]
    assert points.notes[1] == (
        "Skipped 4 rows: line 2, 'a' is 'NA'; line 5, 'b' is 'inf';"
        " line 8, 5 cells in place of 4; line 9, 'a' is 'ca. 8'."
    )
    assert points.notes[2] == "1 row has no label, so it is kept for classifying only: line 6."
    assert points.unlabelled.features.tolist() == [[4, 5]]


def test_line_numbers_hold_across_chunks(saved):
    points = read_points(saved(HEADER + BODY * 3000 + "\n1,?,oak\n" + BODY * 3000))
    assert_array_equal(points.X, X * 6000)
    assert "line 12003," in points.notes[1]


@pytest.mark.parametrize("pattern", ['"{}",{},"{}"', "{} {}  {}", "{}\t{}\t{}", "{2} 1:{0} 2:{1}"])
def test_long_tables_read_like_short_ones(pattern):
    table = read_table((rows(pattern) * 5000).encode())
    assert_array_equal(points_of(table, choose_columns(table)).X, X * 5000)
    assert table.head(20_000)[-1] == ["3.75", "0.5", "elm"]


def test_only_a_plain_table_is_not_doubtful():
    for text in (
        CSV,
        TABS,
        GERMAN,
        NAMED["label first"],
        LIBSVM["plain"][0],
        "0 0 0\n0 1 1\n1 0 1",
    ):
        assert not choose_columns(read_table(text.encode())).doubtful
    for text in (NAMED["titles"], NAMED["id column"], CSV + "1,,oak", "1,.5,.3\n2,.1,.7\n1,.2,.9"):
        assert choose_columns(read_table(text.encode())).doubtful


def test_changing_the_columns():
    table = read_table(rows("{n}.5,{},{},{}").encode())
    assert points_of(table, guess_columns(table, 2, "3", None)).columns == (
        "column 2",
        "column 3",
        "column 4",
    )
    assert points_of(table, ColumnChoice((2, 1), 3)).X[:, ::-1].tolist() == X
    with pytest.raises(SvmguiError, match="different"):
        points_of(table, ColumnChoice((1, 1), 3))
    with pytest.raises(SvmguiError, match="line 1, 'column 4' is 'oak'"):
        points_of(table, ColumnChoice((3, 1), 0))
    with pytest.raises(SvmguiError, match="no column '5'"):
        guess_columns(table, 5, None, None)


def test_check_cancels():
    calls = iter(range(5))
    with pytest.raises(StopIteration):
        read_table((BODY * 20_000).encode(), check=calls.__next__)


def test_labels(saved):
    whole = parse_labels(["1", " +1", "1.000", "−2", "9007199254740993"])
    assert (whole.dtype, whole.tolist()) == (np.int64, [1, 1, 1, -2, 9007199254740993])
    assert parse_labels(["1.0", "1", "e\u0301 ", "é", "1e99"]).tolist() == [
        "1",
        "1",
        "é",
        "é",
        "1e99",
    ]
    assert "'AA' and 'Aa'" in read_points(saved("1,2,AA\n3,4,Aa")).notes[1]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        (
            "b,id,a\n1,7,2\nNA,8,3\n,,\n4,9,5",
            ["a", "b"],
            [[2, 1], [3, np.nan], [np.nan] * 2, [5, 4]],
        ),
        ("1,2,3,4", ["column 3", "column 4"], [[3, 4]]),
        ("1,2", ["column 3", "column 4"], [[1, 2]]),
        ("1 2\n2 4\n3 1", ["a", "b"], [[1, 2], [2, 4], [3, 1]]),
        ("p,q\n1,2", None, [[1, 2]]),
        ("p,q,r\n1,2,3", ["x", "y"], [[1, 2]]),
        ("a,b\nfoo,3\n1,2", ["a", "b"], [[np.nan, 3], [1, 2]]),
        ("a,b,c\nfoo,bar,p\n1,2,p", ["a", "b"], [[np.nan] * 2, [1, 2]]),
        ("a,b\n,\n1,2", ["a", "b"], [[np.nan] * 2, [1, 2]]),
    ],
)
def test_coordinates(saved, text, names, expected):
    assert_array_equal(read_coordinates(saved(text), names)[0], expected)


@pytest.mark.parametrize("header", ["v,w", "w,u", "p,q", "x,y"])
def test_other_names_than_the_models_are_refused(header):
    data = f"{header}\n1.5,2.5".encode()
    theirs = "'{}', '{}'".format(*header.split(","))
    with pytest.raises(SvmguiError, match=f"'u', 'v', but the table has {theirs}.*--x and --y"):
        read_coordinates(data, ["u", "v"])
    assert read_coordinates(data, ["u", "v"], 2, 1)[0].tolist() == [[2.5, 1.5]]


def test_one_column_given_leaves_the_other_to_its_name():
    assert read_coordinates(b"v,w\n1,2", ["u", "v"], x="w")[0].tolist() == [[2, 1]]
    with pytest.raises(SvmguiError, match="--x and --y"):
        read_coordinates(b"v,w\n1,2", ["u", "v"], y="v")


def test_swapped_nameless_columns_are_predicted_as_they_were_trained():
    points = read_points(BODY.encode(), x=2, y=1)
    assert_array_equal(read_coordinates(BODY.encode(), points.columns)[0], points.X)


@pytest.mark.parametrize(
    ("training", "test", "expected"),
    [
        ("1 1:2\n1 0:1 1:3\n-1 0:5", "1 1:2\n1 1:3", [[0, 2], [0, 3]]),
        ("1 1:2 2:1\n-1 1:5 2:4", "1 0:9 1:2\n1 1:3", [[2, 0], [3, 0]]),
        ("1 3:2 7:1\n-1 3:5 7:4", "1 3:2\n-1 1:8 3:4", [[2, 0], [4, 0]]),
        ("u,v,c\n1,2,p\n3,4,q", "1 1:2 2:6\n1 2:3", [[2, 6], [0, 3]]),
    ],
)
def test_a_libsvm_column_is_known_by_its_index(training, test, expected):
    names = read_points(training.encode()).columns
    assert read_coordinates(test.encode(), names)[0].tolist() == expected
    assert read_import(test.encode(), Watch(), names).points.X.tolist() == expected


def test_a_test_set_is_matched_by_name_or_else_shown_first():
    names = ("u", "v", "kind")
    matched = read_import(b"V,U,sort\n1,2,p\n3,4,q", Watch(), names)
    assert (matched.points.X.tolist(), matched.columns.doubtful) == ([[2, 1], [4, 3]], False)
    other = read_import(b"v,w,kind\n1,2,p\n3,4,q", Watch(), names)
    assert other.columns.doubtful
    assert "lacks the training points' columns 'u', 'v'" in other.points.notes[1]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("mark", ["#", "%"])
def test_ids_may_all_start_like_a_comment(saved, mark, separator):
    text = "sample," + HEADER + rows(mark + "{n},{},{},{}")
    assert_leaves(read_points(saved("Leaves\n# by hand\n" + text.replace(",", separator))))


def test_rows_that_are_all_comments_are_refused_as_such(saved):
    with pytest.raises(SvmguiError, match="starts like a comment; line 2"):
        read_points(saved(HEADER + rows("# {},{},{}")))
