"""What people read in the tabs is translated, and what programs read is not."""

import re

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from svmgui.exports.latex import texts_in
from svmgui.features.report.contents import sections_of
from svmgui.plot.text import small_font
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch
from tests.gui.user import click_item, copied_rows, open_named_blobs, open_sample, right_click

ROLES = {"outside the margin", "on the margin", "inside the margin", "misclassified"}


def test_copied_csv_stays_english_while_the_table_and_its_latex_do_not(chinese, user):
    open_named_blobs(user, strategy="weston-watkins")
    panel = user.tab("Points")
    rows = copied_rows(user, panel)
    assert {"alpha", "score", "other score", "duel", "role"} <= rows[0].keys()
    assert {row["role"] for row in rows} <= ROLES
    assert "misclassified" in {row["role"] for row in rows}

    model = panel.model
    (role,) = (column for column in model.shown if model.columns[column].title == "位置")
    assert "误分类" in {model.data(model.index(row, role)) for row in range(len(rows))}

    click_item(right_click(user, panel.table), "复制为 LaTeX")
    latex = QApplication.clipboard().text()
    assert "误分类" in latex
    assert not any(word in latex for word in ("score", "role", "margin", "misclassified"))


def test_the_titles_of_the_grids_fit_a_small_window(chinese, user):
    user.window.resize(1024, 768)
    panel = user.tab("Evaluate")
    measure = QFontMetrics(small_font()).horizontalAdvance
    assert max(map(measure, panel.rates.cells.columns)) <= panel.rates.cell_rect(0, 0).width()
    assert measure(panel.confusion.cells.corner) <= panel.confusion.cell_rect(0, 0).left()


def test_mixed_axes_are_stored_in_english_and_shown_in_chinese(chinese, user):
    open_sample(user, "wine")
    assert user.document.columns[0] == "learned axis 1"
    title = user.tab("Points").model.columns[0].title
    assert title == tr("learned axis 1") != "learned axis 1"


def test_the_report_on_mixed_axes_has_no_english(chinese, user):
    open_sample(user, "wine")
    workspace = user.workspace
    sections = sections_of(
        workspace.project, user.results.current, user.results.validation, Watch()
    )
    text = " ".join(texts_in(sections))
    assert tr("learned axis 1") in text
    own = " ".join([*user.document.class_names, *user.document.feature_names])
    assert set(re.findall("[a-z]{4,}", text)) <= set(re.findall("[a-z]{4,}", own))


def test_no_commands_id_is_translated(chinese, user):
    assert [name for name in user.actions if not name.isascii()] == []
