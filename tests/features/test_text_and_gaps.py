"""The tabs, on a table with text and gaps."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from svmgui.document.rows import with_unknown_class
from svmgui.features.duels.numbers import duel_fit, rows_of
from svmgui.features.explain.working import Pen
from svmgui.plot.arrows import shortened
from svmgui.plot.text import small_font
from svmgui.runtime.watch import Watch
from tests.features.test_tabs_with_duels import open_table
from tests.mixed_table import mixed_document, mixed_table


@pytest.mark.parametrize("classes", [2, 4])
def test_points_and_explain_speak_of_values_and_gaps(user, classes, monkeypatch):
    X, _ = mixed_table(120, classes)
    open_table(user, mixed_document(classes))
    model = user.tab("Points").model
    place = [column.title for column in model.columns].index("colour")
    model.sort(place, Qt.SortOrder.AscendingOrder)
    cells = [model.index(row, place).data() for row in range(120)]
    assert cells == X.colour.sort_values().fillna("(gap)").tolist()

    row = np.flatnonzero(X.age.isna() & X.colour.notna())[0]
    panel, texts, text = user.tab("Explain"), [], Pen.text
    if classes == 2:
        user.workspace.move_probe(tuple(user.document.X[row]))
    else:
        user.workspace.select(np.array([row]))
    user.wait()
    monkeypatch.setattr(
        Pen,
        "text",
        lambda pen, x, words, *a, **k: texts.append(words) or text(pen, x, words, *a, **k),
    )
    panel.grab()
    assert {f"colour is {X.colour[row]}", "a gap in age"} <= {*texts}


def test_every_row_with_a_gap_has_its_place_and_class_under_the_triangle(user):
    X, y = mixed_table(120, 4)
    fit = open_table(user, with_unknown_class(mixed_document(4), 3))
    panel = user.tab("Points")
    gaps = X[y == "kind 3"].isna().any(axis=1).sum()
    assert f"30 rows classified, {gaps} with a gap" in panel.classified.summary.text()
    assert all(panel.model.index(row, 2).data() for row in range(120))
    places = fit.model.only(1).project(fit.document.rows[rows_of(fit, 1)])
    np.testing.assert_allclose(duel_fit(fit, 1, Watch()).document.X, places)


def test_a_click_beside_a_row_explains_that_row(user):
    open_table(user, mixed_document())
    panel, X = user.tab("Explain"), user.document.X
    user.workspace.move_probe(tuple(X[7] + user.workspace.box.width / 500))
    user.workspace.select(np.array([7]))
    user.wait()
    (duel,) = panel.explanation.duels
    assert duel.value == pytest.approx(user.model.values(X[7:8]).item())


def test_an_arrow_s_words_are_cut_so_that_they_still_read(user):
    column, metrics = "the_status_of_the_checking_account" * 2, QFontMetricsF(small_font())
    assert re.fullmatch("the_.*… is no", shortened(f"{column} is no", column, metrics))
    assert re.fullmatch("job is the_.*…", shortened(f"job is {column}", "job", metrics))


def test_an_export_warns_of_private_values_once(user, tmp_path):
    open_table(user, mixed_document())
    user.export(tmp_path / "m.json")
    assert (tmp_path / "m.json").exists() and not user.dialogs()
