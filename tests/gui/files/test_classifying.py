"""Classify a table, the unknown class, and what the window says of a row."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QToolTip

from svmgui import read_points
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.project import Project
from svmgui.plot import key
from svmgui.plot.viewport import box_around
from tests.gui.user import pixels, type_in_cell
from tests.rows import NEW, stars


def open_stars(user, axes):
    features = ["temp", "size"] if axes == "columns" else "all"
    points = read_points(stars().encode(), features=features)
    user.workspace.open(Project(document_of(points, Settings(axes=axes, log=("temp",)))), "stars")
    user.wait()


def tip(user, point):
    user.keys()
    QToolTip.hideText()
    user.wait(lambda: not QToolTip.isVisible())
    user.hover(user.canvas, user.spot(point))
    user.wait(QToolTip.isVisible)
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


def classify(user, path):
    path.write_text(NEW)
    user.menu("classify")
    user.name_file(path)
    user.wait()


@pytest.mark.parametrize("axes", ["columns", "learned"])
def test_an_opened_model_classifies_a_table(user, tmp_path, axes):
    open_stars(user, axes)
    user.export(tmp_path / "m.json")
    assert "r12" not in (tmp_path / "m.json").read_text()
    user.drop(tmp_path / "m.json")
    classify(user, tmp_path / "new.csv")
    assert key.UNLABELLED in user.canvas.figure().mark_entries()
    far = user.document.unlabelled_places[2]
    user.workspace.show_box(box_around(np.vstack([user.document.X, far]), user.document.scaling))
    assert "Far outside the training data in size" in tip(user, far)
    line = user.tab("Points").classified
    counts, of_gap = "3 rows classified", ""
    if axes == "learned":
        counts, of_gap = "4 rows classified, 1 with a gap", "A"
    assert f"{counts}, 1 far outside" in line.summary.text()
    user.press(line.save)
    user.name_file(tmp_path / "out.csv")
    user.wait()
    saved = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert saved["predicted (2)"][[0, 1, 3, 4]].tolist() == ["A", "C", of_gap, ""]
    assert saved["far outside"].tolist() == ["", "", "size", "", ""]
    assert not user.workspace.modified
    marked = pixels(user.canvas)
    user.press(line.clear)
    user.wait()
    assert not line.isVisible()
    assert not np.array_equal(marked, pixels(user.canvas))


def test_an_unknown_class_stays_when_tables_come_and_go(user, tmp_path):
    open_stars(user, "pair")
    user.keys("4", on=user.canvas)
    user.menu("unknown-class")
    assert user.model.classes.tolist() == ["A", "B", "C"]
    assert "<i>s41</i> · predicted C" in tip(user, user.document.unlabelled_places[1])
    for _ in range(2):
        classify(user, tmp_path / "new.csv")
    assert (len(user.document.unlabelled), user.workspace.modified) == (10, True)
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (len(user.model.classes), len(user.document.unlabelled)) == (4, 1)


def test_points_are_shown_and_typed_in_the_users_units(user):
    open_stars(user, "columns")
    assert "r0" in tip(user, user.document.X[0])
    panel = user.tab("Points")

    def first_point():
        return panel.model.order.tolist().index(0)

    shown = [panel.model.index(first_point(), column).data() for column in panel.model.shown]
    assert shown[:2] == stars().splitlines()[1].split(",")[:2]
    assert shown[-1] == "r0"
    type_in_cell(user, panel, first_point(), 0, "2000")
    assert user.document.X[0, 0] == pytest.approx(np.log10(2000))
    type_in_cell(user, panel, first_point(), 0, "-1")
    assert user.document.rows[0, 0] == 2000
    assert "must be positive" in user.banner.text.text()


def test_mixed_axes_show_the_features_and_take_no_coordinates(user):
    open_stars(user, "learned")
    panel = user.tab("Points")
    shown = [panel.model.index(0, column).data() for column in panel.model.shown]
    line = user.document.lines[panel.model.order[0]]
    _, *values, kind, _ = stars().splitlines()[line - 1].split(",")
    assert (shown[1], [*map(float, shown[6:9])]) == (kind, [*map(float, values)])
    assert not panel.add.isEnabled()
    assert panel.model.flags(panel.model.index(0, 0)) != panel.model.flags(panel.model.index(0, 2))
