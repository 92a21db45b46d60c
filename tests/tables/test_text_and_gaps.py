"""What each column of a file is taken for, and the rows that text and gaps give."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from svmgui import SVM, read_points
from svmgui.cli import main
from svmgui.document.importing import Axes, read_import, with_columns
from svmgui.document.project import Project, parse_project, project_text
from svmgui.runtime.watch import Watch
from svmgui.tables import points_of, read_table
from svmgui.tables.choice import usable_columns
from tests.mixed_table import mixed_table

X, Y = mixed_table(120)


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def read(content, label=None, features=None):
    table = read_table(content, fewest_numbers=0)
    return points_of(table, usable_columns(table, features, label), keeps_gaps=True)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_bytes(csv(X.assign(kind=Y)))

    def run(line, new=""):
        (tmp_path / "new.csv").write_text(new)
        assert main(line.split()) == 0
        return capsys.readouterr()

    return run


def test_each_column_left_out_keeps_its_reason_in_a_project():
    more = {
        "patient": np.arange(120) // 4,
        "order_id": [f"A{n}" for n in range(120)],
        "remark": [f"seen {n} times" for n in range(120)],
        "day": [f"2024-03-0{1 + n % 7}" for n in range(120)],
        "site": "north",
        "unused": "NA",
        "verdict": np.where(Y == "kind 0", "no", "yes"),
    }
    reading = read_import(csv(X.assign(**more, kind=Y)), Watch())
    columns = usable_columns(reading.table, None, None)
    document = with_columns(reading, columns, Axes("learned")).document
    assert (len(document.X), document.feature_names) == (120, tuple(X))
    assert parse_project(project_text(Project(document)).encode()).document.left_out == {
        "patient": "the group",
        "order_id": "an ID",
        "remark": "names or remarks",
        "day": "dates or times",
        "site": "constant",
        "unused": "empty",
        "verdict": "gives the label away",
    }


def test_other_spellings_give_the_same_rows():
    clean = read(csv(X.assign(kind=Y)))
    smokes = [str(value).upper() if n % 3 else str(value) for n, value in enumerate(X.smokes)]
    town = ["T" + X.town[0][1:] + ".", *X.town[1:]]
    other = X.assign(smokes=smokes, colour=X.colour + " ", town=town, kind=Y)
    typed = read(csv(other, na_rep="?", sep=";"))
    assert typed.inputs == clean.inputs
    np.testing.assert_array_equal(typed.X, clean.X)
    assert np.array_equal(np.isnan(clean.X), X.isna())


def test_a_stray_word_is_a_gap_and_a_common_word_is_a_value():
    dose = ["lost", *X.dose[1:]]
    points = read(
        csv(
            X.assign(dose=dose, doors=["2", "4", "None"] * 40, gene=["AA", "Aa", "aa"] * 40, kind=Y)
        )
    )
    assert np.isnan(points.X[0, 2]) and 2 not in points.values
    assert "'dose' holds numbers, so 'lost' on line 2 counts as a gap." in points.notes
    assert points.values[5] == ("2", "4", "None")
    assert points.values[6] == ("AA", "Aa", "aa")


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_only_text_loses_no_row(header, separator):
    votes = pd.DataFrame(np.random.default_rng(0).choice([*"yn"], (40, 6))).add_prefix("vote ")
    votes["party"] = ["the left", "the right"] * 20
    lines = csv(votes, header=header, sep=separator).splitlines()
    points = read(b"\n".join([*lines[:2], b"", *lines[2:]]))
    assert points.labels.tolist() == votes.party.tolist()
    assert np.array_equal(points.X, votes.iloc[:, :6] == "y")


def test_numbers_inside_text_do_not_make_spaces_the_separator():
    jobs = pd.DataFrame({"employed": ["1 - 4 years", "> 7 years", "no"] * 8, "class": [*"pq"] * 12})
    assert read(csv(jobs)).values == {0: ("1 - 4 years", "> 7 years", "no")}


def test_a_label_cut_from_a_column_is_found_but_a_strong_measurement_stays():
    days = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)), columns=[*"abc"])
    days["class"] = np.where(days.c > 0, "up", "down")
    assert read(csv(days)).columns == ("a", "b", "class")
    assert "answer in disguise" in read(csv(days), features=[*"abc"]).notes[1]
    assert read(csv(days.drop(columns="a"))).columns == ("b", "c", "class")
    assert read_points(csv(days), features="all").X.shape == (100, 3)
    assert read(csv(load_iris(as_frame=True).frame[:100])).X.shape == (100, 4)


def test_a_column_named_for_an_event_is_the_label_unless_another_is_named():
    assert read(csv(X.assign(default=Y, job=X.town))).columns[-1] == "default"
    assert read(csv(X.assign(default=X.smokes, y=Y))).columns[-1] == "y"


@pytest.mark.filterwarnings("ignore::svmgui.GapWarning")
def test_the_command_line_gives_the_answers_of_python(run):
    run("train d.csv -o m.json")
    lines = run("predict m.json d.csv").out.splitlines()[1:]
    assert [line.split(",")[5] for line in lines] == SVM().fit(X, Y).predict(X).tolist()


def test_a_row_of_gaps_gets_a_prediction_but_a_blank_or_long_line_none(run):
    run("train d.csv -o m.json")
    new = "age,colour,dose,smokes,town\nNA,?,,,\n,,,,\n1,red,2,True,town 1,3\n1,red,2,True,town 1\n"
    lines = run("predict m.json new.csv", new).out.splitlines()[1:]
    assert [bool(line.split(",")[5]) for line in lines] == [True, False, False, True]


def test_a_value_that_looks_like_a_number_matches_in_any_spelling(run, tmp_path):
    (tmp_path / "d.csv").write_bytes(csv(X.assign(town=["1", "more", "most"] * 40, kind=Y)))
    run("train d.csv -o m.json")
    new = "age,colour,dose,smokes,town\n1,red,2,TRUE,1.0\n1,red,2,True,1\n1,red,2,True,2\n"
    lines = run("predict m.json new.csv", new).out.splitlines()[1:]
    other_spelling, same, unseen = (line.split(",")[5:] for line in lines)
    assert other_spelling == same != unseen


@pytest.mark.parametrize(
    ("others", "is_gap"), [(["HIGH", "LOW"], True), (["+", "++"], False), (["x", "x"], False)]
)
def test_a_dash_among_words_is_a_gap_unless_it_is_a_mark(others, is_gap):
    points = read(csv(X[["dose"]].assign(level=[*others, "-"] * 40, kind=Y)), "kind")
    assert ("-" not in points.values[1]) == is_gap
    assert np.isnan(points.X[:, 1]).sum() == 40 * is_gap
