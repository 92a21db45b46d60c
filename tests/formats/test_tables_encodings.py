import pytest

from svmgui import read_points


@pytest.mark.parametrize("rows", [1, 20])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "utf-8") for word in ("α", "дуб", "✅", "a−b", "好瓜")),
        *(("a−b", encoding) for encoding in ("utf-8-sig", "utf-16")),
        *((word, "cp1252") for word in ("é", "Größe", "µ±§")),
    ],
)
def test_a_few_rare_letters_are_read_right(tmp_path, rows, word, encoding):
    path = tmp_path / "points.csv"
    path.write_bytes(("x,y,class\n" + f"1.5,2,{word}\n3,4,b\n" * rows).encode(encoding))
    assert read_points(path).labels[0] == word
