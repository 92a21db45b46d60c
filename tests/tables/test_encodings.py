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


def test_a_guessed_legacy_encoding_names_the_option():
    data = "長さ,重さ,種類\n7,150,林檎\n8,170,蜜柑\n".encode("shift_jis")
    assert "--encoding" in read_points(data).notes[-1]
    assert read_points(data, encoding="shift_jis").labels.tolist() == ["林檎", "蜜柑"]
