"""A table's group column: how it is guessed and overruled."""

import numpy as np
import pandas as pd
import pytest

from svmgui import SvmguiError, read_points
from tests.evaluation.test_groups import noisy_subjects

X, Y, SUBJECTS = noisy_subjects(0)
TEXTS = np.char.add("S", SUBJECTS.astype(str))


def table(**first):
    return pd.DataFrame(first | {"a": X[:, 0], "b": X[:, 1], "class": np.array(["p", "q"])[Y]})


def read(frame, **options):
    return read_points(frame.to_csv(index=False).encode(), **options)


@pytest.mark.parametrize("features", [None, "all"])
@pytest.mark.parametrize("values", [TEXTS, SUBJECTS, 1000 + 37 * SUBJECTS], ids=str)
@pytest.mark.parametrize(
    "name", ["subject", "Patient No.", "speaker", "mouseID", "患者编号", "who"]
)
def test_the_group_is_guessed_and_is_never_a_feature(name, values, features):
    points = read(table(**{name: values}), features=features)
    assert points.columns == ("a", "b", "class")
    assert points.groups.tolist() == SUBJECTS.tolist()
    assert f"Rows with the same {name!r} stay in one fold." in points.notes


def test_a_named_group_may_hold_several_classes_and_is_not_the_label():
    frame = table(speaker=np.arange(128) % 9).rename(columns={"class": "vowel"})
    points = read(frame[["a", "b", "vowel", "speaker"]])
    assert (points.columns[-1], points.cells.group_name) == ("vowel", "speaker")


@pytest.mark.parametrize(
    "column",
    [
        {"id": np.arange(128)},  # it does not repeat
        {"class_id": Y},
        {"site": np.arange(128) % 11},  # each value has both classes
        {"breed": np.char.add("b", (SUBJECTS % 4).astype(str))},  # there are too few values
        {"age": 20 + 10 * Y + np.arange(128) % 8},  # a measurement that tells the classes apart
    ],
    ids=lambda column: next(iter(column)),
)
def test_other_columns_are_no_group(column):
    assert read(table(**column), label="class", features="all").groups is None


def test_a_grid_of_whole_numbers_keeps_both_axes():
    x, y = np.divmod(np.arange(400), 20)
    points = read(pd.DataFrame({"u": x, "v": y, "class": x // 5 % 2}))
    assert (points.columns, points.groups) == (("u", "v", "class"), None)


def test_the_guess_can_be_overruled():
    frame = table(subject=TEXTS, site=np.arange(128) % 11)
    assert read(frame, group=False, x="a", y="b").groups is None
    points = read(frame, group="site", features="all")
    assert (points.columns, points.groups.max()) == (("a", "b", "class"), 10)
    with pytest.raises(SvmguiError, match="'site' is the group"):
        read(frame, group="site", features=["site", "a"])
    with pytest.raises(SvmguiError, match="no column 'ward'"):
        read(frame, group="ward")


def test_spellings_of_one_subject_agree_and_a_gap_stands_alone():
    names = SUBJECTS.astype(str).astype(object)
    names[:4] = ["0.0", " 0", "", "NA"]
    assert read(table(subject=names)).groups[:9].tolist() == [0, 0, 1, 2, 0, 0, 0, 0, 3]
