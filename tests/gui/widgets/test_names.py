"""Class names where there is little room."""

import pytest
from PySide6.QtGui import QFontMetricsF

from svmgui.plot.text import short_name, small_font
from tests.gui.user import (
    open_named_blobs,
)


@pytest.mark.parametrize(
    "names",
    [
        ("class_0", "class_1", "class_2"),
        ("treatment group 1", "treatment group 2", "treatment group 3"),
        ("sample from site A in spring", "sample from site B in spring", "sample of nothing"),
    ],
)
def test_short_names_fit_and_differ(user, names):
    open_named_blobs(user, names)
    strip = user.strip
    assert len({name for m in strip.machines for name in strip.names(m)}) == 3
    for room in (35, 60, 90):
        shorts = {short_name(name, names, small_font(), room) for name in names}
        assert len(shorts) == 3
        assert max(map(QFontMetricsF(small_font()).horizontalAdvance, shorts)) <= room
