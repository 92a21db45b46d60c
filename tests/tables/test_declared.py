"""What ARFF, KEEL and Orange files declare beats what we would guess."""

import pytest

from svmgui import SvmguiError, read_points

X = [[1.5, 2.5], [3.5, 4.5]]
NUMBERS = "@relation r\n@attribute a numeric\n@attribute b REAL % cm\n"


@pytest.mark.parametrize(
    ("declared", "data", "labels"),
    [
        ("{'a b',\"c,d\"}", "1.5,2.5,'a b'\n3.5,4.5,\"c,d\"", ["a b", "c,d"]),
        ("{p,q}", "1.5,2.5,p % it's first\n3.5,4.5,q%odd, one", ["p", "q"]),
        ("{'5%','{q}'}", "1.5,2.5,'5%'\n3.5,4.5,'{q}'", ["5%", "{q}"]),
        ("{NA,EU}", "1.5,2.5,NA\n3.5,4.5,EU\n1,1,?", ["NA", "EU"]),
        ("{NA,EU}", "{0 1.5,1 2.5}\n{0 3.5,1 4.5,2 EU}", ["NA", "EU"]),
        ("{'?',q}", "1.5,2.5,'?'\n3.5,4.5,q\n1,1,?", ["?", "q"]),
        ("string", "1.5,2.5,NA\n3.5,4.5,q", ["NA", "q"]),
        (r"{'it\'s',q}", "1.5 2.5 'it\\'s'\n3.5\t4.5\tq", ["it's", "q"]),
        ("{red oak, elm}", "1.5, 2.5, red oak % a\n3.5, 4.5, elm", ["red oak", "elm"]),
        ("{p,q}", "1.5,2.5,p\n9,q\n9,,q\n3.5,4.5,q", ["p", "q"]),
    ],
)
def test_arff_rows(declared, data, labels):
    points = read_points(f"{NUMBERS}@attribute class {declared}\n@data\n{data}".encode())
    assert (points.X.tolist(), points.labels.tolist()) == (X, labels)


@pytest.mark.parametrize(
    "data", ["1.5,2.5,p {5}\n3.5,4.5,q,{0.1}", "{0 1.5,1 2.5}, {5}\n{0 3.5,1 4.5,2 q}"]
)
def test_arff_weights_are_noted(data):
    points = read_points(f"{NUMBERS}@attribute class {{p,q}}\n@data\n{data}".encode())
    assert (points.X.tolist(), points.labels.tolist()) == (X, ["p", "q"])
    assert "weights, which are not used" in points.notes[1]


def test_only_arff_numbers_are_axes():
    text = (
        "@relation r\n@attribute day date yyyy\n@attribute code string\n"
        "@attribute bag relational\n@attribute inner real\n@end bag\n"
        "@attribute a real\n@attribute b real\n@attribute k {p,q}\n@data\n"
        "1999,7,'1\\n2',1.5,2.5,p\n2004,3,'3',3.5,4.5,q"
    )
    points = read_points(text.encode())
    assert (points.X.tolist(), points.columns) == (X, ("a", "b", "k"))


@pytest.mark.parametrize(
    "lists", ["@inputs a, b\n@outputs k", "@input a,b\n@output K", "@inputs a, b"]
)
def test_keel(lists):
    text = (
        "@relation r\n@attribute z real [0, 9]\n@attribute a real[0,9]\n@attribute b real\n"
        f"@attribute k{{p, q}}\n{lists}\n@data\n"
        "9.5, 1.5, 2.5, p\n9.1, 3.5, 4.5, q\n1, <null>, 1, p\n1, 1, 1, <null>"
    )
    points = read_points(text.encode())
    assert (points.X.tolist(), points.columns) == (X, ("a", "b", "k"))
    with pytest.raises(SvmguiError, match="@inputs names 'e'"):
        read_points(text.replace(" a,", " e,").encode())


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize(
    "text",
    [
        "k|a|b|group\nd|c|c|d\nclass source=my\\ lab|||\np|1.5|2.5|u\nq|3.5|4.5|v",
        "a|b|k\nc|c|d\n||class\n1.5|2.5|p\n3.5|4.5|q\n1|1|~\n1|1|.",
        "u|v|a|b|k\n0 1|1 2 3|continuous|continuous|p q\n||||class\n0|1|1.5|2.5|p\n1|3|3.5|4.5|q",
        "w|n|a|b|k|class\nc|s|||d|d\nweight||||c|ignore\n.5|7|1.5|2.5|p|u\n.7|4|3.5|4.5|q|v",
        "a|b|k\nc|c|d\n\n1.5|2.5|p\n3.5|4.5|q",
        "a|b|k\nc|c|d\n1.5|2.5|p\n3.5|4.5|q",
        "# Leaves\n\nk|a|b|u\nd|c|c|d\nclass\np|1.5|2.5|u\nq|3.5|4.5|v",
        "D#u|w#v|C#a|b|cD#k\n7|.5|1.5|2.5|p\n4|.2|3.5|4.5|q\n1|1|1|1|~",
    ],
)
def test_orange(text, separator):
    points = read_points(text.replace("|", separator).encode())
    assert (points.X.tolist(), points.labels.tolist()) == (X, ["p", "q"])
    assert points.columns == ("a", "b", "k")
