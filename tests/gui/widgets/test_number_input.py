"""Typed numbers."""

from svmgui.features.evaluate.threshold import parse_share
from svmgui.gui.widgets.number_input import parse_number


def test_numbers_are_read_or_left_as_text():
    assert [parse_number(text) for text in ("−1 / 4", "1,5/3", "1e3/8")] == [-0.25, 0.5, 125]
    for text in ("1/0", "1/2/3", "/2", "2/", "1_5", "1/1,000", "-1,000"):
        assert parse_number(text) == text


def test_a_chinese_keyboards_numbers_are_read():
    assert [parse_number(text) for text in ("0。5", "－1", "１／４", "0，5")] == [
        0.5,
        -1,
        0.25,
        0.5,
    ]
    assert parse_number("10²") == "10²"
    assert parse_share("９０％") == parse_share("0。9") == 0.9
