"""Which columns are taken when the user names none."""

import numpy as np
import pytest

from svmgui import SvmguiError, read_points
from svmgui.tables import read_table
from svmgui.tables.points import choose_columns

ROWS = 60
_random = np.random.default_rng(1)
KINDS = {
    "real": lambda: _random.normal(size=ROWS).round(3),
    "count": lambda: 80 + np.arange(ROWS) * 7 % 23,
    "flag": lambda: np.arange(ROWS) // 2 % 2,
    "three": lambda: np.arange(ROWS) % 3 + 1,
    "text": lambda: np.array(["p", "q"] * (ROWS // 2)),
    "row": lambda: np.arange(1, ROWS + 1),
    "serial": lambda: _random.integers(10**6, 10**7, ROWS),
    "miles": lambda: _random.integers(10**3, 10**5, ROWS),
    "price": lambda: _random.integers(2000, 9000, ROWS) * 100,
}


def table(header, kinds):
    rows = zip(*(KINDS[kind]() for kind in kinds.split()), strict=True)
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


@pytest.mark.parametrize(
    ("header", "kinds", "expected"),
    [
        ("", "three real real count real", (2, 3, 1)),
        ("", "three count count", (2, 3, 1)),
        ("", "text real real count", (2, 3, 1)),
        ("", "text real text real text flag", (2, 4, 6)),
        ("", "count real real flag", (1, 2, 4)),
        ("", "serial real real text", (2, 3, 4)),
        ("", "serial real text", (1, 2, 3)),
        ("", "serial serial real text", (1, 2, 4)),
        ("", "miles real real text", (1, 2, 4)),
        ("", "price real real text", (1, 2, 4)),
        ("", "flag real real text", (2, 3, 4)),
        ("Type,Flour,Sugar,Nuts", "text count count flag", (2, 3, 1)),
        ("fruit,mass,width,ripe", "text real real flag", (2, 3, 1)),
        ("ID,Gender,Age,Pay,Bought", "serial text count price flag", (3, 4, 5)),
        ("rownames,sp,sex,index,FL,RW", "row text text count real real", (5, 6, 2)),
        ("a,outcome,b,smoker", "real flag real flag", (1, 3, 2)),
        ("t,x_1,x_2,y", "flag real real flag", (2, 3, 4)),
        ("t,u,x₁,x₂,y,fold", "real real real real flag three", (3, 4, 5)),
        ("year,lag1,lag2,up", "count real real text", (2, 3, 4)),
        ("age,pay,q1,q2,class", "real real count count text", (1, 2, 5)),
        ("digit,p1,p2,p3", "three count count flag", (2, 3, 1)),
    ],
)
def test_the_likeliest_columns(header, kinds, expected):
    choice = choose_columns(read_table(table(header, kinds)))
    assert (choice.x + 1, choice.y + 1, choice.label + 1) == expected


def test_a_close_second_is_named():
    data = table("n,sp,sex,a,b", "row text text real real")
    assert read_points(data).notes[1] == "Took 'sp' for the label. It could also be 'sex'."
    assert choose_columns(read_table(data)).doubtful
    assert len(read_points(data, label="sex").notes) == 1
    assert len(read_points(table("", "three real real count real")).notes) == 1


def test_measurements_with_a_chance_repeat_are_no_classes():
    lines = [f"{n}.25,{n * n}.5,{min(n, 18)}.75" for n in range(20)]
    with pytest.raises(SvmguiError, match="measurements"):
        read_points("\n".join(lines).encode())


@pytest.mark.parametrize(
    ("name", "kind", "reason"),
    [
        ("sample_weight", "real", "row weights"),
        ("Case Weights", "real", "row weights"),
        ("样本权重", "real", "row weights"),
        ("起始编号", "miles", "an ID"),
        ("患者ID", "miles", "an ID"),
    ],
)
@pytest.mark.parametrize("features", [None, "all"])
def test_weights_and_ids_are_left_out_with_the_reason(name, kind, reason, features):
    data = table(f"a,{name},weight,类别编号", f"real {kind} real three")
    points = read_points(data, features=features)
    assert points.columns == ("a", "weight", "类别编号")
    assert points.notes[1:] == [f"Left out {name!r} ({reason})."]
    assert read_points(data, features=[name, "a"]).columns[0] == name


def test_letters_beat_a_last_column_of_small_counts():
    random = np.random.default_rng(0)
    rows = zip(
        random.choice(list("ABCDEFGHIJKLMN"), 300), *random.integers(0, 9, (3, 300)), strict=True
    )
    points = read_points("\n".join(",".join(map(str, row)) for row in rows).encode())
    assert len(set(points.labels)) == 14


@pytest.mark.parametrize("features", [None, "all"])
def test_an_open_choice_of_label_lists_every_candidate(features):
    others = [f"is_{letter}" for letter in "abcdefghijklmn"]
    data = table(
        ",".join(["u,v", *others, "default,job"]), "real count" + " text" * 14 + " flag text"
    )
    note = read_points(data, features=features).notes[1]
    assert note.startswith("Took 'job' for the label")
    assert all(repr(name) in note for name in [*others, "default"])
    assert "'v'" not in note.split(" Left out")[0]


def test_a_telling_name_settles_the_label():
    assert len(read_points(table("a,sex,b,outcome", "real text real flag")).notes) == 1
